// Cuts a Markdown file into sentences, and keeps with each what stands around it.

import type { Code, Heading, List, Nodes, Paragraph } from 'mdast';
import { maskCode } from '../boundaries/bullet.ts';
import { firstLine, markdownBlocks } from '../boundaries/markdown.ts';
import { linesOfCode } from './code-blocks.ts';
import { appliesTo, type Label, labelOf } from './labels.ts';
import { isCommand } from './names.ts';
import { plainOf, splitSentences } from './prose.ts';

export interface Passage {
  /** As the file has it, on one line. */
  text: string;
  /** Without markup: see `plainOf`. */
  plain: string;
  line: number;
  /** The label over it. Only the first sentence of an item has one. */
  label?: Label;
  /** The nearest heading, plain. */
  heading: string;
  /** That heading and those above it, but for the title. */
  section: string;
  /** The two sentences before it in its paragraph, and the one after it, plain. */
  earlier: string[];
  later: string;
  /** The exceptions that follow it: further on in its paragraph, as the next bullet or paragraph, or as a list. */
  exceptions: string[];
  /** The condition that leads into its list: "In `core/`". */
  scope?: string;
  /** In a shell block, the command on its line. */
  command?: string;
  /** In other code, the line of an example that is marked as wrong. */
  wrongCode?: string;
  /** It is a comment in a code example, and so may be about that example alone. */
  isInExample?: boolean;
  isHeading?: boolean;
}

/** A check cannot quote a longer sentence. The limit also bounds the work of every pattern. */
export const MAX_SENTENCE = 1000;
const MAX_DEPTH = 20;
const TABLE_RULE = /^\|?\s*:?-{2,}:?\s*\|[\s|:-]*$/;
/** Markdown takes what follows a tag such as `<rules>` for HTML, but an agent reads on. */
const LONE_TAG =
  /^ {0,3}<\/?(?!pre|code|script|style|textarea|[\w-]*(?:[eE]xample|EXAMPLE))[a-zA-Z][\w-]*(?: [^<>\n]*)?>[ \t]*$/gm;
