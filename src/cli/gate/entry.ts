// The bundle behind git's hooks. Whatever it imports statically, each commit that starts Node pays for.
import { isOptedOut } from '../../anchor/opt-out.ts';
import { RulesealError } from '../../base/errors.ts';
import { EXIT } from '../command.ts';
import { printError } from '../output.ts';
import { commitHook } from './commit-hook.ts';

async function runHook([hook, ...args]: string[]): Promise<number> {
  if (isOptedOut()) return EXIT.passed;
  switch (hook) {
    case 'prepare-commit-msg':
    case 'pre-applypatch':
      return commitHook();
    case 'post-rewrite':
      return (await import('./rebase-hook.ts')).rebaseHook();
    case 'pre-push':
      return (await import('../verify/push-hooks.ts')).prePush(args);
    case 'pre-receive':
      return (await import('../verify/push-hooks.ts')).preReceive();
    default:
      throw new RulesealError('usage', `ruleseal has no git hook named "${hook}".`);
  }
}

/** Until the hook has answered, any end of the process is a refusal. */
export async function main(words: string[]): Promise<void> {
  process.exitCode = EXIT.failed;
  process.exitCode = await runHook(words).catch((error: unknown) => printError(error, false));
}
