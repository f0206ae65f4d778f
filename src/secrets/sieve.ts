const WIDTH = 4;
const LANES = 7;
const FIRST_BITS = 0x1111111;
const LAST_BITS = FIRST_BITS << (WIDTH - 1);

/**
 * Finds where one of many words may start, several times faster than a regular expression with as many branches.
 * It is the shift-and search, run on each word's first four characters in seven lanes of one integer. Words that share
 * a lane cause false alarms, and never a miss.
 */
export class Sieve {
  /** For each character, bit `4 * lane + n` says that a word of that lane may have it in place `n`. */
  readonly #places = new Int32Array(256);

  constructor(words: readonly string[]) {
    const initials = [...new Set(words.map((word) => word[0]))];
    const places = this.#places;
    // Past the end of a short word, any character will do.
    let anything = 0;
    for (const word of words) {
      const lane = initials.indexOf(word[0]) % LANES;
      for (let place = 0; place < WIDTH; place++) {
        const [code, bit] = [word.charCodeAt(place), 1 << (lane * WIDTH + place)];
        if (place < word.length) places[code] = (places[code] ?? 0) | bit;
        else anything |= bit;
      }
    }
    places.set(places.map((bits) => bits | anything));
  }

  /** The candidates from `from` up to `to` that have at least four characters left, in order. */
  candidates(text: string, from: number, to: number): number[] {
    // Bytes are quicker to walk than a string. A wide character keeps its low byte, and so its place.
    const bytes = Buffer.from(text.slice(from, to + WIDTH - 1), 'latin1');
    const found: number[] = [];
    for (let end = this.#nextEnd(bytes, 0); end !== -1; end = this.#nextEnd(bytes, end - WIDTH + 2)) {
      found.push(from + end - WIDTH + 1);
    }
    return found;
  }

  #nextEnd(bytes: Uint8Array, from: number): number {
    const places = this.#places;
    let state = 0;
    for (let index = from, { length } = bytes; index < length; index++) {
      state = ((state << 1) | FIRST_BITS) & (places[bytes[index] as number] as number);
      if (state & LAST_BITS) return index;
    }
    return -1;
  }
}
