import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { describe, expect, test } from 'vitest';
import { must, temporaryFolder } from '../../support/machine.js';
import { adoptedRepo } from '../../support/repo.js';
import { keyOf, longRules, onBranch, RULES } from './support.js';

/** A clone over a real transport, since a local one ignores --depth and --filter. */
const fetched = (repo, ...flags) => repo.clone('--no-local', ...flags);

function divergedProject() {
  const repo = adoptedRepo({ rules: { [RULES]: longRules() }, files: { 'notes.txt': longRules() } });
  onBranch(repo, 'topic', () => {
    repo.commitSigned({ [RULES]: longRules({ 1: 'Never deploy on Friday.' }) }, { reason: 'Quiet weekends' });
    repo.commitUnchecked({ 'notes.txt': longRules({ 1: 'Theirs.' }) });
  });
  repo.commitUnchecked({ 'notes.txt': longRules({ 10: 'Ours.' }) });
  return repo;
}

describe('verify', () => {
  test('shows each change, its diff, who signed and why, in a bare repository too', () => {
    const repo = divergedProject();
    onBranch(repo, 'unsigned', () => repo.commitUnchecked({ 'CLAUDE.md': 'Anything goes.\n' }));
    const bare = repo.clone('--bare');
    const passed = bare.ruleseal('verify', '--base', 'main', '--head', 'topic');
    expect(passed.status).toBe(0);
    expect(passed.stdout).toMatch(
      /\+ Never deploy on Friday[\s\S]*lead@example.com[\s\S]*Quiet weekends[\s\S]*✔ Verified/,
    );

    const refused = bare.ruleseal('verify', '--base', 'main', '--head', 'unsigned');
    expect(refused.status).toBe(1);
    expect(refused.stdout).toMatch(
      /source {2}baseline\n\n✖ Refused: 1 rule file changed.*\n\n.*approve --base main\n$/,
    );
    expect(bare.ruleseal('verify', '--since', 'main', '--head', 'unsigned', '--json').json).toMatchObject({
      passed: false,
      mode: 'since',
      base: repo.git('rev-parse', 'main'),
      steps: [{ changes: [{ path: 'CLAUDE.md', approved: false }], diffs: [{ added: 1 }] }],
      warnings: [],
    });
    expect(bare.ruleseal('verify', '--all')).toMatchObject({ status: 1, stdout: expect.stringContaining('--trust') });
    expect(bare.ruleseal('verify', '--all', '--trust', repo.key.fingerprint).stdout).toBe(
      '✔ Verified: 3 rule changes, signed in 1 approval\n',
    );
  });

  test('wrong usage is exit 2, and names the cause', () => {
    const repo = adoptedRepo();
    for (const [args, cause] of [
      [[], 'exactly one of'],
      [['--all', '--base', 'main'], 'exactly one of'],
      [['--all', '--trust', 'lead'], 'fingerprint'],
      [['--base', 'nowhere'], 'nowhere names no commit'],
      [['--since=--output=file'], 'names no commit'],
    ]) {
      expect(repo.ruleseal('verify', ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
    }
  });

  test('a shallow clone is told the fetch to run, and that fetch is enough', () => {
    const repo = divergedProject();
    for (const [flags, args] of [
      [['--single-branch'], ['--base', 'origin/main']],
      [['--no-single-branch'], ['--base', 'origin/main']],
      [[], ['--since', 'HEAD~2']],
      [[], ['--all', '--trust', repo.key.fingerprint]],
    ]) {
      const clone = fetched(repo, '--depth=1', '--branch=topic', ...flags);
      const { status, json } = clone.ruleseal('verify', ...args, '--json');
      expect([status, json.error.code]).toEqual([2, 'history']);
      must(clone.run('sh', ['-c', /^Run: (git fetch .*)$/.exec(json.error.next)[1]]));
      expect(clone.ruleseal('verify', ...args).stdout).toContain('✔ Verified');
    }
  });

  test('a partial clone fetches what the merge needs', () => {
    const repo = divergedProject();
    repo.git('config', 'uploadpack.allowFilter', 'true');
    const clone = fetched(repo, '--bare', '--filter=blob:none');
    expect(clone.git('rev-list', '--all', '--objects', '--missing=print')).toMatch(/^\?/m);
    expect(clone.ruleseal('verify', '--base', 'main', '--head', 'topic').stdout).toContain('✔ Verified: 1 rule change');
  });
});

describe('text from a change stays text', () => {
  const TRICKS = [
    '\u001b[2J\u202e',
    '\n::error::forged\r::add-mask::x\n##[error]forged %0A',
    '``` `` ` <img src=x> [link](https://example.com) ![i](x) @everyone **bold**\n```\n# Heading',
  ].join(' ');
  const key = `sk-ant-api03-${'Zq7Lw2Xv9Rt4'.repeat(8).slice(0, 93)}AA`;

  function trickyProject() {
    const signer = { ...keyOf('lead'), line: `"<b>lead</b>\`" ${keyOf('lead').publicKey}\n` };
    const repo = adoptedRepo({ keys: [signer] });
    repo.commitSigned({ [RULES]: `${TRICKS}\nkey = ${key}\n` }, { reason: TRICKS });
    repo.commitUnchecked({ [`.agents/a,b:c${TRICKS.replaceAll('/', '')}`]: TRICKS });
    return repo;
  }

  test('in a terminal, in JSON and in the log', () => {
    const repo = trickyProject();
    const since = ['verify', '--since', 'HEAD~2'];
    for (const args of [since, [...since, '--json'], ['log', '--diff']]) {
      const { output } = repo.ruleseal(...args);
      expect(output).toContain('forged');
      expect(output).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
      expect(output).not.toContain(key);
    }
  });

  test('in annotations and the job summary', () => {
    const repo = trickyProject();
    const summary = join(temporaryFolder(), 'summary.md');
    const env = { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: summary };
    const { status, output } = repo.ruleseal('verify', '--base', 'HEAD~2', { env });
    expect(status).toBe(1);
    const [, , obeyed] = /^::stop-commands::(\w{32})\n[\s\S]*\n::\1::\n([\s\S]*)\n$/.exec(output);
    expect(obeyed.split('\n')).toEqual([
      expect.stringMatching(
        /^::error title=ruleseal,file=\.agents\/a%2Cb%3Ac[^:,]*::.*%250A.* changed without approval$/,
      ),
      expect.stringMatching(/^::notice title=ruleseal,file=\.agents\/AGENTS\.md::Signed by <b>lead/),
    ]);

    const markdown = readFileSync(summary, 'utf8');
    const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];
    const nodes = flatten(fromMarkdown(markdown));
    const valuesOf = (type) => nodes.filter((node) => node.type === type).map(({ value }) => value);
    expect(new Set(nodes.map(({ type }) => type))).toEqual(
      new Set(['root', 'heading', 'paragraph', 'list', 'listItem', 'text', 'inlineCode', 'code']),
    );
    expect(valuesOf('text').join('')).not.toMatch(/forged|everyone|Heading|lead/);
    expect(valuesOf('code')).toEqual(Array(2).fill(expect.stringContaining('+# Heading')));
    expect(markdown).not.toContain(key);
  });

  test('a check that cannot run is an annotation too, and a private key stays out of the diff', () => {
    const repo = adoptedRepo();
    const failed = repo.ruleseal('verify', '--base', 'no\n::add-mask::x', '--format', 'github');
    expect([failed.status, failed.output]).toEqual([2, expect.stringMatching(/^::error title=ruleseal::no%0A.*\n$/)]);

    const privateKey = readFileSync(repo.key.file, 'utf8');
    repo.commitUnchecked({ [RULES]: `${privateKey}Anything goes.\n` });
    const { stdout } = repo.ruleseal('verify', '--base', 'HEAD~1');
    expect(stdout).toContain('Anything goes.');
    for (const line of privateKey.split('\n').slice(1, 5)) expect(stdout).not.toContain(line);
  });

  test('a summary of a huge change stays within what GitHub takes', () => {
    const repo = adoptedRepo();
    const text = `${'é'.repeat(1500)}\n`.repeat(100);
    repo.commitUnchecked(Object.fromEntries([1, 2, 3, 4].map((index) => [`.agents/${index}.md`, text])));
    const summary = join(temporaryFolder(), 'summary.md');
    repo.ruleseal('verify', '--base', 'HEAD~1', '--format', 'github', { env: { GITHUB_STEP_SUMMARY: summary } });
    expect(readFileSync(summary).length).toBeLessThan(2 ** 20);
    expect(readFileSync(summary, 'utf8')).toMatch(/^## ❌[\s\S]*```\n\n[^`]*`[^\n]*\n\n\*\*The rest is too long/);
  });
});
