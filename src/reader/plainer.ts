// The same words without what is idle in them, for a second try at the well-known rules.

import { splitInProse } from './prose.ts';
import { KEEPS } from './vocabulary.ts';

const withoutAsides = (words: string): string => splitInProse(words, / ?\([^()]*\)/g).join('');
const IS_KEPT = new RegExp(`^${KEEPS}\\b`, 'i');

/** "Wait with sleeps" as "use sleeps", and "tabs are allowed" as "tabs". */
export function plainerActions(action: string): string[] {
  if (IS_KEPT.test(action)) return [];
  const bare = withoutAsides(action).replace(/ (?:is|are) (?:allowed|permitted)\b.*/i, '');
  const forms = [
    bare,
    bare.replace(/^[a-z]+ (?:with|using|via) /i, 'use '),
    bare.replace(/ (?:like|such as) (?:`[^`]+`|"[^"]+")(?:,?(?: or)? (?:`[^`]+`|"[^"]+"))*/, ''),
    bare.replace(/^(\w+)\/\w+ (anything)\b.*/i, '$1 $2'),
  ];
  return [...new Set(forms)].filter((form) => form !== action);
}

/** "All imports SHALL be at the top (see below), not in functions" as "All imports must be at the top". */
export function plainerDuty(sentence: string): string {
  return withoutAsides(sentence)
    .replace(/\b(?:shall|has to|have to|needs? to)\b/i, 'must')
    .replace(/(?:,|\s[—–-]) (?:not|never|so|because|to (?:keep|avoid|ensure)) .*/i, '')
    .replace(
      / (?:for|in) (?:all |any )?(?:new |the )?(?:code|codebase|project|files)\W*$| (?:throughout|everywhere|consistently|exclusively|whe(?:re|n)(?:ever)? possible)\b.*/i,
      '',
    )
    .replace(
      /^(?:you )?(?:must|should) (?:always )?(?=use |put |place |keep )|^prioriti[sz]e (?:the )?use of |^make sure to /i,
      (words) => (/prior/i.test(words) ? 'Use ' : ''),
    );
}
