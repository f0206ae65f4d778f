import type { Clause } from '../clause.ts';
import { textDraft } from '../code-text.ts';
import type { Sign } from '../sign.ts';
import { FILLER, USE } from '../vocabulary.ts';
import type { Topic } from './topic.ts';

const ALTERS = /^(?:alter|modify|edit|touch) /i;
const USES = new RegExp(`^${USE} `, 'i');

/** A topic whose words are the object of "use", or stand alone as in "No wildcard imports". */
export function sign(
  words: string,
  files: string[] | undefined,
  // The build escapes other characters than ASCII in a way that RE2 cannot read, so such a pattern is a string.
  regex: RegExp | string,
  stops: string,
  passes: string,
  more: Partial<Sign> = {},
): Topic {
  return {
    says: `(?:(?:${USE}|creat(?:e|ing)|defin(?:e|ing)|commit(?:ting)?) )?${FILLER}(?:${words})`,
    core: words,
    drafts: (limits, subject, words) =>
      // "Don't alter the licence or copyright headers" does not rule out new ones.
      ALTERS.test(subject.clause.action) && !USES.test(words)
        ? []
        : textDraft(
            [{ regex: [typeof regex === 'string' ? regex : regex.source], in: files, stops, passes, ...more }],
            // "Unsafe negation" is something else than "unsafe".
            /^(?!(?:or|and|nor|on) )\w|^or \w+ as /.test(limits.rest) ? { ...limits, isNarrow: true } : limits,
            subject,
          ),
  };
}

/** The topic, silent on the clauses that use its words for something else. */
export const silentIf = (isOther: (clause: Clause) => boolean, topic: Topic): Topic => ({
  ...topic,
  drafts: (limits, subject, words) => (isOther(subject.clause) ? [] : topic.drafts(limits, subject, words)),
});
