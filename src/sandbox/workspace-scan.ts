import { type Dirent, readdirSync, type Stats } from 'node:fs';
import { codeOf } from '../base/errors.ts';
import { BASELINES } from '../core/policy/baseline.ts';
import { foldName } from '../core/policy/fold.ts';
import { APPROVALS_DIR, isWithin, PROPOSALS_DIR } from '../core/policy/layout.ts';
import { PathPatterns } from '../core/policy/patterns.ts';
import { decodePath } from '../git/names.ts';
import { onDisk, statsOf } from './paths.ts';
import type { Workspace } from './workspace.ts';

/** The rule files that are on disk, tracked or not. Paths start at the root of the workspace. */
export interface WorkspaceScan {
  /** Where guarding starts (true), or stops again (false). Links are not among them. */
  borders: Map<string, boolean>;
  /** Guarded files and links, and the folders that are guarded without a look inside. */
  files: Map<string, Stats>;
  /** Each folder at which guarding starts. */
  folders: Map<string, Stats>;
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
function entriesOf(folder: string): Dirent[] | null {
  try {
    const entries = readdirSync(onDisk(folder), { withFileTypes: true });
    if (!entries.some(({ name }) => name.includes('\uFFFD'))) return entries;
    const raw = readdirSync(onDisk(folder), { withFileTypes: true, encoding: 'latin1' });
    return raw.map((entry) => Object.assign(entry, { name: decodePath(Buffer.from(entry.name, 'latin1')) }));
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? [] : null;
  }
}

/**
 * A quick test for the entries of an unguarded folder. It passes every name that could start a protection, and every
 * name that isn't plain enough to tell.
 */
function suspectNames({ config, reached }: Workspace): (name: string, path: string) => boolean {
  const { coreNames, corePaths, knownPaths, rootPaths, partEndings } = BASELINES[config.baseline];
  const listed = [
    ...coreNames,
    ...corePaths,
    ...knownPaths,
    ...rootPaths,
    ...config.spec,
    ...reached.map(({ path }) => path),
  ];
  const names = new Set(listed.map((path) => foldName(path.slice(path.lastIndexOf('/') + 1))));
  // A link to the root protects everything.
  if (names.has('')) return () => true;
  const protect = new PathPatterns(config.protect);
  return (name, path) =>
    !/^\w[\w.-]*\w$/.test(name) ||
    names.has(name.toLowerCase()) ||
    partEndings.some((ending) => `/${path}`.toLowerCase().endsWith(ending)) ||
    protect.find(path) !== undefined;
}

export function surveyWorkspace(workspace: Workspace): WorkspaceScan {
  const { root, paths, ruleFiles } = workspace;
  const survey: WorkspaceScan = { borders: new Map(), files: new Map(), folders: new Map(), others: [] };
  // A rule file of HEAD's that is a folder here.
  const submodules = new Set(ruleFiles);
  const isSuspect = suspectNames(workspace);
  const note = (list: Map<string, Stats>, path: string): void => {
    const stats = statsOf(`${root}/${path}`);
    if (stats) list.set(path, stats);
  };
  const isGuarded = (path: string, entry: Dirent): boolean =>
    isWithin(path, APPROVALS_DIR) ||
    (entry.isSymbolicLink() ? paths.protectionOfLink(path) : paths.protectionOf(path)) !== null ||
    (entry.isDirectory() && submodules.has(path));

  const visit = (prefix: string, entries: Dirent[], inGuarded: boolean): void => {
    for (const entry of entries) {
      const { name } = entry;
      const path = prefix + name;
      if (!inGuarded && entry.isFile() && !isSuspect(name, path)) {
        survey.others.push(path);
        continue;
      }
      let closed = VERSION_CONTROL.includes(name);
      let guarded = closed || isGuarded(path, entry);
      let inner: ReturnType<typeof entriesOf> = [];
      const isPackages = !guarded && PACKAGE_FOLDERS.includes(name) && !ruleFiles.some((file) => isWithin(file, path));
      if (entry.isDirectory() && !closed && !isPackages && path !== PROPOSALS_DIR) inner = entriesOf(`${root}/${path}`);
      // A folder that cannot be listed may hold rule files, and its owner could open it. So it is guarded whole.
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

const identity = (stats: Stats): string => `${stats.dev} ${stats.ino} ${stats.birthtimeMs}`;

/** The unguarded paths that are hard links to a guarded file. */
export function findOtherNames(root: string, { files, others }: WorkspaceScan): string[] {
  const shared = new Set([...files.values()].filter((stats) => stats.isFile() && stats.nlink > 1).map(identity));
  if (shared.size === 0) return [];
  return others.filter((path) => {
    const stats = statsOf(`${root}/${path}`);
    return stats && shared.has(identity(stats));
  });
}

function stateOf(stats: Stats): string {
  return stats.isDirectory() ? identity(stats) : `${identity(stats)} ${stats.mode} ${stats.size} ${stats.ctimeMs}`;
}

/** What differs between two surveys, apart from what only someone outside the sandbox can have done. */
export function changesBetween(before: WorkspaceScan, after: WorkspaceScan): RuleFileChange[] {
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
