import { BASELINE_SOURCE, type Decision, strictest } from '../policy/decision.ts';
import type { Access, Step } from '../shell/files.ts';
import { askFirst, findingOf } from '../shell/rule.ts';
import { portable } from './paths/disk.ts';
import { PathJudge } from './paths/judge.ts';
import type { Scene } from './scene.ts';

/** What a tool call does. A path may be relative to the scene's `cwd`, or start with `~/`. */
export type Action = { kind: 'shell'; command: string } | { kind: 'write' | 'delete' | 'read'; path: string };

export interface Judgement {
  decision: Decision;
  /** The stable name of the rule that decided; null when none applies. */
  ruleId: string | null;
  /** What was looked at, in order. Its text is the caller's: pass it through `visible`, and keep it out of logs. */
  trace: Step[];
}

const PASS: Decision = {
  verdict: 'ALLOW',
  rule: 'no rule applies',
  source: BASELINE_SOURCE,
  reason: 'nothing that it does is guarded',
  next: 'Go on.',
};

const ACCESS = { read: 'read-tree', write: 'write', delete: 'delete-tree' } as const satisfies Record<string, Access>;

function pathSteps(access: Access, path: string, cwd: string, paths: PathJudge): Step[] {
  const named = portable(path).replace(/^~(?=\/|$)/, () => paths.home);
  const absolute = named.startsWith('/') ? named : `${cwd}/${named}`;
  return [{ kind: access, text: paths.realPath(absolute), depth: 0, finding: paths.judge(access, absolute) }];
}

/** Judges one action by the baseline, the guardrails and the spec. The strictest rule that it meets decides. */
export async function judgeAction(action: Action, scene: Scene): Promise<Judgement> {
  const paths = new PathJudge(scene);
  const cwd = portable(scene.cwd);
  const trace: Step[] =
    action.kind === 'shell'
      ? [
          {
            kind: 'command',
            text: action.command,
            depth: 0,
            finding: findingOf(
              'unparsed',
              askFirst('a command that cannot be parsed needs a person'),
              'it was not parsed',
            ),
          },
        ]
      : pathSteps(ACCESS[action.kind], action.path, cwd, paths);
  const finding = strictest(trace.flatMap((step) => step.finding ?? []));
  if (!finding) return { decision: PASS, ruleId: null, trace };
  const { id, ...decision } = finding;
  return { decision, ruleId: id, trace };
}
