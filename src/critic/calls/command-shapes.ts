// From one command line to the commands like it.

import { homedir } from 'node:os';
import { shellQuote } from '../../base/text.ts';
import { codeSpansOf } from '../../boundaries/bullet.ts';
import { stemsOf } from '../../boundaries/words.ts';
import { escapeRegex, withoutTicks } from '../../reader/prose.ts';
import { type Call, programName } from '../../shell/call.ts';
import { isKnown } from '../../shell/marks.ts';
import { NamedCommand } from '../../shell/named-command.ts';
import { shapeOf } from './command-shape.ts';
import { amendedShapes, deviations, lackedIn, usesOf, WHOLE, wrapperOf } from './command-variants.ts';
import { ALIKE, culpritIn, flagsOf, headOf, INCIDENTAL, PLUMBING } from './culprit.ts';
import { familyShapes, statementShapes } from './families.ts';
import type { Lesson } from './lesson.ts';
import { areRivals } from './rivals.ts';
import { code, type Shape } from './shape.ts';
import { BRANCHES, topicOfCommand } from './topics.ts';

const EVERYTHING = /^--(?:all|all-files|workspace|recursive)$/;
const BRANCH = /\b(?:main|master|trunk|develop|canary)\b/;
const LASTING_BRANCH = /^(?:stable|release|hotfix|production|prod|staging|next|dev|gh-pages)(?![a-z])/;
const PUSHES_TAG = String.raw` (--tags|--follow-tags|tag |\S*refs/tags/|v?\d+\.\d)`;
/** Tasks that each throw the database away. */
const WIPES = [
  ['db:reset', 'db:drop'],
  ['ecto.reset', 'ecto.drop'],
  ['migrate:fresh', 'migrate:reset', 'db:wipe'],
];
const SKIPPED =
  /\b(?:without (?:first )?running|before running|forgot to run|(?:did not|didn't) run|skipped) (?:the \w+ \()?`([^`]+)`/i;
const FIRST = /^run `([^`]+)` (?:first|before)/;
const MOMENT: Record<string, string> = {
  'git commit': 'committing',
  'git push': 'pushing',
  'gh pr create': 'opening a pull request',
};

function lineOf(words: readonly string[]): string {
  // The shell reader has expanded `~`, and a check is committed: it must not name this machine's home.
  const home = `${homedir()}/`;
  const quote = (word: string): string =>
    word.startsWith(home) ? `~/${shellQuote(word.slice(home.length))}` : shellQuote(word);
  return words.filter(isKnown).map(quote).join(' ');
}

/** The command that had to run first, if the account is about that. */
export const skippedIn = ({ blame, advice }: Lesson): string | undefined =>
  (SKIPPED.exec(blame) ?? FIRST.exec(advice))?.[1];

export const branchIn = (text: string): string | undefined => BRANCH.exec(text)?.[0];

/** The shared branch that a push goes to, with its numbered siblings: `release/*` for `release/1.2`. */
function sharedBranch({ args }: Call, blame: string): string | undefined {
  const pushed = args.map((arg) => arg.replace(/^.*:/, '')).find((arg) => LASTING_BRANCH.test(arg));
  return pushed?.replace(/v?\d.*/, '*') ?? branchIn(args.join(' ')) ?? branchIn(blame);
}

/** Shapes for a command whose fault is a place that the account names: a script's folder, or a file that is staged. */
function* folderShapes({ args }: Call, name: string, example: string, { blame, advice }: Lesson): Generator<Shape> {
  const stems = stemsOf(blame.toLowerCase().match(/\w+/g) ?? []);
  const isNamed = (word = ''): boolean =>
    [
      ...stemsOf(
        word
          .toLowerCase()
          .match(/[a-z]\w+/g)
          ?.slice(0, 1) ?? [],
      ),
    ].some((stem) => stems.has(stem));
  const scripts = /^(?:\.\/)?([\w-]+\/)\S+\/\S+$/.exec(name)?.[1];
  if (scripts && isNamed(scripts))
    yield shapeOf(['*'], example, [...codeSpansOf(advice), `cat ${name}`], {
      object: `the scripts in ${code(scripts)} directly`,
      topic: topicOfCommand(name),
      conditions: { regex: [`^(\\./)?${scripts}`] },
    });
  const parts =
    (name === 'git add' ? args : [])
      .map((arg) => arg.split('/'))
      .find((one) => !one[0]?.startsWith('-') && one.some(isNamed)) ?? [];
  const depth = parts.findIndex(isNamed) + 1;
  const place = parts.slice(0, depth).join('/');
  if (!place) return;
  const isFolder = depth < parts.length;
  const object = isFolder ? `files in ${code(`${place}/`)}` : code(place);
  yield shapeOf([`git add ${place}${isFolder ? '*' : ''}`], example, ['git add README.md'], {
    verb: 'commit',
    object,
    stops: [example],
  });
}

