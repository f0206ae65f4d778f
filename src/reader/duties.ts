// Sentences that say only what to do, where that leaves no doubt about what not to do: "Always use pnpm."

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import { type Draft, orNone, type Surroundings } from './draft.ts';
import { habitDrafts } from './habits.ts';
import { fixedWords, isCommand, isFlag } from './names.ts';
import type { Passage } from './passages.ts';
import { asSentence } from './prose.ts';
import { wrapperDrafts } from './wrappers.ts';

const JS = ['npm', 'pnpm', 'yarn', 'bun'];
const MANAGER =
  /(?:^|[:;,—] |\b(?:we|always|only|must|project|repo|repository|monorepo) )(?:uses? |package manager(?: is|:) )`(?<name>npm|pnpm|yarn|bun|uv|poetry)`(?<rest>.*)/i;
const FOR_PACKAGES =
  /^(?: v?\d[\w.+]*)?(?: (?:only|exclusively|workspaces))?(?:\W*$| \(| (?:as|for) (?:the |its |our |all )?(?:\w+ )?(?:package|dependenc|everything|python))/i;
const FIRM = /\b(?:always|only|exclusively|must)\b/i;
const FLAG_FOR =
  /(?:^|[:;—] |\balways )(?:use|pass|add|attach|include|specify) (?:the )?`(?<flag>[^`]+)`(?: flag| option| argument)? (?:with|to|for|on|when (?:running|using|calling)) (?:all |every |any )?`(?<command>[^`]+)`(?: commands?| calls?)?\W*(?:$|[;—(])/i;
const LONE_FLAG =
  /(?:(?:^|: )always (?:use|pass|add|include|run(?: \w+)? with)|^attach) (?:the )?`(--?[a-z][\w-]+)[^`]*`(?: flag| option| argument)?(?:\W*$| so | to (?:avoid|prevent|keep|speed)| when running)/i;
const RUN_WITH = /\balways (?:run|use|call|invoke) `(?<command>[^`]+)` with (?:the )?`(?<flag>[^`]+)`/i;
const THROUGH_RUNNER =
  /\b(?:always (?:use|run \w+ (?:with|via|through))|prefix (?:\w+ ){1,3}with|must (?:use|be run (?:with|via|through))) `(?<runner>(?:uv|poetry|pipenv|pixi) run|bundle exec)\b/i;
const ON_BRANCH =
  /(?:^|\balways )(?:work (?:on|in)|create|use) (?:a )?(?:new |separate |dedicated )?(?:feature|topic) branch(?:es)?(?:\W*$| for (?:all|every|each|any)| before)/i;

function managerDraft(sentence: string, { recommended }: Surroundings): Draft[] {
  const { name = '', rest = '' } = MANAGER.exec(sentence)?.groups ?? {};
  if (!name || !FOR_PACKAGES.test(rest)) return [];
  const rivals = JS.includes(name) ? JS : ['pip', 'poetry', 'pipenv'];
  // A file that runs another manager too is about a project with several.
  const isUsed = (other: string): boolean =>
    recommended.get(other)?.some((words) => words[0] === other && !words.includes('-g')) ?? false;
  const command = rivals
    .filter((other) => other !== name && !isUsed(other))
    .flatMap(
      (other) =>
        ({ npm: ['npm install', 'npm ci'], pip: ['pip install'] })[other] ?? [`${other} install`, `${other} add`],
    );
  if (command.length === 0) return [];
  const strength = FIRM.test(sentence) ? 'never' : 'remind';
  return [
    {
      strength,
      command,
      unless: ['--global'],
      instead: `Use \`${name}\`.`,
      stops: command.slice(0, 1),
      passes: [`${name} add x`],
    },
  ];
}

function flagDraft(sentence: string): Draft[] {
  const { flag = '', command = '' } = (FLAG_FOR.exec(sentence) ?? RUN_WITH.exec(sentence))?.groups ?? {};
  const [name = ''] = flag.split(/[ =]/);
  const words = fixedWords(command).join(' ');
  if (!isFlag(name) || !isCommand(words) || /[|;&]/.test(words)) return [];
  const strength = FIRM.test(maskCode(sentence)) ? 'never' : 'remind';
  // Only these subcommands of gh act on a repository.
  const commands = words === 'gh' ? ['gh pr', 'gh issue', 'gh run'] : [words];
  const unless = name === '--repo' ? [name, '-R'] : [name];
  return [
    {
      strength,
      command: commands,
      unless,
      instead: `Pass \`${flag}\`.`,
      stops: commands.slice(0, 1),
      passes: [`${commands[0]} ${name} x`],
    },
  ];
}

function runnerDraft(sentence: string, { recommended }: Surroundings): Draft[] {
  const runner = THROUGH_RUNNER.exec(sentence)?.groups?.runner;
  const tools = runner === 'bundle exec' ? ['rspec', 'rake', 'rubocop'] : ['pytest', 'python', 'mypy', 'ruff'];
  const command = orNone(tools.filter((tool) => !recommended.get(tool)?.some(([program]) => program === tool)));
  if (!runner || !command) return [];
  return [
    {
      strength: 'remind',
      command,
      unless: [runner],
      instead: `Run it with \`${runner}\`.`,
      stops: [`${command[0]} x`],
      passes: [`${runner} ${command[0]} x`],
    },
  ];
}

function branchDraft(sentence: string): Draft[] {
  if (!ON_BRANCH.test(sentence)) return [];
  const examples = { stops: ['git commit -m x'], passes: ['git switch -c topic && git commit -m x'] };
  return [
    {
      strength: 'remind',
      command: ['git commit'],
      branch: ['main', 'master'],
      instead: asSentence(sentence),
      ...examples,
    },
  ];
}

/** "Always pass `--frozen`", where the sentence before it or the file's commands show what takes the flag. */
function loneFlagDraft(sentence: string, { recommended }: Surroundings, { earlier }: Passage): Draft[] {
  const [, flag = ''] = LONE_FLAG.exec(sentence) ?? [];
  if (!flag) return [];
  const shown = codeSpansOf(earlier.at(-1) ?? '').find((span) => isCommand(span) && span.split(' ').includes(flag));
  if (shown) return flagDraft(`Always pass \`${flag}\` to \`${shown.replace(/ -.*/, '')}\``);
  const owners = new Set(
    recommended.get(flag)?.map((words) => /^[\w./-]+(?: [a-z][\w:]*(?= ))?/.exec(words.join(' '))?.[0]),
  );
  return owners.size === 1 ? flagDraft(`Pass \`${flag}\` to \`${[...owners][0]}\``) : [];
}

export function dutyDrafts(sentence: string, file: Surroundings, passage: Passage): Draft[] {
  if (passage.command) return [];
  const habits = habitDrafts(sentence);
  if (habits.length > 0) return passage.isHeading ? [] : habits;
  if (/^(?:if|when|for|in|on|inside|within)\b/i.test(sentence)) return [];
  return [
    ...managerDraft(sentence, file),
    ...flagDraft(sentence),
    ...loneFlagDraft(sentence, file, passage),
    ...wrapperDrafts(sentence, file),
    ...runnerDraft(sentence, file),
    ...branchDraft(sentence),
  ];
}
