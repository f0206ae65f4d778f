import { BASELINE_POLICY } from '../../clone/policy-cache.ts';
import { NOWHERE } from '../../guard/checks/examples.ts';
import { makeContext } from '../../guard/make-context.ts';
import { PathJudge } from '../../guard/paths/judge.ts';
import type { Call } from '../../shell/call.ts';
import { traceCommand } from '../../shell/judge.ts';

/** The simple commands of a line, wrapped ones too, and the project's files that it changes. Nothing is run. */
export function stepsOf(line: string): { commands: Call[]; changed: Array<{ verb: 'edit' | 'delete'; path: string }> } {
  const commands: Call[] = [];
  const paths = new PathJudge(makeContext(BASELINE_POLICY, null, { cwd: NOWHERE }));
  const trace = traceCommand({ command: line }, NOWHERE, paths, [(call) => void commands.push(call)]);
  const changed = trace
    .filter(({ kind, text }) => /^(?:write|delete)/.test(kind) && text.startsWith(`${NOWHERE}/`))
    .map(({ kind, text }) => ({
      verb: kind === 'write' ? ('edit' as const) : ('delete' as const),
      path: text.slice(NOWHERE.length + 1),
    }));
  return { commands: commands.filter(({ words }) => words.length > 0), changed };
}
