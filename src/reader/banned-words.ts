// Words that a file bans from its prose: Don't write "simply".

import { textDraft } from './code-text.ts';
import { type Draft, limitsAfter, type Subject } from './draft.ts';
import { DOCS } from './limits.ts';
import { escapeRegex } from './prose.ts';

const QUOTED = `["“][A-Za-z][A-Za-z' -]{2,30}[,.]?["”]`;
/** A list of such words is as often written in backticks. */
const asQuotes = (action: string): string =>
  /\b(?:filler|words|language|jargon)\b/i.test(action) ? action.replaceAll('`', '"') : action;
const WORDS = String.raw`(?:[\w-]+ ){0,3}(?:words?|phrases?|terms?|language|filler|jargon)(?:,? (?:like|such as)|:)? (?:\((?:e\.g\.,? )?)?`;
const BAN = new RegExp(
  String.raw`^(?:(?:us(?:e|ing)|say(?:ing)?|(?:begin|start) sentences with|writ(?:e|ing)|includ(?:e|ing)|add(?:ing)?) )?(?<noun>${WORDS})?(?<list>${QUOTED}(?:(?:,? (?:or|and)|,| ?/)? ?${QUOTED})*)(?:, etc\.?|,? or (?:equivalent|similar)[\w ]*)?\)?(?<tail>.*)`,
  'i',
);
const ABOUT_PROSE =
  /\b(?:docs?|documentation|document|prose|writing|voice|tone|hype|copy|wording|wordlist|terminology|readme)\b/i;
/** No text can do without these, so a rule that names one means one of its senses. */
const EVERYDAY = /^(?:the|and|but|you|this|that|will|can|should|may|not|new|now|here|it's|see|use|user|app)$/i;

export function bannedWordDrafts(subject: Subject): Draft[] {
  const { clause, passage } = subject;
  const { noun, list, tail = '' } = BAN.exec(asQuotes(clause.action))?.groups ?? {};
  const context = [passage.heading, ...passage.earlier, passage.plain].join(' ');
  if (!list || /\b(?:commit|PRs?|pull request|respon\w+|repl\w+|you're|chat|nam(?:es?|ing))\b/i.test(context))
    return [];
  const isSaid = noun !== undefined || /\b(?:words|phrases)\b|\bhype\b/i.test(passage.plain);
  if (!isSaid && !ABOUT_PROSE.test(context)) return [];
  const limits = limitsAfter(tail, subject);
  const words = (list.match(/[A-Za-z][A-Za-z' -]+/g) ?? [])
    .filter((word) => new RegExp(`["“]${word}[,.]?["”]`).test(list))
    .filter((word) => !EVERYDAY.test(word));
  if (limits.unseen || words.length === 0) return [];
  const regex = [String.raw`(?i)\b(?:${words.map(escapeRegex).join('|')})\b`];
  const sign = { regex, in: [DOCS], inComments: true, stops: `It is ${words[0]} so.` };
  return textDraft([sign], { ...limits, strength: 'remind' }, subject);
}
