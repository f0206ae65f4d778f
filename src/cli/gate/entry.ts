// `node gate.cjs HOOK [ARGUMENT…]`: what git's hooks run.
import { RulesealError } from '../../base/errors.ts';
import { EXIT } from '../command.ts';
import { printError } from '../output.ts';
import { commitHook } from './commit-hook.ts';

async function runHook([hook, ...args]: string[]): Promise<number> {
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

// Until the hook has answered, any end of the process is a refusal.
process.exitCode = EXIT.failed;
void runHook(process.argv.slice(2))
  .catch((error: unknown) => printError(error, false))
  .then((exitCode) => {
    process.exitCode = exitCode;
  });
