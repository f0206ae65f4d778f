import type { Call } from '../call.ts';
import { ENCODED, isKnown, UNKNOWN } from '../marks.ts';
import { runPowerShell } from '../powershell/walker.ts';
import { codeIn } from '../programs/shells.ts';
import { byName } from '../programs/table.ts';
import { runCmd } from './cmd.ts';
import { WINDOWS_PROGRAMS } from './programs.ts';

export { isPowerShell, runPowerShell } from '../powershell/walker.ts';

const WITH_VALUE =
  'executionpolicy ep windowstyle inputformat if outputformat of configurationname version settingsfile';

function powershell(call: Call): string {
  const { args } = call;
  let shell = call.within({});
  for (let index = 0; index < args.length; index++) {
    const name = /^(?:--?|\/)([a-z]+)$/i.exec(args[index] ?? '')?.[1]?.toLowerCase();
    const is = (names: string): boolean => names.split(' ').some((full) => name && full.startsWith(name));
    const [next = '', rest] = [args[index + 1], args.slice(index + 1).join(' ')];
    if (args[index] === '-') break;
    if (name === undefined) {
      const isFile = /\.ps1$/i.test(args[index] ?? '') && !args[index]?.includes(' ');
      return runPowerShell(shell, isFile ? codeIn(call, args[index]) : args.slice(index).join(' '));
    }
    if (is('command cwa')) return runPowerShell(shell, next === '-' ? codeIn(call, undefined) : rest);
    if (is('file')) return runPowerShell(shell, codeIn(call, next));
    if (is('encodedcommand ec'))
      return runPowerShell(shell, isKnown(next) ? Buffer.from(next, 'base64').toString('utf16le') : ENCODED);
    if (is('workingdirectory wd') && name !== 'w') shell = shell.within({ cwd: next });
    if (is(`${WITH_VALUE} workingdirectory wd`) && name !== 'i') index++;
  }
  return runPowerShell(shell, codeIn(call, undefined)) || UNKNOWN;
}

function cmd(call: Call): string {
  const at = call.args.findIndex((arg) => /^\/\/?[ckr]/i.test(arg));
  if (at < 0) return runCmd(call.within({}), codeIn(call, undefined));
  const words = [call.args[at]?.replace(/^\/\/?./, '') ?? '', ...call.args.slice(at + 1)].filter(Boolean);
  // One word is the whole line. Of several, the calling shell quotes those that have a space.
  const line = words.map((word) => (words.length > 1 && /^[^"&|]* [^"&|]*$/.test(word) ? `"${word}"` : word)).join(' ');
  return runCmd(call.within({}), line);
}

export const MODELS = byName(WINDOWS_PROGRAMS, { 'pwsh powershell': powershell, cmd });
