const HASH_BITS = 16;

/** Where three characters, packed into the low bytes of a number, are noted in the table. */
const slotOf = (triple: number): number => Math.imul(triple << 8, 0x9e3779b1) >>> (32 - HASH_BITS);

const slotAt = (text: string, index: number): number =>
  slotOf((text.charCodeAt(index) << 16) | (text.charCodeAt(index + 1) << 8) | text.charCodeAt(index + 2));

/**
 * Finds where any of many words starts, at a cost that does not grow with their number. It looks every three
 * characters of the text up in a table of the words' first three, and compares the words only there.
 */
export class Sieve<T extends { words: readonly string[] }> {
  readonly #marks = new Uint8Array(1 << HASH_BITS);
  readonly #bySlot = new Map<number, Array<[word: string, owner: T]>>();

  constructor(owners: readonly T[]) {
    for (const owner of owners) {
      for (const word of owner.words) {
        const slot = slotAt(word, 0);
        if (this.#marks[slot]) this.#bySlot.get(slot)?.push([word, owner]);
        else this.#bySlot.set(slot, [[word, owner]]);
        this.#marks[slot] = 1;
      }
    }
  }

  /** Each place from `from` up to `to` where a word starts, with the word's owner, in order. */
  find(text: string, from: number, to: number): Array<[index: number, owner: T]> {
    // Bytes are quicker to walk than a string. A wide character keeps its low byte, and so its place.
    const bytes = Buffer.from(text.slice(from, to + 2), 'latin1');
    const found: Array<[number, T]> = [];
    for (let at = this.#next(bytes, 0); at !== -1; at = this.#next(bytes, at + 1)) {
      const index = from + at;
      for (const entry of this.#bySlot.get(slotAt(text, index)) ?? [])
        if (text.startsWith(entry[0], index)) found.push([index, entry[1]]);
    }
    return found;
  }

  #next(bytes: Uint8Array, from: number): number {
    const marks = this.#marks;
    if (from + 2 >= bytes.length) return -1;
    let triple = ((bytes[from] as number) << 8) | (bytes[from + 1] as number);
    for (let index = from + 2, { length } = bytes; index < length; index++) {
      triple = (triple << 8) | (bytes[index] as number);
      if (marks[slotOf(triple)]) return index - 2;
    }
    return -1;
  }
}
