import type { Clause, Strength } from './clause.ts';
import { clausesOf } from './clauses.ts';
import { reworded } from './rewording.ts';
import { CREATE, DELETE, EDIT, READ, RUN, USE } from './vocabulary.ts';

/** What a heading, a lead-in or a parent bullet says of the items below it. */
export type Label =
  | {
      kind: 'forbids';
      strength: Strength /** It goes before each item. */;
      verb: string /** And this after. */;
      limit: string;
      /** Its items may be advice too. Only those like "Using `x`" name what is ruled out. */
      isMixed?: boolean;
    }
  | { kind: 'generated'; isFirm: boolean }
  | { kind: 'before'; text: string }
  | { kind: 'allows' };

export const forbids = (strength: Strength, verb = '', limit = ''): Label => ({
  kind: 'forbids',
  strength,
  verb,
  limit,
});

const NEVER =
  /^(?:(?:you|(?:the )?(?:ai )?(?:agents?|assistants?)|ai|claude) )?(?:(?:must|should) )?(?:never|not|do not|don'?ts?|do nots|must not)(?: (?:do|ever|allowed|acceptable))?(?: (?:any of )?(?:this|these|the following)(?: things)?| list| rules)?$|^(?:what|things)(?: [\w']+){0,3} (?:not|never)(?: to)? do$|^(?:\w+ly )?(?:forbidden|prohibited|banned|disallowed|not allowed|not accepted|hard no's)(?: \w+){0,2}$/i;
const BANNED_IN = /^(?:forbidden|prohibited|banned|disallowed|not allowed)( in \S+(?: code)?)$/i;
const LOCKED =
  /^(?:off[- ]limits|do-not-(?:touch|edit)\b|(?:protected|read-only|frozen) (?:files|paths|directories)|what not to (?:touch|edit|modify)|(?:files|paths|directories)(?: \w+){0,2} (?:not|never)(?: to)? (?:edit|modify|touch|change))/i;
const SOFT = /^(?:(?:\w+ )?to )?avoid(?: this| these)?$|^(?:bad|wrong|incorrect)$/i;
const MISTAKES = /^(?:[\w-]+ ){0,2}(?:anti-?patterns|mistakes|pitfalls)(?: to avoid)?$/i;
const ASK =
  /^(?:always |stop and |when to )?(?:ask|(?:check|confirm)(?= with| first)|escalate)(?: (?:with )?(?:the user|a human|me))?(?: (?:first|immediately|for \w+))?(?: (?:before|if|when)(?: doing| you)?)?$|^(?:\w+ )?(?:requir\w+|needs?) (?:\w+ ){0,2}(?:approval|permission|confirmation)(?: first)?$|^(?:approval|permission|confirmation) (?:required|needed)$/i;
const ALLOWS =
  /✅|\b(?:instead|allowed|safe|always|use|ok|okay|exceptions?|correct|prefer\w*|good|right|fine|may|can run|regenerate)\b|^do\b/i;
const BEFORE =
  /\b(?:before|prior to) (?:you |every |each |any |a )?(?:commit|push|(?:open|creat|submitt?)\w* (?:a |the )?(?:PR|pull request)|submit|finish|finaliz)|^pre-commit (?:checklist|requirements|steps)$/i;
const GENERATED =
  /^(?:auto-?)?generated (?:files?|code|artifacts|directories|outputs?|paths)\b|^(?:the following|these) (?:\w+ )?(?:files|paths|directories) are (?:auto-?)?generated\b/i;
const POINTS_BELOW = new RegExp(
  String.raw`^(?<verb>(?:(?:${EDIT}|${RUN}|${USE}|${DELETE}|${READ}|${CREATE}|commit|stage|recommend|suggest)(?:,? (?:or |and )?|$))+)(?:(?:any of )?(?:these|them|the following|this)(?: [\w-]+){0,2}?|(?:[\w/-]+ ){0,2}?(?:files|commands|directories|paths))?(?: ?(?:manually|directly|by hand))?(?: ?(?<limit>(?:without|unless) .*|(?:to|in) (?:commit messages|PR descriptions)))?$`,
  'i',
);

/** An action that leaves all to the list: "You may not:", "These commands are banned:". */
const ALL_BELOW =
  /^(?:(?:do )?(?:any of )?(?:these|the following)(?: (?:commands|actions|operations|things|patterns|libraries|packages|APIs))?|(?:actions|commands|operations|things) that)?$/i;

const FOR_A_PURPOSE = /^(use|run|call) (?:any of )?(?:these|the following)(?: \w+)? (?:to|for) /i;

function fromClause({ strength, action, condition, before }: Clause, hasColon: boolean): Label | undefined {
  const words = action.replace(/ ?\([^)]*\)/g, '');
  if (/^(?:do (?:any of )?(?:these|the following) )?(?:without|unless) /i.test(words))
    return forbids(strength, '', words.replace(/^.*?(?=without|unless)/i, ' '));
  if ((hasColon || /^do /i.test(words)) && !condition && !before.includes('`') && ALL_BELOW.test(words))
    return forbids(strength);
  const { verb, limit = '' } = POINTS_BELOW.exec(words)?.groups ?? {};
  if (verb && !condition)
    return forbids(strength, verb.replace(/,? (?:or )?(?:recommend|suggest)/, '').trim(), limit && ` ${limit}`);
  // "Don't use any of these to start the preview:" holds for one purpose.
  const [, loose] = (hasColon && FOR_A_PURPOSE.exec(words)) || [];
  return loose && !condition ? forbids('remind', loose) : undefined;
}

