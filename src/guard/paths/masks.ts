import { textAfter } from '../../base/text-change.ts';
import { masksIn, redactSecrets } from '../../secrets/redact.ts';
import { findingOf } from '../../shell/rule.ts';
import type { TextCheck } from './judge.ts';
import { PATH_RULES } from './rules.ts';

const countOf = (mask: string, text: string): number => text.split(mask).length - 1;

/** Whether a file that already has this mask would gain one, and lose a secret of that kind. */
function takesSecretsPlace(mask: string, before: string, after: string): boolean {
  const secrets = (text: string): number => countOf(mask, redactSecrets(text).text) - countOf(mask, text);
  return countOf(mask, after) > countOf(mask, before) && secrets(after) < secrets(before);
}

/** An agent that read a file saw masks in place of its secrets. Writing them back would destroy the secrets. */
export const maskCheck: TextCheck = ({ changes, before, shown }) => {
  const mask = [...new Set(changes.flatMap(({ text }) => masksIn(text)))].find(
    (text) => !before().includes(text) || takesSecretsPlace(text, before(), textAfter(before(), changes)),
  );
  if (mask === undefined) return undefined;
  const reason = `it writes ${mask} to ${shown}. That is the mask that hid a secret from you, not the real value`;
  return findingOf('secret-mask', PATH_RULES['secret-mask'], reason);
};
