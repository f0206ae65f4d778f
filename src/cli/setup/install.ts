import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isOptedOut } from '../../anchor/opt-out.ts';
import { codeOf, RulesealError } from '../../base/errors.ts';
import { CONFIG_PATHS } from '../../core/policy/layout.ts';
import { openServerRepository } from '../../git/open.ts';
import { Repository } from '../../git/repository.ts';
import { installHooks, openForRepair } from '../../setup/install.ts';
import { EXIT, type Input, type Report } from '../command.ts';
import { installText, installWarnings, serverText } from './wording.ts';

type InstallInput = Pick<Input, 'colours'> & {
  flags: { quiet: boolean; prepare: boolean; server: boolean; trust: string[] };
};

/** A prepare script also runs in an image build with no git, and in a copy that sits inside some other repository. */
function adoptedRepository(): Repository | null {
  try {
    const repo = new Repository();
    return CONFIG_PATHS.some((path) => existsSync(join(repo.root, path))) ? repo : null;
  } catch (error) {
    if (codeOf(error) === 'no-repository' || /could not be started/.test(String(error))) return null;
    throw error;
  }
}

export async function install({ flags, colours }: InstallInput): Promise<Report> {
  const quiet = flags.quiet || flags.prepare;
  if (flags.server) {
    const { installServerHook } = await import('../../setup/server-hook.ts');
    const data = installServerHook(openServerRepository(), { trust: flags.trust });
    return { exitCode: EXIT.passed, data, text: quiet ? '' : serverText(data, colours) };
  }
  if (flags.trust.length > 0)
    throw new RulesealError('usage', '--trust goes with --server.', 'See `ruleseal install --help`.');
  const repo = openForRepair(() => (flags.prepare ? adoptedRepository() : new Repository()));
  // Scripts run the quiet forms, which must not undo `uninstall --clone-only`.
  if (!repo || (quiet && isOptedOut(repo.commonDir)))
    return { exitCode: EXIT.passed, data: { attached: false, changed: false } };
  const installation = installHooks(repo);
  return {
    exitCode: EXIT.passed,
    data: { attached: true, ...installation },
    text: quiet ? '' : installText(installation, colours),
    warnings: installWarnings(repo, installation, flags.quiet),
  };
}
