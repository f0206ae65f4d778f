// Writes one more rule into an instruction file: in the section where it belongs, and as its neighbours are written.

import { linesOf, textOf } from '../../boundaries/lines.ts';
import type { Check } from '../../checks/check.ts';
import { escapeRegex } from '../../reader/prose.ts';
import { type Lesson, spansIn } from './lesson.ts';
import { type Item, type Slot, slotsOf } from './outline.ts';
import type { Shape } from './shape.ts';
import { widthOf, wrap } from './wrapping.ts';

export interface Rule extends Pick<Shape, 'verb' | 'object' | 'topic' | 'isDuty'>, Pick<Lesson, 'advice' | 'reason'> {
  verdict: Check['verdict'];
}

const RULES_HEADING =
  /\brules?\b|guid(?:eline|ance)|important|boundar|constraint|critical|never|don'?t|do not|gotcha|pitfall|\bsafety|instructions|reminder|conventions|practices|restrict|guardrail|notes/i;
const GENERAL_WORDS =
  /\b(?:general|golden|hard|core|key|global|common|other|additional|always-on|agents?|ai|claude|project|repo\w*|development|working|workflow|operational|best|patterns|things|what|to|for|and|the|of|do|not|actions|environment|guide|contributing|process|required|policy|management|with|essential|running|strategy)\b/gi;
const OTHER_HEADING =
  /overview|structure|architecture|layout|resources|references|links|example|troubleshoot|skills?\b|what (?:is|this)|contents|messages?\b|template|checklist|review|naming|descriptions?|titles?/i;
