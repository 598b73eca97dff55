// The server makes this module from the protocol package's sentences.py, which gives the format.
export type Wording = string | { [condition: string]: Wording };
declare const sentences: Record<string, Wording>;
export default sentences;
