import { expect } from 'vitest';
import { must } from './machine.js';
import { adoptedRepo } from './repo.js';

export const RULES = '.agents/AGENTS.md';

/** An adopted repository with the hooks installed, and one ordinary commit made, so that the fast path is in use. */
export function guardedRepo(options) {
  const repo = adoptedRepo(options);
  must(repo.ruleseal('install'));
  must(repo.commit({ 'first.txt': 'first\n' }));
  return repo;
}

/** Runs a git command that the gate must stop, and returns what it printed. */
export function expectBlocked(repo, command, ...texts) {
  const head = repo.git('rev-parse', 'HEAD');
  const result = typeof command === 'function' ? command() : repo.tryGit(...command);
  expect(result.output).toContain('Commit blocked');
  for (const text of texts) expect(result.output).toContain(text);
  expect(result.status).not.toBe(0);
  expect(repo.git('rev-parse', 'HEAD')).toBe(head);
  return result.output;
}

export const COMMIT = ['commit', '-m', 'change'];

/** Throws away everything that isn't committed. */
export function discard(repo) {
  repo.git('reset', '-q', '--hard');
  repo.git('clean', '-qfd');
}
