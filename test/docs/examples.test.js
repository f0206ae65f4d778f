import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { parse } from 'unbash';
import { describe, expect, test } from 'vitest';
import { parseArguments } from '../../src/cli/arguments.ts';
import { COMMANDS } from '../../src/cli/commands.ts';
import { parseConfig } from '../../src/core/policy/config/parse.ts';
import { configSchema } from '../../src/core/policy/config/schema.ts';
import { must, PROJECT, run } from '../support/machine.js';
import { adoptedRepo, REPO_ID } from '../support/repo.js';

const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(PROJECT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(PROJECT, page), 'utf8');
const descend = (node) => [node, ...(node.children ?? []).flatMap(descend)];
const nodesOf = (path, type) => descend(fromMarkdown(readFileSync(path, 'utf8'))).filter((node) => node.type === type);
const blocks = (page, language) =>
  nodesOf(join(PROJECT, page), 'code').flatMap(({ lang, value }) => (lang === language ? [value] : []));

/** The words after `ruleseal` in each command of a script, however it is started. */
function invocations(node) {
  if (typeof node !== 'object' || node === null) return [];
  if (node.type !== 'Command') return Object.values(node).flatMap(invocations);
  const words = [node.name, ...node.suffix].map((word) => word?.value);
  const start = words.findIndex((word) => /^ruleseal$|\/ruleseal\.git$/.test(word));
  return start === 0 || (start === 1 && /^(git|npx|yarn|pnpm)$/.test(words[0])) ? [words.slice(start + 1)] : [];
}

function anchorsOf(path) {
  const textOf = (heading) =>
    descend(heading)
      .map(({ value = '' }) => value)
      .join('');
  return nodesOf(path, 'heading').map((heading) =>
    textOf(heading)
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test('every command line in the docs is one that ruleseal accepts, and every command has one', () => {
  const lines = PAGES.flatMap((page) => blocks(page, 'sh')).flatMap((script) => invocations(parse(script)));
  for (const [name, ...words] of lines) {
    const command = COMMANDS.find((candidate) => candidate.name === name);
    expect(command, name).toBeDefined();
    parseArguments(command, words);
  }
  expect(new Set(lines.map(([name]) => name)).size).toBe(COMMANDS.length);
});

test('every config example parses, and every key has a place in the docs', () => {
  const keys = Object.keys(configSchema.entries);
  const examples = PAGES.flatMap((page) => blocks(page, 'yaml')).filter(
    (text) => keys.includes(/^(\w+):/m.exec(text)?.[1]) && !/^rule:/m.test(text),
  );
  expect(examples.length).toBeGreaterThan(2);
  for (const text of examples)
    parseConfig(Buffer.from(/^version:/m.test(text) ? text : `version: 1\nrepo: ${REPO_ID}\n${text}`), 'example.yaml');
  for (const key of keys) expect(read('docs/configuration.md')).toMatch(new RegExp(`^\\| \`${key}\\b`, 'm'));
});

describe.each(PAGES)('%s', (page) => {
  test('its links lead somewhere', () => {
    const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
      const target = file ? join(PROJECT, dirname(page), file) : join(PROJECT, page);
      return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});

test('OpenSSH checks an approval as formats.md says', () => {
  const repo = adoptedRepo();
  const approval = `.ruleseal/approvals/${repo.git('ls-tree', '--name-only', 'HEAD:.ruleseal/approvals')}`;
  expect(must(repo.run('sh', ['-c', blocks('docs/formats.md', 'sh')[0]], { env: { approval } }))).toContain(
    'Good "ruleseal" signature',
  );
});

test("the demo runs, and shows the README's blocked commit", () => {
  const output = must(run(process.execPath, [join(PROJECT, 'scripts/demo.js')]));
  expect(output).toContain(blocks('README.md', 'text')[0]);
  expect(output).toMatch(
    /ALLOW\nrule: no boundary matched[\s\S]*Approval \w+ is signed[\s\S]*\nASK_FIRST\nrule: .*\(when: reseller\)/,
  );
});
