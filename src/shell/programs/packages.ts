import type { Call } from '../call.ts';
import { Options } from '../options.ts';
import { checkHookVariables } from './git-settings.ts';
import { nameOperands } from './operands.ts';
import type { Programs } from './table.ts';

const CHANGES_PACKAGES =
  /^(?:i|install|ci|add|remove|rm|un|uninstall|update|upgrade|up|purge|link|publish|version|init|prune)$/;
const FOLDER_OPTIONS = ['-C', '--dir', '--cwd', '--prefix'];
const SPEC = `${FOLDER_OPTIONS.join('= ')}= -F= --filter= --workspace= --package= -p= -c= --call= --registry=`;

/** Runs a package's program: `@scope/tool@1.2` is `tool`. */
function runPackage(call: Call, args: readonly string[]): string {
  const options = new Options(args, SPEC, true);
  const script = options.value('-c', '--call');
  if (script !== undefined) return call.script(script);
  const [name, ...rest] = options.operands;
  if (name === undefined) return '';
  const program = name
    .replace(/^npm:/, '')
    .replace(/(?<=.)@[^/]*$/, '')
    .replace(/^@[^/]+\//, '');
  return call.run([program, ...(rest[0] === '--' ? rest.slice(1) : rest)]);
}

export function packageManager(call: Call): string | undefined {
  const options = new Options(call.args, SPEC, true);
  const [command = '', ...rest] = options.operands;
  const there = call.within({ cwd: options.value(...FOLDER_OPTIONS) });
  if (/^(?:exec|x|dlx)$/.test(command)) return runPackage(there, rest);
  call.mutates = CHANGES_PACKAGES.test(command);
  if (/^(?:remove|rm|r|un|uninstall)$/.test(command) && rest.includes('ruleseal'))
    call.flag('approver-only', 'it removes ruleseal');
  if (command === 'version') {
    if (rest.some((arg) => /^--(?:no-commit-hooks|commit-hooks=false)$/.test(arg)))
      call.flag('skip-hooks', 'it commits without hooks');
    if (rest.length > 0) checkHookVariables(call, call.scope.environment(), 'commit');
  }
  if (
    command === 'pkg' &&
    /^(?:delete|set)$/.test(rest[0] ?? '') &&
    rest.some((arg) => /^scripts\.prepare(?:$|=(?!.*(?:husky|ruleseal)))/.test(arg))
  ) {
    call.flag('skip-hooks', 'it removes the script that installs the hooks');
  }
  // All but npm also run a package's program by its bare name.
  const program = command === 'run' ? rest : options.operands;
  if (call.name !== 'npm' && /^(?:ruleseal|husky|lefthook|rimraf|prettier|shx|node)$/.test(program[0] ?? ''))
    return runPackage(there, program);
  nameOperands(call);
  return undefined;
}

export const PACKAGE_TOOLS: Programs = {
  'npx pnpx bunx uvx': (call) => runPackage(call, call.args),
  'npm pnpm yarn': packageManager,
  'pip gem cargo brew apt apt-get dnf yum apk composer'(call) {
    call.mutates = CHANGES_PACKAGES.test(new Options(call.args).operands[0] ?? '');
    nameOperands(call);
  },
};
