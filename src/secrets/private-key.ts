import { isPlaceholderKey } from './placeholders.ts';

const LOOK_AHEAD = 600;
/** What stands between the lines of a key in a file, a string literal or a comment, and the armour's own headers. */
const BETWEEN_LINES =
  /\\+[nrt]|(?:Proc-Type|DEK-Info|Version|Comment|Charset):[^\n\\]*|(?<![A-Za-z0-9+/])(?:\/\/|[+.,]|b(?=["']))|[\s"'`,;#*>\\]/g;

/** Whether key material follows the header at `start`..`end`. Code that only names the header has none. */
export function hasKeyMaterial(text: string, start: number, end: number): boolean {
  const after = text.slice(end, end + LOOK_AHEAD);
  // The text may be cut short, so a header on a last line of its own counts.
  if (after.trim() === '') return start === 0 || text[start - 1] === '\n';
  if (!/[A-Za-z0-9+/]{24}/.test(after.slice(0, 300))) return false;
  // The shortest key, for Ed25519, has 64 characters before its footer.
  const material = /^(?![A-Za-z0-9+/=]{0,59}-{4,5}END)[A-Za-z0-9+/]{24,64}/.exec(after.replace(BETWEEN_LINES, ''))?.[0];
  if (!material || !/[A-Z]/.test(material) || !/\d|[A-Z]{4}/.test(material)) return false;
  // OpenSSH keys open with a fixed preamble that is mostly zero bytes, and so looks like filler.
  return material.startsWith('b3BlbnNzaC1rZXkt') ? !after.slice(0, 120).includes('...') : !isPlaceholderKey(material);
}

/** Where the key whose header ends at `from` ends: after its footer, or with no footer, at the end of the text. */
export function endOfKey(text: string, from: number): number {
  const footer = /-{4,5} ?END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-MAC: [0-9a-f]{40,64}/g;
  footer.lastIndex = from;
  return footer.test(text) ? footer.lastIndex : text.length;
}
