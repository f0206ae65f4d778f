import { redactSecrets } from '../secrets/redact.ts';

/** A longer paragraph is a task, or was pasted. */
const MAX_CHARACTERS = 600;
const MAX_LINES = 4;
const PASTED = /^\s*(?:[>$#|{[⏺⎿➜❯│]|```|---|\s{3})/;

/**
 * What the user typed of a message, with secrets redacted; empty if nothing. Agents put their context in tags, and what
 * is pasted comes after a colon, in quotes or below the first paragraph. All of that is left out.
 */
export function ownWords(message: string): string {
  // Tags can be nested or forged, so nothing between the first and the last one counts.
  const opening = message.search(/<[a-z][\w-]*[_-][\w-]*[ >]|<(?:file|skill|instructions|context)\b|<\/[a-z]/i);
  const closing = message.lastIndexOf('</');
  const after = closing >= opening ? message.slice(closing).replace(/^[^>]*>?/, '') : '';
  const outside = opening < 0 ? message : message.slice(0, opening).trim() || after;
  const [paragraph = ''] = outside.trim().split(/\n\s*\n|(?<=:)\s*\n|```/, 1);
  const lines = paragraph.split(/\r?\n/);
  const pasted = lines.findIndex((line) => PASTED.test(line));
  const typed = lines.slice(0, pasted < 0 ? undefined : pasted);
  if (typed.length > MAX_LINES || typed.join().length > MAX_CHARACTERS) return '';
  return redactSecrets(typed.join('\n'))
    .text.replace(/["“][^"”]{40,}["”]?/g, '…')
    .trim();
}
