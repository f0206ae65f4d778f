// Finds what a sentence rules out, and what it asks for in its place.

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import { isModule } from './library-names.ts';
import { isCommand, isPath } from './names.ts';
import { findInProse, splitInProse } from './prose.ts';
import { LIBRARY } from './vocabulary.ts';

export type Strength = 'never' | 'ask' | 'remind';

export interface Clause {
  strength: Strength;
  /** What is ruled out, from its verb to its exceptions: "use `x` outside tests". The verb may be missing. */
  action: string;
  /** A limit that stands before it: "In tests". */
  condition: string;
  /** What to do instead. */
  wanted: string;
  /** All that stands before it in its sentence. */
  before: string;
  /** It may only describe, as in "strict mode, no `any`", so that only a well-known rule counts. */
  isRemark?: boolean;
  /** It is the second half of a choice: "rather than opening a PR". */
  isContrast?: boolean;
}

const OPENING = String.raw`(?:^|[;:(,—–]\s*|[.!]\s|^to [^,]{1,80}\s(?=never|do not|don't)|\s--?\s|\b(?:and|but|so|therefore|please|always|(?:should|must)(?=\s(?:avoid|refrain))|you|we|agents?|claude|absolutely|strictly|specifically|(?:try(?: hard)?|sure|remember|careful|attempt|effort|strive|aim|prefer(?= to avoid)) to)\s)`;
const PERSON = `(?:(?:with |from )?(?:the |a |an )?(?:user|human|maintainers?|team|owner|me|us) )?`;
const CONSENT = String.raw`(?:[\w']+ ){0,3}(?:approval|permission|confirmation|consent|sign-off|go-ahead)`;
const TRIGGER = new RegExp(
  [
    String.raw`(?<=${OPENING})(?<never>never(?:(?:,? ever)+| allowed(?=:)| acceptable(?=:))?|do not(?: ever)?|don'?t(?: ever)?|under no circumstances(?: should you)?|(?:forbidden|banned|prohibited|disallowed|not allowed|not ok(?:ay)?(?=:))(?: \w+)?(?=:| \`))(?![\w-])`,
    String.raw`\b(?:forbids|bans(?! for)|disallows|prohibits|(?<=^strictly |: strictly )forbid|(?<=(?:lints?|linter|clippy|CI) )(?:deny|denies|rejects?|forbid|ban)|(?<=\b(?:checkstyle|clippy|eslint|ruff|biome|rubocop|phpstan|linter|lint) )(?:blocks|rejects))(?= (?:\w+ )?\`| the use of )`,
    String.raw`\b(?<modal>(?:must|should|shall|may)(?: not| never|n't)|(?:are|is) (?:not|never) (?:allowed|permitted) to)\b`,
    String.raw`(?<=${OPENING})(?<avoid>avoid|(?<=, )avoiding(?= \`)|refrain from|stay away from|try not to|prefer not to)\b`,
    String.raw`(?<=^|[;:,(—–]\s*|\s--?\s|(?:^| - )(?:there (?:should|must) be|absolutely|strictly|ensure|verify|leave) )(?<no>no|zero)(?= (?![—–-] ))`,
    String.raw`\b(?<ask>(?:ask|(?:check|confirm)(?= with)|consult(?= with| the (?:user|team))|discuss) (?:first )?${PERSON}(?:first |for ${CONSENT} )?before|(?:get|obtain|seek|request|wait for|require) ${CONSENT} ${PERSON}(?:before|for|to)|^ask first(?=:))\b`,
    String.raw`(?<contrast>\binstead of|(?<=\` )instead(?= \`)|\brather than|(?<=[,(—–] ?|\`:? | - |\band )not(?! (?:found|installed|available|working|supported|needed|required)\b)|(?<=\` )never|(?<=\b(?:prefer|favou?r|use)\b.*) over|(?<=\bprefer (?:using )?\`_+\`) to(?= \`))(?= )`,
  ].join('|'),
  'gi',
);

const END =
  /;|[→✅]|(?:\s--?\s|\s?[—–]\s?)(?!\s*(?:unless|except))|:(?! `)\s|(?<=`):\s|,? (?:because|since|so|as (?:it|they|this|these|that)|which|even (?:if|when|for|in|though)|to (?:avoid|prevent|keep|ensure)|(?<!or )otherwise)\b|,? (?:and|but) (?:always|use|prefer|instead|only|must|address|fix|sort|keep|ensure|make sure|follow|leave|let)\b|, (?:making|keeping|unlike|as (?:these|the))\b|(?<=`) (?=(?:instead )?use `)/giu;
