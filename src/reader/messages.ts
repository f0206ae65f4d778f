// Checks on what an agent writes to git and to a forge: commit messages, pull requests and comments.

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import type { Clause } from './clause.ts';
import { COMMIT_TYPE } from './code-signs.ts';
import { type Draft, orNone, toneOf } from './draft.ts';
import type { Limits, Message } from './limits.ts';
import { isPath } from './names.ts';
import { escapeRegex } from './prose.ts';
import type { Sign } from './sign.ts';

export const WRITES_MESSAGE: Record<Message, string[]> = {
  commit: ['git commit'],
  pr: ['gh pr create', 'gh pr edit'],
  comment: ['gh pr comment', 'gh pr review', 'gh issue comment'],
  issue: ['gh issue create'],
};

export const ENDS_WITH_PERIOD = String.raw`\.$`;

/** A call, up to the text that it writes. */
const SAMPLE_CALL: Record<Message, string> = {
  commit: 'git commit -m',
  pr: 'gh pr create --title',
  comment: 'gh pr comment 1 --body',
  issue: 'gh issue create --title',
};

const ONLY_SUBJECTS =
  /^(?!.*\b(?:commits|bod(?:y|ies)|descriptions?|messages?|comments?|text)\b).*\b(?:titles?|subjects?)\b/i;

/** A check for the signs in the messages that the limits name. */
export function messageDraft(signs: readonly Sign[], limits: Limits, clause: Clause): Draft {
  const call = SAMPLE_CALL[limits.messages[0] ?? 'commit'];
  return {
    ...toneOf(clause, limits),
    command: [...new Set(limits.messages)].flatMap((kind) => WRITES_MESSAGE[kind]),
    part: ONLY_SUBJECTS.test(maskCode(`${clause.condition} ${clause.action}`)) ? 'subject' : undefined,
    text: orNone(signs.flatMap(({ text = [] }) => text)),
    regex: orNone(signs.flatMap(({ regex = [] }) => regex)),
    // What is asked for may start like what is not: `v1.2` for `v1`.
    unless_regex: orNone(
      codeSpansOf(clause.wanted)
        .filter((span) => signs.some(({ text = [] }) => text.some((one) => span !== one && span.startsWith(one))))
        .map(escapeRegex),
    ),
    stops: [`${call} '${signs[0]?.stops.replaceAll("'", '')}'`],
    passes: [`${call} 'Mend the parser'`],
  };
}

/** Spans that stand for any of their kind. */
const SAMPLES: Array<[sample: RegExp, sign: Sign]> = [
  [/^\(?#(?:\d+|N+|X+|number|issue)\)?$/i, { regex: [String.raw`[\s(]#\d`], stops: 'See #12' }],
  [/^@(?:mentions?|name|user(?:name)?)$/i, { regex: [String.raw`\s@\w`], stops: 'Thanks @kim' }],
  [
    /^(?:fix|close|resolve)\w* #/i,
    { regex: [String.raw`(?i)\b(?:fix|close|resolve)\w* (?:[\w./-]+)?#\d`], stops: 'Fixes #12' },
  ],
];

/** What a message looks like that holds one of these spans: `feat:`, `#123`. */
export function messageSigns(items: readonly string[]): Sign[] {
  // Several types stand for them all.
  const areTypes = items.length > 2 && items.every((item) => COMMIT_TYPE.test(item));
  return [...items, ...(areTypes ? ['feat:', 'fix:', 'chore:', 'docs:', 'refactor:'] : [])]
    .map((item) => item.replace(/\s*(?:<|\.\.\.|…).*/, '').replace(/(?<=\/\w+)_$/, '_*'))
    .filter((item) => item.length > 2 && !/'| [ABXY]\b/.test(item) && !isPath(item))
    .map(
      (one) =>
        SAMPLES.find(([sample]) => sample.test(one))?.[1] ??
        (one.endsWith('*')
          ? { regex: [escapeRegex(one.slice(0, -1))], stops: one }
          : { text: [one], stops: `${one} x` }),
    );
}
