import type { Verdict } from '../base/decision.ts';

/** A sentence's verdict, and what is left of it without the words that gave the verdict. */
export interface Reading {
  verdict: Verdict;
  body: string;
}

const SUBJECT = String.raw`(?:(?:please|always|you|i|we|(?:the |an? )?(?:agent|assistant)s?|are|am|is)\s+)*`;
const OBLIGED = String.raw`(?:(?:must|should|shall|will|needs? to|ha(?:ve|s) to|always|first|stop and|pause and)\s+)*`;
const SOMEONE = String.raw`(?:[\w'-]+\s+){0,4}?`;
const CONSENT = '(?:approval|permission|confirmation|consent|sign-?off|go-ahead|authori[sz]ation|ok|okay)';
const ASK = String.raw`(?:ask|confirm|check(?: in)? with|consult|(?:get|obtain|seek|request|requires?|needs?|wait for)\s+${SOMEONE}${CONSENT})`;
const NOT = "(?:do not|don'?t|(?:must|should|shall|may|can|will) ?not|mustn'?t|shouldn'?t|can'?t|won'?t)";
const BANNED = '(?:forbidden|prohibited|banned|disallowed|off[- ]limits|(?:not|never) (?:allowed|permitted|ok|okay))';
const FINE = '(?:allowed|permitted|fine|ok|okay|safe)';
// Only a label has this: in "Never do: x" and "Don'ts", "do" is no part of the action.
const LABEL_DO = String.raw`(?:\s+do(?: this| these| the following)?(?=\s*(?:[:–—]|$)))?`;

const opening = (words: string): RegExp => new RegExp(String.raw`^${SUBJECT}(?:${words})(?![\w']|-\w)`, 'i');
const closing = (words: string): RegExp => new RegExp(String.raw`(?:${words})[\s.!]*$`, 'i');

/** In order: the first that fits decides. */
const FORMS: ReadonlyArray<readonly [RegExp, Verdict]> = [
  [opening(`(?:${NOT}|never) (?:hesitate|be afraid|forget)(?: to)?`), 'ALLOW'],
  [opening(`(?:(?:no|${NOT}) need to ask|${NOT} ask (?:first|before))(?: first)?(?: before)?`), 'ALLOW'],
  [opening(`(?:(?:must|should|shall|may|can|will) )?never(?:,? ever)?${LABEL_DO}|don'?ts`), 'NEVER'],
  [opening(`${NOT}(?: ever)?${LABEL_DO}|${BANNED}(?: to)?|under no circumstances|refuse to|forbid|deny|no`), 'NEVER'],
  [opening(String.raw`${OBLIGED}${ASK}\s+${SOMEONE}(?:before|prior to)`), 'ASK_FIRST'],
  [opening(String.raw`${OBLIGED}${ASK}\s+${SOMEONE}first(?: (?:for|when|if|about|to)\b)?`), 'ASK_FIRST'],
  [
    opening(`${OBLIGED}(?:ask[-_]first|${ASK}|${CONSENT} (?:is )?(?:required|needed))(?: (?:for|when|if|to))?`),
    'ASK_FIRST',
  ],
  [closing(String.raw`\b(?:is|are) (?:strictly )?${BANNED}|[:–—] ?(?:never|${BANNED})`), 'NEVER'],
  [closing(String.raw`(?:[,:–—]| -) ?${OBLIGED}${ASK}(?: [\w'-]+){0,3}`), 'ASK_FIRST'],
  [closing(String.raw`\b(?:requires?|needs?) ${SOMEONE}${CONSENT}(?: first| from(?: [\w'-]+){1,3})?`), 'ASK_FIRST'],
  [opening(`allow|permit|may|can|feel free to|free to|(?:it is |it's )?${FINE}(?: to)?${LABEL_DO}`), 'ALLOW'],
  [new RegExp(String.raw`^(?:you (?:must |should )?)?always\b${LABEL_DO}|^do(?:'?s)?(?=\s*(?::|$))`, 'i'), 'ALLOW'],
  [closing(String.raw`\b(?:is|are) (?:always )?${FINE}`), 'ALLOW'],
];

