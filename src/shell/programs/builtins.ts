import { posix } from 'node:path';
import type { Call } from '../call.ts';
import { derivedFrom, isGlob, isKnown, UNKNOWN } from '../marks.ts';
import { Options, splitAssignment } from '../options.ts';
import { checkCommandVariables, checkHookVariables } from './git-settings.ts';
import type { Programs } from './table.ts';

export function changeFolder(call: Call, target: string): string {
  const { scope } = call;
  call.touch('name', target);
  const matches = isGlob(target) ? call.paths(target, 2).filter((path) => !isGlob(path)) : [];
  scope.set('OLDPWD', scope.cwd);
  scope.cwd = posix.resolve(matches.at(-1) ?? call.resolve(target));
  call.spendOn(scope.cwd);
  return '';
}

function declare(call: Call): string {
  const options = new Options(call.args);
  const exports = call.name === 'export' ? !options.has('-n') : options.has('-x');
  for (const [name, value] of options.operands.map(splitAssignment)) {
    if (value !== undefined) call.scope.set(name, value);
    if (exports) call.scope.exported.add(name);
    if (exports || value !== undefined) call.assigned.set(name, call.scope.get(name)?.[0] ?? UNKNOWN);
  }
  // The agent's shell may live on, and take the variable to a later commit.
  if (exports) {
    checkHookVariables(call, call.assigned, 'export');
    checkCommandVariables(call, call.assigned);
  }
  return '';
}

function read(call: Call): string {
  const options = new Options(call.args, '-a= -d= -i= -n= -N= -p= -t= -u=');
  const names = [...options.values('-a'), ...options.operands];
  const line = call.stdin?.split('\n', 1)[0] ?? UNKNOWN;
  const plain = isKnown(line) && call.scope.get('IFS')?.[0]?.trim() === '';
  const fields = line.trim().split(/\s+/);
  (names.length > 0 ? names : ['REPLY']).forEach((name, index) => {
    const field = index === names.length - 1 ? fields.slice(index).join(' ') : fields[index];
    call.scope.set(name, names.length <= 1 ? line : plain ? (field ?? '') : derivedFrom(line));
    call.assigned.set(name, UNKNOWN);
  });
  return '';
}

export const BUILTINS: Programs = {
  cd(call) {
    const [target = call.scope.get('HOME')?.[0] ?? UNKNOWN] = new Options(call.args).operands;
    return changeFolder(call, target === '-' ? (call.scope.get('OLDPWD')?.[0] ?? UNKNOWN) : target);
  },
  pushd(call) {
    call.scope.folderStack.push(call.scope.cwd);
    return changeFolder(call, new Options(call.args).operands[0] ?? UNKNOWN);
  },
  popd: (call) => changeFolder(call, call.scope.folderStack.pop() ?? UNKNOWN),
  'export declare typeset local readonly': declare,
  unset({ args, scope }) {
    for (const name of args) {
      scope.variables.set(name, []);
      scope.exported.delete(name);
      scope.functions.delete(name);
    }
    return '';
  },
  read,
  'mapfile readarray'({ args, scope, stdin = UNKNOWN }) {
    scope.variables.set(args.at(-1) ?? 'MAPFILE', stdin.split(/[\n\0]/).filter(Boolean));
    return '';
  },
  set({ args, scope }) {
    const { operands, dashesAt } = new Options(args, '-o=', true);
    if (dashesAt !== undefined || /^[^+]/.test(operands[0] ?? '')) scope.parameters = [UNKNOWN, ...operands];
    return '';
  },
  shift({ args, scope }) {
    const rest = scope.parameters.slice(1 + (Number(args[0]) || 1));
    scope.parameters = [UNKNOWN, ...(rest.length > 0 ? rest : [UNKNOWN])];
    return '';
  },
  'exit return continue break'({ scope }) {
    scope.left = true;
    return '';
  },
  ': true false sleep wait shopt umask ulimit hash unalias let getopts': () => '',
  eval: (call) => call.evaluate(call.args.join(' ')),
  'command builtin'(call) {
    const options = new Options(call.args, '', true);
    if (options.has('-v', '-V')) return `${options.operands[0] ?? ''}\n`;
    return options.operands.length > 0 ? call.evaluate(options.operands) : '';
  },
  trap(call) {
    const [code, signal] = new Options(call.args, '', true).operands;
    if (code && code !== '-' && signal) call.script(code);
    return '';
  },
  alias(call) {
    for (const [name, value] of call.args.map(splitAssignment)) {
      if (value === undefined) continue;
      call.script(value);
      call.scope.aliases.set(name, value);
    }
    return '';
  },
};
