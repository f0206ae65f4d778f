import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import { flagDraft } from './banned-flags.ts';
import { type Draft, orNone, type Subject, toneOf } from './draft.ts';
import { excuseFor, runnersFor, wantedExcuses } from './excuses.ts';
import type { Limits } from './limits.ts';
import { fixedWords, isCommand, isFlag, mayBeCommand, withoutPlaceholders } from './names.ts';
import { escapeRegex } from './prose.ts';
import { scripts } from './topics/on-command.ts';
import { afterChangeOfFolder } from './workplace.ts';

/** Programs with so many uses that a rule about one of those uses must not stop the program. */
const GENERAL =
  /^(?:git|gh|node|python3?|ruby|bash|sh|go|cargo|make|just|task|docker|cat|ls|cd|find|grep|sed|awk|rm|mv|cp|curl|head|tail|touch|echo|next|black|bundle)$/;
const SCRIPT =
  /^(?:dev|build|test|start|lint|format|typecheck|check|deploy|release|preview|watch|serve|[a-z]+:[\w:-]+)$/;
const RUNS_TESTS = /\b(?:test\w*|pytest|jest|vitest|rspec|phpunit|nextest|tox|mocha)$/;
const WHOLE =
  /\b(?:whole|full|entire|all (?:\w+ )?(?:tests|packages)|everything|unfiltered|without (?:an? |any )?(?:\w+ )?(?:arguments?|args|filter|path|target))\b/i;
/** Uses that only look, and that nobody means by a rule against the command. */
const LOOKS: Record<string, string[]> = {
  npm: ['npm view', 'npm info'],
  'git stash': ['git stash list', 'git stash show'],
  'git worktree': ['git worktree list'],
  'git tag': ['-l', '--list'],
  'git config': ['--get', '--list'],
  'git clean': ['-n', '--dry-run'],
  'git rebase': ['--abort'],
  'git merge': ['--abort'],
  './gradlew': ['--stop'],
};
const LOSES_WORK = /^git (?:stash|reset|clean|rebase|restore|checkout (?:\.|--))/;
/** A preference for another search tool is not about filtering a command's output. */
const SEARCHES_FILES = String.raw`(?:^|[;&(\n]|xargs)\s*grep\b`;
const NODE_TOOL = /^(?:tsc|tsx|ts-node|vitest|jest|eslint|prettier|playwright)(?: |$)/;
/** The command is wrong only in one folder, or in any below the root. */
const FROM_BELOW =
  /^ (?:directly )?(?:from|in|inside) (?:`([\w/-]+\/[\w-]*)`|(?:an? |the |any )?(?:individual )?(?:(?:workspace|package|module) (?:director(?:y|ies)|folders?)|sub-?director(?:y|ies)))\W*$/;
const MAX_EXCUSES = 4;

const unversioned = (program: string): string => program.replace(/(?<=^python|^pip)[\d.]+$/, '');

function isOtherVersion(command: string, wanted: string): boolean {
  const [program = ''] = wanted.split(' ');
  return program !== command && unversioned(program) === unversioned(command);
}

/** The guard takes `python3` for `python`, so only the line as typed tells them apart. */
function onSpelling(command: string, wanted: readonly string[]): Omit<Draft, 'strength'> {
  return {
    command: [command],
    line_regex: [String.raw`(?:^|[;&|(\n])\s*(?:\w+=\S+ )*${escapeRegex(command)}(?:\s|$)`],
    stops: [`${command} x`],
    passes: [
      ...wanted.filter((span) => isOtherVersion(command, span)).map(withoutPlaceholders),
      `.venv/bin/${command} x`,
    ],
  };
}

