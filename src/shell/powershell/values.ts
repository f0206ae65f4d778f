import type { Call } from '../call.ts';
import { derivedFrom, isKnown } from '../marks.ts';
import type { Block } from './syntax.ts';

/** A hash table, with keys in lower case. */
export type Table = Map<string, Value>;

/** Text, with marks for what is not known. A file object is its path. */
export type Item = string | Block | Table;

/** What an expression gives, or what goes down a pipe. */
export type Value = Item[];

export const isBlock = (item: Item): item is Block => typeof item !== 'string' && !(item instanceof Map);

export function textsOf(value: Value | undefined): string[] {
  return (value ?? []).map((item) => (typeof item === 'string' ? item : isBlock(item) ? item.source : derivedFrom()));
}

export const textOf = (value: Value | undefined, separator = ' '): string => textsOf(value).join(separator);

export const isKnownValue = (value: Value): boolean => textsOf(value).every(isKnown);

/** A result that was computed from these in a way that is not followed. */
export const derived = (...values: Array<Value | undefined>): Value => [derivedFrom(...values.flatMap(textsOf))];

/** A program's output, as PowerShell passes it on. */
export const linesOf = (output: string): string[] => output.split(/\r?\n/).filter(Boolean);

/** What cmdlets and .NET methods may ask of the PowerShell that runs them. */
export interface Host {
  /** Runs a block with `$_` set to each item, or once if there are none. */
  runBlock(block: Block, items?: Value): Value;
  /** Judges text that is run as code, by the command `call`. */
  runText(call: Call, code: string): Value;
  /** Judges a command or a method, and shows it to the project's checks under these words. */
  perform(words: string[], model: (call: Call) => Value | undefined, input?: Value): Value;
  /** `env:NAME` is a variable of the environment. */
  get(name: string): Value | undefined;
  set(name: string, value: Value): void;
  setAlias(name: string, command: string): void;
}
