import { TooComplex } from './budget.ts';
import type { Files, TraceEntry } from './files.ts';
import { unmarked } from './marks.ts';
import { findingOf } from './rule.ts';
import { COMMAND_RULES } from './rules.ts';
import { Scope } from './scope.ts';
import { type CommandCheck, Session } from './session.ts';
import { Walker } from './walker.ts';

export { packChecks } from './packs/index.ts';

const MAX_CHARACTERS = 4 * 1024 * 1024;
const MAX_WALKS = 4;

/** Follows a command line without running it. Returns the steps that it would take, with the rules that they meet. */
export function traceCommand(
  command: string,
  cwd: string,
  files: Files,
  checks: readonly CommandCheck[],
  beforeWalk?: () => void,
): TraceEntry[] {
  const session = new Session(files, checks);
  try {
    if (command.length > MAX_CHARACTERS) throw new TooComplex('it is longer than 4 MiB');
    const text = unmarked(command);
    for (let choice = 0, walks = 1; choice < Math.min(walks, MAX_WALKS); choice++) {
      const walker = new Walker(session, choice);
      session.contents.clear();
      session.checkouts.clear();
      beforeWalk?.();
      walker.line(text, Scope.initial(cwd, files));
      walks = Math.max(walks, walker.choices);
    }
  } catch (error) {
    // A RangeError is the stack, or a string, at the engine's own limit.
    if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
    const reason = error instanceof TooComplex ? error.message : 'it is nested too deeply to follow';
    session.record('command', command, 0, findingOf('too-complex', COMMAND_RULES['too-complex'], reason));
  }
  return session.trace;
}
