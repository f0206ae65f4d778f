import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { PROJECT } from '../support/machine.js';

export const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(PROJECT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
export const read = (page) => readFileSync(join(PROJECT, page), 'utf8');
export const descend = (node) => [node, ...(node.children ?? []).flatMap(descend)];
export const nodesOf = (path, type) =>
  descend(fromMarkdown(readFileSync(path, 'utf8'))).filter((node) => node.type === type);
export const blocks = (page, language) =>
  nodesOf(join(PROJECT, page), 'code').flatMap(({ lang, value }) => (lang === language ? [value] : []));

/** The words after `ruleseal` in each command of a script, however it is started. */
export function invocations(node) {
  if (typeof node !== 'object' || node === null) return [];
  if (node.type !== 'Command') return Object.values(node).flatMap(invocations);
  const words = [node.name, ...node.suffix].map((word) => word?.value);
  const start = words.findIndex((word) => /^ruleseal$|\/ruleseal\.git$/.test(word));
  return start === 0 || (start === 1 && /^(git|npx|yarn|pnpm)$/.test(words[0])) ? [words.slice(start + 1)] : [];
}
