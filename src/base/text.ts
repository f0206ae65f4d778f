import { RulesealError } from './errors.ts';

function spell(character: string): string {
  return `<U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}>`;
}

/** Makes untrusted text safe to print on one line. Control and invisible characters are spelled out, as `<U+001B>`. */
export function visible(text: string): string {
  if (/^[ -~]*$/.test(text)) return text;
  // Control codes, bidirectional and zero-width characters, and the other code points that draw nothing.
  // The pattern is inline because compiling it at load would add a millisecond to every hook.
  return text.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu, spell);
}

/** As `visible`, but keeps line feeds and tabs. */
export function visibleLines(text: string): string {
  return text.replace(/[^\n\t]+/g, visible);
}

/** Quotes one word for a POSIX shell. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

function encodingOf(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return 'utf-8';
}

/** Reads a file that a person saved: UTF-8 or UTF-16, with or without a BOM. Every line ending becomes `\n`. */
export function decodeText(bytes: Uint8Array, file: string): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    const lines = new TextDecoder(encoding).decode(bytes).split(/\r\n?|\n/);
    const line = lines.findIndex((text) => text.includes('\uFFFD')) + 1;
    throw new RulesealError(
      'format',
      `${file}:${line}: not valid ${encoding.toUpperCase()}`,
      'Save the file as UTF-8.',
    );
  }
}

/** Decodes bytes for searching. UTF-16 is decoded as UTF-8 too. What can't be read becomes U+FFFD. */
export function decodeLoosely(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding).decode(bytes);
  // A reader that knows only UTF-8 sees something else in the same bytes.
  return encoding === 'utf-8' ? text : `${text}\n${new TextDecoder().decode(bytes)}`;
}

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < to.length; j++) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + (from[i] === to[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[to.length] ?? 0;
}

/** ` Did you mean "x"?` when a choice is close to the word, else nothing. */
export function didYouMean(word: string, choices: readonly string[]): string {
  const typed = word.slice(0, 64).toLowerCase();
  const [best] = choices
    .map((choice) => ({ choice, distance: editDistance(typed, choice.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  return best && best.distance <= Math.min(2, typed.length / 2) ? ` Did you mean "${best.choice}"?` : '';
}
