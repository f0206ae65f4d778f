// Sentences that name the action first, and rule it out after: "`x` is forbidden", "Commit only when asked".

import { codeSpansOf } from '../boundaries/bullet.ts';
import { type Clause, clauseOf, isAdvice, lastPart, type Strength } from './clause.ts';
import { isCommand } from './names.ts';
import { findInProse } from './prose.ts';

const BANNED =
  / (?:is|are) (?:\w+ly )?(?:(?<never>forbidden|banned|prohibited|disallowed|blocked(?= by policy)|not (?:allowed|permitted))|(?<locked>off[- ]limits|out of scope|read-only|frozen|immutable)|(?<soft>discouraged))\b|(?<ask>(?<!not|n't|never) (?:always )?(?:requires?|needs?) (?:\w+ ){0,2}(?:approval|permission|confirmation|sign-off(?= from| by)|discussion)(?: (?:from|by|with) \w+(?: \w+)?)?)\b/i;
const ONLY_IF_ASKED =
  /^(?:(?:(?:you|(?:the )?agents?) (?:must|should|may|can|will) )?only (?<first>.+?)|(?<second>.+?) only) (?:when|if|after|once|upon|on|with) (?:[\w']+ ){0,6}?(?:ask|request|instruct|told|tells|says|approv|confirm|permission)/di;
const SPANS = '(`_+`(?:,?(?: and| or)? `_+`)*)';
/** Rules with no negative word. The first group is what the verb must not be done to. */
const OTHER_FORMS: Array<[RegExp, Strength, verb: string]> = [
  [
    new RegExp(`^(?:leave|keep) (?:the )?${SPANS}(?: \\w+)? (?:untouched|alone|unchanged|as is)\\W*(?:$|[;—])`, 'di'),
    'never',
    'edit',
  ],
  [
    new RegExp(
      `^treat (?:the |files (?:in|under) )?${SPANS}(?: \\w+)? as (?:read-only|immutable|generated|frozen)`,
      'di',
    ),
    'never',
    'edit',
  ],
  [
    new RegExp(
      `\\b(?:running|calling|invoking) ${SPANS} directly (?:will |may )?(?:fails?|hangs?|won't work|does not work)`,
      'di',
    ),
    'remind',
    'run',
  ],
  [
    new RegExp(
      `(?:^|[;:] )(?:the )?${SPANS}(?: \\w+| CLI command)? (?:(?:is|are) |[—–-] )?(?:deprecated|obsolete|being phased out)(?: alias(?:es)?)?(?=\\W*$| ?[,;:(—–-]| and | in favou?r)`,
      'di',
    ),
    'remind',
    'use',
  ],
  [
    new RegExp(
      `^(?:using |running )?(?:plain |bare )?${SPANS} (?:commands )?(?:won't|will not|does not|doesn't) work(?: here)?(?=[,;]? ?[—–-]? ?use |,? (?:since|because) |\\W*$)`,
      'di',
    ),
    'remind',
    'run',
  ],
  [
    new RegExp(`\\b(?:changes|edits) (?:to|in) ${SPANS} (?:will be|are|get) (?:overwritten|lost)`, 'di'),
    'remind',
    'edit',
  ],
  [
    new RegExp(
      `^${SPANS}(?: [—–-]|:) .*(?:\\(CI[- ]only\\)|\\b(?:leave (?:it|this|these) to CI|only (?:when|if) (?:the user )?(?:explicitly )?(?:ask|request))|; not for .* unless the user)`,
      'di',
    ),
    'remind',
    'run',
  ],
  [new RegExp(`^(?:use|run) ${SPANS} only (?:for|as an?) (?:explicit|last resort)`, 'di'), 'remind', 'use'],
  [new RegExp(`^${SPANS}(?: is| are| [—–-]) [^\`]{1,60}[—–;(-] ?use \`_+\` instead\\b(?! of)`, 'di'), 'remind', 'use'],
  [new RegExp(`^skip ${SPANS} ?[—–;:-] ?it `, 'di'), 'remind', 'run'],
  [new RegExp(`^(?:always )?replace ${SPANS} with \``, 'di'), 'remind', 'use'],
  [new RegExp(`^${SPANS}[^\`]{0,60}[(,—–-] ?read-only(?:\\)|\\W*$)`, 'di'), 'remind', 'edit'],
];

export function trailingVerdict(sentence: string): Clause[] {
  for (const [pattern, strength, verb] of OTHER_FORMS) {
    const object = findInProse(sentence, pattern)?.indices?.[1];
    if (!object) continue;
    const rest = sentence
      .slice(object[1])
      .replace(/^ with (?=`)/, ', use ')
      .replace(/^[^,;—]*/, '');
    return [{ ...clauseOf(strength, `${verb} ${sentence.slice(...object)}`), wanted: isAdvice(rest) ? rest : '' }];
  }
  const asked = findInProse(lastPart(sentence), ONLY_IF_ASKED)?.indices?.groups;
  const range = asked?.first ?? asked?.second;
  if (range) return [clauseOf('remind', `${lastPart(sentence).slice(...range)} unless asked`)];
  const found = findInProse(sentence, BANNED);
  if (!found) return [];
  const { locked, soft, ask } = found.groups ?? {};
  // In "names use `a`, and `b` is banned", the first half is a sentence of its own.
  const subject = lastPart(sentence.slice(0, found.index)).replace(
    /^.* \((?=[^)]*$)|^.*\w (?:uses?|is|are) .*, and /,
    '',
  );
  const verb = codeSpansOf(subject).some(isCommand) ? 'run' : 'edit';
  const action = locked ? `${verb} ${subject.replace(/^(?:work|changes) (?:in|to|on) /i, '')}` : subject;
  const strength = ask ? 'ask' : soft ? 'remind' : 'never';
  return [clauseOf(strength, action + sentence.slice(found.index + found[0].length).replace(/^, and .*/, ''))];
}
