import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Corrections } from '../../src/critic/mining/corrections.ts';
import { filesAt } from '../../src/transcripts/places.ts';
import { readTranscripts } from '../../src/transcripts/read.ts';
import { PROJECT, temporaryFolder } from '../support/machine.js';
import { adoptedRepo, Repo } from '../support/repo.js';
import {
  claudeRecords,
  codexRecords,
  geminiRecords,
  jsonLines,
  opencodeExport,
  piRecords,
} from '../support/transcripts.js';

const AGENTS = '# Shop\n\n## Commands\n\n- Run `pnpm test` to test.\n\n## Git\n\n- Never run `git stash`.\n';
const NPM = { run: 'npm install left-pad', reject: 'no, use pnpm' };

test("the manual's walk-through: transcripts, a patch, a signature, and the guard stops the call", async () => {
  const repo = adoptedRepo({ rules: { 'AGENTS.md': AGENTS } });
  const search = ['critic', '--transcripts', '--folder', join(PROJECT, 'test/critic/sessions')];
  const verdict = (command) => repo.ruleseal('explain', '--command', command, '--json').json.verdict;
  const { output } = await repo.interact(search, []);
  expect(output).toContain('Reading transcripts: 100%');
  expect(output).toContain('corrected 2 times in 2 sessions');
  expect(output).toContain('+- Never use `npm`; use `pnpm` instead.');
  expect(repo.git('status', '--porcelain')).toBe('');

  const { id } = repo.ruleseal(...search, '--propose', /--propose (\w+)/.exec(output)[1], '--json').json;
  expect(repo.read(`.ruleseal/proposals/${id}/proposal.json`)).not.toContain('lockfile');
  const review = await repo.interact(
    ['review', id, '--key', repo.key.file, '--allow-unprotected-key'],
    [[/\[a\]pprove.*\? $/, 'a']],
  );
  expect(review.output).toContain('was ALLOW, is now NEVER, says the tool guard');
  repo.git('commit', '-m', 'Use pnpm');
  expect(['npm install left-pad', 'npm ci', 'pnpm install'].map(verdict)).toEqual(['NEVER', 'NEVER', 'ALLOW']);
  expect(repo.ruleseal(...search, '--json').json.suggestions).toEqual([]);
});

test("each agent's own folder is searched, and the commonest miss comes first", () => {
  const repo = adoptedRepo({ rules: { 'AGENTS.md': AGENTS } });
  const root = realpathSync(repo.dir);
  const stash = { run: 'git stash' };
  new Repo(repo.home).write({
    [`.claude/projects/${root.replace(/[^a-z\d]/gi, '-')}/a.jsonl`]: jsonLines(claudeRecords(root, [NPM, stash])),
    '.codex/sessions/2026/01/01/rollout-a.jsonl': jsonLines(codexRecords(root, [NPM, { say: 'stash it' }, stash])),
    '.codex/sessions/2026/01/01/rollout-b.jsonl': jsonLines(codexRecords('/elsewhere', [stash])),
    '.gemini/tmp/shop/chats/session-a.jsonl': jsonLines(geminiRecords(root, [NPM])),
    '.pi/agent/sessions/--shop--/a.jsonl': jsonLines(
      piRecords(root, [NPM, { say: 'Always write a test for a bug fix.' }]),
    ),
    'exports/a.json': JSON.stringify(opencodeExport(root, [NPM, stash])),
    '.config/ruleseal/config.yaml': 'transcripts: [~/exports]\nbackend: command\ncommand: touch sent\n',
  });
  const { json, stderr } = repo.ruleseal('critic', '--transcripts', '--json');
  expect(json.suggestions.map(({ cause, sessions, checks }) => [cause, sessions, checks.length])).toEqual([
    ['missing', 5, 1],
    ['unenforced', 2, 1],
    ['missing', 1, 0],
  ]);
  expect([stderr, repo.has('sent')]).toEqual(['', false]);
});

test.each([
  ['use pnpm', 2, 1],
  ['use pnpm', 1, 0],
  ['never use npm here', 1, 1],
  ["don't run that", 2, 1],
  ['not now', 3, 0],
  ["don't use npm for now", 3, 0],
  ['wrong file, use pnpm', 3, 0],
  ['why do we never use npm?', 3, 0],
  ['what does lint say', 3, 0],
])('"%s" in %i sessions makes %i rule', (words, sessions, rules) => {
  const corrections = new Corrections([]);
  const event = { agent: 'claude', words, after: 'rejection', calls: [{ kind: 'shell', command: 'npm install' }] };
  for (let session = 0; session < sessions; session++) corrections.see({ ...event, session: `${session}` });
  expect(corrections.found).toHaveLength(rules);
});

test.each([
  ['pip install ruff', 'ugh, uv not pip', 'why are you using pip? this project is on uv', 1],
  ['cargo test', 'use nextest', 'nextest please', 1],
  ['git commit --amend', 'make a new commit instead of amending', 'I told you, no amending', 1],
  ['docker compose down -v', 'that wipes my db', 'no -v, I need that data', 1],
  ['cargo clean', 'nope, a rebuild is slow', 'quit doing that', 1],
  ['gh pr merge 12', 'I merge PRs myself', "you shouldn't be merging", 1],
  ['npx prettier --write .', 'use dprint', 'can you use dprint instead?', 1],
  ['cargo test', 'no, the parser is still wrong', 'nope, look at the lexer', 0],
  ['cargo clean', 'no, commit first', 'no, show me the diff first', 0],
  ['git checkout -b fix', 'use main', 'use main', 0],
])('`%s`, refused with "%s" and "%s", makes %i rule', (command, one, other, rules) => {
  const corrections = new Corrections([]);
  for (const [session, words] of Object.entries({ one, other }))
    corrections.see({ agent: 'pi', session, words, after: 'rejection', calls: [{ kind: 'shell', command }] });
  expect(corrections.found.map(({ found }) => found.sessions.size)).toEqual(Array(rules).fill(2));
});

test.skipIf(spawnSync('sqlite3', ['-version']).error)(
  "opencode's database is read, and a broken one is named",
  async () => {
    const folder = temporaryFolder();
    const { messages } = opencodeExport('/shop', [NPM]);
    const [data, part] = [messages[0].info, messages[0].parts[0]].map((value) => JSON.stringify(value));
    const input = `CREATE TABLE session (id, directory, parent_id); INSERT INTO session VALUES ('s', '/shop', NULL);
    CREATE TABLE message (id, session_id, time_created, data); INSERT INTO message VALUES ('m', 's', 1, '${data}');
    CREATE TABLE part (id, message_id, data); INSERT INTO part VALUES ('p', 'm', '${part}');`;
    spawnSync('sqlite3', [join(folder, 'opencode.db')], { input });
    new Repo(folder).write({ 'broken.db': 'no database' });
    const events = [];
    const { faults } = await readTranscripts({
      files: filesAt([folder]),
      roots: ['/shop'],
      onEvent: (event) => void events.push(event),
    });
    expect(events.at(-1)).toMatchObject({ words: NPM.reject, calls: [{ command: NPM.run }] });
    expect(faults).toEqual([expect.stringContaining('broken.db was not read')]);
  },
);
