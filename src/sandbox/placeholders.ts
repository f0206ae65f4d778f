import { type ChildProcess, spawn } from 'node:child_process';
import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import type { Server } from 'node:net';
import { bundleDir } from '../base/bundle.ts';
import { codeOf } from '../base/errors.ts';
import { holdPaths, sweepPaths } from './leases.ts';
import { ancestorsOf, statsOf } from './paths.ts';

/** Something to mount on, where a path that must stay missing would be. Git takes no notice of an empty folder. */
export interface Placeholder {
  /** Absolute, with no link in it. */
  path: string;
  /** Makes it a file. */
  content?: string;
}

/** The sticky bit tells a placeholder from what a person made, also for a run that didn't make it. */
const MARK = 0o1000;

// Waits for the end of its input. Unless the run said that it has cleaned up, it was killed.
const JANITOR = 'list=$(cat); case $list in *done) ;; *) printf "%s\\n" "$list" | "$@" ;; esac';

function isMarked(path: string, content: string | undefined): boolean {
  const stats = statsOf(path);
  if (!stats || !(stats.mode & MARK) || stats.uid !== process.getuid?.()) return false;
  // A folder that everyone may write to has the bit for its usual purpose.
  return content === undefined ? stats.isDirectory() && !(stats.mode & 0o002) : stats.isFile();
}

function create({ path, content }: Placeholder): boolean {
  try {
    if (content === undefined) mkdirSync(path, 0o775 | MARK);
    else writeFileSync(path, content, { flag: 'wx', mode: 0o644 | MARK });
    return true;
  } catch (error) {
    // What this user cannot create there, the command cannot either.
    if (['EEXIST', 'EACCES', 'EROFS', 'ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}

/** A placeholder that someone has filled in is theirs: it only loses its mark. */
function remove({ path, content }: Placeholder): void {
  try {
    const isUntouched = content === undefined ? readdirSync(path).length === 0 : readFileSync(path, 'utf8') === content;
    if (!isUntouched) chmodSync(path, statSync(path).mode & ~MARK);
    else if (content === undefined) rmdirSync(path);
    else unlinkSync(path);
  } catch {
    // Another run, or a person, got there first.
  }
}

/** Removes those of the placeholders that no run needs. `made` serves on a file system that doesn't keep the mark. */
export async function sweep(placeholders: readonly Placeholder[], made = new Set<string>()): Promise<void> {
  const contents = new Map(placeholders.map(({ path, content }) => [path, content]));
  const deepestFirst = [...contents.keys()].sort((a, b) => b.length - a.length);
  await sweepPaths(deepestFirst, (path) => {
    const content = contents.get(path);
    if (made.has(path) || isMarked(path, content)) remove({ path, content });
  });
}

/** The placeholders of one run. The last run that needs one removes it, even if that run is killed. */
export class Placeholders {
  readonly #env: NodeJS.ProcessEnv;
  readonly #held = new Map<string, Placeholder>();
  readonly #made = new Set<string>();
  readonly #leases: Server[] = [];
  #janitor: ChildProcess | undefined;

  /** `env` is what the janitor runs with. */
  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env;
  }

  has(path: string): boolean {
    return this.#held.has(path);
  }

  /** Makes those of the paths that are missing, with the folders above them. */
  async hold(wanted: readonly Placeholder[]): Promise<void> {
    const added: Placeholder[] = [];
    for (const placeholder of wanted) {
      const chain: Placeholder[] = [placeholder, ...ancestorsOf(placeholder.path).map((path) => ({ path }))];
      const firstReal = chain.findIndex(({ path, content }) => statsOf(path) && !isMarked(path, content));
      for (const link of chain.slice(0, firstReal).reverse()) {
        if (!this.#held.has(link.path)) added.push(link);
        this.#held.set(link.path, link);
      }
    }
    if (added.length === 0) return;
    this.#janitor ??= this.#startJanitor();
    this.#janitor.stdin?.write(`${JSON.stringify(added)}\n`);
    this.#leases.push(...(await holdPaths(added.map(({ path }) => path))));
    for (const placeholder of added) if (create(placeholder)) this.#made.add(placeholder.path);
  }

  async release(): Promise<void> {
    if (!this.#janitor) return;
    for (const lease of this.#leases) lease.close();
    await sweep([...this.#held.values()], this.#made);
    this.#janitor.stdin?.end('done');
  }

  #startJanitor(): ChildProcess {
    const janitor = spawn(
      '/bin/sh',
      ['-c', JANITOR, 'ruleseal-janitor', process.execPath, `${bundleDir}/sweeper.cjs`],
      {
        cwd: '/',
        env: this.#env,
        detached: true,
        stdio: ['pipe', 'ignore', 'ignore'],
      },
    );
    // Without a janitor, the next run removes what a killed one left.
    janitor.on('error', () => {}).stdin?.on('error', () => {});
    janitor.unref();
    return janitor;
  }
}
