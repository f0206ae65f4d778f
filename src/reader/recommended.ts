import { maskCode } from '../boundaries/bullet.ts';
import type { Clause } from './clause.ts';
import type { Draft } from './draft.ts';
import { fixedWords, isCommand, withoutPlaceholders } from './names.ts';
import { objectsOf } from './objects.ts';
import type { Passage } from './passages.ts';

/** Each check is tried on each of these commands, so their number has a limit. */
const MAX_RECOMMENDED = 300;
const TELLS =
  /(?:^|[,;:(—] ?|\b(?:always|then|and|or|must|should|please|first|just|only) )(?:run|use|execute|prefer):? $|(?:^|, )(?!when using)[\w ]+ (?:with|via|using) $|^(?:[\w /-]{1,30}(?::| —) )?$/i;

/** Its task or its message is a placeholder, or goes on below, so it says nothing about the form of a real one. */
const IS_SKETCH =
  /\w:(?:\*|<[\w -]+>)?$|\$\(cat <<| (?:-a?m|--title) ["'](?:\.\.\.|…|<|(?:\w+ ){0,2}(?:message|msg|title)\b)/i;

/** The commands that a passage tells the agent to run, or lists for it to run. */
export function commandsToRun({ plain, label, command, isHeading }: Passage, clauses: readonly Clause[]): string[] {
  const isRuledOut = (span: string): boolean =>
    clauses.some(({ action, isRemark }) => !isRemark && action.includes(`\`${span}\``));
  if (label?.kind === 'forbids' || isHeading) return [];
  if (command) return isRuledOut(command) || IS_SKETCH.test(command) ? [] : [withoutPlaceholders(command)];
  // A sentence that starts with a command and goes on as prose describes it: "`npm test` hangs".
  const lists = objectsOf(plain).filter(({ lead, tail, isFirst }) =>
    lead === '' ? /^(?:$| ?[:—–(-])/.test(tail) : TELLS.test(isFirst ? lead : `…${maskCode(lead)}`),
  );
  // "Run `a` with `--b`" does not tell it to run `a` alone.
  return lists
    .filter(({ tail }) => !/^ with (?:the )?`(?:-|[A-Z_]+=)/.test(tail))
    .filter(({ lead, tail }) => !(/\bonly \w+ $/i.test(lead) && /^(?: directly)? (?:when|if) /.test(tail)))
    .flatMap(({ items }) => items)
    .filter((span) => isCommand(span) && span.includes(' ') && !isRuledOut(span) && !IS_SKETCH.test(span))
    .map(withoutPlaceholders);
}

export const distinctCommands = (commands: readonly string[]): string[] =>
  [...new Set(commands)].slice(0, MAX_RECOMMENDED);

/** The simple commands of the lines, under each of their words. */
export function indexByWord(lines: readonly string[]): Map<string, string[][]> {
  const index = new Map<string, string[][]>();
  for (const words of lines.flatMap((line) => line.split(/ (?:&&|\|\|?) |; /)).map(fixedWords))
    for (const name of new Set(words.map((word) => word.replace(/^.*\//, ''))))
      index.set(name, [...(index.get(name) ?? []), words]);
  return index;
}

/** One spelling for `bin/rails` and `rails`, and for `pnpm run dev` and `pnpm dev`. */
const usual = (command: string): string => command.replace(/^\S*\//, '').replace(/^(npm|pnpm|yarn|bun) run /, '$1 ');

/** A file may list `npm publish` among its commands, and say elsewhere that the agent must not run it. */
export function withoutOutranked(lines: readonly string[], drafts: readonly Draft[]): string[] {
  const commandsOf = (rank: Draft['outranks']): Set<string> =>
    new Set(
      drafts.flatMap(({ outranks, command = [] }) =>
        outranks && (rank === 'same' || outranks === rank) ? command.map(usual) : [],
      ),
    );
  const [same, all] = [commandsOf('same'), commandsOf('all')];
  const starts = (start: string): boolean => all.has(start) || all.has(start.replace(/:.*/, ':*'));
  const isOutranked = (command: string): boolean => {
    const words = usual(command).split(' ');
    return same.has(usual(command)) || words.some((_, end) => starts(words.slice(0, end + 1).join(' ')));
  };
  return lines.filter((line) => !line.split(/ (?:&&|\|\|?) |; /).some(isOutranked));
}
