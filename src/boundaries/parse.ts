import { stripVTControlCharacters } from 'node:util';
import type { ListItem, Nodes, RootContent } from 'mdast';
import { RulesealError } from '../base/errors.ts';
import { type Label, readBullet, readLabel } from './bullet.ts';
import { undecorated } from './lead-in.ts';
import { firstLine, lastLine, markdownBlocks } from './markdown.ts';
import { type Boundaries, sourceOf } from './rule.ts';

export const MAX_RULE_CHARACTERS = 10_000;

export interface ParsedSpec extends Boundaries {
  /** The line of each Boundaries heading. */
  headings: number[];
}

// "Error boundaries" and "Module boundaries" are about something else.
const TITLE = /^(?:(?:agent|my|our|your|hard|safety|key|important|critical) )?boundaries\b/i;

/** Mends what word processors, terminals and hasty typing do to Markdown. Every line keeps its number. */
function mend(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?/g, '\n')
    .replace(/[\u200b\u2060\ufeff\u00ad]/g, '')
    .replace(/\p{Zs}/gu, ' ')
    .replace(/^([ \t]*)(?:[•◦▪‣●·–—][ \t]*|-(?=\p{L}))/gmu, '$1- ')
    .replace(/^(#{1,6})(?=boundaries\b)/gim, '$1 ')
    .replace(/^[ \t]+(?=#{1,6}[ \t]+boundaries[ \t]*$)/gim, '')
    .replace(/^(\*\*|__|)boundaries:?\1:?[ \t]*$(?!\n(?:-+|=+)[ \t]*$)/gim, '## Boundaries');
}

function inlineText(node: Nodes): string {
  if (node.type === 'inlineCode') return `\`${node.value.replaceAll('\n', ' ')}\``;
  if (node.type === 'text') return node.value;
  if (node.type === 'break') return '\n';
  // A placeholder such as <branch> parses as HTML.
  if (node.type === 'html') return /^<(?:!--|\/?(?:b|i|u|em|strong|br)\b)/i.test(node.value) ? '' : node.value;
  return 'children' in node ? node.children.map(inlineText).join('') : '';
}

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

class SectionReader {
  readonly found: Boundaries = { rules: [], unclassified: [] };
  readonly #file: string;
  readonly #lines: string[];

  constructor(file: string, text: string) {
    this.#file = file;
    this.#lines = text.split('\n');
  }

  /** Reads the blocks between two headings. */
  blocks(nodes: readonly RootContent[], heading: Label | null): void {
    let label = heading;
    for (const node of nodes) {
      if (node.type === 'list') for (const item of node.children) this.#item(item, label);
      else if (node.type === 'blockquote') this.blocks(node.children, label);
      else if (node.type === 'code') this.#indented(node, label);
      else if (node.type === 'paragraph') label = this.#paragraph(node) ?? heading;
      else if (node.type === 'html' && !node.value.trimStart().startsWith('<!--')) this.#reportBullets(node);
    }
  }

  /** Prose is no rule unless it states a verdict. Returns the label that it gives to a list below it. */
  #paragraph(node: Nodes): Label | null {
    let label: Label | null = null;
    let line = firstLine(node);
    for (const part of inlineText(node).split(
      /(?<=[.!:|])[ \t]*\n|\n(?=\p{Extended_Pictographic}|- |Never\b|Ask\b|Always\b|Allow\b)/u,
    )) {
      const text = this.#checked(part, line);
      const endLine = line + part.split('\n').length - 1;
      label = readLabel(text);
      if (text.startsWith('|')) {
        if (/\w/.test(text)) this.#report(text, line);
      } else if (!label || (label.body && !text.endsWith(':'))) {
        label = null;
        this.#add(text, null, line, endLine);
      }
      line = endLine + 1;
    }
    return label;
  }

  #item(item: ListItem, outer: Label | null): void {
    const [first, ...rest] = item.children;
    if (first?.type !== 'paragraph' && first?.type !== 'heading') {
      this.blocks(item.children, outer);
      return;
    }
    const line = firstLine(first);
    const text = this.#checked(inlineText(first), line);
    const own = readLabel(text);
    const nested = rest.some(({ type }) => type === 'list');
    if (nested && own && (!own.body || text.endsWith(':'))) this.blocks(rest, own);
    else if (nested && !own && outer) {
      if (!text.endsWith(':')) this.#add(text, outer, line, lastLine(first));
      this.blocks(rest, text.endsWith(':') ? readLabel(`${outer.text} ${text}`) : null);
    } else {
      if (!this.#add(text, outer, line, lastLine(first)) && !nested) this.#report(text, line);
      this.blocks(rest, null);
    }
  }

  /** Bullets behind a tab or four spaces are a code block to Markdown, and a list to whoever typed them. */
  #indented(node: Nodes & { value: string }, label: Label | null): void {
    if (/^\s*(?:```|~~~)/.test(this.#lines[firstLine(node) - 1] ?? '')) this.#reportBullets(node);
    else
      this.blocks(
        markdownBlocks(node.value.trimStart(), firstLine(node)).filter(({ type }) => type !== 'code'),
        label,
      );
  }

  #reportBullets(node: Nodes): void {
    for (let line = firstLine(node); line <= lastLine(node); line++) {
      const text = /^\s*(?:[-*+]\s|\d+[.)]\s|<li>)(.+)/.exec(this.#lines[line - 1] ?? '')?.[1];
      if (text) this.#report(this.#checked(text, line), line);
    }
  }

  #checked(text: string, line: number): string {
    if (text.length <= MAX_RULE_CHARACTERS) return oneLine(text);
    throw new RulesealError(
      'limit',
      `${this.#file}:${line}: a boundary has more than ${MAX_RULE_CHARACTERS} characters.`,
      'Split it into several bullets.',
    );
  }

  #add(text: string, label: Label | null, line: number, endLine: number): boolean {
    const file = this.#file;
    const statements = readBullet(text, label);
    this.found.rules.push(...statements.map((rule) => ({ ...rule, source: sourceOf(file), file, line, endLine })));
    return statements.length > 0;
  }

  #report(text: string, line: number): void {
    if (text) this.found.unclassified.push({ file: this.#file, line, text });
  }
}

function parseSpec(text: string, file: string): ParsedSpec {
  const headings: number[] = [];
  if (!/boundaries/i.test(text)) return { rules: [], unclassified: [], headings };
  const markdown = mend(text);
  const reader = new SectionReader(file, markdown);
  // The headings above the current block, from the Boundaries heading down; empty outside the section.
  let trail: Array<{ depth: number; label: Label | null }> = [];
  let blocks: RootContent[] = [];
  const flush = (): void => {
    if (trail.length > 0) reader.blocks(blocks, trail.findLast(({ label }) => label)?.label ?? null);
    blocks = [];
  };
  for (const node of markdownBlocks(markdown)) {
    if (node.type !== 'heading') {
      blocks.push(node);
      continue;
    }
    flush();
    const title = oneLine(inlineText(node)).slice(0, MAX_RULE_CHARACTERS);
    trail = trail.filter(({ depth }) => depth < node.depth);
    if (trail.length > 0) trail.push({ depth: node.depth, label: readLabel(title) });
    else if (TITLE.test(undecorated(title))) {
      trail.push({ depth: node.depth, label: null });
      headings.push(lastLine(node));
    }
  }
  flush();
  return { ...reader.found, headings };
}

/** The specs that were parsed last. The critic compares each patch that it tries with the same unpatched spec. */
let recent: Array<{ text: string; file: string; parsed: ParsedSpec }> = [];
const MAX_RECENT = 4;

/** Reads the rules under every Boundaries heading of a Markdown file. `file` is the name that they cite. */
export function parseBoundaries(text: string, file: string): Readonly<ParsedSpec> {
  const entry = recent.find((one) => one.file === file && one.text === text) ?? {
    text,
    file,
    parsed: parseSpec(text, file),
  };
  recent = [entry, ...recent.filter((one) => one !== entry)].slice(0, MAX_RECENT);
  return entry.parsed;
}