function commandDraft(item: string, tail: string, limits: Limits, subject: Subject): Draft[] {
  const { clause, passage, recommended } = subject;
  const [, joined] = /^ (?:with|using) (?:the )?`([^`]+)`(?: flag| option)?$/.exec(tail) ?? [];
  const [, place] =
    /^ (?:\([^)]*\) )?(?:against|on|to|from(?= `[/~]`)) (?:the )?`?(prod(?:uction)?|staging|(?<=`)(?:[a-z][\w/-]*|[/~])(?=`))/.exec(
      tail,
    ) ?? [];
  const [, ending] = /^ (?:on|against) (?:the |any )?`?\*?(\.\w+)`? files/.exec(tail) ?? [];
  const target = place ?? (ending && `*${ending}`);
  const fixed = fixedWords(joined && isFlag(joined) ? `${item} ${joined}` : item);
  // In `tool run <name> --force` and `tool exec <service> psql`, what follows the placeholder is the point.
  const later = item
    .replace(/<[^>]*>/g, '<>')
    .split(' ')
    .slice(fixed.length);
  const isStarted = /^(?:exec|run)$/.test(fixed.at(-1) ?? '');
  const words = [...fixed, ...later.filter((word) => isFlag(word) || (isStarted && /^[a-z]\w+$/.test(word)))];
  const command = words.join(' ');
  const atRoot = /^ (?:directly )?(?:from|at|in) (?:the )?(?:\w+ )?root\b/.test(tail);
  const [below, folder] = FROM_BELOW.exec(tail) ?? [];
  const isPlaced = (joined && isFlag(joined)) || target || atRoot || below;
  // No call shows whether a checkout is shared, so a command that can lose work gets a reminder there.
  const unseen = isPlaced
    ? undefined
    : limits.unseen && LOSES_WORK.test(command) && !tail.includes('`')
      ? 'purpose'
      : limits.unseen;
  // Under "Benchmarks", a rule against the test runner leaves the ordinary tests alone.
  if (RUNS_TESTS.test(command) && /bench|\bevals?\b|e2e|integration/i.test(passage.heading) && !/[: ]/.test(command))
    return [];
  const [, into, then] = /^cd ([\w./-]+) && ([\w ./:-]+)$/.exec(passage.command ?? '') ?? [];
  if (then) return [{ ...toneOf(clause, { ...limits, strength: 'remind' }), ...afterChangeOfFolder([then], into) }];
  if (!command || /[|;&>`]|\$\(|^\w+=|^sudo ./.test(item.replace(/<[^>]*>/g, '')) || /["']/.test(command)) return [];
  // The rule is about the words that were cut off, as in `git commit -m "wip"`.
  if (
    /["']/.test(item) ||
    (words.length === 1 &&
      command !== item &&
      (clause.wanted ? clause.wanted.includes(`\`${command} `) : GENERAL.test(command)))
  )
    return [];
  if (limits.isNarrow && /\b(?:background|parallel|concurrently)\b/.test(tail)) return [];
  const isUnsure =
    limits.isNarrow ||
    (clause.condition && unseen) ||
    clause.strength === 'remind' ||
    words.length === 1 ||
    RUNS_TESTS.test(command);
  const isSystems = clause.action.includes(`system \`${command}\``);
  if (
    (unseen === 'place' && isUnsure && !isSystems) ||
    (limits.in.length > 0 && !below && !RUNS_TESTS.test(command) && !/^(?:npm|yarn|pip)$/.test(command))
  )
    return [];
  const wanted = codeSpansOf(clause.wanted).filter(
    (span) => isFlag(span) || (mayBeCommand(span) && span !== item) || isCommand(span),
  );
  const isEveryday =
    GENERAL.test(command) || /^(?:git (?:commit|push|add|checkout|diff|log|pull)|gh api)$/.test(command);
  // "Never run Homebrew with `sudo`" is about one program.
  if (command === 'sudo' && /\b(?!anything|commands?\b|it\b|them\b)\w+ with `sudo`/.test(clause.action)) return [];
  // The rule is about what is piped into them.
  if (/^(?:head|tail)$/.test(command) && /\b(?:output|pip(?:e|ing))\b/i.test(clause.action)) return [];
  // `git checkout <file>` is about files, and nothing tells a file from a branch.
  if (command !== item && /^git checkout$/.test(command)) return [];
  // "For tests", the interpreter has its other uses.
  if (unseen && /^python3?$/.test(command) && /test/.test(clause.condition)) return [];
  if (unseen && isEveryday && !(wanted.length > 0 && /^(?:python3?|grep|find|mv|curl)$/.test(command))) return [];

  // Bun's own test runner is another program than the project's script of that name.
  if (command === 'bun test' && recommended.get('bun')?.some((line) => line.join(' ').startsWith('bun run test')))
    return [
      {
        ...toneOf(clause, { ...limits, unseen }),
        ...onSpelling(command, []),
        passes: ['bun run test'],
        exact: /\bbare\b/.test(clause.action) || undefined,
        stops: [command],
        outranks: 'same',
      },
    ];
  if (wanted.some((span) => isOtherVersion(command, span)) || isSystems)
    return [{ ...toneOf(clause, { ...limits, unseen }), ...onSpelling(command, wanted) }];

  const prose = maskCode(passage.plain);
  // In "prefer `--json`; avoid plain `tool view`", the advice stands before the rule.
  const flags = /^(?:plain|bare) /.test(clause.action)
    ? codeSpansOf(clause.before)
        .map((span) => span.replace(/ .*/, ''))
        .filter(isFlag)
    : [];
  const own = wantedExcuses(words, [...wanted, ...flags]);
  const runners = /\b(?:directly|bare)\b/.test(clause.action) && own.length === 0 ? runnersFor(command, subject) : [];
  const others = (recommended.get(words[0] ?? '') ?? []).flatMap((allowed) => excuseFor(words, allowed, false) ?? []);
  const isNarrowedByAdvice =
    own.some((excuse) => excuse.startsWith(command)) || wanted.some((span) => span.startsWith(`${command} `));
  const isNarrowed = isNarrowedByAdvice || (wanted.length === 0 && others.some((excuse) => excuse.startsWith(command)));
  // "Never use `tool test` directly" is about all its uses.
  const isDirect =
    /^ directly\W*$/.test(tail) && clause.strength === 'never' && words.length > 1 && !isNarrowedByAdvice;
  const exact =
    (RUNS_TESTS.test(command) &&
      !isDirect &&
      (WHOLE.test(prose) || isNarrowed || atRoot || passage.command === command)) ||
    /^ without (?:any )?arg(?:ument)?s\b/.test(tail) ||
    // Alone, it installs.
    (command === 'yarn' && isNarrowed) ||
    (passage.command === command && /(?:lint|format)$/.test(command)) ||
    ((isNarrowed || (!isCommand(command) && runners.length === 0)) && /\bbare\b/i.test(prose) && words.length === 1) ||
    ((isEveryday || !`${clause.before}${clause.wanted}`.includes('`')) &&
      words.length > 1 &&
      clause.action.includes(`bare \`${command}\``));
  const byConsent = limits.byConsent || /\b(?:automatically|autonomously|on your own|yourself)\b/i.test(tail);
  // The file may list `bin/rails server` for people, and tell the agent not to run `rails server`.
  const listed = others.filter((excuse) => words.length === 1 || !excuse.endsWith(`/${words[0]}`));
  const excuses = [...new Set([...own, ...runners, ...(byConsent ? [] : listed)])].filter(
    (excuse) => !exact || !excuse.startsWith(command),
  );
  if (excuses.length > MAX_EXCUSES) return [];
  const unless = [
    ...excuses,
    ...limits.flags,
    ...(words[0] === 'cargo' && limits.flags.includes('-p') ? ['--package'] : []),
    ...(LOOKS[command] ?? []),
    ...(/\b(?:publish|push)$/.test(command) ? ['--dry-run'] : []),
    ...(/^make /.test(command) ? ['-n', '--dry-run'] : []),
  ];
  const isSearch = command === 'grep' && clause.strength === 'remind';
  const isScript = SCRIPT.test(command);
  // A task of Rails stands for those below it too.
  const tasks = /^(?:rails|rake) [a-z]+$/.test(command) ? [`${command}:*`] : [];
  // A package manager runs a tool of the project by its bare name too.
  const isScriptToo = [...wanted.map(fixedWords), ...(recommended.get(words[0] ?? '') ?? [])].some(
    ([manager, script]) => /^(?:pnpm|yarn)$/.test(manager ?? '') && script === words[0],
  );
  const run =
    /^(?:changeset|prisma|drizzle-kit|lerna|wrangler) /.test(command) || (NODE_TOOL.test(command) && !isScriptToo)
      ? [`pnpm ${command}`, `yarn ${command}`]
      : [];
  const commands = isScript
    ? scripts(command)
    : [command, ...tasks, ...run, ...(command === 'yarn' && exact ? ['yarn install'] : [])];
  const example = (commands[0] ?? '').replaceAll('*', 'x');
  const near = wanted
    .filter((span) => !clause.condition.includes(`\`${span}\``))
    .filter((span) => !isFlag(span) && (isCommand(span) || span.includes(' ')))
    .map(withoutPlaceholders);
  const shorter = words.at(-1)?.startsWith('-') ? [words.filter((word) => !word.startsWith('-')).join(' ')] : [];
  const passes = [
    ...near.filter((span) => !/["']/.test(span)).slice(0, 1),
    ...shorter,
    ...(exact ? [`${example} one`] : []),
    ...(target ? [example] : []),
  ];
  if (below)
    return [{ ...toneOf(clause, { ...limits, strength: 'remind' }), ...afterChangeOfFolder(commands, folder) }];
  return [
    {
      ...toneOf(clause, { ...limits, unseen }),
      command: commands,
      exact: exact || undefined,
      line_regex: atRoot ? [String.raw`^\s*${escapeRegex(example)}(?:\s|$)`] : isSearch ? [SEARCHES_FILES] : undefined,
      argument: target ? [target] : undefined,
      unless: orNone(unless),
      unless_regex: orNone(limits.except.flatMap((pattern) => (/^[\w/-]+$/.test(pattern) ? [pattern] : []))),
      stops: [target ? `${example} ${target.replace('*', 'x')}` : example],
      passes: atRoot ? [`cd packages/one && ${example}`] : (orNone(passes) ?? [`${example} --help`]),
      outranks:
        byConsent || clause.strength === 'ask'
          ? 'all'
          : unseen || clause.isContrast || words.length === 1
            ? undefined
            : 'same',
    },
  ];
}

/** Drafts that differ only in their command become one. */
function merged(drafts: readonly Draft[]): Draft[] {
  const byRest = new Map<string, Draft>();
  for (const draft of drafts) {
    const { command = [], stops, passes, outranks, unless = [], ...rest } = draft;
    // An excuse that names its own command excuses no other.
    const shared = unless.filter((excuse) => !command.some((one) => excuse.startsWith(`${one} `)));
    const key = JSON.stringify([rest, shared]);
    const first = byRest.get(key);
    byRest.set(
      key,
      first
        ? {
            ...first,
            command: [...(first.command ?? []), ...command],
            unless: orNone([...(first.unless ?? []), ...unless]),
            stops: [...first.stops, ...stops],
          }
        : draft,
    );
  }
  return [...byRest.values()];
}

/** `tail` is what follows the commands in their clause. */
export function commandDrafts(items: readonly string[], tail: string, limits: Limits, subject: Subject): Draft[] {
  // In "`rails db:drop`, `db:reset`", the second is a task of the same program.
  const [program] = /^.+ (?=[a-z]+:[\w:-]+$)/.exec(items[0] ?? '') ?? [];
  const whole = items
    .map((item) => (program && /^[a-z]+:[\w:-]+$/.test(item) ? program + item : item))
    .map((item) => item.replace(/^(?=(?:commit|push|rebase|reset|stash|checkout|merge) -)/, 'git '));
  return merged(whole.flatMap((item) => (isFlag(item) ? flagDraft : commandDraft)(item, tail, limits, subject)));
}