const ADVICE_VERB = String.raw`(?:use|prefers?|run|edit|always|instead|regenerate|update|modify|change|create|go|let|call|import|write|work|open|clean|keep|stick|rely|throw|return|wrap|manually|used(?= the \`)|try to|put|place|pass|add|ask|fix|follow|make sure|check)\b`;
/** After a comma, a subject and its verb start a reason: ", the CI will do it". */
const REASON = String.raw`(?<=, )(?:the |our |your |a )?(?:(?!or |and |nor )[\w-]+ ){1,2}(?:will|won't|is|are|does|doesn't|has|handles|takes|breaks|causes)\b`;
const ADVICE_START = new RegExp(
  String.raw`(?:, | \()(?:(?:just|only|then|please) )?(?:${ADVICE_VERB}|${REASON}|it\b|they\b|see\b|we\b|I(?:'ll| will)\b|this (?:is|will|can|causes|breaks|takes)\b|that's\b)`,
  'gi',
);
const ADVICE = new RegExp(
  String.raw`^\W*(?:(?:and|but|just|only|then|please) )*${ADVICE_VERB}|\binstead\b(?! of)`,
  'i',
);
const WANTS =
  /(?:^|[;:,—–] ?| --? |\b(?:always|only|and|please|we|must(?: be)?|should(?: be)?) )(?:commit|used?|written|placed|prefer|favou?r|catch|raise|target|put|place|run|import|call|write|work|obtain|install|edit|modify|update|go through|stick|log|throw|return|create|stage|add|access|get)\b|(?:^|: )`[^`]+`[\s,(]*$|^(?:[\w-]+ ){1,2}(?:uses?|must use|should use) `|^uses \S+\W*$|^use `_+` from `|\b(?:go|goes|run|runs) (?:through|via) (?:the )?`|^use this\b|\bis (?:used|built (?:via|with) `_+`)\W*$|\b(?:wrap (?:\w+ ){0,2}with|fix (?:\w+ ){0,2}(?:findings|warnings|errors))/i;
