// The server makes this module from the protocol package's sentences.py, which gives the format.
export type Entry = string | { [condition: string]: Entry };
declare const sentences: Record<string, Entry>;
export default sentences;
