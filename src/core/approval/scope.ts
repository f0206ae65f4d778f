// Part of format 2, so it never changes, and depends on no Markdown parser. docs/formats.md specifies it.

const FENCE = /^(`{3,})[^`]*$|^(~{3,})/;
const HEADING = /^#{1,6}(?=[ \t]|$)/;
const UNDERLINE = /^(?:=+|-+)$/;
const BOLD = /^(?:\*\*[^*]+\*\*|__[^_]+__):?$/;
const BULLET = /^(?:[-*+]|\d{1,9}[.)])(?:[ \t]|$)/;
const IMPORT = /^@[^ \t]+$/;
const TAG = /^<(\/?)([A-Za-z][\w-]*)(?:[ \t][^<>]*)?(?<!\/)>$/;
const SENTENCE_END = /[.!?。][)"'`*_]{0,3}$/;
const LABEL_END = /[:：][*_]{0,3}$/;
const BOLD_LEVEL = 7;

/** Lines that others stand under. `under` has them and all that is below them on the stack, each with a line feed. */
class Stack<Key> {
  readonly #items: Array<{ key: Key; under: string }> = [];

  get top(): Key | undefined {
    return this.#items.at(-1)?.key;
  }

  get under(): string {
    return this.#items.at(-1)?.under ?? '';
  }

  push(key: Key, lines: string): void {
    this.#items.push({ key, under: this.under + lines });
  }

  pop(): void {
    this.#items.pop();
  }

  popWhile(test: (key: Key) => boolean): void {
    while (this.top !== undefined && test(this.top)) this.pop();
  }
}

const isSpace = (character: string | undefined): boolean => character === ' ' || character === '\t';

/** A line without the spaces and tabs around it, and the width of those before it. A tab counts as four. */
export function trimmed(line: string): { text: string; indent: number } {
  let [start, end, indent] = [0, line.length, 0];
  while (isSpace(line[start])) indent += line[start++] === '\t' ? 4 : 1;
  while (end > start && isSpace(line[end - 1])) end--;
  return { text: line.slice(start, end), indent };
}

/** Reads a file line by line, and says what each line stands under. */
export class Scope {
  readonly #tags = new Stack<string>();
  readonly #headings = new Stack<number>();
  readonly #labels = new Stack<true>();
  readonly #bullets = new Stack<number>();
  /** The last paragraph, which introduces any list, table or fence after it. */
  #lead = '';
  /** The open fence or comment. */
  #block: { under: string; closes: (text: string) => boolean } | undefined;
  /** The line before this one. `carried` is what it adds to the scope of a line that continues it. */
  #last: { kind: 'other' | 'paragraph' | 'item' | 'row'; carried: string } = { kind: 'other', carried: '' };
  /** A list, table or fence has come since the last label. */
  #isLabelUsed = false;

  get #under(): string {
    return this.#tags.under + this.#headings.under + this.#labels.under + this.#lead + this.#bullets.under;
  }

  /** The scope of the next line. That of a blank line is empty. */
  next(line: string): string {
    const { text, indent } = trimmed(line);
    const [last, block] = [this.#last, this.#block];
    this.#last = { kind: 'other', carried: '' };
    if (text === '') return '';
    if (block) {
      if (block.closes(text)) this.#block = undefined;
      return block.under;
    }
    const own = `${text}\n`;

    if (last.kind === 'paragraph' && UNDERLINE.test(text))
      return this.#heading(text[0] === '=' ? 1 : 2, this.#lead || this.#labels.under);
    const [fence, tag] = [FENCE.exec(text), TAG.exec(text)];
    const level = HEADING.exec(text)?.[0].length ?? (BOLD.test(text) && last.kind !== 'item' ? BOLD_LEVEL : 0);
    const isText = !fence && !tag && !level && !BULLET.test(text) && !IMPORT.test(text) && !/^(?:\||<!--)/.test(text);
    if (!isText || last.kind !== 'item') this.#bullets.popWhile((parent) => parent >= indent);
    const isInList = this.#bullets.top !== undefined;

    if (level && !isInList) return this.#heading(level, own);
    if (tag?.[1] && tag[2] === this.#tags.top) this.#tags.pop();
    if (tag) {
      this.#lead = isInList ? this.#lead : '';
      const under = this.#under;
      if (!tag[1]) this.#tags.push(tag[2] ?? '', own);
      return under;
    }
    let under = this.#under;
    if (fence || BULLET.test(text) || text[0] === '|') this.#isLabelUsed = true;
    if (fence) {
      const marker = fence[1] ?? fence[2] ?? '';
      const closes = (later: string): boolean => later.startsWith(marker) && /^(?:`+|~+)$/.test(later);
      this.#block = { under: under + own, closes };
      return under;
    }
    if (BULLET.test(text)) {
      this.#bullets.push(indent, own);
      this.#last = { kind: 'item', carried: '' };
    } else if (text[0] === '|') {
      this.#last = { kind: 'row', carried: last.kind === 'row' ? last.carried : own };
      if (last.kind === 'row') under += last.carried;
    } else if (isText || level) {
      const unfinished = last.kind === 'row' ? '' : last.carried;
      if (!isInList) under = this.#paragraph(text, last.kind === 'paragraph');
      else this.#last = { kind: 'item', carried: SENTENCE_END.test(text) ? '' : own };
      under += unfinished;
    }
    if (text.lastIndexOf('<!--') > text.lastIndexOf('-->') && (text.startsWith('<!--') || !text.includes('`')))
      this.#block = { under: under + own, closes: (later) => later.includes('-->') };
    return under;
  }

  #heading(level: number, lines: string): string {
    this.#headings.popWhile((other) => other >= level);
    this.#labels.popWhile(() => true);
    this.#lead = '';
    const under = this.#under;
    this.#headings.push(level, lines);
    return under;
  }

  /** A paragraph that ends in a colon is a label. It takes the place of one that has been used, and else nests in it. */
  #paragraph(text: string, continues: boolean): string {
    const paragraph = `${continues ? this.#lead : ''}${text}\n`;
    const isLabel = LABEL_END.test(text);
    if (isLabel && this.#isLabelUsed) this.#labels.pop();
    this.#lead = '';
    const under = this.#under;
    if (isLabel) this.#labels.push(true, paragraph);
    else this.#lead = paragraph;
    if (isLabel) this.#isLabelUsed = false;
    this.#last = { kind: 'paragraph', carried: isLabel || SENTENCE_END.test(text) ? '' : `${text}\n` };
    return under;
  }
}
