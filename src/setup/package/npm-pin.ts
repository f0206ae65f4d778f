// For a git URL that is not on a host it knows, npm keeps whichever commit it has, though package.json names another.
import { join } from 'node:path';
import { readIfPresent } from '../../base/files.ts';
import { shellQuote } from '../../base/text.ts';
import { JsonFile } from '../edit/json-file.ts';
import { declaredSpecifier, installCommand, type Project } from './project.ts';

const RECORDS = ['package-lock.json', 'npm-shrinkwrap.json', 'node_modules/.package-lock.json'];

const commitOf = (specifier: unknown): string | undefined => /#([0-9a-f]{40,64})$/.exec(String(specifier))?.[1];

function resolvedIn(path: string): unknown {
  try {
    return JSON.parse(String(readIfPresent(path))).packages['node_modules/ruleseal'].resolved;
  } catch {
    return undefined;
  }
}

/** The arguments that make npm take the commit that package.json names; null if it has no other one locked or installed. */
export function repinArguments(root: string, { folder, manifest, manager }: Project): string[] | null {
  const text = manager === 'npm' ? readIfPresent(join(root, manifest))?.toString() : undefined;
  const specifier = text && declaredSpecifier(new JsonFile(manifest, text))?.specifier;
  const wanted = commitOf(specifier);
  const held = RECORDS.flatMap((name) => commitOf(resolvedIn(join(root, folder, name))) ?? []);
  return wanted && held.some((commit) => commit !== wanted) ? ['install', `ruleseal@${specifier}`] : null;
}

/** What a person runs to install what package.json names. */
export function catchUpCommand(root: string, project: Project): string {
  const repin = repinArguments(root, project);
  return [...(repin ? [`npm ${repin.map(shellQuote).join(' ')}`] : []), installCommand(project)].join(' && ');
}