const DIRECTIVE =
  /\b(?:never|always|must|should|do not|don't|avoid|prefer|only)\b|^\W*(?:use|run|keep|add|follow|write|make|ensure|no|ask|check|include|create|update)\b/i;
const LEAD = /^(?:[❌🚫⛔]\s*)?(?:\*\*(?:never|do not|don't):?\*\*:?|never|do not|don't)(?= )/iu;
const BOLD_LABEL = /^\*\*[^*]{2,40}?(:\*\* |\*\*: |\*\* [-—–] |\.\*\* )/;
const WRITTEN_BY_TOOLS = /^(?:Lockfiles|Generated files|Snapshots)$/;
const NEARLY_GENERAL = /^(?:tool(?:s|ing)|commands|style)$/i;
const LONGEST = 240;

const share = (items: readonly Item[], pattern: RegExp): number =>
  items.filter(({ text }) => pattern.test(text)).length / (items.length || 1);

/** Patterns for the commands and paths that a related line would name, the most telling first. */
function cluesOf({ object, advice }: Rule): RegExp[] {
  const spans = spansIn(`${advice} ${object}`);
  const heads = spans.map((span) =>
    span.includes(' ') ? span.split(' ').slice(0, 2).join(' ') : span.replace(/\/[^/]*\/?$/, '/'),
  );
  return [...new Set([...spans, ...heads])].map((clue) => new RegExp(`(?<![\\w-])${escapeRegex(clue)}(?![a-z])`));
}

/** False for a list whose label or lead-in would change the rule's meaning, or that holds no rules. */
function canJoin({ items, label, leadIn, headings }: Slot, rule: Rule): boolean {
  if (items.length === 0) return true;
  if (label?.kind === 'forbids' && share(items, LEAD) < 0.5) {
    const isOwnVerb = !label.verb || label.verb.toLowerCase().includes(rule.verb);
    const isOfSituations = /\b(?:if|when)\W*$/i.test(leadIn || (headings[0] ?? ''));
    return (
      !rule.isDuty &&
      !isOfSituations &&
      isOwnVerb &&
      !label.limit &&
      (label.strength === 'ask') === (rule.verdict === 'ASK_FIRST')
    );
  }
  if (/^\W*(?:always|do|allowed)(?: do)?\W*$/i.test(leadIn || (headings[0] ?? ''))) return rule.isDuty === true;
  if (
    leadIn &&
    label?.kind !== 'forbids' &&
    !RULES_HEADING.test(leadIn) &&
    !rule.topic.headings.some((one) => one.test(leadIn) && leadIn.length < 30)
  )
    return false;
  const marker = items[0]?.marker ?? '';
  const isSteps =
    marker.includes('[') || (/\d/.test(marker) && !/\brules\b|guidelines|principles/i.test(headings[0] ?? ''));
  return isSteps ? share(items, /never|always|do not|don't|must/i) >= 0.5 : share(items, DIRECTIVE) >= 0.25;
}

/** How many words of a heading are about something other than the topic, or rules as such. */
function strayWords(heading: string, { verb, topic: { headings } }: Rule): number {
  if (verb === 'run' && /\bcommands\b/i.test(heading) && !/^\w+ing\b/.test(heading)) return 0;
  const rest = headings.reduce(
    (text, pattern) => text.replace(new RegExp(`\\S*(?:${pattern.source})\\S*`, 'i'), ''),
    heading,
  );
  const words =
    rest
      .replace(verb === 'run' ? '' : /\b(?:code|coding|style|quality)\b/gi, '')
      .replace(GENERAL_WORDS, '')
      .match(/\p{L}[\p{L}'-]+/gu) ?? [];
  const isOwn = (word: string): boolean =>
    RULES_HEADING.exec(word)?.index === 0 || headings.some((pattern) => pattern.test(word));
  return words.filter((word) => !isOwn(word)).length;
}

function fitness(slot: Slot, rule: Rule): number {
  const { items, label, section, leadIn } = slot;
  const [heading = '', ...above] = slot.headings;
  const topical = (text: string): number => {
    const rank = rule.topic.headings.findIndex((pattern) => pattern.test(text));
    return rank < 0 ? 0 : ([5, 3.5][rank] ?? 2.5);
  };
  const own = `${heading} ${leadIn.length < 30 ? leadIn : ''}`;
  const nearness = Math.max(topical(own), topical(above.join(' ')) / 2);
  const isBans = label?.kind === 'forbids';
  const strays = strayWords(heading, rule);
  // A heading of bans has a word or two for that: "Anti-patterns to avoid".
  const stray = isBans && !leadIn && strays <= 2 ? 0 : strays;
  // General rules under a heading of another subject hold for that subject.
  const isUnderOther = nearness === 0 && above.length > 0 && strayWords(above[0] ?? '', rule) > 0;
  const isOffTopic = stray > 0 && topical(own) < 3;
  const alike = new RegExp(`(?:never|do not|don't)\\W* ${escapeRegex(rule.verb)} \``, 'i');
  const scores = [
    nearness,
    Math.min(1.5 * cluesOf(rule).filter((clue) => clue.test(section)).length, 3),
    isBans && !isOffTopic ? 4.5 : RULES_HEADING.test(own) && stray === 0 ? 1.5 : 0,
    items.length > 0 ? 1 + share(items, DIRECTIVE) + 1.5 * Math.min(1, 3 * share(items, /never|do not|don't/i)) : 0,
    Math.min(2, items.filter(({ text }) => alike.test(text)).length),
    isOffTopic ? (NEARLY_GENERAL.test(heading) ? -3 : -6) : -1.5 * Math.min(stray, 3),
    isUnderOther ? -3 : 0,
    OTHER_HEADING.test(heading) || /architecture|overview/i.test(above[0] ?? '') ? -2.5 : 0,
    heading === '' ? -0.5 : 0,
    section.includes('\n') || heading === '' ? 0 : -4,
  ];
  return scores.reduce((sum, score) => sum + score);
}

/** The way in which most of these lines say "never". */
function leadOf(lines: readonly string[]): string | undefined {
  const leads = lines.flatMap((line) => (LEAD.exec(line) ?? LEAD.exec(line.replace(/^\*\*/, '')))?.[0] ?? []);
  const uses = (lead: string): number => leads.filter((other) => other === lead).length;
  return leads.filter((lead) => /^\W*[A-Z]/u.test(lead)).toSorted((a, b) => uses(b) - uses(a))[0];
}

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

function gerund(verb: string): string {
  return `${verb.replace(/e$/, '').replace(/^(?:run|commit)$/, (all) => all + all.slice(-1))}ing`;
}

function openingOf({ verb, verdict, isDuty }: Rule, { items, label }: Slot, text: string): string {
  const lead = leadOf(items.map((item) => item.text));
  if (isDuty) return `${/^\W*ALWAYS /m.test(text) ? 'ALWAYS' : 'Always'} ${verb} `;
  if (label?.kind === 'forbids' && items.length > 0 && share(items, /^\W*(?:never|do not|don't|ask)\b/i) < 0.5) {
    const mark = /^[❌🚫⛔]\s*/u.exec(items[0]?.text ?? '')?.[0] ?? '';
    return label.verb ? mark : `${mark}${capital(share(items, /^\W*\w+ing\b/) >= 0.5 ? gerund(verb) : verb)} `;
  }
  if (verdict === 'ASK_FIRST') return `Ask before ${gerund(verb)} `;
  const everywhere = text.split(/^\s*(?:[-*+]|\d+\.) |\n|(?<=\.) /m);
  return `${lead ?? leadOf(everywhere)?.replace(/^[^\w*]+|:/gu, '') ?? 'Never'} ${verb} `;
}

function sentenceOf(rule: Rule, slot: Slot, text: string): string {
  const { object, advice, isDuty } = rule;
  const reason = /\bfiles\b/.test(object) ? rule.reason.replace(/^it(?: is|'s) /, 'they are ') : rule.reason;
  const stop = slot.items.length > 0 && share(slot.items, /[.!]\W*$/) < 0.5 ? '' : '.';
  const isByHand =
    rule.verb === 'edit' &&
    (/generat|\brun\b|changeset/.test(`${reason} ${advice}`) || WRITTEN_BY_TOOLS.test(rule.topic.title));
  const ban = `${openingOf(rule, slot, text)}${object}${isByHand ? ' by hand' : ''}`.trimEnd();
  const isRestated = isDuty || (/ without `|directly$/.test(object) && object.includes(spansIn(advice)[0] ?? '\0'));
  const instead =
    advice && !isRestated
      ? `; ${advice}${advice.length < 50 && !/\bfirst$|^le(?:ave|t) /.test(advice) ? ' instead' : ''}`
      : '';
  const why = reason && (instead ? ` (${reason})` : `; ${reason}`);
  return `${[ban + why + instead, ban + instead].find((one) => one.length <= LONGEST) ?? ban}${stop}`;
}

/** The text with the rule in it, the rule's sentence, and the heading above it. */
export function withRule(text: string, rule: Rule): { text: string; sentence: string; heading: string } {
  const lines = linesOf(text);
  const end: Slot = { headings: [], section: '', items: [], leadIn: '', isLoose: true, endLine: lines.length };
  const ranked = slotsOf(text).flatMap((slot) => (canJoin(slot, rule) ? [{ slot, score: fitness(slot, rule) }] : []));
  const slot = ranked.toSorted((a, b) => b.score - a.score)[0]?.slot ?? end;
  const { items } = slot;
  const sentence = sentenceOf(rule, slot, text);
  const isNumbered = /\d/.test(items[0]?.marker ?? '');
  const related = cluesOf(rule)
    .filter(({ source }) => !source.includes('\\/('))
    .map((clue) => items.findLast((item) => clue.test(item.text)));
  const neighbour = (isNumbered ? undefined : related.find(Boolean)) ?? items.at(-1);
  const marker = neighbour?.marker.replace(/\d+/, (number) => String(Number(number) + 1)) ?? '';
  const ending =
    share(items, BOLD_LABEL) > 0.6 ? items.map((item) => BOLD_LABEL.exec(item.text)?.[1]).find(Boolean) : '';
  const line = `${marker}${ending ? `**${rule.topic.title}${ending}` : ''}${sentence}`;
  const gap = slot.isLoose && lines.length > 0 ? [''] : [];
  const wrapped = wrap(line, widthOf(text));
  const added = [...gap, ...(gap.length + wrapped.length <= 2 ? wrapped : [line])];
  const at = neighbour?.endLine ?? slot.endLine;
  return { text: textOf(lines.toSpliced(at, 0, ...added)), sentence, heading: slot.headings[0] ?? '' };
}
