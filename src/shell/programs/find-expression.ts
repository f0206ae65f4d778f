import { posix } from 'node:path';
import { asGlob, shown, UNKNOWN } from '../marks.ts';
import { fits } from '../wildcard.ts';

/** A path as `find` would print it. */
export interface Entry {
  path: string;
  isFolder: boolean;
}

/** `-print`, `-delete` or `-exec`, with the entries that reach it. */
export interface FindAction {
  words: string[];
  paths: Set<string>;
}

type Test = (entry: Entry) => boolean;

const NO_VALUE = /^-(?:depth|d|xdev|mount|follow|daystart|noleaf|true|readable|writable|quit|ignore_readdir_race)$/;
const NO_VALUE_FALSE = /^-(?:empty|false|executable|nouser|nogroup)$/;
// Old files include rule files, but no one can tell which are large, or whose they are.
const HOLDS_FOR_ANY = /^-(?:[acm](?:time|min)|m(?:ax|in)depth|regextype|user|uid)$/;

/** A `find` expression, which can be tried on the entries that matter. */
export class FindExpression {
  readonly actions: FindAction[] = [];
  /** The `-name` and `-path` patterns. */
  readonly patterns: string[] = [];
  /** Whether the last entry that was tried met `-prune`. */
  pruned = false;
  readonly test: Test;
  readonly #words: readonly string[];
  #at = 0;

  constructor(words: readonly string[]) {
    this.#words = words;
    const test = this.#either();
    const print = this.actions.length === 0 ? this.#action(['-print']) : undefined;
    this.test = (entry) => test(entry) && (print?.(entry) ?? true);
  }

  #either(): Test {
    const options = [this.#all()];
    while (/^(?:-o|-or|,)$/.test(this.#words[this.#at] ?? '')) {
      this.#at++;
      options.push(this.#all());
    }
    return (entry) => options.some((test) => test(entry));
  }

  #all(): Test {
    const tests: Test[] = [];
    while (!/^(?:-o|-or|,|\))$/.test(this.#words[this.#at] ?? ')')) tests.push(this.#primary());
    return (entry) => tests.every((test) => test(entry));
  }

  #action(words: string[]): Test {
    const paths = new Set<string>();
    this.actions.push({ words, paths });
    return ({ path }) => Boolean(paths.add(path));
  }

  #primary(): Test {
    const word = this.#words[this.#at++] ?? '';
    if (word === '!' || word === '-not') {
      const test = this.#primary();
      return (entry) => !test(entry);
    }
    if (word === '(') {
      const test = this.#either();
      this.#at++;
      return test;
    }
    if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      const start = this.#at - 1;
      const ends = (): boolean => /^[;]?$/.test(this.#words[this.#at] ?? '') && this.#words[this.#at] !== '';
      while (!ends() && !(this.#words[this.#at] === '+' && this.#words[this.#at - 1] === '{}')) this.#at++;
      const act = this.#action(this.#words.slice(start, this.#at++));
      // `-exec grep -q … ;` is a test, and which files pass it is not known.
      return (entry) => act(entry) && (!this.#words[start + 1]?.endsWith('grep') || entry.path.includes(UNKNOWN));
    }
    if (/^-(?:print0?|delete|ls)$/.test(word)) return this.#action([word]);
    if (word === '-prune') {
      return () => {
        this.pruned = true;
        return true;
      };
    }
    if (NO_VALUE.test(word) || word === '-a' || word === '-and') return () => true;
    if (NO_VALUE_FALSE.test(word)) return () => false;
    const value = this.#words[this.#at++] ?? '';
    if (/^-(?:printf|fprint[0f]?|fls)$/.test(word)) return this.#action([word, value]);
    if (word === '-type') return ({ isFolder }) => value.includes(isFolder ? 'd' : 'f');
    if (!/^-i?(?:name|path|wholename)$/.test(word)) return () => HOLDS_FOR_ANY.test(word);
    this.patterns.push(shown(value));
    const fold = (text: string): string => (word.startsWith('-i') ? text.toLowerCase() : text);
    const pattern = fold(asGlob(value.slice(0, 500)));
    return ({ path }) => fits(pattern, fold(/^-i?name/.test(word) ? posix.basename(path) : path));
  }
}
