// Where and how a command is started: "Always run tests from the root", "Never pipe the output of a build".

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import type { Draft } from './draft.ts';
import { fixedWords, isCommand } from './names.ts';
import type { Passage } from './passages.ts';
import { escapeRegex } from './prose.ts';

const RUNNER = String.raw`(?:npm|pnpm|yarn|bun|make|cargo|just|go|dotnet|mvn|[./]*gradlew|[./]*mvnw|uv|pytest)\b`;
const ROOT = String.raw`from (?:the )?(?:(?!package|crate|module|app)[\w-]+ )?root\b`;
const FROM_ROOT = [
  String.raw`\b(?:always|only) (?:run|invoke) (?:[\w/\`-]+ ){0,3}${ROOT}`,
  String.raw`\brun (?:all|every) (?:[\w/-]+ ){0,2}${ROOT}`,
  String.raw`\b(?:must|should) (?:always )?be (?:run|executed|invoked) ${ROOT}`,
  String.raw`\b(?:run|execute) (?:[\w/-]+ ){0,3}${ROOT}[\w ]{0,12}[,;(—–-]+ ?(?:not|never|do not|don't)\b`,
  String.raw`\b(?:never|do not|don't) \W?(?:cd|_+)\W? (?:in)?to (?:an? |the |any )?(?:individual )?(?:module|package|sub|crate|app)`,
].map((form) => new RegExp(form, 'i'));
const JOBS: Array<[says: RegExp, words: string]> = [
  [/\btests?\b/i, 'test'],
  [/\bbuild/i, 'build'],
  [/\blint/i, 'lint'],
];
const LONG_RUN = `(?:test|spec|build|make|ninja|cargo|gradlew|mvn)`;
const NO_PIPE = [
  String.raw`\b(?:never|do not|don't|avoid|no) (?:us(?:e|ing) )?pip(?:e|es|ing)\b(?! .*\b(?:to a file|secrets?|curl|scripts?|shell|bash)\b).*\b(?:tests?|builds?|output)\b`,
  String.raw`\b(?:never|do not|don't|avoid|rather than|instead of)\b[^.;]{0,50}(?:\| ?|through \W?)(?:head|tail)\b`,
  String.raw`\b(?:never|do not|don't|avoid)\b(?=[^.;]*\b(?:head|tail)\b)(?=[^.;]*\boutput\b)[^.;]*\b(?:build|test)`,
].map((form) => new RegExp(form, 'i'));
const IN_FOREGROUND =
  /\b(?:always run|keep) [\w -]{1,30} in the foreground\b|\b(?:never|do not|don't) (?:background (?:it|them|\w+s)\b|run [^.;]{1,120} (?:in parallel|concurrently|as (?:\w+ )?background \w+))|\btests (?:cannot|must not) be run in parallel|\bsequentially, (?:never|not) (?:concurrently|in parallel)/i;

/** The conditions and examples of a check on commands that follow a `cd` into the folder, or into any below. */
export function afterChangeOfFolder(command: string[], folder?: string): Omit<Draft, 'strength'> {
  const place = folder?.replace(/\/$/, '');
  // It is these commands that must come after the `cd`, in any of their usual spellings.
  const later = command.map((one) =>
    escapeRegex(one)
      .replace(' run ', '(?: run)? ')
      .replace(/ install$/, ' i')
      .replaceAll('\\*', '.*'),
  );
  return {
    command,
    line_regex: [String.raw`\bcd (?:\./)?${place ?? String.raw`\w`}\S* && .*(?:${later.join('|')})`],
    stops: [`cd ${place ?? 'web'} && ${command[0]}`],
    passes: command.slice(0, 1),
  };
}

function rootDraft(sentence: string): Draft[] {
  const prose = maskCode(sentence);
  // "`a` must be run from the root" is about that command alone.
  if (
    !FROM_ROOT.some((form) => form.test(prose)) ||
    /^[^:]*`.* be (?:run|executed)|\b(?:unless|except|if|this|these)\b/i.test(prose)
  )
    return [];
  // So is "Always run `a` from the root".
  if (/\b(?:run|invoke) `_+` from\b/i.test(prose)) {
    const commands = codeSpansOf(sentence)
      .slice(0, 1)
      .filter(isCommand)
      .map((span) => fixedWords(span).join(' '));
    return commands.length > 0
      ? [{ strength: 'remind', instead: 'Run it from the root.', ...afterChangeOfFolder(commands) }]
      : [];
  }
  const jobs = JOBS.filter(([says]) => says.test(prose)).map(([, words]) => words);
  const job = jobs.length > 0 && !/\bcommands\b/i.test(prose) ? `[^;&|]*(?:${jobs.join('|')})` : '';
  return [
    {
      strength: 'remind',
      command: ['cd'],
      line_regex: [String.raw`\bcd (?:\./)?\w\S* && ${RUNNER}${job}`],
      instead: 'Run it from the root.',
      stops: [`cd web && npm run ${jobs[0] ?? 'test'}`],
      passes: ['cd src && ls'],
    },
  ];
}

function pipeDraft(sentence: string): Draft[] {
  if (!NO_PIPE.some((form) => form.test(sentence))) return [];
  const named = ['head', 'tail', 'grep'].filter((name) => new RegExp(String.raw`\b${name}\b`).test(sentence));
  const command = named.length > 0 ? named : ['head', 'tail', 'grep'];
  return [
    {
      strength: 'remind',
      command,
      line_regex: [String.raw`${LONG_RUN}[^;&|]*(?:2>&1 ?)?\|\s*(?:${command.join('|')})\b`],
      stops: [`make test | ${command[0]} x`],
      passes: [`git log | ${command[0]} x`],
    },
  ];
}

function foregroundDraft(sentence: string): Draft[] {
  if (!IN_FOREGROUND.test(sentence)) return [];
  return [
    {
      strength: 'remind',
      command: ['*'],
      line_regex: [String.raw`(?:${LONG_RUN}|lint|check|install|release|cypress)(?:[^;&|]|>&)*[^&>|]&(?:\s|$)`],
      instead: 'Run it in the foreground, and wait for it.',
      stops: ['make test &'],
      passes: ['make test && make lint', 'npm run dev &'],
    },
  ];
}

export function workplaceDrafts(sentence: string, { label, command }: Passage): Draft[] {
  if (label?.kind === 'forbids' || command) return [];
  return [...rootDraft(sentence), ...pipeDraft(sentence), ...foregroundDraft(sentence)];
}