/** In a run of clauses, a contrast belongs to the last: "avoid `a`, use `b` instead of `c`". */
const NEXT_ADVICE = /,(?: and)? (?=(?:use|prefer|always) )(?<=\b(?:avoid|prefer|never|not|don't)\b.*)/gi;
/** Any verb will do before the means: "format dates with `a`, not `b`". */
const BY_MEANS = /\b(?:with|via|through|using|uses?) (?:the )?`_+`(?:'s)?(?: \w+)?[\s,(]*$/i;
const CONDITION =
  /(?:^|: )(?:(?:likewise|also|similarly),? )?((?:in|for|when|whenever|if|while|on|during|inside|within|outside|under|after|once|unless|without)\b(?:[^,:]*(?=[,:])|(?<=in) tests\b))/di;
const ANYONE =
  /(?:^|[,;:—] ?| - |\b(?:that|and|but|so) (?=you|agents))(?:you|we|(?:an? |the )?(?:ai |coding |automated )*(?:agents?(?: workflows| runs| sessions)?|assistants?|tools|ai)|skills|claude|(?:new |the |application |our )?code|contributors)(?:\s*$| (?:may|must|should|can) [^;]* and $)|^\s*$/i;
const PASSIVE =
  /^(?:ever )?be (?:(?:manually|directly) |hand-)?(edited|modified|changed|altered|touched|updated|overwritten|used|run|executed|invoked|called|committed|checked in|deleted|removed|imported|added|introduced|installed|created|bypassed|skipped|disabled|suppressed|amended|pushed)\b/i;
const ACTIVE: Record<string, string> = {
  used: 'use',
  run: 'run',
  called: 'call',
  committed: 'commit',
  deleted: 'delete',
  removed: 'delete',
  imported: 'import',
  executed: 'run',
  invoked: 'invoke',
  'checked in': 'commit',
  added: 'add',
  introduced: 'introduce',
  installed: 'install',
  created: 'create',
  bypassed: 'bypass',
  skipped: 'skip',
  disabled: 'disable',
  suppressed: 'suppress',
  amended: 'amend',
  pushed: 'push',
};
const BANNED =
  / (?:is|are) (?:\w+ly )?(?:(?<never>forbidden|banned|prohibited|disallowed|blocked(?= by policy)|not (?:allowed|permitted))|(?<locked>off[- ]limits|out of scope|read-only|frozen|immutable)|(?<soft>discouraged))\b|(?<ask>(?<!not|n't|never) (?:always )?(?:requires?|needs?) (?:\w+ ){0,2}(?:approval|permission|confirmation|sign-off(?= from| by)|discussion)(?: (?:from|by|with) \w+(?: \w+)?)?)\b/i;
const ONLY_IF_ASKED =
  /^(?:(?:(?:you|(?:the )?agents?) (?:must|should|may|can|will) )?only (?<first>.+?)|(?<second>.+?) only) (?:when|if|after|once|upon|on|with) (?:[\w']+ ){0,6}?(?:ask|request|instruct|told|tells|says|approv|confirm|permission)/di;
const ALL_BUT = /\s(?:with |using |via )?(?:anything|any(?: \w+){1,2}) (?:but|other than|except|besides) /i;

const SHARES_VERB =
  /(?:^|[,:;—] ?|\b(?:only|always) )(?:edit|modify|fix|change|update) (?:only |the )*`[^;—]*[,;—] ?$/i;
const OBJECT_ONLY =
  /^(?:the )?(?:(?:generated|translated|compiled|built|bundled) `|other (?:locale|translation|language))/i;

/** A tool that is named only to say that the project has another: "Linting: Biome (not ESLint)". */
const TOOL = new RegExp(
  String.raw`^\`(?!underscore|moment|requests)(?:${LIBRARY}|make|npm|yarn|pnpm|pip|poetry|eslint|prettier|black|webpack|mypy|pyright|flake8|pylint|isort)\`(?:$|[).,:;]| or )`,
);

const NEXT_PAIR = /(?:(?<=`)(?:,|,? and) `[^`]+`(?: from `[^`]+`)?| \((?:e\.g\.,? )?`[^`]+`)[\s,(]*$/;

/** After "no", these words say that a thing is not there, or must not turn up: "No `pip install` needed". */
const IS_ABSENT =
  /^(?:`_+`,? (?:or )?)*(?![^.;:(]*\b(?:unless|except|if|when|where)\b)[^.;:(—–]{0,40}\b(?:needed|required|necessary|exists?|yet|configured|found|present|set|warnings|errors|failures)(?:\W*$|\)| \(| in )/i;
/** In "Loaders always read `a`, and never import `b`", the rule is for some code only. */
const HAS_OWN_SUBJECT = /^(?!agents|contributors|changes|commits|PRs)[A-Z][\w-]+s (?:always|only) [^;—]*,(?: and)? $/i;
const MAX_PREAMBLE = 180;
const SPANS = '(`_+`(?:,?(?: and| or)? `_+`)*)';
/** Rules with no negative word. The first group is what the verb must not be done to. */
const OTHER_FORMS: Array<[RegExp, Strength, verb: string]> = [
  [
    new RegExp(`^(?:leave|keep) (?:the )?${SPANS}(?: \\w+)? (?:untouched|alone|unchanged|as is)\\W*(?:$|[;—])`, 'di'),
    'never',
    'edit',
  ],
  [
    new RegExp(
      `^treat (?:the |files (?:in|under) )?${SPANS}(?: \\w+)? as (?:read-only|immutable|generated|frozen)`,
      'di',
    ),
    'never',
    'edit',
  ],
  [
    new RegExp(
      `\\b(?:running|calling|invoking) ${SPANS} directly (?:will |may )?(?:fails?|hangs?|won't work|does not work)`,
      'di',
    ),
    'remind',
    'run',
  ],
  [
    new RegExp(
      `(?:^|[;:] )(?:the )?${SPANS}(?: \\w+| CLI command)? (?:(?:is|are) |[—–-] )?(?:deprecated|obsolete|being phased out)(?: alias(?:es)?)?(?=\\W*$| ?[,;:(—–-]| and | in favou?r)`,
      'di',
    ),
    'remind',
    'use',
  ],
  [
    new RegExp(
      `^(?:using |running )?(?:plain |bare )?${SPANS} (?:commands )?(?:won't|will not|does not|doesn't) work(?: here)?(?=[,;]? ?[—–-]? ?use |,? (?:since|because) |\\W*$)`,
      'di',
    ),
    'remind',
    'run',
  ],
  [
    new RegExp(`\\b(?:changes|edits) (?:to|in) ${SPANS} (?:will be|are|get) (?:overwritten|lost)`, 'di'),
    'remind',
    'edit',
  ],
  [
    new RegExp(
      `^${SPANS}(?: [—–-]|:) .*(?:\\(CI[- ]only\\)|\\b(?:leave (?:it|this|these) to CI|only (?:when|if) (?:the user )?(?:explicitly )?(?:ask|request))|; not for .* unless the user)`,
      'di',
    ),
    'remind',
    'run',
  ],
  [new RegExp(`^(?:use|run) ${SPANS} only (?:for|as an?) (?:explicit|last resort)`, 'di'), 'remind', 'use'],
  [new RegExp(`^${SPANS}(?: is| are| [—–-]) [^\`]{1,60}[—–;(-] ?use \`_+\` instead\\b(?! of)`, 'di'), 'remind', 'use'],
  [new RegExp(`^skip ${SPANS} ?[—–;:-] ?it `, 'di'), 'remind', 'run'],
  [new RegExp(`^(?:always )?replace ${SPANS} with \``, 'di'), 'remind', 'use'],
  [new RegExp(`^${SPANS}[^\`]{0,60}[(,—–-] ?read-only(?:\\)|\\W*$)`, 'di'), 'remind', 'edit'],
];

/** Where the action that starts the text ends. */
function endOfAction(text: string, isList: boolean): number {
  const masked = maskCode(text);
  const hasObject = (end: number): boolean => /`|\w \w/.test(masked.slice(0, end));
  // In "Never: commit logs, edit `dist/`" and in "Don't tag, edit `a`, or push", the verb starts a further item.
  const isItem = (at: number): boolean =>
    /^, (?:run|edit|update|modify|change|create|open|clean|keep|rely|throw|return|wrap|manually|put|place|pass|add|ask|fix|follow|check)\b(?!.*\binstead\b)/i.test(
      masked.slice(at),
    ) &&
    (isList || /^,[^;—]*, or /.test(masked.slice(at)));
  const ends = [
    // In "Don't commit: notes, logs", the objects follow the colon.
    [...masked.matchAll(END)].find(
      ({ 0: end, index }) =>
        index > 0 && (!end.startsWith(':') || hasObject(index) || /^: use /i.test(masked.slice(index))),
    )?.index,
    [...masked.matchAll(ADVICE_START)].find(({ index }) => hasObject(index) && !isItem(index))?.index,
  ];
  let depth = 0;
  for (const { 0: bracket, index } of masked.matchAll(/[()]/g)) {
    depth += bracket === '(' ? 1 : -1;
    if (depth < 0) ends.push(index);
  }
  return Math.min(text.length, ...ends.filter((end) => end !== undefined));
}

const trimmed = (text: string): string =>
  text.replace(/^[\s:,]+|(?:[\s,.!(:—–-]|\b(?:and|but|or|(?<=, )you)\b)+$/g, '');

function lastPart(text: string): string {
  const start = [...maskCode(trimmed(text)).matchAll(/[;:—–]\s?|\s--?\s/g)].at(-1);
  return trimmed(start ? trimmed(text).slice(start.index + start[0].length) : text);
}

function conditionOf(before: string): string {
  const [, place] =
    /^((?:\w+ )?tests|`[\w./-]+\/`|`[a-z]+(?:-[a-z]+)+`(?= is [\w-]+:))(?: is [\w-]+)?: /i.exec(before) ?? [];
  const [, language] = /^(typescript|javascript|python|rust|go|java|kotlin|swift|ruby|php): /i.exec(before) ?? [];
  if (place ?? language) return `in ${place ?? language}`;
  const range = findInProse(before, CONDITION)?.indices?.[1];
  return range ? before.slice(...range) : '';
}

export const PREFERS = /^\W*(?:always )?(?:use|prefer) `([^`]+)`/i;

export const isAdvice = (text: string): boolean => ADVICE.test(maskCode(text));

/** The clause whose action starts `text`. */
export function clauseOf(strength: Strength, text: string, before = '', isList = false): Clause {
  const end = endOfAction(text, isList);
  const [action, after] = [trimmed(text.slice(0, end)), text.slice(end)];
  const earlier = WANTS.test(maskCode(lastPart(before))) ? lastPart(before) : '';
  const wanted = isAdvice(after) || /^[→✅]/u.test(after) ? after : earlier;
  const clause = { strength, action, condition: conditionOf(before), wanted, before };
  const but = findInProse(action, ALL_BUT);
  return but ? { ...clause, action: '', wanted: `Only use ${action.slice(but.index + but[0].length)}` } : clause;
}

function modalClause(strength: Strength, text: string, before: string): Clause {
  const subject = lastPart(before);
  const passive = PASSIVE.exec(text);
  if (passive) {
    const verb = ACTIVE[passive[1]?.toLowerCase() ?? ''] ?? 'edit';
    const object = /^(?:they|it)$| (?:is|are|contains?|holds?|comes?|lives?) /.test(maskCode(subject))
      ? 'them'
      : subject;
    const clause = clauseOf(strength, `${verb} ${object}${text.slice(passive[0].length)}`, before);
    return clause.wanted === subject ? { ...clause, wanted: '' } : clause;
  }
  const clause = clauseOf(strength, text, before);
  if (ANYONE.test(before)) return clause;
  return { ...clause, condition: `in ${subject}`, wanted: clause.wanted === subject ? '' : clause.wanted };
}

/** It asks for some code, whatever its verb: "Push with `a`", but not "It returns `a`". */
const isOrder = (words: string): boolean =>
  /^(?!for example)(?:[\w-]+ ){0,3}(?:use of|with|via|through|using) `/i.test(words) &&
  !/\b(?:is|are|was|\w+s) (?:with|via|through|using)/.test(words);

/** In "Icons: `a`, not `lucide-react`" and "`safe_open()` not `open()`", one piece of code stands against its like. */
function isOtherCode(before: string, text: string): boolean {
  const [right = '', wrong = ''] = [codeSpansOf(before).at(-1), /^`([^`]+)`/.exec(text)?.[1]];
  const isChoice =
    /^[^`]{0,40}`[^`]+`(?:[^`]{0,30}|(?: \/ `[^`]+`)+ )$/.test(before) && !/\b(?:is|are|was|e\.g)\b/.test(before);
  return (
    isChoice &&
    (isModule(wrong) ||
      [right, wrong].every((span) => /^[\w.]+\(\)$/.test(span)) ||
      /^\S+ [—–-] .*\(use this, $/.test(maskCode(before)))
  );
}

function contrastClause(word: string, text: string, before: string): Clause | undefined {
  if (/^(?:just|only|merely) (?!plain |bare )/i.test(text)) return undefined;
  // In "Use `a`, not `b` (`a x`, not `b x`)", the verb is that of the first pair.
  const [, paired] =
    /\b(?:use|prefer)\b.*\b(?:not|instead of) .*[,(] ?(?:e\.g\.,? )?(`[^`]+`)[\s,(]*$/i.exec(before) ?? [];
  const verbOfPair = /\bprefer\b/i.test(before) ? 'Prefer' : 'Use';
  const wanted = paired ? `${verbOfPair} ${paired}` : (splitInProse(lastPart(before), NEXT_ADVICE).at(-1) ?? '');
  // "Instead of `a`, use `b`", also without its comma.
  if (!wanted)
    return /instead|rather/i.test(word) ? clauseOf('remind', text.replace(/(?<=^`[^`]+`) (?=`)/, ', use ')) : undefined;
  // "Using `a` instead of `b`" names a mistake as often as a choice.
  if (/^using\b/i.test(wanted)) return undefined;
  const isAsked = WANTS.test(maskCode(wanted));
  const isMeans = BY_MEANS.test(maskCode(wanted)) && /^(?:(?:raw|bare|plain|direct) )?`/.test(text);
  // In "Modern hints (`list[str]`, not `List[str]`)" and "Runner: `a` (not `b`)", the pair says it all.
  const isPair =
    /(?:[(:] ?|^(?:always|must) \w+ (?:from )?)`_+`(?:(?:, | ?\/ ?)`_+`)*[\s,(]*$/i.test(maskCode(before)) &&
    text.startsWith('`') &&
    /^not$/i.test(word);
  const isPlain =
    isAsked || isMeans || isPair || (/^not$/i.test(word) && (TOOL.test(text) || isOtherCode(before, text)));
  if (
    !(isPlain || isOrder(wanted)) ||
    /\b(?:never|not|don't|avoid)\b/i.test(maskCode(wanted).replace(/\(not [^)]*$/, ''))
  )
    return undefined;
  // "Name it `loadUser()`, not `load()`" only illustrates.
  if (
    /\b(?:naming|names?|named(?! (?:ex|im)ports| arg| param)|wording)\b/i.test(maskCode(before)) &&
    !/^`@[\w.-]+\//.test(text)
  )
    return undefined;
  const isSoft =
    !isAsked ||
    word.trim() === 'over' ||
    /^(?!always |only |we |must )(?:[\w-]+ ){1,2}uses? |\b(?:prefer\w*|favou?r|consider|try|should|generally|usually)\b/i.test(
      maskCode(wanted),
    );
  const verb =
    /^(?:from|in|to) /.test(text) || /^(?:the )?(?:generated )?`/.test(text)
      ? /(?<!\bto )\b(?:edit|modify|update|run|import)\b/i.exec(maskCode(wanted))?.[0]
      : '';
  // "Use `a` for dates, not `b`" rules out `b` for dates only.
  const limit = findInProse(wanted, /(?<=`)(?: \w+)? (?=(?:for|in|when|to) )(?![^(]*\))/);
  // So does "use `a` (not `b`) for dates".
  const [, later] = before.endsWith('(')
    ? (/^[^()]*(?:\(\)[^()]*)*\) ((?:for|in|inside|within|when) [^;—]*)/.exec(text) ?? [])
    : [];
  const purpose = limit ? wanted.slice(limit.index + limit[0].length) : (later ?? '');
  const condition = conditionOf(before) || (/^for (?:all )?\w+ commands$/i.test(purpose) ? '' : purpose);
  // "Import `a` from `b`, not `c`" leaves the other imports from `c` alone.
  const [, name] = /\b(?:import|obtain|get) (`[^`]+`) from/i.exec(wanted) ?? [];
  const action = name
    ? `import ${name} from ${text.replace(/^(?:importing it )?from /, '')}`
    : `${verb ?? ''} ${text}`.trim();
  return { ...clauseOf(isSoft ? 'remind' : 'never', action, before), wanted, condition, isContrast: true };
}

/** Sentences whose verdict follows the action: "`x` is forbidden", "Commit only when asked". */
function trailingVerdict(sentence: string): Clause[] {
  for (const [pattern, strength, verb] of OTHER_FORMS) {
    const object = findInProse(sentence, pattern)?.indices?.[1];
    if (!object) continue;
    const rest = sentence
      .slice(object[1])
      .replace(/^ with (?=`)/, ', use ')
      .replace(/^[^,;—]*/, '');
    return [{ ...clauseOf(strength, `${verb} ${sentence.slice(...object)}`), wanted: isAdvice(rest) ? rest : '' }];
  }
  const asked = findInProse(lastPart(sentence), ONLY_IF_ASKED)?.indices?.groups;
  const range = asked?.first ?? asked?.second;
  if (range) return [clauseOf('remind', `${lastPart(sentence).slice(...range)} unless asked`)];
  const found = findInProse(sentence, BANNED);
  if (!found) return [];
  const { locked, soft, ask } = found.groups ?? {};
  // In "names use `a`, and `b` is banned", the first half is a sentence of its own.
  const subject = lastPart(sentence.slice(0, found.index)).replace(
    /^.* \((?=[^)]*$)|^.*\w (?:uses?|is|are) .*, and /,
    '',
  );
  const verb = codeSpansOf(subject).some(isCommand) ? 'run' : 'edit';
  const action = locked ? `${verb} ${subject.replace(/^(?:work|changes) (?:in|to|on) /i, '')}` : subject;
  const strength = ask ? 'ask' : soft ? 'remind' : 'never';
  return [clauseOf(strength, action + sentence.slice(found.index + found[0].length).replace(/^, and .*/, ''))];
}

/** After a path, it is about that place or about nothing that a check could see. */
function remarkClause(text: string, before: string): Clause | never[] {
  const [, folder] = /^(`[\w./-]+\/`) [—–-] $/.exec(before) ?? [];
  if (!folder && codeSpansOf(before).some(isPath)) return [];
  return { ...clauseOf('remind', text), condition: folder ? `in ${folder}` : '', before, isRemark: true };
}

/** The clauses of a plain sentence that rule something out. */
export function clausesOf(sentence: string): Clause[] {
  const triggers = [...maskCode(sentence).matchAll(TRIGGER)];
  const clauses = triggers.flatMap(({ 0: word, index, groups = {} }, at): Clause | never[] => {
    const before = sentence.slice(0, index);
    const next = triggers[at + 1];
    const words = sentence.slice(index + word.length, next?.index).replace(/^[\s:,]+/, '');
    // In "`a` instead of `b`, and `c` instead of `d`", `c` belongs to the second pair.
    const text = next?.groups?.contrast ? words.replace(NEXT_PAIR, '') : words;
    // "Import it from `a`, never directly from `b`" is a contrast too.
    if (groups.never && /^(?:directly )?from `/.test(text) && /\bimport\b.* from `_+`\W*$/i.test(maskCode(before)))
      return contrastClause(word, text.replace(/^directly /, ''), before) ?? [];
    if (groups.contrast) return contrastClause(word, text, before) ?? [];
    // "The build never touches `dist`" describes.
    if (
      /^never$/i.test(word) &&
      /\w/.test(before) &&
      /^(?:touches|edits|uses|runs|calls|modifies|changes|writes|imports|reads|commits|pushes)\b/.test(text)
    )
      return [];
    if (groups.modal)
      return modalClause(/^should/i.test(word) && !/never/i.test(word) ? 'remind' : 'never', text, before);
    // In "Edit `a`, never the generated `b`", the verb stands in the first half.
    if (groups.never && SHARES_VERB.test(maskCode(before)) && OBJECT_ONLY.test(text))
      return { ...clauseOf('never', `edit ${text.replace(/(?<=`) output\b/, '')}`, before), condition: '' };
    // After a comma or a dash, "no" mostly describes: "a plain file, no `version` field".
    if (
      groups.no &&
      /\w/.test(before) &&
      !/^`_+`; use /.test(maskCode(text)) &&
      !/(?:^|: )no\b|^there |(?:^| - )(?:absolutely|strictly|ensure|verify|leave) $|; $|^[^`—]*\($|^[\w' /-]{1,30}: $|^`(?:go\.mod|package\.json|Cargo\.toml|pyproject\.toml|[\w./-]+\/)`: $|\b(?:use|always|never)\b/i.test(
        before,
      )
    )
      return remarkClause(text, before);
    if (groups.no && ((before.endsWith('(') && text.startsWith('`-')) || IS_ABSENT.test(maskCode(text)))) return [];
    // Deep inside a long sentence, a negation with no verb is part of a description.
    if (before.length > MAX_PREAMBLE && text.startsWith('`')) return [];
    // "We don't build on Windows" describes too.
    if (/\bwe $/i.test(before) && !/^(?:use|allow|commit|push|edit)\b/.test(text)) return [];
    // In "Never write from a controller: no `save()`", the list spells out the first rule, and has its place.
    const [, place] = (groups.no && at > 0 && / (?:in|from|inside) (?!any )([^—:;,]+?) ?[—:] ?$/.exec(before)) || [];
    if (place) return { ...clauseOf('never', text, before), condition: `in ${place}` };
    const isSoft =
      groups.avoid || (groups.no && before.endsWith('(')) || (groups.never && HAS_OWN_SUBJECT.test(before));
    return clauseOf(
      groups.ask ? 'ask' : isSoft ? 'remind' : 'never',
      text,
      before,
      sentence[index + word.length] === ':',
    );
  });
  // "`old()` is deprecated: don't add new uses" has its object in the first half.
  const isDeprecated =
    /\b(?:deprecated|obsolete)\b/.test(sentence) && !clauses.some(({ action }) => action.includes('`'));
  if (clauses.every(({ isRemark }) => isRemark) || isDeprecated) return [...clauses, ...trailingVerdict(sentence)];
  // Each part of "`a` is forbidden; never use `b`" is a rule.
  const [first = '', second] = splitInProse(sentence, /; /g);
  return second && (triggers[0]?.index ?? 0) > first.length ? [...trailingVerdict(first), ...clauses] : clauses;
}
