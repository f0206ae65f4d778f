import type { Call } from '../call.ts';
import { Options } from '../options.ts';
import { checkClientOptions } from './git-settings.ts';
import { readOperands } from './operands.ts';
import type { Programs } from './table.ts';

/** `review` and `approvers` pass: they list, apply what is signed, or need a person's terminal and key. */
function ruleseal(call: Call): string | undefined {
  const options = new Options(
    call.args.slice(0, call.args.includes('--') ? call.args.indexOf('--') : undefined),
    '--reason= --command=',
  );
  const [command, action] = options.operands;
  if (command === 'run') {
    const after = call.args.includes('--') ? call.args.slice(call.args.indexOf('--') + 1) : undefined;
    return call.run(after ?? new Options(call.args.slice(1), '', true).operands);
  }
  if (options.has('--help', '-h')) return undefined;
  if ((command === 'init' || command === 'uninstall') && options.has('--dry-run')) return undefined;
  if (command === 'approve' || command === 'uninstall') call.flag('approver-only', `it runs \`ruleseal ${command}\``);
  else if (options.has('--allow-unprotected-key', '--use-ssh-agent'))
    call.flag('approver-only', 'it signs without a passphrase');
  else if (command === 'install' && options.has('--trust')) call.flag('approver-only', 'it names a key to trust');
  else if (command === 'approvers' && (action === 'add' || action === 'remove'))
    call.touch('write', `${call.files.workspace}/.ruleseal/allowed_signers`);
  else if (command === 'init') call.touch('write', `${call.files.workspace}/.ruleseal/config.yaml`);
  else if (command === 'enforce' && !options.has('--dry-run'))
    call.touch('write', `${call.files.workspace}/.ruleseal/checks`);
  if (command === 'critic' || command === 'enforce')
    for (const script of options.values('--command')) call.script(script);
  return undefined;
}

const GIT_CLIENTS = `gt graphite git-town git-spice gs stg but av spr ghstack cz git-cz gitmoji oco opencommit aicommits aider
  standard-version commit-and-tag-version release-it bumpp np`;

/** Another program that commits or pushes through git. */
function gitClient(call: Call): void {
  checkClientOptions(call, call.args);
  const [command] = new Options(call.args).operands;
  if (
    /^(?:gt|gs|git-spice)$/.test(call.name) &&
    /^s(?:ubmit|s)?$/.test(command ?? '') &&
    call.args.some((arg) => /^(?:-f|--force)$/.test(arg))
  )
    call.flag('force-push', 'it overwrites the history of a remote branch');
  readOperands(call);
}

export const HOOK_TOOLS: Programs = {
  'ruleseal ruleseal.cjs': ruleseal,
  [GIT_CLIENTS]: gitClient,
  'husky lefthook pre-commit prek'(call) {
    const [command, operand] = new Options(call.args).operands;
    if (command === 'uninstall') call.flag('skip-hooks', `it runs \`${call.name} uninstall\``);
    else if (call.name === 'husky' && command === 'init') call.touch('write', '.husky/pre-commit');
    else if (call.name === 'husky' && (command === 'add' || command === 'set')) call.touch('write', operand);
    else if (call.name === 'husky' && (command === 'install' ? operand : command)?.match(/^(?!(?:\.\/)?\.husky\/?$)/)) {
      call.flag('skip-hooks', 'it points git at another hooks folder');
    } else if (command === 'autoupdate') call.touch('write', '.pre-commit-config.yaml');
  },
};
