import { join } from 'node:path';
import { findCheckout, textOf } from '../../git/checkout.ts';
import type { Call } from '../../shell/call.ts';
import { isKnown } from '../../shell/marks.ts';
import { Options } from '../../shell/options.ts';

const VALUES = '-B= -R= -b= -t= --base= --repo= --body= --title=';

/** The default branch that git has recorded for the remote that gh picks. Undefined where gh's settings may say otherwise. */
function defaultBranch(cwd: string): string | undefined {
  const checkout = isKnown(cwd) && findCheckout(cwd);
  if (!checkout) return undefined;
  const config = textOf(join(checkout.commonDir, 'config')) ?? '';
  const remotes = [...config.matchAll(/^\[remote "(.*)"\]/gm)].map(([, name]) => name);
  if (config.includes('gh-merge-base') || (remotes.length > 1 && config.includes('gh-resolved'))) return undefined;
  const remote = ['upstream', 'github', 'origin'].find((name) => remotes.includes(name));
  const head = remote && textOf(join(checkout.commonDir, 'refs/remotes', remote, 'HEAD'));
  return /^ref: refs\/remotes\/\w+\/(.+)/.exec(head ?? '')?.[1];
}

/** The branch that `gh pr create` or `gh pr edit` makes a pull request target. */
export function baseBranchOf(call: Call): string | undefined {
  const options = new Options(call.name === 'gh' ? call.args : [], VALUES);
  const [topic, action] = options.operands;
  if (topic !== 'pr' || !/^(?:create|new|edit)$/.test(action ?? '') || options.has('--dry-run')) return undefined;
  const isHere =
    call.scope.realm === 'local' && !options.has('-R', '--repo') && !call.scope.environment().has('GH_REPO');
  return options.value('-B', '--base') ?? (action !== 'edit' && isHere ? defaultBranch(call.scope.cwd) : undefined);
}
