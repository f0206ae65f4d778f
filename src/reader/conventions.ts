// The form that commits, pull requests and branches must have. Each is a reminder, since each has rare exceptions.

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import { either } from '../checks/describe.ts';
import { barredBranchName, baseBranch, branchName, startPoint, wrongBase } from './branch-conventions.ts';
import type { Draft } from './draft.ts';
import { WRITES_MESSAGE } from './messages.ts';
import type { Passage } from './passages.ts';
import { type Convention, NEGATED, type Statement } from './statement.ts';
import { BRANCH_NAME, LONG_LIVED } from './topics/on-command.ts';

const BY_GIT = 'Merge |Revert |(?:fixup|squash|amend)!';

const EXCUSED =
  /\b(?:optional\w*(?<!scope optional)(?! scope)|may|can sign|decide|if|except|whe(?:n|re) appropriate|(?<!scope )whe(?:n|re) (?:helpful|useful|following)|welcome|when working (?:on|in)|only (?:for|when)|not (?:required|enforced|necessary)|not force|no need)\b/i;
const LEFT_TO_PEOPLE =
  /\b(?:by|only) (?:the |a )?human|\b(?:agents?|you) (?:must|should) (?:never|not) (?:add|do) (?:it|this)\b/i;
const CONVENTIONAL =
  /\b(?:conventional[ -]commits?|semantic (?:commits?|PRs?|pull requests?)|conventional (?:PR )?(?:format(?! with)|(?:commit )?messages?|titles?|prefix))/i;
const DEMANDS =
  /\b(?:uses?|using|follow\w*|must|should|requir\w+|adhere|write|enforce[sd]|conform|^commit with)\b|^(?:[\w ]{1,25}(?::| [—–-]) )?(?:conventional|semantic)/i;
const TYPE = /^(?:feat|fix|chore|docs|refactor|test)(?:\([^)]*\))?:?(?: .+)?$/;
const FORMAT =
  /^[<[{]?(?:type|scope|area|component|package|pkg|module|subsystem|prefix|crate)[>\]}]?(?:\[?\([^)]*\)\]?|\[[^\]]*\])?!?: /i;

/** A check on the first line of commits, or on the title of pull requests, or one on each. Its examples are such lines. */
function onSubjects(
  { isAboutCommits, isAboutTitles }: Pick<Statement, 'isAboutCommits' | 'isAboutTitles'>,
  check: Pick<Convention, 'regex' | 'unless_regex' | 'instead'>,
  [wrong, right]: [string, string],
): Convention[] {
  const on = (command: string, option: string): Convention => ({
    command: command === 'git commit' ? [command] : WRITES_MESSAGE.pr,
    part: 'subject',
    ...check,
    stops: [`${command} ${option} '${wrong}'`],
    passes: [`${command} ${option} '${right}'`],
  });
  return [
    ...(isAboutCommits ? [on('git commit', '-m')] : []),
    ...(isAboutTitles ? [on('gh pr create', '--title')] : []),
  ];
}

