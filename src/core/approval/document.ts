import { isInstructionFile } from '../policy/instruction-file.ts';
import { MAX_MERGED_BYTES, MAX_MERGED_LINES, MAX_SCOPE_CHARACTERS } from '../policy/limits.ts';
import { Scope, trimmed } from './scope.ts';

/** A line in its place. The same text under another heading is another line. */
export interface Line {
  /** The headings, labels, parent bullets and the like that it stands under, each ending in a line feed. */
  under: string;
  text: string;
}

/** An instruction file whose edits can merge. */
export interface Document {
  /** A byte order mark, or the front matter. It never merges. */
  front: string;
  /** Null if the file has no line break. */
  lineEnding: '\n' | '\r\n' | null;
  endsInNewline: boolean;
  /** The body, between `START` and `END`. */
  lines: Line[];
}

// No real line has these scopes, since they don't end in a line feed.
export const START: Line = { under: 'start', text: '' };
export const END: Line = { under: 'end', text: '' };

const FRONT = /^\uFEFF|^---\n(?:[^\n]*\n)*?---\n/;
const LIKE_FRONT = /^[ \t\n\uFEFF]*(?:---|\+\+\+|;;;)/;
/** What some agents run when they load the file. */
const RUNS_COMMAND = /(?<![^\s(])!`|```!/;

export const isBlank = ({ under, text }: Line): boolean => under === '' && trimmed(text).text === '';

/** True for a plain instruction file that is in all these rule states. */
export function isDocument(path: string, ...states: Array<string | null>): boolean {
  return isInstructionFile(path) && states.every((state) => state?.startsWith('100644 '));
}

function decode(bytes: Uint8Array): string | null {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return null;
  }
}

/** Null for a file that programs may read in different ways, that runs commands, or that is past a limit. */
export function readDocument(bytes: Uint8Array): Document | null {
  const raw = bytes.length <= MAX_MERGED_BYTES ? decode(bytes) : null;
  if (raw === null) return null;
  const isCrlf = raw.includes('\r\n');
  const text = raw.replaceAll('\r\n', '\n');
  if ((isCrlf && /(?<!\r)\n/.test(raw)) || /[\0\r\v\f\x85\u2028\u2029]/.test(text)) return null;
  if (text.split('\n', MAX_MERGED_LINES + 1).length > MAX_MERGED_LINES) return null;

  const front = FRONT.exec(text)?.[0] ?? '';
  const body = text.slice(front.length);
  if ((!front.startsWith('---') && LIKE_FRONT.test(body)) || RUNS_COMMAND.test(body)) return null;
  const texts = body.split('\n');
  const endsInNewline = texts.at(-1) === '';
  if (endsInNewline) texts.pop();

  const scope = new Scope();
  const lines = texts.map((line) => ({ under: scope.next(line), text: line }));
  if (lines.reduce((sum, { under }) => sum + under.length, 0) > MAX_SCOPE_CHARACTERS) return null;
  const lineEnding = isCrlf ? '\r\n' : text.includes('\n') ? '\n' : null;
  return { front, lineEnding, endsInNewline, lines: [START, ...lines, END] };
}

/** The file that a document stands for. */
export function textOf({ front, lineEnding, endsInNewline, lines }: Document): string {
  const body = lines
    .slice(1, -1)
    .map(({ text }) => `${text}\n`)
    .join('');
  return (front + (endsInNewline ? body : body.slice(0, -1))).replaceAll('\n', lineEnding ?? '\n');
}

/** Makes a function that gives one object for all lines that are equal, so that they compare with `===`. */
export function interner(): (line: Line) => Line {
  const known = new Map<string, Map<string, Line>>();
  return (line) => {
    const texts = known.get(line.under) ?? new Map<string, Line>();
    const first = texts.get(line.text) ?? line;
    known.set(line.under, texts.set(line.text, first));
    return first;
  };
}

/** The first two places at which a run of interned lines starts. */
export function placesOf(run: readonly Line[], lines: readonly Line[]): number[] {
  const places: number[] = [];
  for (let at = 0; at + run.length <= lines.length && places.length < 2; at++) {
    let length = 0;
    while (length < run.length && lines[at + length] === run[length]) length++;
    if (length === run.length) places.push(at);
  }
  return places;
}