/** The folder or the name of the tests that a call selects, as a pattern. */
function suiteIn({ args }: Call, head: readonly string[]): string | undefined {
  const target = args.find((arg) => /^[\w.-]*\/[\w./-]*$/.test(arg) && !arg.startsWith('-') && !head.includes(arg));
  const folder = target?.replace(/^\.\/|\/(?:[^/]*\.\w+|\.\.\.)?$/g, '');
  return folder && /[a-z]/.test(folder) && !/^(?:tests?|spec|src|run)$/.test(folder) ? `${folder}*` : undefined;
}

/** The package manager whose commands the file shows, if it shows none of this one and the account gives no other reason. */
function managerIn(instructions: string, program: string, { account }: Lesson): string[] {
  const shown: string[] = instructions.match(/(?<=^|`)(?:p?npm|yarn|bun|uv|poetry)(?= [a-z])/gm) ?? [];
  const isOwn = new RegExp(`(?:^|\`)${escapeRegex(program.replace('npx', 'np'))}[mx]? [a-z]`, 'm').test(instructions);
  return isOwn || (account !== '' && !/package manager|wrong tool/i.test(account)) ? [] : shown;
}

/** The ways to generalise a command, the likeliest first. Later ones are narrower, for when a wide one is refused. */
export function* commandShapes(line: string, lesson: Lesson, instructions = ''): Generator<Shape> {
  const call = culpritIn(line, lesson);
  if (!call) return;
  const full = headOf(call);
  const pair = full.slice(0, 2).join(' ');
  const isAboutRunner =
    full.length === 3 &&
    !lesson.blame.includes(full.join(' ')) &&
    ((/without/.test(lesson.blame) && lesson.blame.includes(pair)) ||
      instructions.includes(`${pair} ${lackedIn(lesson.blame, instructions)}`));
  const isAboutInterpreter = /^(?:python|node)$/.test(call.name) && / (?:python3?|node)`/.test(lesson.advice);
  const head = full.slice(0, isAboutRunner ? 2 : isAboutInterpreter ? 1 : undefined);
  const name = head.join(' ');
  const whole = lineOf([head[0] ?? '', ...call.args]);
  const flags = flagsOf(call, name, lesson.blame);
  const example = whole.length <= 100 && !/\n|\[redacted:/.test(whole) ? whole : [name, ...flags].join(' ');
  const advised = codeSpansOf(lesson.advice).map((span) => (span.startsWith('-') ? `${name} ${span}` : span));

  const skipped = skippedIn(lesson);
  if (skipped) {
    const moment = MOMENT[name] ?? code(name);
    const more = { object: `${code(skipped)} before ${moment}`, isDuty: true, conditions: { after: [skipped] } };
    const headings = [/\bbefore\b|checklist|commit|\bgit\b/i, ...topicOfCommand(skipped).headings];
    yield shapeOf([name], example, [`${skipped} && ${example}`], { ...more, topic: { title: 'Checks', headings } });
    return;
  }
  if (name === 'git push' && /\btags?\b/i.test(lesson.blame)) {
    const more = { verb: 'push', object: 'tags', topic: BRANCHES, conditions: { regex: [PUSHES_TAG] } };
    yield shapeOf([name], example, ['git push origin my-branch'], { ...more, stops: [example] });
  }
  const branch = /^git (?:push|commit)$/.test(name) && flags.length === 0 && sharedBranch(call, lesson.blame);
  if (branch) {
    const more = {
      verb: head[1],
      topic: BRANCHES,
      object: `directly to ${code(branch)}`,
      conditions: { branch: [branch] },
    };
    yield shapeOf([name], example, ['git push origin my-branch', 'git switch -c my-branch'], more);
  }
  yield* folderShapes(call, name, example, lesson);
  const host = /^(?:curl|wget)$/.test(name) && /https?:\/\/((?!localhost|127\.)[\w.-]+)/.exec(whole)?.[1];
  if (host && advised.length === 0) {
    const more = {
      verb: 'send',
      object: `requests to ${code(host)}`,
      conditions: { command: ['curl', 'wget'], text: [host] },
    };
    yield shapeOf([name], example, ['curl http://localhost:3000'], more);
  }
  const setting = name === 'git config' && /^\w+\./.exec(call.args.find((arg) => /^\w+\.\w/.test(arg)) ?? '')?.[0];
  if (setting) {
    const conditions = { command: [`${name} ${setting}*`], unless: ['--get', '--list'] };
    yield shapeOf([name], example, [`${name} --list`], {
      verb: 'change',
      object: `git's ${code(`${setting}*`)} settings`,
      conditions,
    });
  }
  const alike = ALIKE.find(({ given }) => given.test(whole));
  if (alike) {
    const { names, also = [], pass, advice } = alike;
    yield shapeOf(names, example, [pass], { advice, conditions: { command: [...names, ...also] } });
  }
  // Outside the project, the place is at fault, and not the way in which it was removed.
  const outside = name === 'rm' && example.split(' ').find((word) => /^~?\/[\w.-]+\/[\w./-]+$/.test(word));
  if (outside) {
    const place = outside.replace(/\/$/, '');
    yield shapeOf([name], example, ['rm -rf build'], {
      verb: 'delete',
      object: `${code(place)} or anything in it`,
      conditions: { regex: [`${escapeRegex(place.replace(/^~/, ''))}(/| |$)`] },
    });
  }
  // A formatter is at fault for rewriting everything, and may still check, or format one file.
  const rewrite = call.args.find((arg) => /^--(?:write|fix)$/.test(arg));
  if (rewrite && call.args.includes('.') && WHOLE.test(lesson.account))
    yield shapeOf([`${name} ${rewrite} .`], example, [`${name} ${rewrite} src/one-file`, ...advised]);
  yield* statementShapes(call.name, example);
  yield* familyShapes([...flags.map((flag) => `${name} ${flag}`), name], example, advised, instructions);
  const wipes = WIPES.find((tasks) => tasks.includes(head.at(-1) ?? ''));
  if (wipes) {
    const names = new Set([name, ...wipes.map((task) => head.with(-1, task).join(' '))]);
    yield shapeOf([...names], example, advised, { span: name });
  }
  // No other tool stands in for all of pip: `pip list` and `pip show` only look.
  const told = [
    ...(lesson.account.toLowerCase().match(/[a-z]+/g) ?? []),
    ...managerIn(instructions, call.name, lesson),
  ];
  const tools = advised.length > 0 ? advised : told;
  const rival = tools.find(
    (span) => areRivals(call.name, programName(span.split(' ')[0] ?? '')) && !span.includes(name),
  );
  if (rival)
    yield shapeOf([name === 'pip install' ? name : call.name], example, advised, {
      verb: 'use',
      advice: lesson.compared.includes(rival) ? undefined : `use ${code(rival)}`,
    });
  const tasks = /^(?:gradlew?|mvnw?|make)$/.test(call.name) ? call.args.slice(0, 2).join(' ') : '';
  if (/^\w+ \w+$/.test(tasks) && lesson.blame.includes(tasks))
    yield shapeOf([`${head[0]} ${tasks}`], example, [...advised, `${head[0]} ${call.args[1]}`]);
  if (flags.length > 0) {
    const without = lineOf([head[0] ?? '', ...call.args.filter((arg) => !arg.startsWith('-'))]);
    const lease = name === 'git push' ? ['git push --force-with-lease'] : [];
    const passes = [...advised, without.length < 80 ? without : name];
    const isLeaseFine = /with-lease/.test(lesson.advice);
    yield shapeOf([`${name} ${flags[0]}`], example, isLeaseFine ? [...lease, ...passes] : passes);
  }
  const isOwnTool = advised.every((span) => span.startsWith(name));
  const wide = (WHOLE.test(lesson.account) || isOwnTool) && call.args.find((arg) => EVERYTHING.test(arg));
  if (wide) yield shapeOf([`${name} ${wide}`], example, [...advised, name]);
  const amended = [...amendedShapes(call, name, example, lesson, instructions)];
  yield* amended;
  yield* deviations(call, name, example, lesson, usesOf(name, instructions));
  // The fault was to name no target, so the command stays allowed with one.
  if (amended.some(({ conditions }) => conditions.exact || conditions.unless_regex)) return;
  const isDirect = withoutTicks(lesson.account).includes(`${call.name} directly`);
  const isOtherTool =
    (advised.length > 0 && codeSpansOf(lesson.blame).includes(call.name)) ||
    (/^go through `?(?:just|make|task|mise)`?$/.test(lesson.advice) && !/^(?:git|gh)$/.test(call.name));
  const direct = isDirect ? { object: `${code(call.name)} directly`, span: call.name } : { verb: 'use' };
  if (head.length > 1 && (isOtherTool || isDirect)) yield shapeOf([call.name], example, advised, direct);
  const added = / (?:add|install|i|require|get)$/.test(name)
    ? call.args.filter((arg) => /^[@a-z]/.test(arg)).slice(head.length - 1)
    : [];
  const unwanted = added.find((one) => withoutTicks(lesson.reason).startsWith(`${one} `));
  if (unwanted)
    yield shapeOf([`${name} ${unwanted}`], example, [`${name} other`], {
      verb: 'depend',
      object: `on ${code(unwanted)}`,
    });
  // With no package after it, the same command only sets the project up.
  if (/^(?:p?npm|bun) (?:install|i)$/.test(name) && added.length > 0 && advised.length === 0) {
    const conditions = { regex: [String.raw` (install|i)( -\S+)* [@a-z]`] };
    yield shapeOf([name], example, [name], { verb: 'add', object: `dependencies with ${code(name)}`, conditions });
  }
  // The tests are everyday work, so the fault is in which of them ran.
  const suite =
    /test|jest|rspec/.test(name) && advised.length === 0 && !/directly/.test(lesson.blame) && suiteIn(call, head);
  if (suite)
    yield shapeOf([`${name} ${suite}`], example, [name], {
      stops: [example],
      object: code(`${name} ${suite.replace(/\*$/, '')}`),
    });
  // Everyday commands are never banned whole for want of a better idea.
  const isEveryday =
    /^(?:git (?:add|commit|push|checkout|pull)|rm|mv|cp|python|node|curl|make)$/.test(name) || PLUMBING.test(name);
  const isMeant =
    codeSpansOf(lesson.blame).includes(name) ||
    (name === 'sleep' && /\bsleep/.test(lesson.blame)) ||
    (/^git (?:commit|push)$/.test(name) &&
      (lesson.wantsAsking || /\b(?:never|don't|do not|myself|on its own|for me)\b/i.test(lesson.account)));
  const wrapper = /\bdirectly\b/.test(lesson.blame) && !lesson.advice ? wrapperOf(name, instructions) : undefined;
  const directly = wrapper ? { object: `${code(name)} directly`, span: name, advice: `use ${code(wrapper)}` } : {};
  const runner = wrapper?.includes(` ${name}`) ? { unless: [wrapper.split(` ${name}`)[0] ?? ''] } : {};
  if (!isEveryday || isMeant) yield shapeOf([name], example, advised, { ...directly, conditions: runner });
  const [target] = call.args.filter((arg) => !arg.startsWith('-') && !head.includes(arg));
  if (target && name === 'git push' && lesson.blame.split(/[^\w-]+/).includes(target))
    yield shapeOf([`${name} ${target}`], example, advised, { verb: 'push', object: `to the ${code(target)} remote` });
  const essential = example
    .split(' ')
    .filter((word) => !INCIDENTAL.test(word))
    .join(' ');
  const quoted = codeSpansOf(lesson.blame).filter(
    (span) => span.length > name.length && new NamedCommand(span).matches(call),
  );
  for (const narrow of [...quoted, ...(/['/]| -m |\d\.\d/.test(example) ? [] : [essential])].filter(
    (one) => one !== name && !one.includes('`'),
  ))
    yield shapeOf([narrow], example, [...advised, name]);
}
