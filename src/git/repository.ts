import { resolve } from 'node:path';
import { RulesealError } from '../base/errors.ts';
import { ObjectStore } from './objects.ts';
import { type GitOptions, type GitResult, runGit, streamGit } from './run.ts';

type CallOptions = Omit<GitOptions, 'cwd'>;

const PATH_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR', 'GIT_OBJECT_DIRECTORY'];

/** Git hands hooks relative paths, which must keep their meaning when git is run from another folder. */
function absolutePathVariables(): Record<string, string> {
  return Object.fromEntries(
    PATH_VARIABLES.flatMap((name) => (process.env[name] ? [[name, resolve(process.env[name])]] : [])),
  );
}

/** A repository, with or without a working tree. All of its paths are absolute. */
export class Repository {
  /** The top of the working tree; null in a bare repository. */
  readonly workTree: string | null;
  /** This worktree's own git folder. */
  readonly gitDir: string;
  /** The git folder that all worktrees share. */
  readonly commonDir: string;
  readonly objectFormat: string;
  readonly objects: ObjectStore;
  readonly #options: GitOptions;

  /** Opens the repository that holds `cwd`, or throws `no-repository`. */
  constructor(cwd: string = process.cwd(), variables: GitOptions['env'] = {}) {
    const env = { ...absolutePathVariables(), ...variables };
    // Without a working tree, git prints the first three lines and then fails.
    const query = [
      '--path-format=absolute',
      '--show-object-format',
      '--git-dir',
      '--git-common-dir',
      '--show-toplevel',
    ];
    const { stdout, stderr } = runGit(['rev-parse', ...query], { cwd, env, accept: 'any' });
    const [format, gitDir, commonDir, workTree, ...rest] = stdout.toString().split('\n');
    if (!format || !gitDir || !commonDir) {
      if (stderr.includes('safe.bareRepository'))
        throw new RulesealError(
          'git',
          stderr.trim(),
          'If you trust this repository, run the command with GIT_DIR=. before it.',
        );
      if (!stderr.includes('not a git repository')) throw new RulesealError('git', stderr.trim());
      // Git names the folder that a `.git` file points at, when that folder is gone.
      if (/not a git repository: .*\/worktrees\//.test(stderr))
        throw new RulesealError(
          'no-repository',
          `${cwd} is in a worktree whose repository has moved.`,
          "Run `git worktree repair` in the repository's new folder.",
        );
      throw new RulesealError('no-repository', `${cwd} is not in a git repository.`, 'Go to one, or run `git init`.');
    }
    if (rest.length > 1)
      throw new RulesealError('git', 'The path of this repository has a line break, which is not supported.');
    this.workTree = workTree || null;
    this.gitDir = gitDir;
    this.commonDir = commonDir;
    this.objectFormat = format;
    this.#options = { cwd: workTree || gitDir, env };
    this.objects = new ObjectStore(this.#options, format);
  }

  /** The top of the working tree, for a job that needs one. */
  get root(): string {
    if (this.workTree) return this.workTree;
    throw new RulesealError(
      'no-repository',
      'This needs a working tree, and there is none here.',
      'Run it in a clone.',
    );
  }

  /** Runs git at the top of the repository. */
  run(args: readonly string[], options: CallOptions = {}): GitResult {
    return runGit(args, this.#merge(options));
  }

  /** Git's output, without its last line break. */
  text(args: readonly string[], options: CallOptions = {}): string {
    return this.run(args, options).stdout.toString().replace(/\n$/, '');
  }

  stream(args: readonly string[], options: CallOptions = {}): AsyncGenerator<Buffer> {
    return streamGit(args, this.#merge(options));
  }

  /** A git setting, or null if it isn't set. */
  setting(key: string): string | null {
    return this.text(['config', '--get', key], { accept: [0, 1] }) || null;
  }

  #merge(options: CallOptions): GitOptions {
    return { ...options, cwd: this.#options.cwd, env: { ...this.#options.env, ...options.env } };
  }
}
