import { isDeepStrictEqual } from 'node:util';
import { visit } from 'jsonc-parser';
import { isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import { RulesealError } from '../base/errors.ts';
import { decodeText, visible } from '../base/text.ts';
import type { Clone } from '../clone/clone.ts';
import { faultOfPattern } from '../core/policy/config/allow-pattern.ts';
import type { Guardrails, Runtime } from '../core/policy/config/guardrails.ts';
import { parseConfig } from '../core/policy/config/parse.ts';
import type { Config } from '../core/policy/config/types.ts';
import { saveProposal } from './proposals.ts';

const sectionOf = (config: Config, runtime?: Runtime): Partial<Guardrails> | undefined =>
  runtime ? config.agents[runtime] : config.guardrails;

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

/** The config with one more entry in the general `shell.allow`, or a runtime's. One line is added or changed. */
export function withAllowed(bytes: Buffer, file: string, pattern: string, runtime?: Runtime): Buffer {
  const keys = [...(runtime ? ['agents', runtime] : ['guardrails']), 'shell', 'allow'];
  const text = decodeText(bytes, file);
  const isJson = file.endsWith('.json');
  const found = insertion(
    text,
    parseDocument(isJson ? asYaml(text) : text).contents,
    keys,
    JSON.stringify(pattern),
    isJson,
  );
  const byHand = new RulesealError(
    'config',
    `The layout of ${file} leaves no safe place for one more entry in ${keys.join('.')}.`,
    'Add it by hand, stage the file, and run `ruleseal propose --reason "…"`.',
  );
  if (!found) throw byHand;
  const edited = text.slice(0, found[0]) + found[1] + text.slice(found[0]);
  const mark = bytes.toString('hex', 0, 3) === 'efbbbf' ? '\uFEFF' : '';
  const result = Buffer.from(mark + (bytes.includes(0x0d) ? edited.replaceAll('\n', '\r\n') : edited));

  // An anchor could carry the new entry to a second place.
  const [before, after] = [bytes, result].map((content) => JSON.parse(JSON.stringify(parseConfig(content, file))));
  const [old, fresh] = [sectionOf(before, runtime), sectionOf(after, runtime)];
  const allow = fresh?.shell?.allow ?? [];
  const kept = allow.filter((other) => other !== pattern);
  const isExact = isDeepStrictEqual(kept, old?.shell?.allow ?? []);
  if (old) old.shell = { ...old.shell, allow };
  if (!isExact || !allow.includes(pattern) || !isDeepStrictEqual(before, after)) throw byHand;
  return result;
}

/** The lists that lack the pattern, of those that an agent's commands must pass. Undefined stands for the general one. */
function lackingLists(config: Config, pattern: string, runtime?: Runtime): Array<Runtime | undefined> {
  const own = runtime && config.agents[runtime]?.shell;
  const general = config.guardrails.shell?.default === 'deny';
  // A runtime with no list of its own takes the general one, if that is in force.
  const lists = !own || (general && !own.allow) ? [undefined] : [...(general ? [undefined] : []), runtime];
  return lists.filter((list) => !sectionOf(config, list)?.shell?.allow?.includes(pattern));
}

/** Proposes one more command pattern for default-deny mode, and stages the proposal if it can. */
export async function proposeAllowed(
  clone: Clone,
  given: string,
  reason: string,
  runtime?: Runtime,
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
  const file = policy.configPath;
  const original = await clone.reader.blob(entry.oid, file);
  const config = parseConfig(original, file);
  const lists = lackingLists(config, pattern, runtime);
  if (lists.length === 0) {
    const next = runtime ? undefined : 'For an agent that has a list of its own, add --agent RUNTIME.';
    throw new RulesealError('usage', `${file} already allows "${pattern}".`, next);
  }
  const content = lists.reduce((bytes: Buffer, list) => withAllowed(bytes, file, pattern, list), original);
  const { id, isStaged } = await saveProposal(clone, { reason, files: [{ path: file, content }] }, { stage: true });
  const isEnforced = [config.guardrails, ...Object.values(config.agents)].some((one) => one?.shell?.default === 'deny');
  return { id, file, isEnforced, isStaged };
}
