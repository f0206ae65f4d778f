import { TooComplex } from './budget.ts';
import { Call } from './call.ts';
import type { Files, ShellName, TraceEntry } from './files.ts';
import { unmarked } from './marks.ts';
import { refuseDeepNesting } from './nesting.ts';
import { windowsShells } from './programs/windows.ts';
import { findingOf } from './rule.ts';
import { COMMAND_RULES } from './rules.ts';
import { Scope } from './scope.ts';
import { type CommandCheck, Session } from './session.ts';
import { Walker } from './walker.ts';
import { parseScript } from './zsh.ts';

export { packChecks } from './packs/index.ts';
export { windowsShells };

const MAX_CHARACTERS = 4 * 1024 * 1024;
const MAX_WALKS = 4;

/** The shells that may run the text. One that cannot parse it is left out, unless neither can. */
function shellsFor(text: string, shell: ShellName): ShellName[] {
  if (shell !== 'either') return [shell];
  if (!windowsShells().isPowerShell(text)) return ['sh'];
  refuseDeepNesting(text);
  return parseScript(text).errors?.length ? ['powershell'] : ['sh', 'powershell'];
}

/** Follows a command line without running it. Returns the steps that it would take, with the rules that they meet. */
export function traceCommand(
  { command, shell = 'sh' }: { command: string; shell?: ShellName },
  cwd: string,
  files: Files,
  checks: readonly CommandCheck[],
  beforeWalk?: () => void,
): TraceEntry[] {
  const session = new Session(files, checks);
  try {
    if (command.length > MAX_CHARACTERS) throw new TooComplex('it is longer than 4 MiB');
    const text = unmarked(command);
    const walk = (choice: number): Walker => {
      session.contents.clear();
      session.checkouts.clear();
      beforeWalk?.();
      return new Walker(session, choice);
    };
    const shells = shellsFor(text, shell);
    for (let choice = 0, walks = shells.includes('sh') ? 1 : 0; choice < Math.min(walks, MAX_WALKS); choice++) {
      const walker = walk(choice);
      walker.line(text, Scope.initial(cwd, files));
      walks = Math.max(walks, walker.choices);
    }
    if (shells.includes('powershell')) {
      const context = { scope: Scope.initial(cwd, files), stdin: undefined, depth: 0 };
      windowsShells().runPowerShell(new Call(['powershell'], context, session, walk(0)), text);
    }
  } catch (error) {
    // A RangeError is the stack, or a string, at the engine's own limit.
    if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
    const reason = error instanceof TooComplex ? error.message : 'it is nested too deeply to follow';
    session.record('command', command, 0, findingOf('too-complex', COMMAND_RULES['too-complex'], reason));
  }
  return session.trace;
}
