import { PathPatterns } from '../../core/policy/patterns.ts';
import { relativeTo } from './checkouts.ts';
import type { PathJudge, PathUse } from './judge.ts';

/** Path patterns that start in a checkout, in the home folder (`~/`) or at the root (`/`). */
export class AnchoredPatterns {
  readonly #inCheckout: PathPatterns;
  readonly #onMachine: PathPatterns;

  constructor(patterns: readonly string[], paths: PathJudge) {
    const isAbsolute = (pattern: string): boolean => /^~?\//.test(pattern);
    const absolute = patterns.filter(isAbsolute).map((pattern) => pattern.replace(/^~/, () => paths.home));
    // A path is judged where it leads, so `/tmp` must also stand for `/private/tmp`.
    const resolved = absolute.map((pattern) =>
      pattern.replace(/^[^*?[{]*(?=\/|$)/, (folder) => paths.realPath(folder)),
    );
    this.#inCheckout = new PathPatterns(patterns.filter((pattern) => !isAbsolute(pattern)));
    this.#onMachine = new PathPatterns([...absolute, ...resolved]);
  }

  /** Whether a pattern names the path or a folder above it. */
  covers({ path, relatives }: PathUse): boolean {
    const own = (relative: string): boolean => relative !== '' && this.#inCheckout.find(relative) !== undefined;
    return relatives.some(own) || this.#onMachine.find(relativeTo('/', path) ?? '') !== undefined;
  }

  /** As `covers`, and also when a folder that a pattern goes through is removed or replaced. */
  isReachedBy(use: PathUse): boolean {
    if (this.covers(use)) return true;
    if (use.access !== 'delete-tree' && use.access !== 'link') return false;
    return (
      use.relatives.some((relative) => this.#inCheckout.namesFolder(relative)) ||
      this.#onMachine.namesFolder(use.path.slice(1))
    );
  }
}
