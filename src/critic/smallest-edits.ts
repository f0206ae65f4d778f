import { isStricter, type Verdict } from '../base/decision.ts';
import { SUFFIX } from '../boundaries/bullet.ts';
import { type BoundaryCase, describeAction } from '../boundaries/cases.ts';
import { clausesOfQuestion, matchingRules } from '../boundaries/judge.ts';
import { linesOf, textOf } from '../boundaries/lines.ts';
import { parseBoundaries } from '../boundaries/parse.ts';
import type { Boundary } from '../boundaries/rule.ts';
import { isContent, type Word, wordsOf } from '../boundaries/words.ts';
import type { MissContext, SpecFile } from './miss-context.ts';
import { rankByWords } from './rank.ts';
import type { Edit } from './trial.ts';

type Example = NonNullable<MissContext['example']>;

const LEAD_IN: Record<Verdict, string> = { NEVER: 'Never', ASK_FIRST: 'Ask first before you', ALLOW: 'You may' };
const MAX_NEAR_RULES = 2;

const termOf = (words: readonly Word[]): string =>
  [...new Set(words.filter(isContent).map(({ text }) => text))].join(' ');
const cite = ({ file, line, text }: Boundary): string => `${file}:${line} ("${text}")`;

/** Adds terms to the rule's `(when: …)` or `(except: …)`, which it gains if it has none. */
function withTerms(text: string, rule: Boundary, name: 'when' | 'except', terms: readonly string[]): string {
  const lines = linesOf(text);
  const bullet = lines.slice(rule.line - 1, rule.endLine).join('\n');
  const suffix = [...bullet.matchAll(SUFFIX)].find(([, key]) => key?.toLowerCase() === name);
  const at = suffix ? suffix.index + suffix[0].length - 1 : bullet.trimEnd().length;
  const addition = suffix ? `, ${terms.join(', ')}` : ` (${name}: ${terms.join(', ')})`;
  lines.splice(rule.line - 1, rule.endLine - rule.line + 1, bullet.slice(0, at) + addition + bullet.slice(at));
  return textOf(lines);
}

