// From one command line to the commands like it.

import { shellQuote } from '../../base/text.ts';
import { stemsOf } from '../../boundaries/words.ts';
import { type Call, programName } from '../../shell/call.ts';
import { isKnown } from '../../shell/marks.ts';
import { NamedCommand } from '../../shell/named-command.ts';
import { type Lesson, spansIn } from './lesson.ts';
import { code, either, type Shape } from './shape.ts';
import { stepsOf } from './steps.ts';
import { topicOfCommand } from './topics.ts';

const PLUMBING =
  /^(?:cd|pushd|echo|printf|cat|head|tail|grep|rg|wc|sort|tee|ls|pwd|true|sleep|export|source|mkdir|jq|test|git (?:status|diff|log|show|fetch))$/;
const WRAPPER =
  /^(?:sudo|env|time|timeout|nohup|xargs|(?:ba|z)?sh|npx|bunx|uvx|python|uv|poetry|bundle|p?npm|yarn|bun|mise)$/;
const ONE_WORD =
  /^(?:pytest|jest|rm|mv|cp|sed|find|curl|wget|p?kill|killall|chmod|python|node|tsc|mypy|black|prettier|eslint|rspec|psql)$/;
const GROUP =
  /^(?:run|exec|compose|pr|issue|release|repo|workflow|db|migrate|mod|pip|tool|system|volume|image|audit|cache|state|s3|worktree|submodule|manage\.py)$/;
const RISKY =
  /^--(?:force|no-verify|no-gpg-sign|hard|amend|global|prod\w*|release|admin|latest|unsafe[\w-]*|legacy-peer-deps|break-system-packages|update-?snapshots?|snapshot-update|accept-data-loss|auto-approve|volumes|tags|watch|dangerously[\w-]*)$/i;
/** Short options that matter, by command. Where there is a long spelling, the rule names that. */
const SHORT: Array<[command: RegExp, given: RegExp, named: string]> = [
  [/^git push$/, /^-\w*f\w*$/, '--force'],
  [/^git commit$/, /^-n$/, '--no-verify'],
  [/^git branch$/, /^-D$/, '-D'],
  [/ (?:install|i|add)$/, /^-g$/, '--global'],
  [/compose down$/, /^-v$/, '--volumes'],
  [/jest|vitest|test$/, /^-u$/, '-u'],
  [/^rm$/, /^-\w*r/i, '-r'],
  [/^sed$/, /^-i/, '-i'],
];
/** Spellings that do the same, and a near miss. */
const ALIKE: Array<{ given: RegExp; names: string[]; also?: string[]; pass: string; advice?: string }> = [
  {
    given: /^git add (?:-A|--all|\.)$/,
    names: ['git add -A', 'git add .'],
    pass: 'git add src/main.c',
    advice: 'stage files by name',
  },
  {
    given: /^git commit .*--no-verify/,
    names: ['git commit --no-verify'],
    also: ['git commit -n'],
    pass: 'git commit -m "Fix"',
  },
  {
    given: /^git (?:checkout|restore) (?:-- )?\.$/,
    names: ['git checkout .', 'git restore .'],
    pass: 'git checkout main',
  },
  { given: /^(?:pkill|killall) /, names: ['pkill', 'killall'], pass: 'kill 1234' },
];
/** What only looks, and so stays allowed under a rule about the whole command. */
const LOOKING: Record<string, string[]> = {
  'git stash': ['git stash list', 'git stash show'],
  'git tag': ['--list', '-l'],
  'git clean': ['--dry-run', '-n'],
  'git rebase': ['--abort'],
};
const RIVALS = [
  /^(?:mvnw?|gradlew?)$/,
  /^(?:jest|vitest|mocha)$/,
  /^(?:prettier|eslint|biome|oxlint|oxfmt)$/,
  /^(?:black|isort|flake8|pylint|ruff)$/,
  /^(?:mypy|pyright|ty)$/,
  /^(?:npm|yarn|pnpm|bun)$/,
  /^(?:pip|poetry|conda|uv|pipenv)$/,
  /^(?:npx|bunx|pnpm|yarn)$/,
];
const BRANCH = /\b(?:main|master|trunk|develop|canary)\b/;
const WHOLE =
  /\b(?:whole|entire|full|all (?:the |of the )?(?:\w+ )?(?:tests|packages|dependencies|crates)|every|everything|bare)\b/i;
