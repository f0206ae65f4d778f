import { createScanner, findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { RulesealError } from '../../base/errors.ts';

export type JsonPath = Array<string | number>;

/** JSON as Prettier would leave it: a list of plain values stays on one line. With no `unit`, all of it does. */
function render(value: unknown, unit: string, lineBreak: string): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const members = Object.entries(value).map(
    ([key, member]) => (isList ? '' : `${JSON.stringify(key)}: `) + render(member, unit, lineBreak + unit),
  );
  const inline = !unit || (isList && value.every((member) => typeof member !== 'object'));
  const body = inline ? members.join(', ') : lineBreak + unit + members.join(`,${lineBreak}${unit}`) + lineBreak;
  return isList ? `[${body}]` : `{${body}}`;
}

const endOf = (node: Node): number => node.offset + node.length;

/**
 * Someone's settings file, as JSON with or without comments. An edit touches only the text that it adds or removes,
 * so adding a member and removing it again gives back the same bytes. (jsonc-parser's `modify` reformats neighbours.)
 */
export class JsonFile {
  readonly #path: string;
  readonly #bom: string;
  #text: string;
  #root: Node;

  /** Throws `config` unless the content is an object, blank or null. */
  constructor(path: string, content: string | null) {
    this.#path = path;
    this.#bom = content?.startsWith('\uFEFF') ? '\uFEFF' : '';
    this.#text = content?.trim() ? content.slice(this.#bom.length) : '{}\n';
    this.#root = this.#parse();
  }

  get content(): string {
    return this.#bom + this.#text;
  }

  get(path: JsonPath): unknown {
    const node = findNodeAtLocation(this.#root, path);
    return node && getNodeValue(node);
  }

  /** Adds a key, with any objects above it. A key that is there keeps its value. */
  add(path: string[], value: unknown): void {
    if (this.get(path) !== undefined) return;
    const [key = '', above] = [path.at(-1), path.slice(0, -1)];
    if (this.get(above) === undefined) this.add(above, { [key]: value });
    else this.#insert(this.#container(above, 'object'), `${JSON.stringify(key)}: `, value);
  }

  /** Adds an item at the end of a list, which need not exist yet. */
  append(path: string[], item: unknown): void {
    if (this.get(path) === undefined) this.add(path, [item]);
    else this.#insert(this.#container(path, 'array'), '', item);
  }

  /** Removes a member, and every list or object below the root that this leaves empty. */
  remove(path: JsonPath): void {
    const value = findNodeAtLocation(this.#root, path);
    const member = value?.parent?.type === 'property' ? value.parent : value;
    const siblings = member?.parent?.children;
    if (!member?.parent || !siblings) return;
    if (siblings.length === 1 && path.length > 1) {
      this.remove(path.slice(0, -1));
      return;
    }
    const comma = this.#commaAfter(member);
    const previous = siblings[siblings.indexOf(member) - 1];
    const earlierComma = comma === null && previous ? this.#commaAfter(previous) : null;
    let before = this.#text.slice(0, member.offset);
    let after = this.#text.slice(comma === null ? endOf(member) : comma + 1);
    if (/^[ \t]*\r?\n/.test(after) || !/\n[ \t]*$/.test(before)) before = before.trimEnd();
    else after = after.trimStart();
    if (siblings.length === 1 && before.length === member.parent.offset + 1) after = after.trimStart();
    if (earlierComma !== null) before = before.slice(0, earlierComma) + before.slice(earlierComma + 1);
    this.#replace(before + after);
  }

  #insert(container: Node, label: string, value: unknown): void {
    const text = this.#text;
    const last = container.children?.at(-1);
    const close = endOf(container) - 1;
    const at = text.slice(0, close).trimEnd().length;
    const eol = text.includes('\r\n') ? '\r\n' : '\n';
    const oneLine = last !== undefined && !text.slice(container.offset, close).includes('\n');
    const unit = oneLine ? '' : (/^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ');
    const outer = eol + this.#indentAt(container.offset);
    const inner = last ? eol + this.#indentAt(last.offset) : outer + unit;
    const member = (oneLine ? ' ' : inner) + label + render(value, unit, inner);
    if (!last) this.#replace(text.slice(0, at) + member + outer + text.slice(close));
    else if (this.#commaAfter(last) !== null) this.#replace(`${text.slice(0, at)}${member},${text.slice(at)}`);
    else this.#replace(`${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${member}${text.slice(at)}`);
  }

  #indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.#text.slice(this.#text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  }

  #commaAfter(node: Node): number | null {
    const scanner = createScanner(this.#text, true);
    scanner.setPosition(endOf(node));
    scanner.scan();
    return this.#text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : null;
  }

  #container(path: string[], type: 'object' | 'array'): Node {
    const node = findNodeAtLocation(this.#root, path);
    if (node?.type === type) return node;
    throw this.#fault(`: "${path.join('.')}" must be an ${type}`);
  }

  #replace(text: string): void {
    this.#text = text;
    this.#root = this.#parse();
  }

  #parse(): Node {
    const errors: ParseError[] = [];
    const root = parseTree(this.#text, errors, { allowTrailingComma: true });
    if (errors[0]) throw this.#fault(`${this.#lineOf(errors[0].offset)}: not valid UTF-8 JSON`);
    if (root?.type !== 'object') throw this.#fault(': it must hold a JSON object');
    this.#refuseRepeats(root);
    return root;
  }

  /** An edit would go to the first of two equal keys, and the agent would read the second. */
  #refuseRepeats(node: Node): void {
    const keys = new Set<unknown>();
    for (const child of node.children ?? []) {
      const key = child.type === 'property' ? child.children?.[0]?.value : child;
      if (keys.has(key)) throw this.#fault(`${this.#lineOf(child.offset)}: the key "${key}" appears twice`);
      keys.add(key);
      this.#refuseRepeats(child);
    }
  }

  #lineOf(offset: number): string {
    return `:${this.#text.slice(0, offset).split('\n').length}`;
  }

  #fault(detail: string): RulesealError {
    return new RulesealError('config', `${this.#path}${detail}.`, 'Repair the file, then run this again.');
  }
}
