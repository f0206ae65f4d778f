import type { Project } from './reading.ts';
import { SOURCE_EXTENSION } from './vocabulary.ts';

/** A repository with fewer files than this has not been written yet, so a missing folder means nothing. */
const MIN_PATHS = 10;

const SOURCE = new RegExp(`^${SOURCE_EXTENSION}$`);

/** Further down, a folder of such a name holds source. */
export const ONLY_AT_TOP = /^(?:coverage|logs?)\/$/;

const stemOf = (name: string): string => name.toLowerCase().replace(/[_-]|s$/g, '');

/** Turns the names in an instruction file into path patterns, with the help of the files below its folder. */
export class Layout {
  /** Every file and folder. */
  readonly #entries = new Set<string>();
  readonly #folderNames = new Set<string>();
  readonly #foldersByStem = new Map<string, string[]>();
  /** The last two parts of every entry. */
  readonly #endings = new Set<string>();
  /** The names of the source files, by what stands before their extension. */
  readonly #sourcesByStem = new Map<string, Set<string>>();
  readonly #extensions = new Set<string>();
  #sourceFiles = 0;
  readonly #folder: string;

  constructor({ paths }: Project, folder: string) {
    this.#folder = folder ? `${folder}/` : '';
    for (const path of paths) {
      if (!path.startsWith(this.#folder)) continue;
      const parts = path.slice(this.#folder.length).split('/');
      const extension = path.slice(path.lastIndexOf('.') + 1);
      this.#extensions.add(extension);
      if (SOURCE.test(extension)) this.#addSource(parts.at(-1) ?? '');
      for (let end = parts.length; end > 0 && !this.#entries.has(parts.slice(0, end).join('/')); end--) {
        this.#entries.add(parts.slice(0, end).join('/'));
        this.#endings.add(parts.slice(Math.max(0, end - 2), end).join('/'));
        if (end < parts.length) this.#folderNames.add(parts[end - 1] ?? '');
      }
    }
    for (const name of this.#folderNames)
      if (/^\w[\w-]*$/.test(name))
        this.#foldersByStem.set(stemOf(name), [...(this.#foldersByStem.get(stemOf(name)) ?? []), name]);
  }

  #addSource(name: string): void {
    const stem = name.slice(0, name.lastIndexOf('.'));
    this.#sourcesByStem.set(stem, (this.#sourcesByStem.get(stem) ?? new Set<string>()).add(name));
    this.#sourceFiles++;
  }

  /** `isLikely` decides in a repository that is too empty to say. */
  mayHaveFolder(name: string, isLikely: boolean): boolean {
    return this.#folderNames.has(name) || (isLikely && this.#entries.size < MIN_PATHS);
  }

  /** Patterns for the folders of this name, whatever their letter case, hyphens or plural. */
  foldersLike(word: string): string[] {
    return [...(this.#foldersByStem.get(stemOf(word)) ?? [])].map((name) => `**/${name}`);
  }

  /** Whether a file of such a name is somewhere, or the repository is too empty to say. */
  mayHaveFile(name: RegExp): boolean {
    return this.#entries.size < MIN_PATHS || [...this.#endings].some((ending) => name.test(ending));
  }

  /** Whether every pattern names only languages that the project, going by its source files, is not written in. */
  lacksLanguages(patterns: readonly string[]): boolean {
    if (this.#sourceFiles < MIN_PATHS) return false;
    return patterns.every((pattern) => {
      const extensions = /^\*\*\/\*\.\{?([\w,]+)\}?$/.exec(pattern)?.[1]?.split(',') ?? [];
      return extensions.some((one) => SOURCE.test(one)) && !extensions.some((one) => this.#extensions.has(one));
    });
  }

  /** Patterns for the source files that are named after a class. */
  filesOf(name: string): string[] {
    return [...(this.#sourcesByStem.get(name) ?? [])].map((file) => `**/${file}`);
  }

  /** Whether a file or a folder at the top has this name. */
  has(name: string): boolean {
    return this.#entries.has(name);
  }

  /** Some people start a path with the name of the repository. */
  #withoutRoot(path: string): string {
    const [first = '', ...rest] = path.split('/');
    return rest.length > 2 && !this.#folderNames.has(first) && this.#entries.has(rest.join('/'))
      ? rest.join('/')
      : path;
  }

  /** Undefined for a path outside the folder. As in .gitignore, a bare name is meant at any depth. */
  patternOf(name: string): string | undefined {
    if (name.includes('..') || /^\/(?:tmp|etc|usr|var|home)\b/.test(name)) return undefined;
    if (name.startsWith('~/')) return name;
    const own = this.#withoutRoot(name.startsWith(this.#folder) ? name.slice(this.#folder.length) : name);
    const path = own.replace(/^\.?\/|\/\*{0,2}$/g, '').replace(/<[^>]*>|\{\w+\}|(?<![a-z])x{3}(?![a-z])/gi, '*');
    if (!/\w/.test(path)) return undefined;
    // `/api/users` is a route, unless the repository has such a folder.
    if (name.startsWith('/') && !this.mayHaveFolder(path.split('/')[0] ?? '', true) && !this.#entries.has(path))
      return undefined;
    if (path.startsWith('*/') && !path.endsWith('*')) return `*${path}`;
    if (name === 'README') return 'README.md';
    if (/^\.?\/|^README\.md$/.test(name) || ONLY_AT_TOP.test(name) || path.startsWith('**')) return path;
    const parts = path.split('/');
    const isFolder = own.includes('/');
    if (isFolder && this.#entries.has(parts[0] ?? '')) return path;
    // An import alias stands for a folder of another name.
    if (/^[a-z]+[A-Z]/.test(path) && parts.length > 2 && this.#endings.has(parts.slice(-2).join('/')))
      return `**/${parts.slice(-2).join('/')}`;
    if (parts.length > 1)
      return this.#endings.has(parts.slice(0, 2).join('/')) ||
        // Every module has its own build folder, and git knows none of them.
        /^(?:build|target|dist|out)$/.test(parts[0] ?? '') ||
        /\w.*\*|^(?:drizzle|prisma|\.(?:next|nuxt|svelte-kit|react-router|astro))$/.test(parts[0] ?? '')
        ? `**/${path}`
        : path;
    const isEnding =
      !isFolder &&
      /^[._](?!_|env|git|npm|nvm|editor|prettier|eslint)(?:\w+|(?:pb|gen|g|d|generated|lock|min|in|sql|txt|types)\.\w+)$/.test(
        path,
      );
    return isEnding || /^_\w+\.go$/.test(path) ? `**/*${path}` : `**/${path}`;
  }
}
