/** What a tool call does, in words that no agent owns. `text` is what a write puts in the file. */
export type ToolCall =
  | { kind: 'shell'; command: string }
  | { kind: 'write'; path: string; text?: string; replaces?: string }
  | { kind: 'read' | 'delete'; path: string };

/** One thing that happened in a session. Only `said` and a rejection's `reason` hold text that the user typed. */
export type Step =
  | { kind: 'session'; id?: string; cwd?: string }
  | { kind: 'said'; text: string }
  | { kind: 'call'; id: string; calls: ToolCall[] }
  | { kind: 'finished'; id: string }
  | { kind: 'rejected'; id: string; reason?: string }
  | { kind: 'interrupted' };

export type Fields = Readonly<Record<string, unknown>>;

/** Reads the records of one file, in order. Null is for a record that it does not know. */
export type RecordReader = (record: Fields) => Step[] | null;

export interface Format {
  agent: string;
  /** Whether a file with this record is in this format. */
  recognises(record: Fields): boolean;
  open(): RecordReader;
}

export const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value ? (value as Fields) : {});

export const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);

export const stringOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** The texts of a message's content, which is a string or a list of blocks. */
export function textsOf(content: unknown): string[] {
  if (typeof content === 'string') return [content];
  return listOf(content).flatMap(({ type = 'text', text }) =>
    /^(?:input_)?text$/.test(stringOf(type)) && typeof text === 'string' ? [text] : [],
  );
}

export const said = (texts: readonly string[]): Step[] => texts.map((text) => ({ kind: 'said', text }));
