// The package manager that a project uses, and the runner that its tools go through.

import { maskCode } from '../boundaries/bullet.ts';
import { type Draft, orNone, type Surroundings } from './draft.ts';
import { FIRM } from './vocabulary.ts';

const JS = ['npm', 'pnpm', 'yarn', 'bun'];
const NAME = String.raw`\`(?<name>npm|pnpm|yarn|bun|uv|poetry)(?:@[\w.]+)?\`(?: v?\d[\w.+]*)?`;
const FOR_PACKAGES = String.raw`(?: (?:only|exclusively|(?:with )?workspaces?|everywhere|throughout|with \`?(?:turbo\w*|nx|lerna)\`?))*(?:\W*$|: \`| for (?:node|js|javascript|typescript)\b| \(|,? (?:as|for|to) (?:the |its |our |all |any |every )*(?:[\w/.]+ )?(?:package|dependenc|deps|everything|python|install|manag|commands|scripts|\`?npm))`;
const MANAGERS = [
  String.raw`(?:^|[:;,—] |\b(?:we|always|only|must|please|project|repo|repository|monorepo|workspace|codebase) )(?:uses? (?:only )?|stick (?:to|with) |package manage(?:r|ment)(?: is|:| [—-]) )${NAME}${FOR_PACKAGES}`,
  String.raw`\b(?:dependencies|deps|packages|project|repo|repository|monorepo)(?: is| are)? (?:always |only )?(?:managed|installed) (?:with|by|via|using|through) ${NAME}(?: workspaces)?(?:\W*$| \(| only)`,
  `(?:^|: |always |only )(?:install|manage|add) (?:all )?(?:dependencies|deps|packages) (?:only )?(?:with|via|using|through) ${NAME}`,
  String.raw`(?:^|: )${NAME}(?: (?:only|exclusively)(?:\W*$| ?[,;(])| (?:is|as) (?:the |our )?(?:\w+ ){0,2}package manager|.*\bthe only tool\b| [—–-]+ package manager\W*$| is (?:required|mandatory)(?: by \S+)?\W*$)`,
  `(?:^|: )package manage(?:r|ment): ${NAME}(?! or| and| for|,)`,
  String.raw`\b(?:ensure|make sure) ${NAME} is used`,
  String.raw`\b(?:are using|use) only ${NAME},`,
  String.raw`\buses? ${NAME}(?: commands)? (?:as (?:the|our) package manager|to manage (?:\w+ )?(?:dependencies|packages)|for develop)`,
  String.raw`^install(?: (?:the |all )?(?:dependencies|deps|packages))?(?::| with| using| via) \`(?<name>pnpm|yarn|bun) i(?:nstall)?\`(?! or)`,
].map((form) => new RegExp(form, 'i'));

const PYTHON_TOOLS = ['pytest', 'python', 'mypy', 'ruff', 'pyright', 'alembic', 'uvicorn', 'pre-commit'];
const RUNNER = String.raw`(?:the )?\`(?<runner>(?:uv|poetry|pipenv|pixi|pdm) run|bundle exec)(?: (?:\.\.\.|…|<[\w -]+>))?\``;
const TOOLS = String.raw`(?:(?:all|any|every|the|python|ruby|project|repo|dev|cli|\`python3?\`) )*(?:commands?|tools?|tooling|scripts?|everything|anything|code|python\b)`;
const THROUGH = '(?:with|via|through|using|under)';
const RUNNERS = [
  String.raw`^(?:everything (?:runs|goes)|always (?:run|execute) (?:all )?commands) ${THROUGH} \`(?<runner>uv|poetry)\`\W*$`,
  String.raw`\buse \`(?<runner>uv|poetry)\` (?:to run (?:all )?\`?python|for (?:all (?:\`?python\`? )?|\`?python\`? )commands)`,
  String.raw`^all \`python\` \w+ must (?:be \w+|go) ${THROUGH} \`(?<runner>uv|poetry)\``,
  String.raw`\b(?:always (?:use|run \w+ ${THROUGH})|prefix (?:\S+ ){1,3}with|must (?:use|be run ${THROUGH})) \`(?<runner>(?:uv|poetry|pipenv|pixi) run|(?:bundle|mise) exec)\b`,
  String.raw`\b(?:run|execute|invoke|running) ${TOOLS}(?: directly)?(?: ${THROUGH}|, (?:always )?use) ${RUNNER}`,
  String.raw`\b(?:use|prefer) ${RUNNER}(?: prefix)? (?:for|to run|to execute|when running|before) ${TOOLS}`,
  `(?:^|: )${TOOLS} (?:needs?|requires?|(?:(?:should|must|are) )?(?:always )?(?:be )?(?:run|invoked|executed|prefixed|go) ${THROUGH}) ${RUNNER}`,
].map((form) => new RegExp(form, 'i'));

