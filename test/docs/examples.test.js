import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'unbash';
import { describe, expect, test } from 'vitest';
import { parseArguments } from '../../src/cli/arguments.ts';
import { COMMANDS } from '../../src/cli/commands.ts';
import { parseConfig } from '../../src/core/policy/config/parse.ts';
import { configSchema } from '../../src/core/policy/config/schema.ts';
import { must, PROJECT, run } from '../support/machine.js';
import { adoptedRepo, REPO_ID } from '../support/repo.js';
import { blocks, descend, invocations, nodesOf, PAGES, read } from './pages.js';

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

test('every command line in the docs and the help is one that ruleseal accepts, and every command has one', () => {
  const lines = [
    ...PAGES.flatMap((page) => blocks(page, 'sh')),
    ...COMMANDS.flatMap(({ examples }) => examples),
  ].flatMap((script) => invocations(parse(script)));
  for (const [name, ...words] of lines.filter(([first]) => first !== 'help')) {
    const command = COMMANDS.find((candidate) => candidate.name === name);
    expect(command, name).toBeDefined();
    parseArguments(command, words);
  }
  expect(lines.map(([name]) => name)).toEqual(expect.arrayContaining(COMMANDS.map(({ name }) => name)));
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

test('the manual stays short', () => {
  const manual = PAGES.filter((page) => page !== 'CONTRIBUTING.md').map(read);
  expect(manual.join('\n').split(/\s+/).length).toBeLessThan(20_000);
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
