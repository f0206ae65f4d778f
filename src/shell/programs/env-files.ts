import { posix } from 'node:path';
import type { Call } from '../call.ts';
import { isKnown } from '../marks.ts';

const ENV_NAME = /(?:^|[._-])env(?:[._-]|$)/i;
const TEMPLATE_NAME = /(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|defaults?)(?:[._-]|$)/i;

function checkoutOf(call: Call, path: string): string | undefined {
  for (let folder = posix.dirname(path); folder !== '/'; folder = posix.dirname(folder))
    if (call.newCheckouts.has(folder) || call.files.kindOf(`${folder}/.git`)) return folder;
  return undefined;
}

/**
 * The rule that is waived when a copy only sets an env file up: it makes a new one from a template, or brings the
 * user's own into another checkout. `keepsTarget` says that the command replaces no file, as with `cp -n`.
 */
export function waiverForCopy(call: Call, source: string, target: string, keepsTarget = false): 'env-file' | undefined {
  const name = posix.basename(source);
  if (!ENV_NAME.test(name)) return undefined;
  const [from = '', to = ''] = [source, target].map((word) => call.files.realPath(call.resolve(word)));
  // cp refuses to copy a file onto itself.
  if (call.name === 'cp' && from === to) return 'env-file';
  if (!keepsTarget && !call.isMissing(target)) return undefined;
  if (TEMPLATE_NAME.test(name)) return 'env-file';
  if (name !== posix.basename(target) || call.written(source) !== undefined) return undefined;
  const own = checkoutOf(call, posix.resolve(call.resolve(source)));
  return !isKnown(from + to) || (own !== undefined && own !== checkoutOf(call, to)) ? 'env-file' : undefined;
}
