import { posix } from 'node:path';
import { BASELINE_SOURCE, type Decision, strictest } from '../base/decision.ts';
import { RulesealError } from '../base/errors.ts';
import type { TextChange } from '../base/text-change.ts';
import type { Access, TraceEntry } from '../shell/files.ts';
import type { GuardContext } from './context.ts';
import { Deadline } from './deadline.ts';
import { portable } from './paths/disk.ts';
import { PathJudge } from './paths/judge.ts';
import * as projectRules from './project-rules.ts';

export interface PathAction {
  kind: 'write' | 'delete' | 'read';
  /** It may be relative to the context's `cwd`, or start with `~/`. */
  path: string;
  /** The text that a write puts there, in order, if the call shows it. */
  changes?: () => TextChange[];
}

/** What a tool call does. */
export type Action = { kind: 'shell'; command: string } | PathAction;

export interface Judgement {
  decision: Decision;
  /** The stable name of the rule that decided; null when none applies. */
  ruleId: string | null;
  /** What was looked at, in order. Its text is the caller's: pass it through `visible`, and keep it out of logs. */
  trace: TraceEntry[];
}

const PASS: Decision = {
  verdict: 'ALLOW',
  rule: 'no rule applies',
  source: BASELINE_SOURCE,
  reason: 'nothing that it does is guarded',
  next: 'Go on.',
};

const MAX_PATH = 8192;
const ACCESS = { read: 'read-tree', write: 'write', delete: 'delete-tree' } as const satisfies Record<string, Access>;

function pathSteps({ kind, path, changes }: PathAction, cwd: string, paths: PathJudge): TraceEntry[] {
  const access = ACCESS[kind];
  if (path.length > MAX_PATH) throw new RulesealError('limit', `The path has more than ${MAX_PATH} characters.`);
  const named = portable(path).replace(/^~(?=\/|$)/, () => paths.home);
  const absolute = named.startsWith('/') ? named : `${cwd}/${named}`;
  // Most tools drop `..` by the spelling before they open a file; the kernel would follow the links first.
  const readings = new Set([posix.resolve(absolute), ...(absolute.includes('/..') ? [absolute] : [])]);
  return [...readings].map((reading) => ({
    kind: access,
    text: paths.realPath(reading),
    depth: 0,
    finding: strictest(
      [paths.judge(access, reading), changes && paths.judgeText(reading, changes())].filter(
        (found) => found !== undefined,
      ),
    ),
  }));
}

function conclude(trace: TraceEntry[]): Judgement {
  const finding = strictest(trace.flatMap((step) => step.finding ?? []));
  if (!finding) return { decision: PASS, ruleId: null, trace };
  const { id, ...decision } = finding;
  return { decision, ruleId: id, trace };
}

function hasOwnRules({ guardrails, runtimeShell, specRules }: GuardContext): boolean {
  const { extra_bash_deny, extra_path_deny, read_only, packs, shell } = guardrails;
  const lists = [extra_bash_deny, extra_path_deny, packs, specRules];
  return Boolean(read_only || shell || runtimeShell) || lists.some((list) => list?.length);
}

/**
 * Loads only the code that this context needs, and returns a judge that never waits. It applies the baseline, the
 * guardrails and the spec, and the strictest rule that an action meets decides. Without `shell`, it takes no commands.
 */
export async function prepareJudge(
  context: GuardContext,
  { shell }: { shell: boolean },
): Promise<(action: Action) => Judgement> {
  const commands = shell ? await import('../shell/judge.ts') : undefined;
  const own = hasOwnRules(context) ? projectRules : undefined;
  const cwd = portable(context.cwd);
  return (action) => {
    const paths = new PathJudge(context);
    paths.checks.push(...(own?.pathChecks(context, paths, action.kind === 'shell') ?? []));
    if (action.kind !== 'shell') return conclude(pathSteps(action, cwd, paths));
    if (!commands) throw new Error('this judge was prepared without the shell');
    const checks = [
      ...commands.packChecks(context.guardrails.packs ?? [], context.policySource),
      ...(own?.commandChecks(context) ?? []),
    ];
    return conclude([
      ...commands.traceCommand(action.command, paths.realPath(cwd), paths, checks),
      ...(own?.textSteps(action.command, context) ?? []),
    ]);
  };
}

/** Judges one action. Rejects with `limit` at the deadline. */
export async function judgeAction(
  action: Action,
  context: GuardContext,
  deadline = new Deadline(),
): Promise<Judgement> {
  const judge = await prepareJudge(context, { shell: action.kind === 'shell' });
  return deadline.run(() => judge(action));
}
