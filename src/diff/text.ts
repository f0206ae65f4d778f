import { isUtf8 } from 'node:buffer';
import { visible } from '../base/text.ts';

/** A blob as lines to show. */
export interface Text {
  lines: string[];
  encoding: 'UTF-8' | 'UTF-16';
  /** CRLF only when every line ends so. In a mixed file the carriage returns stay in the lines, and are shown. */
  lineEnding: 'LF' | 'CRLF';
  endsInNewline: boolean;
}

/** A stretch of a line, safe to print. */
export interface Span {
  text: string;
  /** These words differ from the line that this one replaces, or is replaced by. */
  changed: boolean;
  /** Set for what a reader of the rendered file would not see. A `character` is spelled out, as `<U+200B>`. */
  hidden: 'character' | 'comment' | null;
}

/** From one offset in a line up to another. */
export type Range = readonly [start: number, end: number];

// All that `visible` spells out but tabs; blanks that pass for a space; and gaps that push text out of sight.
const UNSEEN =
  /(?!\t)[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]|(?! )\p{Zs}|[ \t]{80,}|\t{10,}/gu;
const UTF8_SEQUENCE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

/** Each byte that is not UTF-8 becomes the lone surrogate U+DC00 + byte, so that no two blobs read the same. */
function decodeExactly(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(UTF8_SEQUENCE, (sequence) => {
    const raw = Buffer.from(sequence, 'latin1');
    return isUtf8(raw) ? raw.toString() : String.fromCharCode(...[...raw].map((byte) => 0xdc00 + byte));
  });
}

function decodeUtf16(bytes: Buffer): string | undefined {
  const mark = bytes.toString('hex', 0, 2);
  if (bytes.length % 2 === 1 || (mark !== 'fffe' && mark !== 'feff')) return undefined;
  return (mark === 'feff' ? Buffer.from(bytes).swap16() : bytes).toString('utf16le');
}

/** Content that is no use to show. One NUL is not enough, or adding one would hide a text file from its approver. */
export function isBinary(bytes: Buffer): boolean {
  if (!bytes.includes(0) || decodeUtf16(bytes) !== undefined) return false;
  const sample = decodeExactly(bytes.subarray(0, 65_536));
  return sample.replace(/(?![\t\r\n])[\p{Cc}\p{Cs}]/gu, '').length < sample.length * 0.7;
}

export function readText(bytes: Buffer): Text {
  const wide = decodeUtf16(bytes);
  const text = wide ?? decodeExactly(bytes);
  const lineEnding = text.includes('\r\n') && !/(?<!\r)\n/.test(text) ? 'CRLF' : 'LF';
  const lines = text.split(lineEnding === 'CRLF' ? '\r\n' : '\n');
  const endsInNewline = lines.at(-1) === '';
  if (endsInNewline) lines.pop();
  return { lines, encoding: wide === undefined ? 'UTF-8' : 'UTF-16', lineEnding, endsInNewline };
}

/** For each line, the parts that are inside a comment that Markdown doesn't render. One may span many lines. */
export function commentRanges(lines: readonly string[]): Range[][] {
  let open = false;
  return lines.map((line) => {
    if (!open && /^ {0,3}\[[^\]]*\]: (?:#|<>)\s/.test(line)) return [[0, line.length]];
    const ranges: Range[] = [];
    for (let from = 0; from < line.length; ) {
      const start = open ? from : line.indexOf('<!--', from);
      if (start < 0) break;
      const close = line.indexOf('-->', start);
      open = close < 0;
      from = open ? line.length : close + 3;
      ranges.push([start, from]);
    }
    return ranges;
  });
}

/** True when a line holds a character that draws nothing, apart from those that make up an emoji or mark a file. */
export function hasUnseen(line: string): boolean {
  const plain = line.replace(/^\uFEFF|\r$|(?<=\p{Extended_Pictographic})\uFE0F?\u200D?/gu, '');
  return plain.search(UNSEEN) >= 0;
}

function spell(unseen: string): string {
  if (/^[ \t]/.test(unseen)) return `<${unseen.length} blanks>`;
  const code = unseen.codePointAt(0) ?? 0;
  const hex = code.toString(16).toUpperCase();
  if (code >= 0xdc80 && code <= 0xdcff) return `<0x${hex.slice(2)}>`;
  return visible(unseen) === unseen ? `<U+${hex.padStart(4, '0')}>` : visible(unseen);
}

/** Cuts a line wherever a changed range, a comment or an unseen character starts or ends. */
export function spansOf(line: string, changed: readonly Range[], comments: readonly Range[]): Span[] {
  const unseen = [...line.matchAll(UNSEEN)].map(({ 0: match, index }): Range => [index, index + match.length]);
  const cuts = [...new Set([0, line.length, ...[changed, comments, unseen].flat(2)])].sort((a, b) => a - b);
  const [isChanged, isComment, isUnseen] = [cursorOver(changed), cursorOver(comments), cursorOver(unseen)];
  return cuts.slice(0, -1).map((start, index) => {
    const text = line.slice(start, cuts[index + 1]);
    if (isUnseen(start)) return { text: spell(text), changed: isChanged(start), hidden: 'character' };
    return { text, changed: isChanged(start), hidden: isComment(start) ? 'comment' : null };
  });
}

/** Says whether an offset is in one of the ranges. Both must come in order. */
function cursorOver(ranges: readonly Range[]): (offset: number) => boolean {
  let index = 0;
  return (offset) => {
    while ((ranges[index]?.[1] ?? Number.POSITIVE_INFINITY) <= offset) index++;
    return (ranges[index]?.[0] ?? Number.POSITIVE_INFINITY) <= offset;
  };
}
