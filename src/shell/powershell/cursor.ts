import { MAX_DEPTH, TooComplex } from '../budget.ts';

/** The text is not PowerShell. The message finishes "it is not valid PowerShell: ". */
export class SyntaxFault extends Error {}

const BLANK = /(?:[^\S\r\n]|`\r?\n|<#[\s\S]*?#>|#[^\r\n]*)/y;

/** A place in a script. Every pattern that it is given must be sticky. */
export class Cursor {
  protected readonly source: string;
  protected at = 0;
  #depth = 0;

  constructor(source: string) {
    // PowerShell takes typographic quotes and dashes for the plain ones.
    this.source = source
      .replace(/[\u2018-\u201b]/g, "'")
      .replace(/[\u201c-\u201e]/g, '"')
      .replace(/(?<=\s)[\u2013-\u2015](?=[a-z])/gi, '-');
  }

  protected get next(): string {
    return this.source.charAt(this.at);
  }

  protected sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.source);
  }

  protected take(pattern: RegExp | string): string | undefined {
    if (typeof pattern !== 'string') pattern.lastIndex = this.at;
    const found =
      typeof pattern === 'string'
        ? this.source.startsWith(pattern, this.at) && pattern
        : pattern.exec(this.source)?.[0];
    if (typeof found !== 'string') return undefined;
    this.at += found.length;
    return found;
  }

  protected expect(pattern: RegExp | string, what = `"${pattern}"`): string {
    return this.take(pattern) ?? this.fail(what);
  }

  protected fail(what: string): never {
    throw new SyntaxFault(`${what} is missing at character ${this.at + 1}`);
  }

  /** Skips spaces and comments, up to the end of the line. */
  protected skipBlanks(): void {
    while (this.take(BLANK));
    if (this.sees(/<#/y)) this.fail('"#>"');
  }

  protected skipLines(): void {
    do this.skipBlanks();
    while (this.take(/[\r\n]+/y));
  }

  /** Takes the pattern if it comes next, on this line or a later one. Otherwise the cursor stays. */
  protected takeAfterLines(pattern: RegExp | string): string | undefined {
    const start = this.at;
    this.skipLines();
    const found = this.take(pattern);
    if (found === undefined) this.at = start;
    return found;
  }

  protected nested<T>(read: () => T): T {
    if (++this.#depth > MAX_DEPTH * 4) throw new TooComplex('it is nested too deeply to follow');
    const result = read();
    this.#depth--;
    return result;
  }
}
