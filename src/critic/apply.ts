import { RulesealError } from '../base/errors.ts';
import { linesOf, textOf } from '../boundaries/lines.ts';
import { redactSecrets } from '../secrets/redact.ts';
import type { Hunk, HunkLine } from './answer.ts';

type Spelling = (line: string) => string;

/** Evens out what a model changes when it copies a line: spacing, quotes and redacted secrets. */
const loosely: Spelling = (line) =>
  redactSecrets(line).text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, ' ').trim();

const refusal = (reason: string): RulesealError => new RulesealError('refused', reason);
const oldSide = (lines: readonly HunkLine[]): string[] =>
  lines.flatMap((line) => (line[0] === '+' ? [] : line.slice(1)));

function withoutBlankEnds(lines: readonly HunkLine[]): HunkLine[] {
  const filled = (line: HunkLine): boolean => line.trim() !== '';
  return lines.slice(lines.findIndex(filled), lines.findLastIndex(filled) + 1);
}

class Target {
  readonly #lines: readonly string[];
  readonly #loose: readonly string[];
  readonly #name: string;

  constructor(lines: readonly string[], name: string) {
    this.#lines = lines;
    this.#loose = lines.map(loosely);
    this.#name = name;
  }

  /** Where the hunk goes, as an index, and its lines as they apply there. */
  locate({ start, lines: written }: Hunk): { at: number; lines: HunkLine[] } {
    const whole = this.#restoreBullets(written);
    const trimmed = withoutBlankEnds(whole);
    if (oldSide(trimmed).length === 0) {
      if (this.#lines.length === 0) return { at: 0, lines: trimmed };
      if (start !== null && start <= this.#lines.length) return { at: start, lines: trimmed };
      throw refusal('a hunk has no context lines, so its place is ambiguous: add the line above the change');
    }
    for (const lines of [whole, whole.slice(0, whole.findLastIndex((line) => line.trim()) + 1), trimmed]) {
      const wanted = oldSide(lines);
      const exact = this.#places(this.#lines, wanted);
      const places = exact.length > 0 ? exact : this.#places(this.#loose, wanted.map(loosely));
      const at = places.length === 1 ? places[0] : places.find((place) => place + 1 === start);
      if (at !== undefined) return { at, lines };
      if (places.length > 1) {
        const numbers = places.slice(0, 5).map((place) => place + 1);
        throw refusal(
          `a hunk is ambiguous: it matches ${this.#name} at lines ${numbers.join(' and ')}; add context lines`,
        );
      }
    }
    const stray = oldSide(trimmed).find((line) => !this.#has(line));
    throw refusal(
      stray === undefined
        ? `the lines of a hunk do not follow one another in ${this.#name}`
        : `${this.#name} has no line "${stray.slice(0, 200)}"`,
    );
  }

  #has(line: string): boolean {
    return this.#loose.includes(loosely(line));
  }

  #places(lines: readonly string[], wanted: readonly string[]): number[] {
    return lines.flatMap((_, at) => (wanted.every((line, offset) => lines[at + offset] === line) ? at : []));
  }

  /** A context bullet that lost its leading space looks like a removal. It counts as context if the hunk has a real removal. */
  #restoreBullets(lines: readonly HunkLine[]): HunkLine[] {
    const isBullet = (line: HunkLine): boolean => line.startsWith('- ') && !this.#has(line.slice(1)) && this.#has(line);
    const doubtful = lines.find(isBullet);
    if (doubtful && !lines.some((line) => line[0] === '-' && !isBullet(line)))
      throw refusal(
        `the line "${doubtful.slice(0, 200)}" is ambiguous: put a space before it to keep it, or another "-" to remove it`,
      );
    return lines.map((line) => (isBullet(line) ? ` ${line}` : line));
  }
}

/** Applies hunks by their content. Throws `refused` if one matches nowhere, or in several places. */
export function applyHunks(text: string, hunks: readonly Hunk[], name: string): string {
  const old = linesOf(text);
  const target = new Target(old, name);
  const placed = hunks.map((hunk) => target.locate(hunk)).sort((a, b) => a.at - b.at);
  const removed = new Set<number>();
  const added = new Map<number, string[]>();
  for (const { at, lines } of placed) {
    const taken = new Set(added.keys());
    let index = at;
    for (const line of lines) {
      if ((line[0] === '-' && removed.has(index)) || (line[0] === '+' && taken.has(index)))
        throw refusal(`two hunks change ${name} at line ${index + 1}`);
      if (line[0] === '+') added.set(index, [...(added.get(index) ?? []), line.slice(1)]);
      else if (line[0] === '-') removed.add(index++);
      else index++;
    }
  }
  const kept = old.flatMap((line, index) => [...(added.get(index) ?? []), ...(removed.has(index) ? [] : [line])]);
  return textOf([...kept, ...(added.get(old.length) ?? [])]);
}
