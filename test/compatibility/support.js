import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, PROJECT } from '../support/machine.js';
import { makeRepo } from '../support/repo.js';

export const fixture = (name) => join(PROJECT, 'test/fixtures', name);
export const FIRST_KEY = readFileSync(fixture('format-1/first-key.txt'), 'utf8').trim();

/** A repository that the first release wrote: every config key, three key types, and each kind of record. */
export function firstFormatRepo() {
  const repo = makeRepo();
  must(repo.run('git', ['fast-import', '--quiet'], { input: readFileSync(fixture('format-1/history.fast-import')) }));
  repo.git('reset', '-q', '--hard');
  return repo;
}
