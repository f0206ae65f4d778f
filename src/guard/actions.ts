import { posix } from 'node:path';
import { BASELINE_SOURCE, type Decision, strictest } from '../base/decision.ts';
import { RulesealError } from '../base/errors.ts';
import { onDemand, withModules } from '../base/on-demand.ts';
import type { TextChange } from '../base/text-change.ts';
import type { Access, ShellName, TraceEntry } from '../shell/files.ts';
import type { OrderEvent } from './checks/findings.ts';
import { CheckWatcher } from './checks/watcher.ts';
import type { GuardContext } from './context.ts';
import { Deadline } from './deadline.ts';
import { PathJudge } from './paths/judge.ts';
import { pathChecks } from './project-rules.ts';

export interface PathAction {
  kind: 'write' | 'delete' | 'read';
  /** It may be relative to the context's `cwd`, or start with `~/`. */
  path: string;
  /** The text that a write puts there, in order, if the call shows it. */
  changes?: () => TextChange[];
}

export interface ShellAction {
  kind: 'shell';
  command: string;
  /** Default: `sh`. */
  shell?: ShellName;
}

/** What a tool call does. */
export type Action = ShellAction | PathAction;

export interface Judgement {
  decision: Decision;
  /** The stable name of the rule that decided; null when none applies. */
  ruleId: string | null;
  /** What was looked at, in order. Its text is the caller's: pass it through `visible`, and keep it out of logs. */
  trace: TraceEntry[];
  /** The keys of the reminders that the action meets for the first time. */
  reminders: string[];
  /** What the action would do to order checks, if it ran. */
  orderEvents: OrderEvent[];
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
  const { portable } = paths.platform;
  const absolute = portable(
    path.replace(/^~(?=[\\/]|$)/, () => paths.home),
    portable(cwd),
  );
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

function conclude(steps: TraceEntry[], watcher: CheckWatcher | undefined): Judgement {
  const { steps: breaches = [], reminders = [] } = watcher?.conclude() ?? {};
  const rest = { trace: [...steps, ...breaches], reminders, orderEvents: watcher?.orderEvents ?? [] };
  const finding = strictest(rest.trace.flatMap((step) => step.finding ?? []));
  if (!finding) return { decision: PASS, ruleId: null, ...rest };
  const { id, ...decision } = finding;
  return { decision, ruleId: id, ...rest };
}

const commandLines = onDemand(() => import('./command-line.ts'));

/** Applies the baseline, the guardrails, the spec and the checks. The strictest rule that the action meets decides. */
function judge(action: Action, context: GuardContext): Judgement {
  const paths = new PathJudge(context);
  paths.checks.push(...pathChecks(context, paths, action.kind === 'shell'));
  const watcher = context.checks?.length ? new CheckWatcher(context, paths) : undefined;
  const steps =
    action.kind === 'shell'
      ? commandLines().traceLine(action, context, paths, watcher)
      : pathSteps(action, context.cwd, paths);
  return conclude(steps, watcher);
}

/** A judge with no deadline that never waits, for many actions in a context with no checks. */
export async function prepareJudge(context: GuardContext): Promise<(action: Action) => Judgement> {
  await withModules(() => commandLines().windowsShells());
  return (action) => judge(action, context);
}

/** Judges each action. Rejects with `limit` at the deadline. */
export async function judgeActions(
  actions: readonly Action[],
  context: GuardContext,
  deadline = new Deadline(),
): Promise<Judgement[]> {
  if (actions.some(({ kind }) => kind === 'shell')) await withModules(commandLines);
  return withModules(() => deadline.run(() => actions.map((action) => judge(action, context))));
}

export async function judgeAction(action: Action, context: GuardContext, deadline?: Deadline): Promise<Judgement> {
  const [judgement] = await judgeActions([action], context, deadline);
  return judgement as Judgement;
}