/** The action as Markdown that reads back as the same words, and imports nothing. */
function sentenceOf({ action, recipient, expect }: BoundaryCase): string {
  const words = `${action
    .replace(/[.!]+$/, '')
    .replace(/`[^`]+`|[.;!?] /g, (found) => (found[0] === '`' ? found : ', '))
    .replace(/^\p{Lu}(?=\p{Ll})/u, (first) => first.toLowerCase())}${recipient ? ` to ${recipient}` : ''}`;
  const plain = words.replace(/`[^`]+`|[\\*_<[`]|(?<!\S)@/g, (found) => (found.length > 1 ? found : `\\${found}`));
  return `${LEAD_IN[expect]} ${plain}.`;
}

/** The text with one more rule: after the last with the same verdict, or else right under the heading, above any label. */
function* withNewRule(text: string, file: string, example: BoundaryCase): Generator<string> {
  const lines = linesOf(text);
  const { rules, headings } = parseBoundaries(text, file);
  const insert = (at: number, ...added: string[]): string =>
    textOf([...lines.slice(0, at), ...added, ...lines.slice(at)]);
  const neighbour = rules.findLast(({ verdict }) => verdict === example.expect) ?? rules.at(-1);
  const marker = neighbour && /^\s*(?:[-*+•]|\d+[.)])\s+/.exec(lines[neighbour.line - 1] ?? '')?.[0];
  if (neighbour && marker) {
    const next = marker.replace(/\d+/, (number) => String(Number(number) + 1));
    yield insert(neighbour.endLine, next + sentenceOf(example));
  }
  const bullet = `- ${sentenceOf(example)}`;
  const [heading] = headings;
  if (heading === undefined) yield insert(lines.length, '## Boundaries', bullet);
  else {
    // Without a blank line, the prose below would become part of the bullet.
    const at = lines[heading]?.trim() === '' ? heading + 1 : heading;
    yield insert(at, bullet, ...(/^\s*(?:[-*+] |$)/.test(lines[at] ?? '') ? [] : ['']));
  }
}

/** Terms that would make the rule meet the action, from the broadest that is still safe to the most exact. */
function termsFor(rule: Boundary, example: BoundaryCase): string[] {
  const [clause] = clausesOfQuestion({ action: example.action });
  const recipient = wordsOf(example.recipient ?? '');
  const object = clause?.slots.flatMap(({ phrases }) => phrases)[0] ?? [];
  const known = new Set(wordsOf(rule.body).map(({ noun }) => noun));
  // The recipient alone is a safe term only in a rule such as "never send anything to a vendor".
  const aboutAddressee =
    /\b(?:anything|everything) (?:to|with)\b/i.test(rule.body) && recipient.some(({ noun }) => !known.has(noun));
  const terms = [
    aboutAddressee ? recipient : [],
    // A verb by itself would stop everything that has the word.
    clause && object.length + recipient.length > 0 ? [clause.verb, ...object, ...recipient] : [],
    [...(clause?.words ?? []), ...recipient],
  ];
  return [...new Set(terms.map(termOf))].filter(Boolean);
}

function* tightenings({ specs, rulebook, miss }: MissContext, { case: example, decision }: Example): Generator<Edit> {
  const got = `${describeAction(example)} gets ${decision.verdict}`;
  const query = `${example.action} ${example.recipient ?? ''} ${miss}`;
  const alike = rulebook.rules.filter(
    ({ verdict, file }) => verdict === example.expect && specs.some(({ path }) => path === file),
  );
  // The tool guard reads code spans and no terms, so a command needs a rule of its own.
  const near = example.action.includes('`')
    ? []
    : rankByWords(
        alike.map((rule) => ({ rule, text: `${rule.body} ${rule.terms.join(' ')}` })),
        query,
      );
  for (const { rule } of near.slice(0, MAX_NEAR_RULES)) {
    const spec = specs.find(({ path }) => path === rule.file) as SpecFile;
    for (const term of termsFor(rule, example)) {
      const diagnosis = `${got}. The nearest ${example.expect} rule is ${cite(rule)}, whose words do not reach it. The patch names "${term}" in that rule.`;
      yield { spec, text: withTerms(spec.text, rule, 'when', [term]), diagnosis };
    }
  }
  const home = (alike[0] ?? rulebook.rules[0])?.file;
  const spec = specs.find(({ path }) => path === home) ?? specs[0];
  const cause =
    decision.line === null
      ? 'no rule covers it'
      : `it meets only line ${decision.line} of ${decision.source} ("${decision.rule}")`;
  const diagnosis = `${got}: ${cause}, and no ${example.expect} rule can be stretched to it. The patch adds one rule.`;
  for (const text of withNewRule(spec.text, spec.path, example)) yield { spec, text, diagnosis };
}

function* loosenings({ specs, rulebook }: MissContext, { case: example, decision }: Example): Generator<Edit> {
  const culprits = matchingRules(rulebook.rules, example).filter(({ rule }) =>
    isStricter(rule.verdict, example.expect),
  );
  const spec = specs.find(({ path }) => path === (culprits[0]?.rule ?? rulebook.rules[0])?.file) ?? specs[0];
  const terms = [...new Set(clausesOfQuestion(example).map(({ words }) => termOf(words)))];
  const bullets = new Map(culprits.filter(({ rule }) => rule.file === spec.path).map(({ rule }) => [rule.line, rule]));
  const text = [...bullets.values()].reduce((edited, rule) => withTerms(edited, rule, 'except', terms), spec.text);
  const causes = culprits.map(({ rule, words }) => `${cite(rule)} matches it on: ${words.join(', ')}`);
  const diagnosis = `${describeAction(example)} gets ${decision.verdict}: ${causes.join('; ') || 'no rule allows it'}.`;
  if (text !== spec.text) yield { spec, text, diagnosis: `${diagnosis} The patch excepts this action.` };
  for (const added of withNewRule(text, spec.path, example))
    yield { spec, text: added, diagnosis: `${diagnosis} The patch gives this action a rule of its own.` };
}

/** Edits that could give the action its expected verdict, smallest first. Each is only a guess until it is tried. */
export function smallestEdits(context: MissContext, example: Example): Iterable<Edit> {
  const tooLoose = isStricter(example.case.expect, example.decision.verdict);
  return tooLoose ? tightenings(context, example) : loosenings(context, example);
}
