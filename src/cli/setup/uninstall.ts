import { RulesealError } from '../../base/errors.ts';
import { visible } from '../../base/text.ts';
import { openServerRepository } from '../../git/open.ts';
import { Repository } from '../../git/repository.ts';
import { uninstallServerHook } from '../../setup/server-hook.ts';
import { optOut, uninstallHooks } from '../../setup/uninstall.ts';
import { EXIT, type Report } from '../command.ts';
import { optOutText, removalText } from './wording.ts';

export function uninstall({
  flags,
}: {
  flags: { server: boolean; 'clone-only': boolean; 'dry-run': boolean };
}): Report {
  const dryRun = flags['dry-run'];
  if (flags.server && (dryRun || flags['clone-only'])) {
    throw new RulesealError(
      'usage',
      `${dryRun ? '--dry-run' : '--clone-only'} does not go with --server.`,
      'See `ruleseal uninstall --help`.',
    );
  }
  const repo = flags.server ? openServerRepository() : new Repository();
  if (flags.server) {
    const data = uninstallServerHook(repo);
    const restored = data.restored ? ` ${visible(data.restored)} is the server's own again.` : '';
    const text = data.changed ? `Pushes are no longer verified here.${restored}` : 'ruleseal is not installed here.';
    return { exitCode: EXIT.passed, data, text };
  }
  if (flags['clone-only']) {
    const removal = optOut(repo, { dryRun });
    return { exitCode: EXIT.passed, data: { dryRun, ...removal }, text: optOutText(removal, dryRun) };
  }
  const removal = uninstallHooks(repo, { cwd: process.cwd(), dryRun });
  return { exitCode: EXIT.passed, data: { dryRun, ...removal }, text: removalText(removal, dryRun) };
}
