import { isDeepStrictEqual } from 'node:util';
import { visit } from 'jsonc-parser';
import { isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import { RulesealError } from '../base/errors.ts';
import { decodeText, visible } from '../base/text.ts';
import type { Clone } from '../gate/clone.ts';
import { faultOfPattern } from '../policy/config/allow-pattern.ts';
import { parseConfig } from '../policy/config/parse.ts';
import { saveProposal } from './proposals.ts';

const KEYS = ['guardrails', 'shell', 'allow'];

/** JSON with its comments blanked out, which is YAML with every character where it was. */
function asYaml(json: string): string {
  let text = json.replaceAll('\t', ' ');
  const onComment = (start: number, length: number): void => {
    text = text.slice(0, start) + ' '.repeat(length) + text.slice(start + length);
  };
  visit(json, { onComment });
  return text;
}

/** Where to insert what, so that the list at `keys` below `node` gains `item`. Null if the text has another shape. */
function insertion(
  text: string,
  node: unknown,
  keys: string[],
  item: string,
  isJson: boolean,
): [number, string] | null {
  if (!isNode(node) || !node.range) return null;
  const [start, end] = node.range;
  const lineStart = (offset: number): number => text.lastIndexOf('\n', offset - 1) + 1;
  const entry = ([key, ...rest]: string[]): string => `${isJson ? `"${key}"` : key}: ${value(rest)}`;
  const value = (rest: string[]): string => (rest.length > 0 ? `{${entry(rest)}}` : `[${item}]`);
  if (isScalar(node)) return start === end ? [text.lastIndexOf(':', start) + 1, ` ${value(keys)}`] : null;
  if (!isMap(node) && !isSeq(node)) return null;
  const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === keys[0]) : undefined;
  if (pair) return insertion(text, pair.value, keys.slice(1), item, isJson);

  const added = keys.length > 0 ? entry(keys) : item;
  if (!node.flow) {
    const lineEnd = text.indexOf('\n', text.slice(0, end).trimEnd().length);
    const indent = ' '.repeat(start - lineStart(start));
    return [lineEnd < 0 ? text.length : lineEnd, `\n${indent}${isSeq(node) ? '- ' : ''}${added}`];
  }
  if (node.items.length === 0) return [start + 1, added];
  // In a list that has a line for each entry, a new first line leaves the others, and their commas, as they are.
  const [, opening, indent] = /^([^\S\n]*(?:(?:#|\/\/).*)?)\n\s*?([^\S\n]*)\S/.exec(text.slice(start + 1)) ?? [];
  if (opening !== undefined) return [start + 1 + opening.length, `\n${indent}${added},`];
  const body = text.slice(0, end - 1).trimEnd();
  return [body.length, `${body.endsWith(',') ? '' : ','} ${added}`];
}

/** The config with one more entry in `guardrails.shell.allow`. One line is added or changed, and no other. */
export function withAllowed(bytes: Buffer, file: string, pattern: string): Buffer {
  const config = parseConfig(bytes, file);
  const allow = config.guardrails.shell?.allow ?? [];
  if (allow.includes(pattern)) throw new RulesealError('usage', `${file} already allows "${pattern}".`);
  const text = decodeText(bytes, file);
  const isJson = file.endsWith('.json');
  const found = insertion(
    text,
    parseDocument(isJson ? asYaml(text) : text).contents,
    KEYS,
    JSON.stringify(pattern),
    isJson,
  );
  const byHand = new RulesealError(
    'config',
    `The layout of ${file} leaves no safe place for one more entry in ${KEYS.join('.')}.`,
    'Add it by hand, stage the file, and run `ruleseal propose --reason "…"`.',
  );
  if (!found) throw byHand;
  const edited = text.slice(0, found[0]) + found[1] + text.slice(found[0]);
  const mark = bytes.toString('hex', 0, 3) === 'efbbbf' ? '\uFEFF' : '';
  const result = Buffer.from(mark + (bytes.includes(0x0d) ? edited.replaceAll('\n', '\r\n') : edited));

  // An anchor could carry the new entry to a second place.
  const { guardrails, ...rest } = parseConfig(result, file);
  const shell = { ...guardrails.shell, allow: guardrails.shell?.allow?.filter((other) => other !== pattern) };
  const expected = { ...config, guardrails: { ...config.guardrails, shell: { ...config.guardrails.shell, allow } } };
  const isExact = isDeepStrictEqual({ ...rest, guardrails: { ...guardrails, shell } }, expected);
  if (!isExact || !guardrails.shell?.allow?.includes(pattern)) throw byHand;
  return result;
}

/** Proposes one more command pattern for default-deny mode, and stages the proposal if it can. */
export async function proposeAllowed(
  clone: Clone,
  given: string,
  reason: string,
): Promise<{ id: string; file: string; isEnforced: boolean; isStaged: boolean }> {
  const pattern = given.trim();
  if (!pattern || visible(pattern) !== pattern)
    throw new RulesealError('usage', '--allow needs one line of visible characters.');
  const objection = faultOfPattern(pattern);
  if (objection) throw new RulesealError('usage', `--allow "${pattern}" ${objection}`);
  const { policy, fault, tree } = (await clone.head()).snapshot;
  const entry = policy && (await tree.file(policy.configPath));
  if (!entry)
    throw fault ?? new RulesealError('no-policy', 'HEAD has no ruleseal policy.', 'Run `ruleseal init`, and commit.');
  const { configPath: file, config } = policy;
  const content = withAllowed(await clone.reader.blob(entry.oid, file), file, pattern);
  const { id, isStaged } = await saveProposal(clone, { reason, files: [{ path: file, content }] }, { stage: true });
  const isEnforced = [config.guardrails, ...Object.values(config.agents)].some((one) => one?.shell?.default === 'deny');
  return { id, file, isEnforced, isStaged };
}