const SCOPE = /^(?:in|inside|within|under|for|when|while|if|on|during|as) [^,:]*(?=(?:, [\w' ]{1,25})?:$)/i;
const OPENS_WITH_EXCEPTION =
  /^\W*(?:(?:the )?(?:only |one |sole )?exceptions?(?: to (?:this|these)(?: rules?)?)?(?:: \S| [—–-] | (?:is|are) )|except )/i;
const EXEMPTS = /^`.{1,80}` (?:is|are) exempt\b/;
/** As the last item of a list, it holds for the items before it. */
const CLOSES_WITH_EXCEPTION = /^`[^`]+` is (?:the|an) (?:only |one |sole )?exception\b/;
const LISTS_EXCEPTIONS = /^(?:the )?(?:only |allowed )?exceptions?(?: are)?:$/i;
const STARTS_RULE = /^(?:(?:Never|Always|Don't|Do not|Avoid|Prefer)\b|[A-Z][a-z]+: [A-Z])/;
const OUTDATED_COLUMN = /^(?:deprecated|removed)(?: API)?$|\((?:deprecated|removed)[\w/]*\)$/i;
const WANTED_COLUMN =
  /✅|\(correct\)$|^(?:use|do|prefer\w*|good|correct|right|instead|use instead|(?:do|use) this|replacement|alternative)$/i;

const cellsOf = (row: string): string[] => {
  const bars = [...maskCode(row).matchAll(/(?<!\\)\|/g)].map(({ index }) => index);
  const cells = [-1, ...bars].map((bar, index) => plainOf(row.slice(bar + 1, bars[index])));
  return cells.slice(row.startsWith('|') ? 1 : 0, row.endsWith('|') ? -1 : undefined);
};

/** A cell such as "eslint / prettier" names programs. */
const asPrograms = (cell: string): string =>
  cell.split(' / ').every((name) => /^[a-z-]+$/.test(name) && isCommand(name))
    ? cell.replace(/[a-z-]+/g, '`$&`')
    : cell;

/** Where a line starts a rule of its own, though the line before it has no full stop. */
function unmarkedStarts(lines: readonly string[]): number[] {
  let offset = 0;
  return lines.flatMap((line, row) => {
    const start = offset;
    offset += line.length + 1;
    return row > 0 && STARTS_RULE.test(line) && !/[:,][*_]*$/.test(lines[row - 1] ?? '') ? [start] : [];
  });
}

class Walker {
  readonly passages: Passage[] = [];
  readonly #source: string;
  #heading = '';
  /** By level. */
  #headings: string[] = [];
  #scope: string | undefined;

  constructor(source: string) {
    this.#source = source;
  }

  /** `inherited` is the label of the bullet that holds these blocks. */
  blocks(nodes: readonly Nodes[], depth: number, inherited?: Label): void {
    let section = inherited;
    let leadIn: Label | undefined;
    nodes.forEach((node, index) => {
      if (node.type === 'heading') {
        section = this.#readHeading(node);
        leadIn = undefined;
      } else if (node.type === 'paragraph') {
        const isItem = depth > 0 && index === 0;
        leadIn = this.#readParagraph(node, isItem ? inherited : undefined, section) ?? undefined;
        // What stands below an item explains it, and is no further item of the label.
        if (isItem || leadIn) section = undefined;
      } else if (node.type === 'list' && depth < MAX_DEPTH) {
        this.#readList(node, depth, leadIn ?? section, nodes[index - 1]?.type === 'paragraph');
      } else if (node.type === 'blockquote' && depth < MAX_DEPTH) {
        this.blocks(node.children, depth + 1);
      } else if (node.type === 'code') {
        const label = leadIn ?? section;
        this.#readCode(node, appliesTo(label, '') ? label : undefined);
        leadIn = undefined;
      }
    });
  }

  #readList(list: List, depth: number, label: Label | undefined, hasLeadIn: boolean): void {
    const [outer, start] = [this.#scope, this.passages.length];
    const leadIn = hasLeadIn ? (this.passages.at(-1)?.plain ?? '') : '';
    this.#scope = SCOPE.exec(leadIn)?.[0] ?? outer;
    for (const item of list.children) this.blocks(item.children, depth + 1, label);
    this.#scope = outer;
    const items = this.passages.slice(start).filter(({ earlier }) => earlier.length === 0);
    const last = items.at(-1)?.plain ?? '';
    if (CLOSES_WITH_EXCEPTION.test(last)) for (const { exceptions } of items.slice(0, -1)) exceptions.push(last);
    if (!LISTS_EXCEPTIONS.test(leadIn)) return;
    this.passages[start - 2]?.exceptions.push(...items.map(({ plain }) => `Exception: ${plain}`));
  }

  #linesOf({ position }: Nodes): string[] {
    const text = this.#source.slice(position?.start.offset, position?.end.offset);
    return text.split('\n').map((line) =>
      line
        .replace(/^[\s>]+/, '')
        .replace(/\s+/g, ' ')
        .trimEnd(),
    );
  }

  #add(passage: Pick<Passage, 'text' | 'plain' | 'line'> & Partial<Passage>): void {
    this.passages.push({
      heading: this.#heading,
      section: this.#headings.slice(2).join(' ') || this.#heading,
      scope: this.#scope,
      earlier: [],
      later: '',
      exceptions: [],
      ...passage,
    });
  }

  #readHeading(node: Heading): Label | undefined {
    const text = (this.#linesOf(node)[0] ?? '').replace(/^#+ /, '').slice(0, MAX_SENTENCE);
    this.#heading = plainOf(text);
    this.#headings.length = node.depth;
    this.#headings.push(this.#heading);
    this.#add({ text, plain: this.#heading, line: firstLine(node), isHeading: true });
    return labelOf(this.#heading);
  }

  /** Returns the label that the paragraph is for what follows it. */
  #readParagraph(node: Paragraph, label: Label | undefined, section: Label | undefined): Label | undefined {
    const lines = this.#linesOf(node);
    const first = firstLine(node);
    const rule = lines.findIndex((line) => line.length <= MAX_SENTENCE && TABLE_RULE.test(line));
    const prose = rule > 0 ? lines.slice(0, rule - 1) : lines;
    const last = this.#addSentences(prose, first, label);
    const isLeadIn =
      last &&
      (last.plain.endsWith(':') ||
        (last.plain.split(' ').length <= 4 && !last.plain.includes('`')) ||
        (/\b(?:these|the following)\b/.test(last.plain) && !last.earlier.join().includes('`')));
    // Under "Never", the item "Edit these files:" goes on in its own list.
    const goesOn = last?.label?.kind === 'forbids' && last.label.verb === '' && last.plain.endsWith(':');
    const lead = goesOn
      ? `${last.label?.kind === 'forbids' && last.label.strength === 'never' ? 'Never' : 'Avoid'} `
      : '';
    // In "Don't edit generated files. These include:", the label is the sentence before.
    const words = /^(?:these|they|this) (?:includes?|are):$/i.test(last?.plain ?? '')
      ? last?.earlier.at(-1)
      : last?.plain;
    const own = isLeadIn && words ? (labelOf(words) ?? labelOf(lead + words)) : undefined;
    if (rule > 0) this.#readTable(lines.slice(rule - 1), first + rule - 1, own ?? section);
    return own;
  }

  #addSentences(lines: readonly string[], first: number, label: Label | undefined): Passage | undefined {
    const sentences = splitSentences(lines.join(' '), unmarkedStarts(lines)).filter(
      ({ text }) => text && text.length <= MAX_SENTENCE,
    );
    const plains = sentences.map(({ text }) => plainOf(text));
    // A paragraph that starts with an exception belongs to the passage before it.
    const previous = this.passages.at(-1);
    const count = /^\W*exceptions to these\b/i.test(plains[0] ?? '') ? 2 : 1;
    if (previous && !previous.isHeading && OPENS_WITH_EXCEPTION.test(plains[0] ?? ''))
      for (const rule of this.passages.slice(-count)) rule.exceptions.push(plains[0] ?? '');
    let [row, rowEnd] = [0, (lines[0]?.length ?? 0) + 1];
    sentences.forEach(({ text, offset }, index) => {
      while (offset >= rowEnd) rowEnd += (lines[++row]?.length ?? 0) + 1;
      this.#add({
        text,
        plain: plains[index] ?? '',
        line: first + row,
        label: index === 0 && appliesTo(label, plains[0] ?? '') ? label : undefined,
        earlier: plains.slice(Math.max(0, index - 2), index),
        later: plains[index + 1] ?? '',
        exceptions: plains
          .slice(index + 1, index + 3)
          .filter((plain) => OPENS_WITH_EXCEPTION.test(plain) || EXEMPTS.test(plain)),
      });
    });
    return sentences.length > 0 ? this.passages.at(-1) : undefined;
  }

  #readTable([header = '', , ...rows]: readonly string[], first: number, label: Label | undefined): void {
    const names = cellsOf(header.slice(0, MAX_SENTENCE));
    const labels = names.map((name) =>
      labelOf(/❌|^instead of$|^not(?: this)?$/iu.test(name) ? 'Never' : OUTDATED_COLUMN.test(name) ? 'Avoid' : name),
    );
    const bad = labels.findIndex((one) => one?.kind === 'forbids');
    const good = names.findIndex((name, index) => index !== bad && WANTED_COLUMN.test(name));
    rows.forEach((text, index) => {
      if (text.length > MAX_SENTENCE) return;
      const [cells, line] = [cellsOf(text), first + index + 2];
      if (bad >= 0) {
        const plain = `${asPrograms(cells[bad] ?? '')}${cells[good] ? ` ✅ ${cells[good].replace(/^`/, 'Use `')}` : ''}`;
        this.#add({ text, plain, line, label: labels[bad] });
        return;
      }
      const plains = splitSentences(cells.join(' — ')).map((sentence) => sentence.text);
      plains.forEach((plain, at) => {
        this.#add({
          text,
          plain,
          line,
          label: at === 0 && appliesTo(label, plain) ? label : undefined,
          earlier: plains.slice(0, at).slice(-2),
        });
      });
    });
  }

  #readCode(node: Code, label: Label | undefined): void {
    const isFenced = /^[`~]{3}/.test(this.#source.slice(node.position?.start.offset).slice(0, 3));
    const first = firstLine(node) + Number(isFenced);
    // "Commits must include:" goes on in the block.
    const leadIn = this.passages.at(-1);
    if (leadIn?.plain.endsWith(':')) leadIn.later ||= /^[A-Z][\w-]+-[bB]y:/.exec(node.value)?.[0] ?? '';
    for (const { row, ...passage } of linesOfCode(node, label, MAX_SENTENCE))
      this.#add({ ...passage, line: first + row });
  }
}

export function passagesOf(text: string): Passage[] {
  const source = text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(LONE_TAG, '')
    .replace(/^---\n(?=\w+:).*?\n---$/ms, (matter, at: number) => (at === 0 ? matter.replace(/.+/g, '') : matter));
  const walker = new Walker(source);
  walker.blocks(markdownBlocks(source), 0);
  return walker.passages.map((passage, at, all) => {
    // The item with a tick shows what to do in place of the one with a cross beside it.
    const right =
      passage.plain.startsWith('❌ `') && [all[at + 1], all[at - 1]].find((other) => other?.plain.startsWith('✅ `'));
    return right && !passage.later ? { ...passage, later: right.plain.replace('✅', 'Use') } : passage;
  });
}
