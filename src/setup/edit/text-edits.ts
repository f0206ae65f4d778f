// Small additions to other people's files. Each leaves every other byte as it was.
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { type Document, isCollection, isMap, isScalar, type Node, parseDocument } from 'yaml';
import { RulesealError } from '../../base/errors.ts';

export const lineEndingOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

export function appendLines(text: string | null, lines: readonly string[]): string {
  const eol = lineEndingOf(text ?? '');
  return (text && !text.endsWith('\n') ? text + eol : (text ?? '')) + lines.map((line) => line + eol).join('');
}

/** Adds the lines that the text doesn't have yet. */
export function withLines(text: string | null, lines: readonly string[]): string {
  const present = (text ?? '').split('\n').map((line) => line.trim());
  const missing = lines.filter((line) => !present.includes(line));
  return missing.length === 0 ? (text ?? '') : appendLines(text, missing);
}

/** Replaces a JSON value that is there. */
export function replaceJsonValue(text: string, path: string[], value: string): string {
  const root = parseTree(text.replace(/^\uFEFF/, ' '));
  const node = root && findNodeAtLocation(root, path);
  return node ? text.slice(0, node.offset) + JSON.stringify(value) + text.slice(node.offset + node.length) : text;
}

/** Throws `config` unless the text is empty or a mapping in block style, to which a line can be added. */
export function parseYaml(text: string, file: string): Document {
  const document = parseDocument(text);
  const { contents, errors } = document;
  if (errors.length === 0 && (contents === null || (isMap(contents) && !contents.flow))) return document;
  const cause = errors[0] ? `:${errors[0].linePos?.[0].line}: not valid YAML` : ': it must hold one key on each line';
  throw new RulesealError('config', `${file}${cause}.`, 'Repair the file, then run this again.');
}

/** Adds an item to a top-level list; or, with `as: 'flag'`, the entry `item: true` to a top-level mapping. */
export function withYamlItem(text: string | null, file: string, key: string, item: string, as?: 'flag'): string {
  const source = text ?? '';
  const document = parseYaml(source, file);
  const holder = document.get(key, true) as Node | undefined;
  const entry = as ? `${JSON.stringify(item)}: true` : JSON.stringify(item);
  const line = as ? entry : `- ${entry}`;
  if (!holder?.range) return appendLines(source, [`${key}:`, `  ${line}`]);

  const [start] = holder.range;
  const insert = (addition: string, at = start): string => source.slice(0, at) + addition + source.slice(at);
  if (isScalar(holder) && holder.source === '') return insert(`${lineEndingOf(source)}  ${line}`);
  if (!isCollection(holder) || isMap(holder) !== Boolean(as)) {
    throw new RulesealError('config', `${file}: ${key} must be a ${as ? 'mapping' : 'list'}.`, `Correct ${file}.`);
  }
  if (isMap(holder) ? holder.has(item) : holder.toJSON().includes(item)) return source;
  if (holder.flow) return insert(holder.items.length > 0 ? `${entry}, ` : entry, start + 1);
  return insert(line + lineEndingOf(source) + source.slice(source.lastIndexOf('\n', start) + 1, start));
}