function prefixes({ prose, spans, isAboutCommits, isAboutTitles }: Statement): Convention[] {
  const isAsked =
    (CONVENTIONAL.test(prose) &&
      DEMANDS.test(prose) &&
      !/(?:\bno|\bnot|n't|never|without)(?: \w+)? conventional/i.test(prose)) ||
    spans.some((span) => FORMAT.test(span)) ||
    /\bmust be prefixed with the (?:package|module|component|subsystem|area)/i.test(prose) ||
    (/\b(?:prefix(?:ed)?|start|begin)\b[^`]*\bwith\b/i.test(prose) &&
      spans.length > 0 &&
      spans.every((span) => /^[\w./-]+: \w/.test(span))) ||
    (/\bprefix|\bstart with|\bformat\b/i.test(prose) &&
      (spans.filter((span) => TYPE.test(span) && span.includes(':')).length > 1 ||
        /^prefix\b.*\b(?:colon|`_+: _+`)/i.test(prose)));
  if (!isAsked || NEGATED.test(prose) || /\b(?:commonly|often|sometimes) use|\)? or (?:\w+ )?conventional/i.test(prose))
    return [];
  return onSubjects(
    { isAboutCommits: isAboutCommits || (!isAboutTitles && CONVENTIONAL.test(prose)), isAboutTitles },
    {
      unless_regex: [String.raw`^\W*(?:[\w./,{}*@-]+(?: ?\([^)]*\))?!?: |${BY_GIT})`],
      instead: 'Start it with a prefix, as in `fix: …`.',
    },
    ['Mend the parser', 'fix(parser): keep blank lines'],
  );
}

const CLOSED_LIST =
  /\b(?:allowed|valid|permitted|accepted) (?:commit )?(?:types|prefixes)\b|\bmust (?:be|use|start with|begin with) (?:one of\b|`)|\bonly (?:use )?(?:these|the following) (?:commit )?(?:types|prefixes)\b/i;

/** "Allowed types: `feat`, `fix`, `docs`." A list with `feat` and `fix` is about commits, unless it says otherwise. */
function listedTypes({ prose, spans, heading, isAboutCommits, isAboutTitles }: Statement): Convention[] {
  const bare = /: ([a-z]+(?:, [a-z]+)+(?:,? (?:or|and) [a-z]+)?)\.?$/.exec(prose)?.[1]?.split(/,? (?:or|and) |, /);
  const types = (spans.length > 0 ? spans : (bare ?? [])).map((span) => span.replace(/:$/, ''));
  const isOpen = /\b(?:e\.g|such as|like|etc|example|include\w*|common\w*)\b|…|\.\.\./i.test(prose);
  const isList = types.includes('fix') && types.includes('feat') && types.every((type) => /^[a-z]+$/.test(type));
  if (!isList || isOpen || !CLOSED_LIST.test(prose) || NEGATED.test(prose)) return [];
  const isOther = /\b(?:branch|label|change(?:set|log)|fragment|issue)/i.test(
    `${prose} ${isAboutCommits ? '' : heading}`,
  );
  if (isOther) return [];
  const about = { isAboutCommits: isAboutCommits || !isAboutTitles, isAboutTitles };
  const check = {
    regex: [String.raw`^[a-z]+(?:\([^)]*\))?!?: `],
    unless_regex: [`^(?:${types.join('|')})[(!:]`],
    instead: `Its type must be ${either(types.map((type) => `\`${type}\``))}.`,
  };
  return onSubjects(about, check, ['other: mend it', 'fix: mend it']);
}

function signOff({ sentence, prose, isAboutCommits }: Statement): Convention[] {
  const isAsked =
    /`git commit (?:-s|--signoff)`|\b[uU]se `git commit (?:-s|--signoff) /.test(sentence) ||
    ((isAboutCommits || /\bDCO\b/.test(prose)) && /\b(?:with|use|pass) (?:the )?`(?:-s|--signoff)`/.test(sentence)) ||
    (isAboutCommits &&
      /\bsign(?:ed)?[- ]?off\b|\bDCO\b/i.test(sentence) &&
      /\b(?:must|always|requir\w+|needs?|all|every)\b|^sign|^when \w+ commits,/i.test(prose));
  if (!isAsked || /\b(?:not|never|don't|humans?|approval|maintainer)\b/i.test(prose)) return [];
  return [
    {
      command: ['git commit'],
      unless: ['-s', '--signoff', '--amend'],
      unless_regex: ['Signed-off-by:'],
      instead: 'Pass `--signoff`.',
      stops: ['git commit -m x'],
      passes: ['git commit -s -m x'],
    },
  ];
}

function trailer({ sentence, prose, later, isAboutCommits }: Statement): Convention[] {
  const [named] =
    /(?<![\w-])(?!signed)[a-z]+(?:-[a-z]+)?-by(?=:|`|"?(?: commit)? (?:trailer|footer))/i.exec(
      sentence.endsWith(':') ? `${sentence} ${later}` : sentence,
    ) ?? [];
  const name =
    named ?? (/\bco-?author\w* (?:trailer|line)|\bas an? (?:git )?co-?author\b/i.test(prose) ? 'Co-authored-by' : '');
  const isAsked = /\b(?:must|always|required)\b|(?:^|[:,] )(?:add|include|end|append|use|disclose)\b/i.test(prose);
  if (!name || !isAboutCommits || !isAsked || /\b(?:not|never|no|don't|avoid|without|omit)\b| or `/i.test(prose))
    return [];
  return [
    {
      command: ['git commit'],
      regex: [' (?:-[a-z]?[mF]|--message|--file)[ =]'],
      // A sample commit elsewhere in the file shows only the first line.
      outranks: 'all',
      unless: ['--amend'],
      unless_regex: [`(?i)${name}[:=]`],
      instead: `End the message with the \`${name}:\` trailer.`,
      stops: ['git commit -m x'],
      passes: [`git commit -m x -m '${name}: A'`],
    },
  ];
}

function subjectLength({ prose, ...about }: Statement): Convention[] {
  const [limit] =
    /(?<=(?:under|max(?:imum)?(?: of)?|at most|within|than|exceed|to|≤|<=?) ?)\d\d(?= char)|\b\d\d(?=[ -]char\w*(?: \w+){0,2} (?:limit|max|or less))/i.exec(
      prose,
    ) ?? [];
  if (!limit || !/\b(?:subject|first line|summary|title|header)/i.test(prose) || /\bbody\b/i.test(prose)) return [];
  const check = { regex: [`^.{${limit}}.`], instead: `Keep it within ${limit} characters.` };
  return onSubjects(about, check, ['x'.repeat(Number(limit) + 1), 'x']);
}

function imperative({ prose, isAboutCommits }: Statement): Convention[] {
  if (!isAboutCommits || !/\bimperative\b/i.test(prose) || NEGATED.test(prose)) return [];
  const verbs =
    '(?:add|fix|updat|remov|chang|renam|refactor|implement|improv|mov|creat|delet)(?:ed|ing)|adds|fixes|updates|removes';
  return onSubjects(
    { isAboutCommits, isAboutTitles: false },
    {
      regex: [String.raw`(?i)^(?:[\w./()!-]+: )?(?:${verbs}) `],
      instead: 'Start it with a verb such as "Add" or "Fix".',
    },
    ['Added a flag', 'Add a flag'],
  );
}

/** What the first line must look like, beyond its prefix. */
const SUBJECTS: Array<[asks: RegExp, wrong: string, stops: string, passes: string, instead: string]> = [
  [
    /^(?!.*\bafter\b).*\bgitmoji\b|\b(?:uses?|starts? with|prefixed with) (?:an? )?emojis?\b/i,
    '[A-Za-z]',
    'Mend it',
    '🐛 Mend it',
    'Start it with an emoji.',
  ],
  [
    /\b(?:required|mandatory) scope\b|\bscope is (?:required|mandatory)/i,
    '[a-z]+!?: ',
    'fix: a',
    'fix(ui): a',
    'Give it a scope.',
  ],
  [
    /\b(?:description|subject|summary)\b.*\b(?:start|begin)s? with (?:a|an) (?:capital|upper-?case) letter/i,
    String.raw`(?:[\w().,/!-]+: )[a-z]+ `,
    'fix: mend it',
    'fix: Mend it',
    'Start it with a capital letter.',
  ],
  [
    /\blower-?case (?:after the colon|subject|description|for the commit message)|\b(?:subject|description)(?: line)? (?:must be |is |in )lower-?case/i,
    String.raw`[\w()/!-]+: [A-Z][a-z]+ `,
    'fix: Mend it',
    'fix: mend it',
    'Start it in lower case.',
  ],
];

function subjectForm({ prose, ...about }: Statement): Convention[] {
  return SUBJECTS.filter(([asks]) => asks.test(prose) && !NEGATED.test(prose)).flatMap(
    ([, wrong, stops, passes, instead]) => onSubjects(about, { regex: [`^${wrong}`], instead }, [stops, passes]),
  );
}

function bodyFile({ sentence, prose }: Statement): Convention[] {
  if (!/\b(?:use|pass|with|via) [^.;]{0,30}--body-file/i.test(sentence) || NEGATED.test(prose)) return [];
  return [
    {
      command: ['gh pr --body', 'gh issue --body'],
      line_regex: [String.raw`--body[ =]\$?["'][^"']*(?:\n|\\n)`],
      instead: 'Write the text to a file, and pass `--body-file`.',
      stops: [String.raw`gh pr create --body 'One\nTwo'`],
      passes: ['gh pr create --body-file notes.md'],
    },
  ];
}

/** The start that a template such as `ABC-123 Summary` or `[scope] Summary` asks for, and a text that has it. */
function startOf(template: string): [pattern: string, sample: string] | undefined {
  const [, key] = /^\[?([A-Z]{2,})-(?:[#XN\d]+\b|[#<{])/.exec(template) ?? [];
  if (key) return [String.raw`\[?(?i:${key})-\d`, `${key}-1`];
  if (/^\[[\w <>-]+\](?: |$)/.test(template)) return [String.raw`\[`, template.replace(/(?<=\]).*|[<>]/g, '')];
  return /^[<{](?:issue|ticket)[\w -]*[>}]-/.test(template) ? [String.raw`(?:[A-Za-z]+-)?\d`, '1'] : undefined;
}

function template({ prose, spans, ...about }: Statement): Convention[] {
  const [start, sample] = startOf(spans[0] ?? '') ?? [];
  if (
    !start ||
    /\b(?:not|never|no|don't|marks)\b/i.test(prose) ||
    !/\b(?:format|prefix\w*|start\w*|begin\w*|pattern|form|naming)\b|^title\b/i.test(prose)
  )
    return [];
  const instead = `Start it like \`${spans[0]}\`.`;
  if (!/^[^`]*\bbranch/i.test(prose))
    return onSubjects(about, { unless_regex: [`^(?:${start}|${BY_GIT})`], instead }, ['Mend it', `${sample} Mend it`]);
  const examples = { stops: ['git switch -c mend'], passes: [`git switch -c '${sample}-mend'`] };
  return [{ ...BRANCH_NAME, unless_regex: [`^${start}`, LONG_LIVED], instead, ...examples }];
}

const CONVENTIONS = [
  prefixes,
  listedTypes,
  template,
  barredBranchName,
  signOff,
  trailer,
  subjectLength,
  imperative,
  subjectForm,
  branchName,
  baseBranch,
  startPoint,
  wrongBase,
  bodyFile,
];

export function conventionDrafts(sentence: string, { heading, command, isHeading, later }: Passage): Draft[] {
  const prose = maskCode(sentence);
  const isNoted = command && /^git commit .*(?:-s|--signoff)\b/.test(command) && /\brequired\b/i.test(prose);
  if ((command && !isNoted) || isHeading || EXCUSED.test(prose) || LEFT_TO_PEOPLE.test(later)) return [];
  const own = prose.replace(/(?:conventional|semantic)[ -]commits?(?! messages)/gi, '');
  const about = /\b(?:commit|PRs?\b|pull request)/i.test(own) ? own : (command ?? heading);
  const isAboutCommits = /\bcommit/i.test(about);
  const isAboutTitles = /\b(?:PRs?|pull requests?)\b/i.test(about) && /\btitles?\b/i.test(`${own} ${heading}`);
  const statement = { sentence, prose, heading, later, spans: codeSpansOf(sentence), isAboutCommits, isAboutTitles };
  return CONVENTIONS.flatMap((read) => read(statement)).map((draft) => ({ strength: 'remind', ...draft }));
}
