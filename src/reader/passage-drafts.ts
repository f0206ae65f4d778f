// Asks each part of the reader about a passage, and settles between their drafts.

import { affixDrafts } from './affixes.ts';
import { bannedWordDrafts } from './banned-words.ts';
import type { Clause } from './clause.ts';
import { commandWordDrafts } from './command-words.ts';
import { conventionDrafts } from './conventions.ts';
import { type Draft, limitsAfter, type Subject, type Surroundings } from './draft.ts';
import { dutyDrafts } from './duties.ts';
import { generatedDrafts, listedDrafts, pointingDrafts, submoduleDrafts } from './generated.ts';
import { bannedHabits } from './habits/find.ts';
import { contentDrafts, maintainedDrafts } from './kept-files.ts';
import { labelOf } from './labels.ts';
import { layerDrafts } from './layers.ts';
import { leftoverDrafts } from './leftovers.ts';
import { libraryDrafts } from './libraries.ts';
import { markedFileDrafts } from './marked-files.ts';
import { messageStyleDrafts } from './message-style.ts';
import { namedDrafts } from './named.ts';
import { newFileDrafts } from './new-files.ts';
import { orderDrafts } from './order.ts';
import { sentenceOf } from './passage-clauses.ts';
import type { Passage } from './passages.ts';
import { placementDrafts } from './placement.ts';
import { withNamedObject } from './pronouns.ts';
import { reasonDrafts } from './reasons.ts';
import { toolDrafts } from './tools.ts';
import { topicDrafts } from './topics/find.ts';
import { EDIT } from './vocabulary.ts';
import { workplaceDrafts } from './workplace.ts';
import { rawToolDrafts } from './wrappers.ts';

const EDITS = new RegExp(`^${EDIT} `, 'i');

function clauseDrafts(subject: Subject): Draft[] {
  if (!subject.clause.action) return dutyDrafts(subject.clause.wanted.replace(/\W*$/, '`'), subject, subject.passage);
  if (limitsAfter('', subject).isHopeless) return [];
  let { drafts, isTaken, isDrafted } = topicDrafts(subject);
  drafts.push(...bannedWordDrafts(subject), ...affixDrafts(subject), ...libraryDrafts(subject));
  if (subject.clause.isRemark)
    return [...drafts, ...bannedHabits(subject, drafts), ...messageStyleDrafts(subject, drafts)].filter(
      ({ regex, line_regex, branch }) => branch ?? regex ?? line_regex,
    );
  const pointed = pointingDrafts(subject);
  drafts.push(...(pointed.length > 0 ? pointed : namedDrafts(subject, isTaken)));
  drafts.push(...bannedHabits(subject, drafts));
  const onMessages = messageStyleDrafts(subject, drafts);
  // What a message must not hold may stand in a file.
  if (onMessages.length > 0 && !/\b(?:anywhere|everywhere|code|prose|docs|files)\b/i.test(subject.passage.plain))
    drafts = drafts.filter(({ command, path }) => command ?? path);
  drafts.push(...onMessages, ...commandWordDrafts(subject));
  if (drafts.length === 0) drafts.push(...rawToolDrafts(subject), ...contentDrafts(subject), ...newFileDrafts(subject));
  return [...drafts, ...leftoverDrafts(subject, drafts, isDrafted), ...markedFileDrafts(subject)];
}

/** In a list such as "single quotes, no semicolons", each item is a rule of its own. */
function overlap(one: Draft, other: Draft, isList: boolean): boolean {
  if (isList && one.regex && other.regex && !one.command) return one.regex[0] === other.regex[0];
  if (!one.command || !other.command) return !one.command && !other.command && !one.path;
  const programs = one.command.map((command) => command.split(' ')[0]);
  return other.command.some((command) => programs.includes(command.split(' ')[0]));
}

export function draftsOf(passage: Passage, clauses: readonly Clause[], file: Surroundings): Draft[] {
  const sentence = sentenceOf(passage);
  // "Never commit" over a list is about the list.
  const own = passage.isHeading || passage.plain.endsWith(':') ? labelOf(sentence) : undefined;
  if ((own?.kind === 'forbids' && own.verb) || /^(?:never|do not|don't) \w+:$/i.test(sentence)) return [];
  const stated = clauses.flatMap((clause) => clauseDrafts(withNamedObject({ ...file, clause, passage })));
  const layers = stated.length > 0 && !/\bbut (?:must )?not\b|→/.test(sentence) ? [] : layerDrafts(sentence, file);
  if (layers.length > 0) return layers;
  const order = orderDrafts(passage, file);
  stated.push(...toolDrafts(passage, clauses, stated, file), ...workplaceDrafts(sentence, passage));
  if (order.length > 0) return [...order, ...stated.filter(({ command }) => command?.[0] !== order[0]?.command?.[0])];
  if (passage.label?.kind === 'forbids') return stated;
  // A duty beside a prohibition is often the same rule, said the other way round.
  const isList = clauses.every(({ isRemark }) => isRemark);
  const duties = dutyDrafts(sentence, file, passage).filter(
    (duty) => !stated.some((one) => overlap(one, duty, isList)),
  );
  const named = stated.flatMap(({ path }) => path ?? []);
  const called = generatedDrafts(passage, file);
  const isBanned = clauses.some(({ action }) => EDITS.test(action));
  const generated = (called.length > 0 ? called : listedDrafts(passage, isBanned, file)).filter(
    ({ path }) => !path?.some((one) => named.includes(one)),
  );
  const placed =
    stated.length > 0
      ? []
      : [
          ...submoduleDrafts(passage, file),
          ...placementDrafts(sentence, file),
          ...(generated.length > 0 ? [] : maintainedDrafts(passage, file)),
          ...reasonDrafts(sentence),
        ];
  return [...stated, ...generated, ...placed, ...duties, ...conventionDrafts(sentence, passage)];
}
