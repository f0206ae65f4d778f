// Code that a rule names in words which the reader does not know. If the file names it only to rule it out, that is
// evidence enough for a reminder.

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import { hasLiteral } from '../checks/literal.ts';
import { KNOWN_LIBRARY, signOf } from './code-signs.ts';
import { textDraft } from './code-text.ts';
import { commandDrafts } from './commands.ts';
import { type Draft, limitsAfter, type Subject } from './draft.ts';
import { importSign } from './imports.ts';
import { isKeepable } from './kept-files.ts';
import type { Limits } from './limits.ts';
import { fixedWords, isCommand, isFlag, isPath } from './names.ts';
import { type ObjectList, objectsOf } from './objects.ts';
import { pathDraft } from './paths.ts';
import type { Sign } from './sign.ts';
import { stagingDraft } from './staging.ts';
import { anyOf, EDIT, FILLER, KEEPS } from './vocabulary.ts';

const NEGATIVE = /\b(?:never|not|no|avoid|instead|rather|deprecated|legacy|forbid|ban|disallow|wrong|bad|over)|n't|❌/i;

/** Makes a test of whether a file names some code only on lines that rule something out. */
export function onlyRuledOut(text: string): (code: string) => boolean {
  const paragraphs = text.split(/\n(?=\s*(?:[-*+|#`]|\d+\.|$))|(?<=[.;])\s+(?=[A-Z])/);
  const rest = paragraphs.filter((part) => !NEGATIVE.test(part)).join('\n');
  return (code) => !hasLiteral(rest, code);
}

/** A module or a member that its writer left bare, right after the verb. */
const BARE_NAME = /(?<=^\w+ (?:the )?)[a-z_]{3,}(?:\.[a-z_]{4,})+(?![\w/-])/;
/** Such a word makes the rule one for some cases, and the others are as likely. */
const SOME_CASES = new RegExp(
  String.raw`\b${anyOf(`
    when(?:ever)? if while where that which whose together both same twice already until before after outside except without only
    other\\sthan apart again afterwards? existing alone needed unnecessar\\w+ broad nested separate
    names? naming messages? titles? for\\sexample`)}\b|\x60 \+ \x60`,
  'i',
);
/** A verb that the reader may not know, and words that narrow nothing. */
const LEAD = new RegExp(
  String.raw`^(?!assume )(?:(?!${KEEPS}(?:s|e?d|ing)?\b|(?:hand-edit|over|turn|exceed|weaken|list|style|add new|annotate|post|ask|repeat|pars|defin|exit)\w*\b)[a-z-]+(?: or \w+)? )?${FILLER}(?:(?:[\w-]+ ){1,2}(?:like|such as) ${FILLER})?$`,
  'i',
);
const EDITS = new RegExp(String.raw`^(?:by )?(?:\w+ly )?(?:\w+ or )?(?:${EDIT}|append to)\b`, 'i');

/** The start that every use of the code has. */
const stemOf = (code: string): string =>
  isCommand(code) ? fixedWords(code).join(' ') : code.replace(/(?<=\w)[(<].*|\s*(?:\.\.\.|…).*|\/?\*+$|\/$/g, '');

function looseSign(code: string, lead: string, wanted: readonly string[]): Sign | undefined {
  const isModule =
    /^[@\w][\w-]*(?:\/[\w-]+)+$/.test(code) && wanted.some((other) => other.startsWith(code.replace(/\/.*/, '/')));
  if (isPath(code)) return isModule && /^(?:use|import) /i.test(lead) ? importSign(code, false) : undefined;
  const sign =
    /^[a-z]+(?:-[a-z]+)*$|^\W?[A-Z][a-z]+\W?$/.test(code) && !KNOWN_LIBRARY.test(code)
      ? undefined
      : signOf(code, '', wanted);
  return sign?.isLoose ? undefined : sign;
}

/** "Don't edit generated output, the `dist/` folders or the sources beneath `vendor/`." */
function fileDrafts({ lead, items, tail }: ObjectList, limits: Limits, subject: Subject): Draft[] {
  const { action } = subject.clause;
  const paths = items.filter((item) => isKeepable(item) && !/^\*?\.\w{1,3}$|X\.Y/.test(item));
  const isItem = !/\b(?:of|on|from|with|via|by|using|see|like|e\.g\.,?|inside) (?:the )?$|^ (?:in|under) $/.test(lead);
  if (paths.length === 0 || !isItem || /\bbranch/i.test(lead) || /^ (?:section|table|version|field|entr)/.test(tail))
    return [];
  if (/^commit\b/i.test(action)) return / to `/.test(action) ? [] : stagingDraft(paths, limits, subject);
  if (/^create (?:or|\w+ \w+ under) /i.test(action)) return pathDraft(paths, ['create'], limits, subject);
  return EDITS.test(action) && !/ in $/.test(lead) ? pathDraft(paths, ['edit', 'create'], limits, subject) : [];
}

function codeDrafts({ lead, items, tail }: ObjectList, limits: Limits, subject: Subject): Draft[] {
  const { wanted, before, isContrast, condition } = subject.clause;
  const others = codeSpansOf(`${wanted} ${before} ${subject.passage.earlier.at(-1) ?? ''}`);
  // A choice counts only between two pieces of code.
  if (!LEAD.test(lead) || SOME_CASES.test(maskCode(`${condition} ${before}`)) || (isContrast && !wanted.includes('`')))
    return [];
  // In "bots must not run `a`", it is for some only, and "`a`-style" is a likeness.
  if (condition !== '' && before.endsWith(`${condition.slice('in '.length)} `)) return [];
  if (
    /^-\w|^ (?:mocks|classes)\b/.test(tail) ||
    /\b[A-Z] /.test(items.join()) ||
    items.some((item) => before.includes(`\`${item}\``))
  )
    return [];
  const commands = items.filter((item) => isCommand(item) && item.includes(' '));
  const signs = items.flatMap((item) => (isCommand(item) || isFlag(item) ? [] : (looseSign(item, lead, others) ?? [])));
  const isRun = (/^(?:run|use) /i.test(lead) && !/\w/.test(tail)) || (isContrast && others.some(isCommand));
  return [...commandDrafts(isRun ? commands : [], tail, limits, subject), ...textDraft(signs, limits, subject)];
}

/** `others` are the clause's drafts so far, and `isDrafted` says which spans a common rule covers. */
export function leftoverDrafts(own: Subject, others: readonly Draft[], isDrafted: (span: string) => boolean): Draft[] {
  const [words = ''] = own.clause.action.split(/ (?:unless|even)\b/i);
  const action = words.replace(BARE_NAME, '`$&`');
  if (SOME_CASES.test(maskCode(action).replace(/\([^)]*\)/g, ''))) return [];
  // "After a change, …" and "When you review, …" say when the rule comes up.
  const condition = /^(?:in|for) /i.test(own.clause.condition) ? own.clause.condition : '';
  const subject = { ...own, clause: { ...own.clause, strength: 'remind' as const, condition } };
  const covered = JSON.stringify(others.map(({ instead, passes, ...conditions }) => conditions));
  const isNew = (item: string): boolean =>
    !isDrafted(item) && !covered.includes(JSON.stringify(stemOf(item).replace(/^\W+/, '')).slice(1, -1));
  return objectsOf(action).flatMap((list) => {
    const found = limitsAfter(list.tail + own.clause.action.slice(words.length), subject);
    if (found.isHopeless || found.isNarrow || found.messages.length > 0) return [];
    const limits = { ...found, unseen: undefined, strength: 'remind' as const };
    const items = list.items.filter(isNew);
    const files = found.unseen === 'place' ? [] : fileDrafts({ ...list, items }, limits, subject);
    if (files.length > 0 || !list.isFirst || others.some(({ command }) => command)) return files;
    const unnamed = items.filter((item) => stemOf(item).length > 2 && own.isOnlyRuledOut(stemOf(item)));
    return codeDrafts({ ...list, items: unnamed }, limits, subject);
  });
}
