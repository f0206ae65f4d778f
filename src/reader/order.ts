// "Run `make lint` before committing."

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import type { Draft, Surroundings } from './draft.ts';
import { fixedWords, isCommand, mayBeCommand } from './names.ts';
import { objectsOf } from './objects.ts';
import type { Passage } from './passages.ts';
import { findInProse } from './prose.ts';

const STEP = String.raw`(?<step>commit|push|(?:open|creat|submit|rais)\w* (?:a |the |any |your )?(?:PR|pull request))`;
/** Work is handed over with a commit, so a duty at its end is due by then. */
const AT_THE_END =
  /\b(?:before (?:you )?(?:submit|finish|finaliz|complet|consider|declar|mark|hand(?:ing)?[ -]?off|call\w* \w+ done|send)\w*|after (?:making |finishing |any |every |each |all |your )+(?:code )?(?:changes?|edits?|work)\b(?! to| in| that)|finish by|(?:when|once) (?:you(?:'re| are) )?(?:done|finished)\b)/i;
const BEFORE = new RegExp(
  String.raw`(?:\b(?:before|prior to) (?:you |every |each |any |a |making a |creating a )?|^(?:every|each|all) (?=commits? must pass))${STEP}`,
  'i',
);
const WITHOUT = new RegExp(
  String.raw`\b(?:never|do not|don't) ${STEP}(?: \w+)? (?:without|before) (?:first )?running`,
  'i',
);
/** "Don't commit until `a` passes", "Push only after `a` succeeds". */
const UNTIL_PASSED = new RegExp(
  String.raw`(?:^|[:;] )(?:(?:never|do not|don't|only) )?${STEP} (?:(?<=(?:never|not|n't) \w+ )(?:until|unless)|(?:only |(?<=only \w+ ))(?:after|when|once|if)) \`(?<first>[^\`]+)\` (?:passes|succeeds|is (?:green|clean))`,
  'i',
);
const CONDITIONAL =
  /\b(?:if|when(?! (?:you(?:'re| are) )?(?:done|finished))|whenever|after (?:chang|edit|modif|add|touch)\w*|for \w+ (?:changes|code|files)|optional\w*|consider|either|you (?:may|can)|before committing (?:(?!(?:any|your|the|all|code) )[\w-]+ changes|(?:the|a) (?:version bump|release))|or on error)\b/i;

const ASKS_FOR_TESTS =
  /\brun (?:the |all |any )*(?:relevant |affected |unit )?(?:tests|test suite)\b|\btests (?:must |should )?(?:pass|are green)\b/i;
const RUNS_TESTS = /^(?:test(?:[:-][\w:-]+)?|nextest|pytest|jest|vitest|rspec|phpunit|ctest)$/;
const USUAL_TESTS = [
  'npm test',
  'pnpm test',
  'yarn test',
  'pytest',
  'jest',
  'vitest',
  'rspec',
  'go test',
  'cargo test',
];
const SEQUENCE = /(?:^|: |\b(?:always|must) )run `([^`]+)` (?:first,? )?before (?:running )?`([^`]+)`(?:\W*$|[,;—(])/i;
/** What is done once, or never ends, is not due after each edit. */
const ONE_OFF = /^(?!\S*(?:mvn|make))(?:\S+ ){1,3}(?:install|restore|add|init|serve|dev|start)(?: |$)/;
const RUNS_ANOTHER =
  /^(?:(?:bundle|pnpm|yarn) exec|(?:uv|poetry|pdm|pipenv) run|npx|bunx|python3? -m) (?=[a-z])(?!python|test$)/;
const MAX_LISTED = 30;

function draftOf(first: string, step: string, isFirm: boolean): Draft[] {
  // The files in a sample command stand for those that were changed.
  const after = fixedWords(first.replace(/ \S*\b(?:changed|your|my)[_-].*/, '')).join(' ');
  if (!after || /[|;&`>$'"*]/.test(after) || /^(?:git|cd|gh)\b|^\.\w|^\/[\w:-]+$/.test(after) || ONE_OFF.test(after))
    return [];
  const command = /^commit/i.test(step) ? 'git commit' : /^push/i.test(step) ? 'git push' : 'gh pr create';
  const strength = isFirm ? 'never' : 'remind';
  // `bin/rubocop` does as well as `bundle exec rubocop`.
  const spellings = [...new Set([after, after.replace(RUNS_ANOTHER, '')])];
  return [{ strength, command: [command], after: spellings, stops: [command], passes: [`${after} && ${command}`] }];
}

/** "Run the tests before pushing" names no command, so any that the file lists for tests will do, or a usual one. */
function testsDraft(step: string, { recommended }: Surroundings): Draft[] {
  const listed = [...recommended]
    .flatMap(([word, lines]) => (RUNS_TESTS.test(word) ? lines : []))
    .map((words) => words.slice(0, words.findIndex((word) => RUNS_TESTS.test(word)) + 1).join(' '))
    .filter((line) => isCommand(line) && /^(?!cd |git )[\w./: -]+$/.test(line));
  const after = [...new Set([...listed.slice(0, MAX_LISTED), ...USUAL_TESTS])];
  return listed.length > 0
    ? draftOf(after[0] ?? '', step, false).map((draft) => ({ ...draft, after, isImplied: true }))
    : [];
}

/** "Run `make build` before `make test`." A step that is done once, such as an install, is not due after each edit. */
function sequenceDraft(sentence: string): Draft[] {
  const [first = '', then = ''] = SEQUENCE.exec(sentence)?.slice(1) ?? [];
  const command = fixedWords(then).join(' ');
  if (!isCommand(first) || !isCommand(then) || !/\b(?:build|compile)\b/.test(first) || /[|;&]/.test(command)) return [];
  return draftOf(first, 'commit', false).map((draft) => ({
    ...draft,
    command: [command],
    stops: [command],
    passes: [`${draft.after?.[0]} && ${command}`],
  }));
}

/** A lone word may be a program or a task. So it also counts as the file shows it run, and as a task of Gradle. */
function withTasks(draft: Draft, { recommended, words }: Surroundings): Draft {
  const [word = ''] = draft.after ?? [];
  if (word.includes(' ') || isCommand(word)) return draft;
  const shown = (recommended.get(word) ?? [])
    .slice(0, MAX_LISTED)
    .map((line) => line.slice(0, line.indexOf(word) + 1).join(' '))
    .filter((line) => /^[\w./: -]+$/.test(line));
  return { ...draft, after: [...new Set([...shown, ...(words.has('gradlew') ? [`./gradlew ${word}`] : []), word])] };
}

export function orderDrafts({ plain, label, command }: Passage, file: Surroundings): Draft[] {
  const parts = (line: string): string[] => line.split(' && ');
  const until = UNTIL_PASSED.exec(plain)?.groups;
  if (until?.first && isCommand(until.first))
    return parts(until.first).flatMap((part) => draftOf(part, until.step ?? '', true));
  const own = findInProse(plain, WITHOUT) ?? findInProse(plain, BEFORE) ?? findInProse(plain, AT_THE_END);
  const named = (own ?? (label?.kind === 'before' ? BEFORE.exec(label.text) : null))?.groups?.step;
  const step = named ?? (own || label?.kind === 'before' ? 'commit' : undefined);
  const prose = maskCode(plain);
  if (CONDITIONAL.test(prose)) return [];
  if (!step) return sequenceDraft(plain);
  // A checklist often holds alternatives and special cases, so its items only remind.
  if (!own) {
    const [first = ''] = command
      ? [command]
      : /^(?:(?:[\w ]{1,20}: )?(?:always )?run:? `|[\w ]{1,30} (?:with|via|using) `|(?!shortcut)(?:[\w ]{1,20}: )?`[^`]+`(?:$| ?[-—–(:.]| passes))/i.test(
            plain,
          )
        ? codeSpansOf(plain)
        : [];
    return isCommand(first) && !first.startsWith('cd ')
      ? parts(first).flatMap((part) => draftOf(part, step, false))
      : [];
  }
  if (/\b(?:never|not|don't|no need|avoid)\b(?! skip| forget)/i.test(prose.slice(0, own.index))) return [];
  if (named && !plain.includes('`') && ASKS_FOR_TESTS.test(plain)) return testsDraft(step, file);
  const list = objectsOf(plain).find(
    ({ lead, tail }) =>
      /\b(?:run(?:ning)?:? (?:both |at least |[\w ]{1,25}(?:with |via |\(|: ))?|skip |must pass |^before [\w ]{1,25}: |(?:format|lint|test|verify|validate|check)[\w ]{0,35} (?:(?:with|via|using) |\()|^(?:lint|format|test) \(|\brun [\w ]{1,40} \()$/i.test(
        lead,
      ) ||
      /^ (?:(?:must|should|has to|needs to) (?:pass|succeed|be (?:run|green|clean))|pass(?:es)?|succeeds|is (?:green|clean|required))\b/.test(
        tail,
      ),
  );
  if (!list || /[ (]or `|` or /.test(prose) || /\b(?:hooks?|CI) (?:will |automatically )?run/i.test(prose)) return [];
  // A label such as "Frontend:" may limit it to some changes.
  const isLabelled = /^(?!before|always|lint|format|test|pre-commit)[\w /]{1,30}: /i.test(prose);
  const isFirm = named !== undefined && !isLabelled && !/\b(?:should|prefer|try|ideally|recommend\w*)\b/i.test(prose);
  return list.items
    .flatMap(parts)
    .filter(named ? mayBeCommand : isCommand)
    .flatMap((first) => draftOf(first, step, isFirm))
    .map((draft) => withTasks(draft, file))
    .map((draft) => (named ? draft : { ...draft, isImplied: true }));
}
