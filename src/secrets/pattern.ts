import { isPlaceholderKey } from './placeholders.ts';

/** No match reads further than this many characters either way. */
export const REACH = 4096;

/** A key starts a word. `\n` in a string literal, `%3D` in a URL and a colour code end one too. */
export const WORD_START = String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-Fa-f]{2}|\[[0-9;]{1,12}m)`;

type Judge = (match: RegExpExecArray, text: string) => boolean;

/** Judges the group `random`, or else the group `secret`. */
export const isRandom: Judge = ({ groups = {} }) => !isPlaceholderKey(groups.random ?? groups.secret ?? '');

/**
 * One format of secret. Every repeat in its expressions is bounded, so the work at one position is too. They are
 * compiled only when one of its words is met, so that a long list does not slow the guard's start.
 */
export class SecretPattern {
  /** The name that findings carry. */
  readonly name: string;
  /** Its opening is one of these literal words, each of three characters or more, and then `next`. */
  readonly words: string[];
  /** Means the same as a POSIX ERE and in JavaScript. The prefilter is made of the openings, so it cannot miss a match. */
  readonly next: string;
  /** Looked at from the start of the opening. Its group `secret`, if any, is the part to redact. */
  readonly shape: string;
  readonly #isSecret: Judge;
  #compiled: [opening: RegExp, shape: RegExp] | undefined;

  constructor(name: string, words: string, next: string, shape: string, isSecret = isRandom) {
    this.name = name;
    this.words = words.split('|');
    this.next = next;
    this.shape = shape;
    this.#isSecret = isSecret;
  }

  hasWordIn(text: string): boolean {
    for (const word of this.words) if (text.includes(word)) return true;
    return false;
  }

  /** The secret whose opening is at this index, if there is one. */
  matchAt(text: string, index: number): RegExpExecArray | undefined {
    this.#compiled ??= [
      new RegExp(`(?:${this.words.join('|').replace(/[?.(]/g, '\\$&')})${this.next}`, 'y'),
      new RegExp(this.shape, 'dy'),
    ];
    const [opening, shape] = this.#compiled;
    opening.lastIndex = shape.lastIndex = index;
    const match = opening.test(text) ? shape.exec(text) : null;
    // An opening that runs over a line end is one that grep, and so the prefilter, would not see.
    if (!match || text.slice(index, opening.lastIndex).includes('\n')) return undefined;
    return this.#isSecret(match, text) ? match : undefined;
  }
}
