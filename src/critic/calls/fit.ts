import { minimatch } from 'minimatch';
import type { Check } from '../../checks/check.ts';
import { stopsExample } from '../../guard/checks/examples.ts';
import { asSentence } from '../../reader/prose.ts';

const programOf = (command: string): string => command.split(' ')[0] ?? '';

/**
 * A check of the built-in reader, without its guesses at tools and files that this project does not have. `text` is
 * all that is known to be meant: the instruction file, and the call.
 */
export async function fitted(check: Check, text: string, paths: readonly string[]): Promise<Check> {
  const words = new Set(text.match(/[\w-]+/g));
  const some = <T>(all: T[] | undefined, isUsed: (one: T) => boolean): T[] | undefined =>
    all?.some(isUsed) ? all.filter(isUsed) : all;
  const isUsed = (pattern: string): boolean =>
    check.rule.includes(pattern.replace(/^\*\*\/|\/\*\*$/g, '')) ||
    [pattern, `${pattern}/**`].some((one) => minimatch.match([...paths], one, { dot: true }).length > 0);
  const lean = {
    ...check,
    command: some(
      check.command,
      (command) => /^[*-]/.test(command) || words.has(programOf(command)) || check.rule.includes(programOf(command)),
    ),
    path: check.folder || check.path?.length === 1 ? check.path : some(check.path, isUsed),
    instead:
      check.instead &&
      asSentence(check.instead.replace(/^(?:and|but) /i, '').replace(/^[A-Z]{3,}\b/, (word) => word.toLowerCase())),
  };
  const stops = [];
  for (const example of check.stops) if (await stopsExample(lean, example)) stops.push(example);
  return { ...lean, stops };
}
