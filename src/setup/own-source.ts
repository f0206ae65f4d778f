import { existsSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundleDir } from '../base/bundle.ts';
import { RulesealError } from '../base/errors.ts';
import { readIfPresent } from '../base/files.ts';
import { runGit } from '../git/run.ts';
import { JsonFile } from './edit/json-file.ts';
import { declaredSpecifier } from './package/project.ts';
import { parseSource, type Source } from './source.ts';

const LOCKFILES = ['node_modules/.package-lock.json', 'package-lock.json', 'pnpm-lock.yaml', 'yarn.lock'];

/** The commit that was installed, which may be behind the branch that was asked for. */
function lockedCommit(holder: string): string | undefined {
  const entry = /^ *"?(?:node_modules\/ruleseal"|ruleseal[@:])(?:.*\n){0,3}?.*[#/=]([0-9a-f]{40})\b/m;
  return LOCKFILES.map((name) => entry.exec(readIfPresent(join(holder, name))?.toString() ?? '')?.[1]).find(Boolean);
}

/** npx and dlx, like a project, name the package in a package.json beside node_modules. */
function sourceOfInstalled(holder: string): Source | null {
  const text = readIfPresent(join(holder, 'package.json'))?.toString() ?? null;
  const specifier = text && declaredSpecifier(new JsonFile(join(holder, 'package.json'), text))?.specifier;
  if (!specifier) return null;
  try {
    const source = parseSource(specifier, holder);
    return source.kind === 'git' ? { ...source, revision: lockedCommit(holder) ?? source.revision } : source;
  } catch (error) {
    if (error instanceof RulesealError) return null;
    throw error;
  }
}

/** Where the running package came from. Null after a global install, and for the copy in a clone's git folder. */
export function ownSource(): Source | null {
  const folder = resolve(bundleDir, '..', '..');
  const [holder = '', ...inside] = folder.split(`${sep}node_modules${sep}`);
  if (!existsSync(join(folder, 'package.json'))) return null;
  if (inside.length > 0) return sourceOfInstalled(holder);
  const head = runGit([`--git-dir=${join(folder, '.git')}`, 'rev-parse', '--verify', 'HEAD'], {
    cwd: folder,
    accept: 'any',
  });
  if (head.status !== 0) return { kind: 'path', location: folder };
  return { kind: 'git', location: `git+${pathToFileURL(folder)}`, revision: head.stdout.toString().trim() };
}
