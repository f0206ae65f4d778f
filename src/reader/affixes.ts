// Rules against a prefix or a suffix in names: "No `get_` prefix", "Avoid `Manager` as a suffix".

import { textDraft } from './code-text.ts';
import { type Draft, limitsAfter, type Subject } from './draft.ts';

const FUNCTION = String.raw`\b(?:fn|def|func|function|fun|void|(?:Value)?Task(?:<.*>)?) (?:\([^)]*\) )?`;
const TYPE = String.raw`\b(?:class|struct|enum|interface|type|trait|protocol) `;
const AFFIX = '[`"](?:[*…-]|\\.\\.\\.)?(?<name>[A-Za-z]+_?)\\*?[`"]';
const FORMS = [
  `^(?:(?:use|using|add|adding) )?(?:an? |the )?${AFFIX}(?: as an?)?(?: [\\w-]+)? (?<side>prefix|suffix)(?:es)?\\b`,
  `^(?<side>prefix|suffix|start|end)(?:ing)? (?:[\\w-]+ ){0,2}(?:names|functions|methods|types|classes|interfaces|tests|getters) with ${AFFIX}`,
].map((form) => new RegExp(form, 'i'));
/** Where the sentence is about names, `get_*` and `…Ctx` say the same. */
const STARRED = /^(?:use )?`(?:(?<name>[a-z]+_)\*|(?:\*|…|\.\.\.)(?<ending>[A-Z]\w+))`/;
const NOT_CODE = /\b(?:commit|PRs?\b|branch|title|file|variable|env|message|import|package|module)/i;

export function affixDrafts(subject: Subject): Draft[] {
  const { clause, passage } = subject;
  const context = `${passage.heading} ${passage.plain}`;
  const forms = /\bnam/i.test(context) ? [...FORMS, STARRED] : FORMS;
  const found = forms.map((form) => form.exec(clause.action)).find(Boolean);
  const { name, side = 'prefix', ending } = found?.groups ?? {};
  const affix = ending ?? name;
  if (!found || !affix || NOT_CODE.test(clause.action + passage.heading)) return [];
  const isSuffix = ending !== undefined || /suffix|end/i.test(side);
  const isType = /^[A-Z]/.test(affix);
  const start = affix.endsWith('_') ? affix : `${affix}${isType ? '[A-Z][a-z]' : '[A-Z_]'}`;
  const sample = isSuffix ? `One${affix}` : `${affix}${affix.endsWith('_') ? 'one' : 'One'}`;
  const sign = {
    regex: [
      isSuffix ? String.raw`(?:${TYPE}|${FUNCTION})\w+${affix}\b` : `${isType ? TYPE : FUNCTION}${start}`,
      ...(affix === 'should' ? [String.raw`\b(?:it|test)[( ]['"]should `] : []),
    ],
    stops: `${isType ? 'class' : 'def'} ${sample}`,
    passes: `x = ${sample}`,
  };
  const limits = limitsAfter(clause.action.slice(found[0].length), subject);
  return textDraft([sign], { ...limits, strength: 'remind', unseen: undefined }, subject);
}
