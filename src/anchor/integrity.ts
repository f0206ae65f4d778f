import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { bundleDir } from '../base/bundle.ts';
import { RulesealError } from '../base/errors.ts';
import { readIfPresent } from '../base/files.ts';
import { runningAnchor } from './paths.ts';

/** The files of a runtime folder. One that starts with a dot, such as `.DS_Store`, is no part of it. */
export function filesOfBundle(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => name.replaceAll(sep, '/'))
    .sort();
  return names.filter((name) => !basename(name).startsWith('.') && statSync(join(folder, name)).isFile());
}

/** Whether a copy of a runtime still has the hash that it is named for. scripts/build.js computes the same hash. */
export function isIntact(folder: string): boolean {
  const id = basename(folder);
  if (!existsSync(folder) || readIfPresent(join(folder, 'id'))?.toString() !== `${id}\n`) return false;
  const hash = createHash('sha256');
  for (const name of filesOfBundle(folder)) {
    if (name !== 'id') hash.update(`${name}\0`).update(readFileSync(join(folder, name)));
  }
  return hash.digest('hex').slice(0, 16) === id;
}

/** An error if the running code is a clone's copy, and that copy is damaged. */
export function ownDamage(): RulesealError | null {
  if (runningAnchor() === null || isIntact(bundleDir)) return null;
  // `git ruleseal` would run the damaged copy again, so the command is not in the form that `asTyped` rewrites.
  return new RulesealError(
    'io',
    "ruleseal's copy in the git folder is damaged. Install the project's dependencies again, or run `ruleseal install`.",
  );
}
