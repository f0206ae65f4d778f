import { dirname } from 'node:path';
import { codeOf, messageOf, RulesealError } from '../base/errors.ts';
import { findCheckout } from '../git/checkout.ts';

const ANCHOR_PATH =
  /'([^']*?[\\/]ruleseal)(?:'|[\\/](?:bin|cache|hooks|journal|places|runtime|scratch|state|\.?[\w.-]+')\b)/;
const BAD_SETTINGS = /bad config line \d+ in file (.*ruleseal[\\/](?:gitconfig|places[\\/]\w+))/;

const WRITE_FAULTS: Record<string, [cause: string, next: string]> = {
  EROFS: ['it is on a read-only file system', 'Run this outside the sandbox, or where the git folder can be written.'],
  EACCES: ['this user has no permission there', 'Make that folder writable for this user, and try again.'],
  EPERM: ['this user has no permission there', 'Make that folder writable for this user, and try again.'],
};

/** The file of the anchor's git settings that git could not parse, if that is what the error says. */
export function unparsedSettings(error: unknown): string | undefined {
  return BAD_SETTINGS.exec(messageOf(error))?.[1];
}

/** Puts a system or git error about the anchor into words that name the repair. Any other error is returned as it is. */
export function explainFailure(error: unknown): unknown {
  const settings = unparsedSettings(error);
  if (settings) {
    return new RulesealError('git', `${settings} is damaged, so git cannot run here.`, 'Run `ruleseal install`.');
  }
  const checkout = codeOf(error) === 'no-repository' ? findCheckout(process.cwd()) : null;
  if (checkout?.isJjWorkspace) {
    const cause = `${checkout.workTree} is a second jj workspace, which git does not know.`;
    return new RulesealError('no-repository', cause, `Run this in ${dirname(checkout.commonDir)}.`);
  }
  const fault = WRITE_FAULTS[codeOf(error) ?? ''];
  const anchor = fault && ANCHOR_PATH.exec(messageOf(error))?.[1];
  return anchor ? new RulesealError('io', `ruleseal cannot write to ${anchor}: ${fault[0]}.`, fault[1]) : error;
}
