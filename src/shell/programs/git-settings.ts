import type { Call } from '../call.ts';
import { UNKNOWN } from '../marks.ts';
import { Options } from '../options.ts';

const MOVES_HOOKS =
  /^(?:core\.hookspath|include\.path|includeif\..+\.path|hook\..+|alias\.ruleseal|init\.templatedir)$/;
const RUNS_COMMAND =
  /^(?:core\.(?:pager|editor|sshcommand|fsmonitor|askpass|gitproxy|alternaterefscommand)|sequence\.editor|diff\.external|interactive\.difffilter|pager\..+|filter\..+\.(?:clean|smudge|process)|.+\.(?:textconv|cmd|command|driver|program|uploadpack|receivepack|packobjectshook|defaultkeycommand))$/;
const RUNS_AFTER_MARK = /^(?:credential\.(?:.+\.)?helper|submodule\..+\.update)$/;
const COMMAND_VARIABLE =
  /^(?:GIT_(?:SSH(?:_COMMAND)?|(?:SEQUENCE_)?EDITOR|PAGER|EXTERNAL_DIFF|ASKPASS|PROXY_COMMAND)|SSH_ASKPASS|EDITOR|VISUAL|PAGER)$/;
const SKIPS_HOOKS =
  /^(?:--[\w.-]+=)?--no-(?:verify|hooks|commit-hooks|git-commit-verify)$|^--(?:verify|commit-hooks)=false$/;

export function checkNoVerify(call: Call, options: Options, ...aliases: string[]): void {
  const last = options.given.findLast(([name]) => ['--verify', '--no-verify', ...aliases].includes(name));
  if (last && last[0] !== '--verify') call.flag('skip-hooks', `it passes ${last[0]} to git`);
}

/** For a git client, extension or alias whose own options are not known. */
export function checkClientOptions(call: Call, args: readonly string[]): void {
  checkHookVariables(call, call.scope.environment(), 'commit');
  if (args.some((arg, index) => SKIPS_HOOKS.test(arg) && !/^(?:-m|--message)$/.test(args[index - 1] ?? '')))
    call.flag('skip-hooks', `it tells ${call.name} to skip the hooks`);
}

/** Judges the commands that git takes from variables such as GIT_SSH_COMMAND. */
export function checkCommandVariables(call: Call, env: ReadonlyMap<string, string>): void {
  const commands = [...env].filter(([name]) => COMMAND_VARIABLE.test(name));
  // The variables are emptied, so that a git within the command does not start it again.
  const emptied = commands.map(([name]) => [name, ''] as const);
  for (const [, command] of commands)
    if (!/^(?:|:|true|false|cat|less)$/.test(command)) call.script(command, { env: emptied, stdin: UNKNOWN });
}

/** Judges giving a setting a value, or taking it away, for good or for one command. */
export function checkSetting(call: Call, name: string, value: string | undefined): void {
  const key = name.toLowerCase();
  if (MOVES_HOOKS.test(key))
    call.flag(
      'skip-hooks',
      `it changes ${key.split('.', 1)[0]}.${key.split('.').at(-1)}, which decides what hooks run`,
    );
  if (key.startsWith('ruleseal.')) call.flag('approver-only', "it changes ruleseal's own git settings");
  if (value === undefined) return;
  if (key.startsWith('alias.')) call.script(value.startsWith('!') ? value.slice(1) : `git ${value}`);
  if (RUNS_COMMAND.test(key)) call.script(value, { stdin: UNKNOWN });
  if (RUNS_AFTER_MARK.test(key) && value.startsWith('!')) call.script(value.slice(1));
  if (/^remote\..+\.(?:push|mirror)$/.test(key) && /^(?:\+|true$)/.test(value))
    call.flag('force-push', 'it makes every push a forced one');
}

/** Judges the variables that switch hooks off or move them, as a commit or an `export` has them. */
export function checkHookVariables(call: Call, env: ReadonlyMap<string, string>, use: 'commit' | 'export'): void {
  for (const [name, value] of env) {
    const off =
      (/^(?:HUSKY|LEFTHOOK)$/.test(name) && /^(?:0|false)$/.test(value)) ||
      (/^(?:HUSKY_SKIP_HOOKS|SKIP_SIMPLE_GIT_HOOKS|OVERCOMMIT_DISABLE|LEFTHOOK_EXCLUDE|PREK_SKIP)$/.test(name) &&
        /^(?!0$)./.test(value)) ||
      (use === 'commit' && name === 'SKIP' && value !== '') ||
      (name === 'GIT_CONFIG_PARAMETERS' && /hookspath|include|alias\.|ruleseal\./i.test(value)) ||
      (use === 'commit' && /^GIT_CONFIG(?:_GLOBAL|_SYSTEM)?$/.test(name) && !/^(?:\/dev\/null)?$/.test(value)) ||
      (use === 'commit' && name === 'GIT_COMMON_DIR');
    if (off) call.flag('skip-hooks', `it sets ${name}, which switches hooks off or moves them`);
    const index = /^GIT_CONFIG_KEY_(\d+)$/.exec(name)?.[1];
    if (index !== undefined)
      checkSetting(call.within({ env: [[name, '']] }), value, env.get(`GIT_CONFIG_VALUE_${index}`));
  }
}

export function gitConfig(call: Call, args: readonly string[]): boolean {
  const spec = `-f= -t= --file= --type= --default= --comment= --value= --global --system --unset --unset-all --get --get-all
    --get-regexp --list --edit --remove-section --rename-section --replace-all --add`;
  const options = new Options(args, spec);
  const operands = [...options.operands];
  const verb = /^(?:get|list|set|unset|edit|remove-section|rename-section)$/.test(operands[0] ?? '')
    ? operands.shift()
    : undefined;
  const does = (...verbs: string[]): boolean => verbs.some((name) => verb === name || options.has(`--${name}`));
  const [key = '', value] = operands;
  const file = options.value('-f', '--file');
  if (does('get', 'get-all', 'get-regexp', 'get-urlmatch', 'list') || options.has('-l')) return false;
  if (does('edit') || options.has('-e')) {
    call.write(file ?? `${call.files.commonDir}/config`);
  } else if (does('remove-section', 'rename-section')) {
    for (const section of operands)
      for (const name of ['hookspath', 'ruleseal', 'path']) checkSetting(call, `${section}.${name}`, undefined);
  } else if (value !== undefined || does('unset', 'unset-all')) {
    checkSetting(call, key, does('unset', 'unset-all') ? undefined : value);
  } else {
    return false;
  }
  call.write(file);
  if (options.has('--global', '--system')) {
    call.write(options.has('--global') ? `${call.files.home}/.gitconfig` : '/etc/gitconfig');
  }
  return true;
}
