import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { must } from '../../test/support/machine.js';
import { adoptedRepo, NO_HOOKS } from '../../test/support/repo.js';

export const RULE_FILE = '.agents/AGENTS.md';

/** Twenty files to a folder, and fifty folders to a package. */
export function sourcePath(index) {
  return `packages/p${Math.floor(index / 1000)}/m${Math.floor(index / 20) % 50}/f${index}.js`;
}

/** Adds commits to main quickly. Each is `{path: content}`. */
export function importCommits(repo, commits) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = commits.map((files, index) => {
    const start = `commit refs/heads/main\ncommitter Dev <dev@example.com> 1767225600 +0000\n${data('change')}`;
    const changes = Object.entries(files).map(([path, content]) => `M 100644 inline ${path}\n${data(content)}`);
    return `${start}${index === 0 ? 'from refs/heads/main^0\n' : ''}${changes.join('')}`;
  });
  must(repo.run('git', ['fast-import', '--quiet'], { input: stream.join('\n') }));
  repo.git('reset', '-q', '--hard');
}

/** A repository that has adopted ruleseal, with that many source files and no hooks yet. */
export function makeProject(files) {
  const repo = adoptedRepo();
  const sources = Array.from({ length: files }, (_, index) => [sourcePath(index), `export const id = ${index};\n`]);
  importCommits(repo, [Object.fromEntries(sources)]);
  return repo;
}

/** Git reads again every file that is as new as the index, which would swamp what a hook adds. */
export async function settle(repos) {
  await sleep(1100);
  for (const repo of repos) repo.git(...NO_HOOKS, 'update-index', '--really-refresh', '--force-write-index');
}

/** A contestant that times `git commit` of what `stage(round)` staged, and checks that so many files went in. */
export function committing(repo, { stage, files, output = /^/ }) {
  return {
    prepare: stage,
    run: (round) => repo.tryGit('commit', '-q', '-m', `round ${round}`),
    check(result, round) {
      must(result);
      assert.match(result.output, output);
      const [subject, , ...paths] = repo.git('show', '--format=%s', '--name-only').split('\n');
      assert.deepEqual([subject, paths.length], [`round ${round}`, files]);
    },
  };
}

/** Proves that the hooks which were timed do refuse: with the same command, and for the expected reason. */
export function assertRefused(repo, files, reason) {
  repo.write(files).git('add', ...Object.keys(files));
  const result = repo.tryGit('commit', '-q', '-m', 'refused');
  assert.notEqual(result.status, 0);
  assert.match(result.output, reason);
  repo.git('reset', '-q', '--hard');
}
