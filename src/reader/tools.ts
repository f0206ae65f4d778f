// Tools that a sentence names in words: "Biome only, no ESLint", "Ruff is the only formatter".

import type { Clause } from './clause.ts';
import type { Draft, Surroundings } from './draft.ts';
import type { Passage } from './passages.ts';
import { withoutTicks } from './prose.ts';
import { onInstalling } from './topics/dependencies.ts';

/** Each row has tools that do one job. */
const RIVALS = [
  'biome eslint prettier oxlint oxfmt dprint',
  'ruff black flake8 isort pylint yapf autopep8',
  'mypy pyright pytype pyrefly basedpyright',
  'vitest jest mocha',
  'tsdown tsup unbuild webpack rollup',
  'mkdocs sphinx-build zensical',
  'mockgen counterfeiter mockery',
].map((row) => row.split(' '));
const TOOL = `(?:${RIVALS.flat().join('|')})(?![\\w/-]|\\.\\w)`;
const TOOLS = new RegExp(`\\b${TOOL}`, 'gi');
const LIST = String.raw`${TOOL}(?:(?:,? or |,? and |, ?| ?/ ?)(?:(?!${TOOL})[\w-]+, (?:or )?)?${TOOL})*`;
const BANNED = new RegExp(
  String.raw`(?:^(?:(?:us(?:e|ing)|run(?:ning)?|add(?:ing)?|install(?:ing)?|introduc(?:e|ing)|invok(?:e|ing)) )?| or use )(?<list>${LIST})(?: (?:commands|checks))?(?=$|,| directly| in this| here| for (?:lint|format|type)| \(| or the )`,
  'i',
);
const UNUSED = new RegExp(String.raw`^(?<list>${LIST}) (?:is|are) (?:not|no longer) used\b`, 'i');
const CHOSEN = [
  String.raw`\b(?<tool>${TOOL}) (?:only\b(?! \w)|is (?:the|our) (?:only|sole)\b)`,
  String.raw`\buses? (?:only (?<tool>${TOOL}))`,
  String.raw`\balways (?:format|lint) (?:\w+ ){0,2}with (?<tool>${TOOL})`,
  String.raw`\buses? (?<tool>${TOOL}) (?:exclusively|for all (?:lint|format))`,
].map((form) => new RegExp(form, 'i'));

const namesIn = (list = ''): string[] => list.toLowerCase().match(TOOLS) ?? [];

/** `others` are the sentence's drafts so far. */
export function toolDrafts(
  { plain, command: shown }: Passage,
  clauses: readonly Clause[],
  others: readonly Draft[],
  { words }: Surroundings,
): Draft[] {
  const sentence = withoutTicks(plain);
  const bans = clauses.filter(({ condition }) => !condition).map(({ action }) => withoutTicks(action));
  const banned = [...bans.map((action) => BANNED.exec(action)), UNUSED.exec(sentence)].flatMap((found) =>
    namesIn(found?.groups?.list),
  );
  // Beside a command, "Prettier only" says what that command runs.
  const [chosen = ''] = shown ? [] : namesIn(CHOSEN.map((form) => form.exec(sentence)?.groups?.tool).find(Boolean));
  // A rival that the file names has some job of its own.
  const rivals = RIVALS.find((row) => row.includes(chosen))?.filter((tool) => !words.has(tool)) ?? [];
  // What must not be installed may be there already, as a part of another tool.
  const mayRun = bans.some((action) => /^install/i.test(action));
  const command = [...new Set([...(mayRun ? [] : banned), ...rivals])].filter(
    (tool) => !others.some((other) => other.command?.includes(tool)),
  );
  const instead = chosen ? `Use ${chosen}.` : undefined;
  const isAdded = banned.length > 0 && bans.some((action) => /^(?:add|install|introduc)/i.test(action));
  const running: Draft = { strength: 'remind', instead, command, stops: [`${command[0]} .`], passes: ['npm run lint'] };
  const adding: Draft = { strength: 'remind', instead, ...onInstalling(banned), stops: [`pnpm add -D ${banned[0]}`] };
  return [...(command.length > 0 ? [running] : []), ...(isAdded ? [adding] : [])];
}
