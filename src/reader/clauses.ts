// Finds what a sentence rules out, and what it asks for in its place.

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import { type Clause, clauseOf, lastPart, type Strength } from './clause.ts';
import { contrastClause } from './contrasts.ts';
import { isPath } from './names.ts';
import { splitInProse } from './prose.ts';
import { trailingVerdict } from './verdicts.ts';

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

const SHARES_VERB =
  /(?:^|[,:;—] ?|\b(?:only|always) )(?:edit|modify|fix|change|update) (?:only |the )*`[^;—]*[,;—] ?$/i;
const OBJECT_ONLY =
  /^(?:the )?(?:(?:generated|translated|compiled|built|bundled) `|other (?:locale|translation|language))/i;

const NEXT_PAIR = /(?:(?<=`)(?:,|,? and) `[^`]+`(?: from `[^`]+`)?| \((?:e\.g\.,? )?`[^`]+`)[\s,(]*$/;

/** After "no", these words say that a thing is not there, or must not turn up: "No `pip install` needed". */
const IS_ABSENT =
  /^(?:`_+`,? (?:or )?)*(?![^.;:(]*\b(?:unless|except|if|when|where)\b)[^.;:(—–]{0,40}\b(?:needed|required|necessary|exists?|yet|configured|found|present|set|warnings|errors|failures)(?:\W*$|\)| \(| in )/i;
/** In "Loaders always read `a`, and never import `b`", the rule is for some code only. */
const HAS_OWN_SUBJECT = /^(?!agents|contributors|changes|commits|PRs)[A-Z][\w-]+s (?:always|only) [^;—]*,(?: and)? $/i;
const MAX_PREAMBLE = 180;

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
    if (before.length > MAX_PREAMBLE && text.startsWith('`'))
      return groups.never && before.replace(/.*; /, '').length <= MAX_PREAMBLE ? clauseOf('remind', text, before) : [];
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
