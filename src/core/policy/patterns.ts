import { braceExpand, Minimatch } from 'minimatch';
import { foldPath, spellingsOf } from './fold.ts';
import { isWithin } from './layout.ts';

const OPTIONS = { dot: true, nocomment: true, nonegate: true, nobrace: true, platform: 'linux' } as const;
const MAGIC = /[*?[\]()]/;

type Test = (folded: string) => boolean;

/** Matches a path that the glob names, or that lies below a folder that it names. */
function compile(glob: string): Test {
  if (!MAGIC.test(glob)) return (folded) => isWithin(folded, glob);
  const [self, below] = [new Minimatch(glob, OPTIONS), new Minimatch(`${glob}/**`, OPTIONS)];
  // Brackets are also part of many real names: `app/[id]/page.tsx`.
  return (folded) => self.match(folded) || below.match(folded) || isWithin(folded, glob);
}

/** The brace-free, folded globs that a pattern stands for, without a leading `./` or a trailing `/**`. */
export function globsOf(pattern: string): string[] {
  return (pattern.includes('{') ? braceExpand(pattern) : [pattern]).map((glob) => {
    const parts = glob.split('/').filter((part) => part !== '' && part !== '.');
    while (parts.length > 1 && parts.at(-1) === '**') parts.pop();
    return foldPath(parts.join('/'));
  });
}

/**
 * The one matcher for path patterns that people write. A pattern is a glob from the root. It covers what it names and
 * everything below that, in any spelling that `foldPath` sees through.
 */
export class PathPatterns {
  readonly #tests: Array<[pattern: string, test: Test]>;
  readonly #globs: string[];
  #folders: Minimatch[] | undefined;

  constructor(patterns: readonly string[]) {
    this.#globs = patterns.flatMap(globsOf);
    this.#tests = patterns.flatMap((pattern) =>
      globsOf(pattern).map((glob): [string, Test] => [pattern, compile(glob)]),
    );
  }

  /** The first pattern that covers some spelling of the path. */
  find(path: string): string | undefined {
    if (this.#tests.length === 0) return undefined;
    const spellings = spellingsOf(path);
    return this.#tests.find(([, test]) => spellings.some(test))?.[0];
  }

  /** True when every spelling of the path is covered: the test for a pattern that lifts a protection. */
  excuses(path: string): boolean {
    return this.#tests.length > 0 && spellingsOf(path).every((folded) => this.#tests.some(([, test]) => test(folded)));
  }

  /** True when a pattern goes through this path as a folder. A `**` names no folder. */
  namesFolder(path: string): boolean {
    this.#folders ??= this.#globs.flatMap((glob) => {
      const parts = glob.split('/');
      return parts
        .slice(0, -1)
        .flatMap((part, index) => (part === '**' ? [] : [new Minimatch(parts.slice(0, index + 1).join('/'), OPTIONS)]));
    });
    return spellingsOf(path).some((folded) => this.#folders?.some((folder) => folder.match(folded)));
  }
}
