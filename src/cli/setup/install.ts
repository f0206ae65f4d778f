import { Repository } from '../../git/repository.ts';
import { installHooks } from '../../setup/install.ts';
import { EXIT, type Report } from '../command.ts';

export function install({ flags }: { flags: { quiet: boolean } }): Report {
  const data = installHooks(new Repository());
  return { exitCode: EXIT.passed, data, text: flags.quiet ? '' : 'The commit gate is attached to this clone.' };
}