export const appliesTo = (label: Label | undefined, item: string): boolean =>
  !(label?.kind === 'forbids' && label.isMixed) ||
  /^(?:using|calling|running|editing|modifying|adding|importing|committing|pushing) (?!.*\b(?:is|are|will|can|may)\b)/i.test(
    item,
  );

/** The label that a plain text is, if it is one. */
export function labelOf(text: string): Label | undefined {
  const whole = text.replace(/^[^\p{L}`]+|[^\p{L}`)]+$/gu, '').replace(/^(?:important|critical|note|warning): /i, '');
  const name = whole.replace(/ ?\([^)]*\)/g, '');
  const [, title = '', limit] = /^(.*?)(?:( (?:without|unless) .*)| [—–-] .*)?$/i.exec(name) ?? [];
  if (
    NEVER.test(title) ||
    /^(?:the following|these)(?: \w+)? are (?:all )?(?:forbidden|banned|prohibited|not allowed)$/i.test(title)
  )
    return forbids('never', '', limit);
  const [, place] = BANNED_IN.exec(name) ?? [];
  if (place) return forbids('never', '', place);
  if (LOCKED.test(name)) return forbids('never', 'edit');
  if (ASK.test(name)) return forbids('ask');
  if (/^(?:modify|edit|change) with (?:caution|care)$/i.test(name)) return forbids('remind', 'edit');
  if (SOFT.test(name)) return forbids('remind');
  if (MISTAKES.test(name)) return { kind: 'forbids', strength: 'remind', verb: '', limit: '', isMixed: true };
  // A remark in brackets does not undo a duty.
  if (
    BEFORE.test(name) &&
    name !== whole &&
    !/\b(?:if|when|for|optional\w*|not|never|don't)\b/i.test(name) &&
    !/\b(?:if|when|optional\w*|only)\b/i.test(whole)
  )
    return { kind: 'before', text: name };
  const clause = clausesOf(reworded(whole)).findLast(({ isRemark }) => !isRemark);
  if (clause && /^(?:commit|check in)(?: these| them)?$/i.test(clause.action))
    return forbids(clause.strength, 'commit');
  if (GENERATED.test(name) || (clause && /\bgenerated\b(?!\/)/i.test(whole) && !whole.includes('`')))
    return { kind: 'generated', isFirm: clause !== undefined };
  if (/\b(?:anti-?patterns?|legacy|deprecated)\b.*\((?:do not|don't|never) use\)$/i.test(whole))
    return forbids('never');
  // "Type checking (no emit)" is a name with a remark.
  if (clause)
    return /\($/.test(clause.before) && /\(no /i.test(whole) ? undefined : fromClause(clause, /:\W*$/.test(text));
  if (BEFORE.test(name) && !/\b(?:if|when|for|optional\w*)\b/i.test(name)) return { kind: 'before', text: name };
  return ALLOWS.test(text) ? { kind: 'allows' } : undefined;
}
