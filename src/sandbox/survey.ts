import { type BigIntStats, type Dirent, readdirSync } from 'node:fs';
import { codeOf } from '../base/errors.ts';
import { decodePath, encodePath } from '../git/names.ts';
import { APPROVALS_DIR, isWithin, PROPOSALS_DIR } from '../policy/layout.ts';
import { statsOf } from './paths.ts';
import type { Workspace } from './workspace.ts';

/** The rule files that are on disk, tracked or not. Paths start at the root of the workspace. */
export interface Survey {
  /** Where guarding starts (true), or stops again (false). Links are not among them. */
  borders: Map<string, boolean>;
  /** Guarded files and links, and the folders that are guarded without a look inside. */
  files: Map<string, BigIntStats>;
  /** Each folder at which guarding starts. */
  folders: Map<string, BigIntStats>;
  /** The files that are not guarded. */
  others: string[];
}

export interface RuleFileChange {
  path: string;
  kind: 'created' | 'changed' | 'removed';
}

const VERSION_CONTROL = ['.git', '.sl', '.hg', '.eden'];

/** Installed packages bring rule files of their own, and package managers must be free to replace them. */
const PACKAGE_FOLDERS = ['node_modules', 'site-packages'];

/** Null for a folder that is there and cannot be listed. */
function entriesOf(folder: string): Array<[name: string, entry: Dirent]> | null {
  try {
    const entries = readdirSync(encodePath(folder), { withFileTypes: true });
    if (!entries.some(({ name }) => name.includes('\uFFFD'))) return entries.map((entry) => [entry.name, entry]);
    const raw = readdirSync(encodePath(folder), { withFileTypes: true, encoding: 'latin1' });
    return raw.map((entry) => [decodePath(Buffer.from(entry.name, 'latin1')), entry]);
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? [] : null;
  }
}

export function surveyWorkspace({ root, paths, head }: Workspace): Survey {
  const survey: Survey = { borders: new Map(), files: new Map(), folders: new Map(), others: [] };
  const tracked = [...(head?.files.keys() ?? [])];
  const note = (list: Map<string, BigIntStats>, path: string): void => {
    const stats = statsOf(`${root}/${path}`);
    if (stats) list.set(path, stats);
  };
  const isGuarded = (path: string, entry: Dirent): boolean =>
    isWithin(path, APPROVALS_DIR) ||
    (entry.isSymbolicLink() ? paths.protectionOfLink(path) : paths.protectionOf(path)) !== null ||
    head?.files.has(path) === true;

  const visit = (prefix: string, entries: Array<[string, Dirent]>, inGuarded: boolean): void => {
    for (const [name, entry] of entries) {
      const path = prefix + name;
      let closed = VERSION_CONTROL.includes(name);
      let guarded = closed || isGuarded(path, entry);
      let inner: ReturnType<typeof entriesOf> = [];
      const isPackages = !guarded && PACKAGE_FOLDERS.includes(name) && !tracked.some((file) => isWithin(file, path));
      if (entry.isDirectory() && !closed && !isPackages && path !== PROPOSALS_DIR) inner = entriesOf(`${root}/${path}`);
      // Its owner could open it, and nobody knows what is in it.
      if (!inner) guarded = closed = true;
      if (guarded !== inGuarded && !entry.isSymbolicLink()) survey.borders.set(path, guarded);
      if (entry.isDirectory() && !closed) {
        if (guarded && !inGuarded) note(survey.folders, path);
        visit(`${path}/`, inner ?? [], guarded);
      } else if (guarded) note(survey.files, path);
      else if (entry.isFile()) survey.others.push(path);
    }
  };
  const top = entriesOf(root);
  if (top) visit('', top, false);
  return survey;
}

const identity = (stats: BigIntStats): string => `${stats.dev} ${stats.ino} ${stats.birthtimeNs}`;

/** The unguarded paths that are hard links to a guarded file. */
export function findOtherNames(root: string, { files, others }: Survey): string[] {
  const shared = new Set([...files.values()].filter((stats) => stats.isFile() && stats.nlink > 1).map(identity));
  if (shared.size === 0) return [];
  return others.filter((path) => {
    const stats = statsOf(`${root}/${path}`);
    return stats && shared.has(identity(stats));
  });
}

function stateOf(stats: BigIntStats): string {
  return stats.isDirectory() ? identity(stats) : `${identity(stats)} ${stats.mode} ${stats.size} ${stats.ctimeNs}`;
}

/** What differs between two surveys, apart from what only someone outside the sandbox can have done. */
export function changesBetween(before: Survey, after: Survey): RuleFileChange[] {
  const borderOf = (path: string): string =>
    before.borders.has(path) || !path.includes('/') ? path : borderOf(path.slice(0, path.lastIndexOf('/')));
  const stayedLocked = (path: string): boolean => {
    const [then, now] = [before, after].map(({ folders }) => folders.get(borderOf(path)));
    return then !== undefined && now !== undefined && identity(then) === identity(now);
  };
  const changes: RuleFileChange[] = [];
  for (const path of new Set([...before.files.keys(), ...after.files.keys()])) {
    const [then, now] = [before.files.get(path), after.files.get(path)];
    if (then && now && stateOf(then) === stateOf(now)) continue;
    const hasOtherNames = then?.isFile() && then.nlink > 1;
    if (hasOtherNames || !stayedLocked(path))
      changes.push({ path, kind: then ? (now ? 'changed' : 'removed') : 'created' });
  }
  return changes.sort((a, b) => (a.path < b.path ? -1 : 1));
}