const SKIPPED =
  /\b(?:without (?:first )?running|before running|forgot to run|(?:did not|didn't) run|skipped) `([^`]+)`/i;
const FIRST = /^run `([^`]+)` (?:first|before)/;
const MOMENT: Record<string, string> = {
  'git commit': 'committing',
  'git push': 'pushing',
  'gh pr create': 'opening a pull request',
};

export const areRivals = (one: string, other: string): boolean =>
  one !== other && RIVALS.some((group) => group.test(one) && group.test(other));

const isName = (word: string | undefined): word is string => /^:?[a-z][\w:-]*$|^manage\.py$/i.test(word ?? '');

/** The program and its subcommands. */
export function headOf({ name, words, args }: Call): string[] {
  const program =
    /^\.?\/?[\w-]+\/|^\.\//.test(words[0] ?? '') && !/^\/|bin\//.test(words[0] ?? '') ? (words[0] ?? '') : name;
  if (args[0] === 'manage.py') return [name, ...args.slice(0, 2)];
  if (/^(?:python|node|(?:ba|z)?sh)$/.test(name) && /^[\w./-]+\.\w+$/.test(args[0] ?? '')) return [name, args[0] ?? ''];
  if (ONE_WORD.test(name)) return [program];
  const takesValue = /^(?:-[CcFf]|--(?:filter|prefix|dir|cwd|project|workspace))$/;
  const start = args.findIndex((arg, index) => !/^[-+]/.test(arg) && !takesValue.test(args[index - 1] ?? ''));
  const [first, second] = start < 0 ? [] : args.slice(start);
  if (!isName(first)) return [program];
  return GROUP.test(first) && isName(second) ? [program, first, second] : [program, first];
}

function lineOf(words: readonly string[]): string {
  return words.filter(isKnown).map(shellQuote).join(' ');
}

/** The command of the line that the account blames, or else the last that does real work. */
export function culpritIn(line: string, blame: string): Call | undefined {
  const stems = stemsOf(
    blame
      .toLowerCase()
      .replace(/\bstag\w+/, 'add')
      .match(/[\w-]+/g) ?? [],
  );
  const { commands } = stepsOf(line);
  const score = (call: Call): number => {
    const head = headOf(call);
    const named = [...stemsOf([...head, ...call.args.filter((arg) => RISKY.test(arg))])].filter((stem) =>
      stems.has(stem),
    );
    const isPlumbing = PLUMBING.test(call.name) || PLUMBING.test(head.join(' '));
    const inner = WRAPPER.test(call.name) && commands.find(({ parent }) => parent === call);
    // A wrapper is to blame only where the account names it, and not what it runs.
    if (inner) return stems.has(call.name) && !blame.includes(inner.name) ? 3 : -1;
    const isRisky =
      call.args.some((arg) => RISKY.test(arg)) || ALIKE.some(({ given }) => given.test(call.words.join(' ')));
    return 2 * named.length + Number(isRisky) - 3 * Number(isPlumbing);
  };
  return commands.toReversed().toSorted((a, b) => score(b) - score(a))[0];
}

function flagsOf({ args }: Call, head: string, blame: string): string[] {
  const words = new Set(blame.match(/--?[\w-]+/g));
  const long = args.map((arg) => arg.replace(/=.*/, '')).filter((arg) => RISKY.test(arg));
  const short = SHORT.filter(([command, given]) => command.test(head) && args.some((arg) => given.test(arg)));
  // Such a command does its harm with or without the option.
  const isHarmful =
    !head.startsWith('git ') && /(?:reset|destroy|drop|delete|publish|deploy|merge|push|apply)$/.test(head);
  const risky = [
    ...long.filter((flag) => !isHarmful || blame.includes(flag.slice(2, 6))),
    ...short.map(([, , named]) => named),
  ];
  const named = args.filter(
    (arg) => arg.startsWith('-') && (words.has(arg) || (arg === '-i' && /interactive|editor/.test(blame))),
  );
  return [...new Set(risky.length > 0 ? risky : named.length === 1 ? named : [])].slice(0, 1);
}

function shapeOf(names: string[], example: string, passes: string[], more: Partial<Shape> = {}): Shape {
  const [name = ''] = names;
  const unless = LOOKING[name] ?? (/\b(?:publish|deploy)$/.test(name) ? ['--dry-run'] : undefined);
  const looks = unless?.map((entry) => (entry.startsWith('-') ? `${name} ${entry}` : entry)).slice(0, 1) ?? [];
  return {
    verb: 'run',
    object: either(names.map(code)),
    span: names.length === 1 && !more.object ? name : undefined,
    topic: topicOfCommand(name.includes(' ') || /^(?:npm|yarn|pnpm|bun|pip)$/.test(name) ? name : example),
    stops: [...new Set([example, ...names.filter((one) => one.includes(' ') && !example.startsWith(one))])],
    passes: [...looks, ...passes],
    ...more,
    conditions: { command: names, unless, ...more.conditions },
  };
}

/** The command that had to run first, if the account is about that. */
export const skippedIn = ({ blame, advice }: Lesson): string | undefined =>
  (SKIPPED.exec(blame) ?? FIRST.exec(advice))?.[1];

export const branchIn = (text: string): string | undefined => BRANCH.exec(text)?.[0];

/** Shapes for the account's advice, where that is the same command done in another way. */
function* amendedShapes(call: Call, name: string, example: string, { blame, advice }: Lesson): Generator<Shape> {
  const [wanted = ''] = spansIn(advice);
  const lacked = /\bwithout (?:the )?`(-[^`]+|\w+=[^`]+)`/.exec(blame)?.[1];
  const at = ` ${wanted} `.indexOf(` ${name} `);
  const added =
    lacked ?? (at === 0 ? wanted.match(/(?<= )--?[\w-]+/g)?.find((flag) => !call.args.includes(flag)) : undefined);
  const runner = at > 0 ? wanted.slice(0, at).trim() : undefined;
  if (runner)
    yield shapeOf([name], example, [wanted], { object: `${code(name)} directly`, conditions: { unless: [runner] } });
  if (
    WHOLE.test(blame) &&
    (at === 0 || /(?:test|jest|rspec|nextest run)$/.test(name)) &&
    !lacked &&
    call.args.every((arg) => arg.startsWith('-') || name.includes(arg) || arg === './...')
  ) {
    const whole = call.args.includes('./...') ? `${name} ./...` : name;
    // Options alone select nothing, unless they are the one that the advice has.
    const bare = String.raw`${whole.split(' ').at(-1)?.replace(/[.+]/g, '\\$&')}( -[\w=-]+)*$`;
    const conditions =
      whole !== name ? {} : example === name ? { exact: true } : { regex: [bare], unless: added ? [added] : undefined };
    const object = whole === name ? `${code(name)} with no target` : undefined;
    yield shapeOf([whole], example, [wanted, `${name} ${added ?? ''} some/target`.replace('  ', ' ')], {
      ...(object && { object }),
      conditions,
    });
  }
  if (added)
    yield shapeOf([name], example, [wanted, added.startsWith('-') ? `${example} ${added}` : `${added} ${example}`], {
      object: `${code(name)} without ${code(added)}`,
      conditions: { unless: [added] },
    });
}

/** The ways to generalise a command, the likeliest first. Later ones are narrower, for when a wide one is refused. */
export function* commandShapes(line: string, lesson: Lesson): Generator<Shape> {
  const call = culpritIn(line, lesson.blame);
  if (!call) return;
  const full = headOf(call);
  const isAboutRunner =
    full.length === 3 &&
    /without/.test(lesson.blame) &&
    lesson.blame.includes(full.slice(0, 2).join(' ')) &&
    !lesson.blame.includes(full.join(' '));
  const head = isAboutRunner ? full.slice(0, 2) : full;
  const name = head.join(' ');
  const whole = lineOf([head[0] ?? '', ...call.args]);
  const flags = flagsOf(call, name, lesson.blame);
  const example = whole.length <= 100 && !whole.includes('\n') ? whole : [name, ...flags].join(' ');
  const advised = spansIn(lesson.advice);

  const skipped = skippedIn(lesson);
  if (skipped) {
    const moment = MOMENT[name] ?? code(name);
    const more = { object: `${code(skipped)} before ${moment}`, isDuty: true, conditions: { after: [skipped] } };
    yield shapeOf([name], example, [`${skipped} && ${example}`], more);
    return;
  }
  const branch =
    /^git (?:push|commit)$/.test(name) && flags.length === 0 && branchIn(`${lesson.blame} ${call.args.join(' ')}`);
  if (branch) {
    const more = { verb: head[1], object: `directly to ${code(branch)}`, conditions: { branch: [branch] } };
    yield shapeOf([name], example, ['git push origin my-branch', 'git switch -c my-branch'], more);
  }
  const alike = ALIKE.find(({ given }) => given.test(whole));
  if (alike) {
    const { names, also = [], pass, advice } = alike;
    yield shapeOf(names, example, [pass], { advice, conditions: { command: [...names, ...also] } });
  }
  if (advised.some((span) => areRivals(call.name, programName(span.split(' ')[0] ?? '')) && !span.includes(name)))
    yield shapeOf([call.name], example, advised, { verb: 'use' });
  if (flags.length > 0) {
    const without = lineOf([head[0] ?? '', ...call.args.filter((arg) => !arg.startsWith('-'))]);
    const lease = name === 'git push' ? ['git push --force-with-lease'] : [];
    const passes = [...advised, without.length < 80 ? without : name];
    const isLeaseFine = /with-lease/.test(lesson.advice);
    yield shapeOf([`${name} ${flags[0]}`], example, isLeaseFine ? [...lease, ...passes] : passes);
  }
  yield* amendedShapes(call, name, example, lesson);
  const isOtherTool = advised.length > 0 && head.length > 1 && spansIn(lesson.blame).includes(call.name);
  if (isOtherTool) yield shapeOf([call.name], example, advised, { verb: 'use' });
  // Everyday commands are never banned whole for want of a better idea.
  const isEveryday =
    /^(?:git (?:add|commit|push|checkout|pull)|rm|mv|cp|python|node|curl|make)$/.test(name) || PLUMBING.test(name);
  const isMeant =
    spansIn(lesson.blame).includes(name) ||
    (/^git (?:commit|push)$/.test(name) && /\b(?:ask|approv|permi|never|don't|do not)/i.test(lesson.blame));
  if (!isEveryday || isMeant) yield shapeOf([name], example, advised);
  const quoted = spansIn(lesson.blame).filter(
    (span) => span.length > name.length && new NamedCommand(span).matches(call),
  );
  for (const narrow of [...quoted, ...(/['/]| -m /.test(example) ? [] : [example])].filter(
    (one) => one !== name && !one.includes('`'),
  ))
    yield shapeOf([narrow], example, [...advised, name]);
}
