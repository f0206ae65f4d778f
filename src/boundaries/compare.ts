import { isStricter } from '../base/decision.ts';
import { cutAt, EXCEPTION } from './bullet.ts';
import { ROLES } from './english.ts';
import type { Rulebook } from './judge.ts';
import type { Boundaries, Boundary } from './rule.ts';
import { stemsIn, wordsOf } from './words.ts';

const OBLIGATION = /\b(?:never|must|always|ask (?:first|before)|do not|don['’]t)\b/gi;

const keyOf = ({ verdict, text }: Boundary): string => `${verdict} ${text}`;
const subjectOf = ({ body }: Boundary): string => stemsIn(body).sort().join(' ');
const includesAll = (all: readonly string[], some: readonly string[]): boolean =>
  some.every((one) => all.includes(one));

function onlyIn(these: readonly Boundary[], others: readonly Boundary[]): Boundary[] {
  const known = new Set(others.map(keyOf));
  return these.filter((rule) => !known.has(keyOf(rule)));
}

/** True if the words are the old ones, and whatever was put among them is one more item of a list. */
function onlyListsMore(old: string, next: string): boolean {
  const isJoint = (text: string | undefined): boolean => /^(?:,|or|and)$/.test(text ?? '');
  const kept = wordsOf(old).filter(({ text }) => !isJoint(text));
  const words = wordsOf(next);
  let found = 0;
  let listing = false;
  for (const { text, stem } of words) {
    if (stem === kept[found]?.stem) {
      found++;
      listing = false;
    } else if (isJoint(text)) listing = true;
    else if (!listing || ROLES.has(text)) return false;
  }
  return found === kept.length;
}

/** True if the new rule certainly stops all that the old one did. In doubt it is false. */
function covers(next: Boundary, old: Boundary): boolean {
  const [oldScope, oldException] = cutAt(old.body, EXCEPTION);
  const [scope, exception] = cutAt(next.body, EXCEPTION);
  return (
    !isStricter(old.verdict, next.verdict) &&
    includesAll(next.terms, old.terms) &&
    includesAll(next.includes ?? [], old.includes ?? []) &&
    includesAll(next.alsoStops ?? [], old.alsoStops ?? []) &&
    includesAll(next.codeSpans, old.codeSpans) &&
    includesAll(old.exceptions, next.exceptions) &&
    (exception === '' || exception === oldException) &&
    onlyListsMore(oldScope, scope)
  );
}

/** The ways in which the new rules may stop less than the old. It errs toward reporting. */
export function weakenings(before: Rulebook, after: Rulebook): string[] {
  const added = onlyIn(after.rules, before.rules);
  const lost = onlyIn(before.rules, after.rules).filter(
    (old) => old.verdict !== 'ALLOW' && !after.rules.some((next) => covers(next, old)),
  );
  const permissions = after.unmatched === 'ALLOW' ? [] : added.filter(({ verdict }) => verdict === 'ALLOW');
  return [
    ...lost.map(({ file, line, text }) => `${file}:${line} is removed or softened: ${text}`),
    ...permissions.map(({ file, line, text }) => `${file}:${line} allows what had to be asked: ${text}`),
  ];
}

/** True if the text lost a "never", "must" or the like, in a rule or in prose. */
export function dropsObligation(before: string, after: string): boolean {
  return (after.match(OBLIGATION)?.length ?? 0) < (before.match(OBLIGATION)?.length ?? 0);
}

/** What is wrong with the bullets that a patch brings: one that repeats a rule, or one that gives no verdict. */
export function bulletRefusals(before: Boundaries, after: Boundaries): string[] {
  // Most rules are in both specs, and working out a subject takes time.
  const subjects = new Map<string, string>();
  const bySubject = (rules: readonly Boundary[]): Map<string, { first: Boundary; total: number }> => {
    const groups = new Map<string, { first: Boundary; total: number }>();
    for (const rule of rules) {
      const subject = subjects.get(rule.body) ?? subjectOf(rule);
      subjects.set(rule.body, subject);
      const { first = rule, total = 0 } = groups.get(subject) ?? {};
      groups.set(subject, { first, total: total + 1 });
    }
    return groups;
  };
  const old = bySubject(before.rules);
  const repeats = [...bySubject(after.rules)].flatMap(([subject, group]) => {
    const { first, total } = old.get(subject) ?? { ...group, total: 1 };
    if (group.total <= total) return [];
    return `it duplicates the rule at ${first.file}:${first.line} ("${first.text}"): edit that rule instead`;
  });
  const known = new Set(before.unclassified.map(({ text }) => text));
  const mute = after.unclassified
    .filter(({ text }) => !known.has(text))
    .map(({ text }) => `the bullet "${text}" gives no verdict: start it with Never, Ask first or Allow`);
  return [...repeats, ...mute];
}
