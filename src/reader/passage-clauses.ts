// What a passage rules out, with the label above it and the sentences beside it taken in.

import { type Clause, clauseOf, isAdvice, PREFERS } from './clause.ts';
import { clausesOf } from './clauses.ts';
import { forbids } from './labels.ts';
import type { Passage } from './passages.ts';
import { reworded } from './rewording.ts';

const CROSS = /^[❌🚫⛔✗]\s*/u;
const ORNAMENT = /^(?:[^\p{L}`]|(?:important|critical|note|warning|rule|tip|remember)s?\s*[:!)—-])+/iu;

/** "`docker compose exec` (not `run`)" leaves out the program. */
const OTHER_SUBCOMMAND = /`((?:docker(?: compose)?|git|cargo|npm|pnpm|yarn|go) )([a-z]+)` \(not `([a-z]+)`\)/;

export const sentenceOf = ({ plain }: Passage): string => plain.replace(ORNAMENT, '');

export function clausesIn(passage: Passage): Clause[] {
  const sentence = reworded(sentenceOf(passage).replace(OTHER_SUBCOMMAND, '`$1$2` (not `$1$3`)'));
  if (sentence.endsWith('?')) return [];
  const label = CROSS.test(passage.plain) ? forbids('never') : passage.label;
  const own = clausesOf(sentence);
  const first = own.find(({ isRemark }) => !isRemark);
  // An item with a "never" of its own does not take the label's.
  const isListed =
    label?.kind === 'forbids' &&
    !(first && /^[^`]*: $/.test(first.before)) &&
    !(first && !/[`]|\w \w+ \w/.test(first.before) && !first.wanted.startsWith(first.before.trim() || '\0'));
  // Under "Banned", "Use `a`, not `b`" rules out `b`. Under "Don't edit:", an item may say what to do instead.
  const isAside =
    /^use `[^`]+`[^`]*, not /i.test(sentence) ||
    (label?.kind === 'forbids' && label.verb !== '' && /^(?:regenerate|run|use|see|to|instead)\b/i.test(sentence));
  if (!isListed || isAside) return own.map((clause) => withAdvice(clause, passage));
  const named = label.verb ? sentence.replace(/(?<=^`[^`]+`) (?:is|are) .*/, '') : sentence;
  const item = label.strength === 'ask' ? named.replace(/^(?:before|when) (?=\w+ing )/i, '') : named;
  // Under "Ask before running", an item may bring its own verb.
  const verb = /ing$/.test(label.verb) && /^[a-z]+ing /i.test(item) ? '' : label.verb;
  const listed = clauseOf(label.strength, `${verb} ${item}`.trim());
  // In "Never: use `a` instead of `b`", it is `a` that is ruled out.
  const [action = '', wanted] = listed.action.split(/ (?:instead of|rather than) /);
  // "`a` - In commands, use `b`" says where the ban holds.
  const isPlaced = /^`.*` [—–-] (?:in|when|for) /i.test(item) && listed.strength === 'never';
  const clause = {
    ...listed,
    strength: isPlaced ? ('remind' as const) : listed.strength,
    action: action + label.limit,
    wanted: wanted ? `Use ${wanted}` : listed.wanted,
  };
  return [withAdvice(clause, passage)];
}

/** What to do instead may stand in the next sentence, or in the one before. */
function withAdvice(clause: Clause, { later, earlier }: Passage): Clause {
  const before = earlier.at(-1) ?? '';
  const advice = [isAdvice(later) ? later : '', PREFERS.test(before.replace(ORNAMENT, '')) ? before : ''].find(
    (sentence) => sentence && clausesOf(sentence).every(({ isRemark }) => isRemark),
  );
  return !clause.wanted && advice ? { ...clause, wanted: advice } : clause;
}