const groupIn = (sentence: string, forms: readonly RegExp[], group: string): string | undefined =>
  forms
    .map((form) => form.exec(sentence))
    .find((found) => found && !/(?:not|never|n't) $/i.test(sentence.slice(0, found.index)))?.groups?.[group];

export function managerDrafts(sentence: string, file: Surroundings): Draft[] {
  const name = groupIn(sentence, MANAGERS, 'name');
  const [, second] =
    /\band `(uv|poetry|pnpm|yarn|bun)` for `?(?:python|node|js|javascript|typescript)\b/i.exec(sentence) ?? [];
  return name ? [name, ...(second ? [second] : [])].flatMap((one) => rivalsOf(one, sentence, file)) : [];
}

function rivalsOf(name: string, sentence: string, { recommended }: Surroundings): Draft[] {
  const rivals = JS.includes(name) ? JS : ['pip', 'poetry', 'pipenv'];
  // A file that runs another manager too is about a project with several.
  const isUsed = (other: string): boolean =>
    sentence.includes(`or \`${other}\``) ||
    (recommended.get(other)?.some((words) => words[0] === other && !words.includes('-g')) ?? false);
  const command = rivals
    .filter((other) => other !== name && !isUsed(other))
    .flatMap(
      (other) =>
        ({ npm: ['npm install', 'npm ci', 'npm run', 'npm test'], yarn: ['yarn'], pip: ['pip install'] })[other] ?? [
          `${other} install`,
          `${other} add`,
        ],
    );
  if (command.length === 0) return [];
  const strength = FIRM.test(maskCode(sentence)) ? 'never' : 'remind';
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

/** "Run tox through uv: `uv run tox`" */
const ONE_TOOL = new RegExp(
  String.raw`^(?:always )?run \`?(?<tool>[\w-]+)\`? ${THROUGH} \`?\w+\`?: \`(?<runner>\w+ (?:run|exec)) (?:-- )?\k<tool>\b`,
  'i',
);

export function runnerDrafts(sentence: string, { recommended }: Surroundings): Draft[] {
  const one = ONE_TOOL.exec(sentence)?.groups;
  const runner = one?.runner ?? groupIn(sentence, RUNNERS, 'runner')?.replace(/^\w+$/, '$& run');
  const isRuby = runner === 'bundle exec' || /\bruby\b/i.test(sentence);
  const tools = isRuby
    ? ['rspec', 'rake', 'rubocop', ...(runner === 'mise exec' ? ['rails', 'bundle'] : [])]
    : PYTHON_TOOLS;
  // "Tests must be run with `uv run pytest`" is about that tool alone.
  const [, own] = /`\w+ (?:run|exec) ([a-z]\w+)/.exec(sentence) ?? [];
  const command = orNone(
    (one?.tool ? [one.tool] : tools.filter((tool) => !own || tool === own)).filter(
      (tool) => !recommended.get(tool)?.some(([program]) => program === tool),
    ),
  );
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
