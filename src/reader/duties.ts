// Sentences that say only what to do, where that leaves no doubt about what not to do: "Always use pnpm."

import { containerDrafts } from './containers.ts';
import type { Draft, Surroundings } from './draft.ts';
import { flagDrafts } from './flags.ts';
import { askedHabits } from './habits/find.ts';
import { rivalDrafts } from './libraries.ts';
import { managerDrafts, runnerDrafts } from './managers.ts';
import type { Passage } from './passages.ts';
import { plainerDuty } from './plainer.ts';
import { asSentence, splitInProse } from './prose.ts';
import { toolchainDrafts, wrapperDrafts } from './wrappers.ts';

const ON_BRANCH =
  /(?:^|\balways )(?:work (?:on|in)|create|use) (?:a )?(?:new |separate |dedicated )?(?:feature|topic) branch(?:es)?(?:\W*$| for (?:all|every|each|any)| before)|\b(?:must|should) be (?:developed|made|done) on a (?:new|feature|separate) branch/i;
/** Where a further duty starts: "Use pnpm, and run it from the root". */
const NEXT_DUTY =
  /; | ?[—–] ?| - | \((?=not |never |no )|(?:,? (?:and|but)|,) (?=(?:always|only|use|run|keep|prefer|pass|make|follow|check|never|do not|don't|avoid) )/gi;
const CONDITIONAL = /^(?:if|when|for|in|on|inside|within)\b/i;
/** A condition that holds whenever the command is run at all. */
const WHEN_RUN = /^(?:if|when(?:ever)?) (?:you )?(?:run|running|using|calling) /i;

function branchDraft(sentence: string): Draft[] {
  if (!ON_BRANCH.test(sentence)) return [];
  const examples = { stops: ['git commit -m x'], passes: ['git switch -c topic && git commit -m x'] };
  return [
    {
      strength: 'remind',
      command: ['git commit'],
      branch: ['main', 'master'],
      instead: asSentence(sentence),
      ...examples,
    },
  ];
}

function draftsOf(words: string, file: Surroundings, passage: Passage): Draft[] {
  const habits = askedHabits(words, passage);
  if (habits.length > 0) return passage.isHeading && !/^always /i.test(words) ? [] : habits;
  const onRun = (): Draft[] => [...flagDrafts(words, file, passage), ...runnerDrafts(words, file)];
  if (CONDITIONAL.test(words)) return WHEN_RUN.test(words) && !/^[^,]* (?:in|on|for) /.test(words) ? onRun() : [];
  return [
    ...managerDrafts(words, file),
    ...rivalDrafts(words, file),
    ...onRun(),
    ...wrapperDrafts(words, file, passage),
    ...toolchainDrafts(words),
    ...containerDrafts(words, file),
    ...branchDraft(words),
  ];
}

/** The duties of a sentence as a whole, or else those of its parts. */
export function dutyDrafts(sentence: string, file: Surroundings, passage: Passage): Draft[] {
  if (passage.command) return toolchainDrafts(sentence);
  const own = draftsOf(sentence, file, passage);
  const plainer = plainerDuty(sentence);
  const whole =
    own.length > 0 || plainer === sentence
      ? own
      : draftsOf(plainer, file, passage).map((draft): Draft => ({ ...draft, strength: 'remind' }));
  const parts = splitInProse(sentence, NEXT_DUTY);
  if (whole.length > 0 || parts.length < 2 || CONDITIONAL.test(sentence)) return whole;
  return parts.flatMap((part) => draftsOf(part, file, passage));
}