/** "Never deploy without approval" and "deploy only after asking" both mean: ask first. */
const ON_CONSENT = new RegExp(
  String.raw`,?\s+(?:(?:without|(?:only )?(?:with|after)|except with)\s+${SOMEONE}(?:${CONSENT}|asking|checking with|being (?:asked|told))` +
    String.raw`|(?:unless|until|only (?:if|when|after))\s+${SOMEONE}(?:ask(?:s|ed)?|approves?d?|confirm(?:s|ed)?|agrees?|says? so|told|instructed|requests?(?:ed)?))\b.*$`,
  'i',
);

/** "In production, never drop a table." */
const SETTING = /^((?:in|on|for|when|while|during|if) [^,]+), (.+)/i;

const MARKS: ReadonlyArray<readonly [RegExp, Verdict]> = [
  [/[🚫❌⛔🛑✖✗✘🔴]|:(?:no_entry\w*|x):/u, 'NEVER'],
  [/[⚠❓✋🟡]|:(?:warning|question):/u, 'ASK_FIRST'],
  [/[✅✔✓☑👍🟢]|:(?:white|heavy)_check_mark:/u, 'ALLOW'],
];

/** Emoji, check boxes, numbers and quotation marks in front of the first word. */
const DECORATION = /^(?::\w+:|\[[ xX]\]|\d+[.)]\s|[^\p{L}\p{N}`~./])+/u;

export function undecorated(text: string): string {
  return text.replace(DECORATION, '');
}

function tidy(body: string): string {
  return body.replace(/^(?:[\s:,–—-]|\.\s|(?:before|you)\b)+/i, '').replace(/[\s.!:,;]+$/, '');
}

function readWords(sentence: string): Reading | null {
  for (const [form, verdict] of FORMS) {
    if (form.test(sentence)) return { verdict, body: tidy(sentence.replace(form, '')) };
  }
  return null;
}

/** The verdict that a sentence states, by its words or its emoji; null if it states none. */
export function readVerdict(sentence: string): Reading | null {
  const marked = MARKS.find(([mark]) => mark.test(DECORATION.exec(sentence)?.[0] ?? ''))?.[1];
  const words = undecorated(sentence);
  const stated = readWords(words);
  // "🚫 Allow anonymous logins" forbids it.
  if (marked && (!stated || (stated.verdict === 'ALLOW' && marked !== 'ALLOW')))
    return { verdict: marked, body: tidy(words) };
  if (stated?.verdict === 'ALLOW') return readLabelled(stated);
  const [, setting, rest] = (!stated && SETTING.exec(words)) || [];
  const within = rest ? readWords(rest) : null;
  if (within?.body) return { verdict: within.verdict, body: `${within.body} ${setting}` };
  if (!stated && /\bonly\b/i.test(words) && ON_CONSENT.test(words)) return { verdict: 'ASK_FIRST', body: tidy(words) };
  return stated;
}

/** "Always: ask before deploying" is no permission. */
function readLabelled(outer: Reading): Reading {
  const inner = readWords(outer.body);
  return inner && inner.verdict !== 'ALLOW' ? inner : outer;
}

/** Settles a reading whose body makes the action depend on a person's consent. */
export function withConsent({ verdict, body }: Reading): Reading {
  const regardless = /,?\s+(?:(?:not )?even (?:with|if|when|after)|with or without)\b.*/i;
  if (regardless.test(body)) return { verdict, body: body.replace(regardless, '') };
  const condition = ON_CONSENT.exec(body);
  if (!condition || (verdict === 'NEVER' && /^,?\s+(?:with|after)\b/i.test(condition[0]))) return { verdict, body };
  // "You may read files without asking" stays a permission.
  const waived = verdict === 'ALLOW' && /^,?\s+without\b/i.test(condition[0]);
  return {
    verdict: waived ? 'ALLOW' : 'ASK_FIRST',
    body: tidy(body.slice(0, condition.index).replace(/^only\s+/i, '')),
  };
}
