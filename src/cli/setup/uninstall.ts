import { RulesealError } from '../../base/errors.ts';
import { visible } from '../../base/text.ts';
import { Repository } from '../../git/repository.ts';
import { uninstallServerHook } from '../../setup/server-hook.ts';
import { uninstallHooks } from '../../setup/uninstall.ts';
import { EXIT, type Report } from '../command.ts';
import { removalText } from './wording.ts';

export function uninstall({ flags }: { flags: { server: boolean; 'dry-run': boolean } }): Report {
  const dryRun = flags['dry-run'];
  if (flags.server && dryRun) {
    throw new RulesealError('usage', '--dry-run does not go with --server.', 'See `ruleseal uninstall --help`.');
  }
  const repo = new Repository();
  if (flags.server) {
    const data = uninstallServerHook(repo);
    const restored = data.restored ? ` ${visible(data.restored)} is the server's own again.` : '';
    const text = data.changed ? `Pushes are no longer verified here.${restored}` : 'ruleseal is not installed here.';
    return { exitCode: EXIT.passed, data, text };
  }
  const removal = uninstallHooks(repo, { cwd: process.cwd(), dryRun });
  return { exitCode: EXIT.passed, data: { dryRun, ...removal }, text: removalText(removal, dryRun) };
}
