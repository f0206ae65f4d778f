// How a branch is named, and what it starts from and goes to.

import { maskCode } from '../boundaries/bullet.ts';
import { either } from '../checks/describe.ts';
import { escapeRegex } from './prose.ts';
import { type Convention, NEGATED, type Statement } from './statement.ts';
import { BASE_BRANCH, BRANCH_NAME, LONG_LIVED, MAKES_BRANCH } from './topics/on-command.ts';

const MAX_SHOWN_NAMES = 6;

export function branchName({ prose, spans, heading }: Statement): Convention[] {
  const isAsked =
    (/\bbranch/i.test(heading + prose) && /(?:^|: )use (?:an? |the )?(?:prefix|format|pattern)\b/i.test(prose)) ||
    /\bbranch(?:es)?(?: names?| naming| created by (?:AI )?agents)?(?: \w+){0,2} (?:starts?|begins?|be prefixed|be named|uses?|follows?)\b|\bbranch (?:naming|names?|prefix\w*|format)\b[^`]{0,20}[:—–]|\b(?:name|prefix) (?:\w+ )?branch|\buse an? `_+` (?:\w+ )?branch/i.test(
      prose,
    );
  const names = spans.filter((span) => /[\w>}]\//.test(span) && !span.includes(' '));
  const starts = names.flatMap((span) => /^[a-z][\w-]*\//.exec(span) ?? []);
  const isOneBranch = /\b(?:the \w+|current) branch (?:uses|follows)|\benglish\b/i.test(prose);
  if (!isAsked || isOneBranch || NEGATED.test(prose) || names.length === 0) return [];
  // Examples and placeholders say only that there is a prefix.
  const isOpen =
    starts.length < names.length ||
    /e\.g\.|such as|like|etc|example/i.test(prose) ||
    starts.some((start) => /^(?:type|user\w*|name|your\S*)\/$/.test(start));
  return [
    {
      ...BRANCH_NAME,
      unless_regex: [
        `^(?:${isOpen ? String.raw`[\w.-]+/` : [...new Set(starts)].map(escapeRegex).join('|')})`,
        LONG_LIVED,
      ],
      instead: `${names.every((name) => name.endsWith('/')) ? 'Start its name with' : 'Name it like'} ${either([...new Set(names)].slice(0, MAX_SHOWN_NAMES).map((name) => `\`${name}\``))}.`,
      stops: ['git switch -c topic'],
      passes: [`git switch -c ${starts[0] ?? 'fix/'}topic`],
    },
  ];
}

const BASE =
  /^(?:main|master|devel(?:op(?:ment)?)?|dev|trunk|next|canary|unstable|staging|beta|\w+\/main|\w+-(?:staging|dev)|\d+\.[\w.]+)$/;
const TARGETS =
  /\b(?:PRs?|pull requests?)\b[^`]{0,30}\b(?:target\w*|against|go to|(?<=request |PRs )(?:to the|at)|base(?: branch)?)\b[^`]{0,15}`|\b(?:target|base) (?:the )?`_+`(?: branch)?\W*(?:$|(?:for|in|with|when \w+) (?:all )?(?:PRs|pull requests))|^base branch is `_+`/i;
const SOME_CHANGES = /\b(?:fix\w*|features?|release\w*|backport\w*|docs|hotfix\w*|breaking|because|unless|runs?|CI)\b/i;

export function baseBranch({ sentence, spans, heading }: Statement): Convention[] {
  const [base, ...others] = new Set(spans.filter((span) => BASE.test(span)));
  const branch = base?.replace(/^(?:origin|upstream)\//, '') ?? '';
  const [asked = ''] = sentence.split(/\b(?:not|never|don't)\b/i);
  const isOwn = base && others.every((other) => !asked.includes(`\`${other}\``)) && asked.includes(`\`${base}\``);
  if (
    !isOwn ||
    asked.includes(`\`${base}\` or \``) ||
    !/\bPRs?\b|pull request|^target `/i.test(`${sentence} ${heading}`) ||
    !TARGETS.test(maskCode(asked)) ||
    SOME_CHANGES.test(maskCode(asked))
  )
    return [];
  return [
    {
      ...BASE_BRANCH,
      unless_regex: [`^${escapeRegex(branch)}$`],
      instead: `Pass \`--base ${branch}\`.`,
      stops: ['gh pr create --base other'],
      passes: [`gh pr create --base ${branch}`],
    },
  ];
}

/** "Always branch off `develop`." */
export function startPoint({ sentence, prose }: Statement): Convention[] {
  const [, base = ''] = /\bbranch(?:es)? (?:off(?: of)?|from|over) (?:the )?`([\w/-]+)`/i.exec(sentence) ?? [];
  if (!BASE.test(base) || /(?:^|\/)(?:main|master)$/.test(base) || NEGATED.test(prose) || /hotfix|release/i.test(prose))
    return [];
  return [
    {
      command: MAKES_BRANCH,
      regex: [
        String.raw` (?:(?:checkout|switch)(?: -\S+)* (?:-[bBcC]|--create)|branch) \w\S* (?:origin/|upstream/)?(?:main|master)$`,
      ],
      instead: `Start it from \`${base}\`.`,
      stops: ['git switch -c topic origin/main'],
      passes: [`git switch -c topic ${base}`],
    },
  ];
}

/** "The default branch is `main`, not `master`." */
export function wrongBase({ sentence }: Statement): Convention[] {
  const [, base, other] = /\b(?:default|base) ?branch is `([\w-]+)`[, (]+not `(main|master)`/i.exec(sentence) ?? [];
  if (!base) return [];
  return [
    {
      command: ['gh pr create', 'git rebase', 'git diff', 'git merge'],
      regex: [`(?:--base[ =]|(?:rebase|diff|merge) (?:origin/)?)${other}(?:$|[ .])`],
      instead: `Use \`${base}\`.`,
      stops: [`gh pr create --base ${other}`],
      passes: [`gh pr create --base ${base}`],
    },
  ];
}

/** "Name branches without a `bot/` prefix." */
export function barredBranchName({ sentence, spans, heading }: Statement): Convention[] {
  const prefixes = spans.filter((span) => /^[\w-]+\/$/.test(span));
  const isBarred =
    /\b(?:without|no|not use|never use|n't use) [^`]{0,40}(?:`[^`]+` (?:branch )?prefix|prefix\w* (?:such as|like) `)/i;
  const [prefix] = prefixes;
  if (!prefix || !isBarred.test(sentence) || !/\bbranch/i.test(sentence + heading)) return [];
  const examples = { stops: [`git switch -c ${prefix}topic`], passes: ['git switch -c topic'] };
  return [{ ...BRANCH_NAME, regex: [`^(?:${prefixes.join('|')})`], ...examples }];
}
