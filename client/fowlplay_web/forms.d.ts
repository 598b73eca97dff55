// The server makes this module from the protocol package's forms.py, which explains each part.
export interface Field {
  name: string;
  label: string;
  choices?: [value: unknown, label: string, about: string][];
  kind?: string;
  default?: unknown;
  bounds?: [number, number];
  hint?: string;
  unless?: [string, unknown];
  only?: [string, unknown];
  each?: string;
}
export interface Form {
  title: string;
  button: string;
  fields: Field[];
  fixed: Record<string, unknown>;
  note: string;
}
export const RECOMMENDED: string;
declare const forms: Record<string, Form>;
export default forms;
