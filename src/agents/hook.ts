import { resolve } from 'node:path';
import { appendDecision, type Outcome } from '../anchor/decision-log.ts';
import { watchGate } from '../anchor/gate-watch.ts';
import { BASELINE_SOURCE, type Decision, strictest } from '../base/decision.ts';
import { BASELINE_POLICY, type HeadPolicy, recallPolicy } from '../clone/policy-cache.ts';
import { type Checkout, findCheckout } from '../git/checkout.ts';
import { asQuestion } from '../guard/checks/findings.ts';
import { OrderJournal } from '../guard/checks/order-journal.ts';
import type { Deadline } from '../guard/deadline.ts';
import { makeContext } from '../guard/make-context.ts';
import { judgeCall } from './judge-call.ts';
import { judgeReload } from './live-reload.ts';
import { isAtTerminal, isHeadless } from './presence.ts';
import { ADAPTERS, type Adapter } from './protocol/adapters.ts';
import { type HookEvent, PROJECT_VARIABLES, type ToolCall, textAt } from './protocol/event.ts';
import { type ToolUse, toolUseOf } from './protocol/tools.ts';
import { failureDecision, refusalText, type Stop } from './refusal.ts';
import { judgeProgress } from './run-limits.ts';
import { redactOutput } from './tool-output.ts';
import { TurnJournal } from './turn-journal.ts';

/** The process that a hook runs in. */
export interface Host {
  cwd: string;
  env: NodeJS.ProcessEnv;
  deadline: Deadline;
  /** Reads HEAD's policy when it is not cached. */
  compile(checkout: Checkout): Promise<HeadPolicy>;
}

const UNGUARDED: Decision = {
  verdict: 'ALLOW',
  rule: 'no rule applies',
  source: BASELINE_SOURCE,
  reason: 'the tool names no command or file',
  next: 'Go on.',
};

const NO_PROMPT = 'This agent cannot show a prompt for one call, so only the user can do this step.';

/** Answers one event of one runtime. */
class Guard {
  readonly #event: HookEvent;
  readonly #host: Host;
  readonly #adapter: Adapter;
  #project: string;
  #checkout: Checkout | null = null;
  #subject = '';

  constructor(event: HookEvent, host: Host) {
    this.#event = event;
    this.#host = host;
    this.#adapter = ADAPTERS[event.dialect];
    this.#project = host.cwd;
  }

  async answer(): Promise<object> {
    const { kind, call } = this.#event;
    try {
      this.#findProject();
      if (kind === 'settings-changed') return this.#reload();
      if (!call) return this.#note();
      return kind.startsWith('before-tool') ? await this.#before(call) : this.#after(call);
    } catch (error) {
      return this.#failed(failureDecision(error));
    }
  }

  /** The project is where the agent was started, so that a `cd` cannot choose another policy. */
  #findProject(): void {
    const { registered, cwd } = this.#event;
    const named = this.#host.env[PROJECT_VARIABLES[registered] ?? ''];
    this.#project = named || this.#host.cwd;
    this.#checkout = findCheckout(this.#project);
    // A hook in the user's own settings may be started outside the project.
    if (named || this.#checkout || !cwd) return;
    this.#project = cwd;
    this.#checkout = findCheckout(cwd);
  }

  #journal(): TurnJournal | null {
    return this.#checkout && TurnJournal.of(this.#checkout.commonDir, this.#event);
  }

  #note(): object {
    const { kind } = this.#event;
    if (kind === 'prompt') this.#journal()?.restart();
    if (kind === 'turn-start' || kind === 'turn-end') this.#journal()?.markTurn(kind);
    return this.#adapter.pass(this.#event);
  }

  async #policy(): Promise<HeadPolicy> {
    const [checkout, { deadline, compile }] = [this.#checkout, this.#host];
    if (!checkout) return BASELINE_POLICY;
    return (await recallPolicy(checkout, { timeout: deadline.left() })) ?? compile(checkout);
  }

  async #before(call: ToolCall): Promise<object> {
    const [event, checkout, { env, deadline }] = [this.#event, this.#checkout, this.#host];
    const { runtime, payload } = event;
    const use = this.#useOf(call);
    if (checkout) await watchGate(checkout, deadline.left());
    const policy = await this.#policy();
    const cwd = resolve(this.#project, event.cwd ?? '');
    const context = makeContext(policy, checkout, { cwd, project: this.#project, runtime });

    const journal = this.#journal();
    const order = checkout && new OrderJournal(checkout, event.session ?? '');
    context.memory = {
      wasReminded: (key) => journal?.wasReminded(key) ?? false,
      isDue: (name) => order?.isDue(name) ?? false,
    };

    const progress = event.kind === 'before-tool' ? journal?.countCall() : undefined;
    const limit = progress && judgeProgress(progress, context, () => isHeadless(event, env));
    if (limit?.verdict === 'NEVER') return this.#stop('halted', limit);
    if (limit && !this.#canAsk()) return this.#stop('denied', limit);

    const judged = await judgeCall({ name: call.name, use, runtime }, context, deadline);
    const all = [...judged.decisions, ...(limit ? [limit] : [])];
    // With no journal a repeat could not be told from a first call, so a reminder becomes a question.
    const decisions = journal ? all : all.map(asQuestion);
    const firm = strictest(decisions.filter(({ reminder }) => !reminder)) ?? UNGUARDED;
    const others = decisions.filter(({ verdict }) => verdict === 'ASK_FIRST');
    if (firm.verdict === 'NEVER') return this.#stop('denied', firm);
    const [reminder] = firm.verdict === 'ALLOW' ? others : [];
    if (reminder) {
      for (const key of judged.reminders) journal?.markReminded(key);
      return this.#stop('denied', reminder, others);
    }
    if (firm.verdict === 'ASK_FIRST' && !this.#canAsk())
      return this.#stop('denied', { ...firm, next: `${firm.next} ${NO_PROMPT}` }, others);
    if (payload.ruleseal_probe !== true) order?.record(judged.orderEvents);
    if (firm.verdict === 'ALLOW') {
      if (event.kind === 'before-tool') this.#log('passed', firm);
      return this.#adapter.pass(event);
    }
    if (limit) journal?.markAsked();
    return this.#stop('asked', firm, others);
  }

  #canAsk(): boolean {
    const { ask, asksOnlyAtTerminal } = this.#adapter;
    // In this mode some releases of Claude Code answer the question themselves, with yes.
    if (this.#event.payload.permission_mode === 'bypassPermissions') return false;
    return ask !== undefined && (!asksOnlyAtTerminal || isAtTerminal(this.#event, this.#host.env));
  }

  #after(call: ToolCall): object {
    const event = this.#event;
    const { output, patterns } = this.#host.deadline.run(() => redactOutput(event.output));
    try {
      this.#journal()?.markRan();
      if (patterns.length > 0) this.#useOf(call);
    } catch {
      // Neither the count nor the log's description of the call is worth leaving a secret in the output.
    }
    if (patterns.length === 0) return this.#adapter.pass(event);
    const replaced = event.kind === 'after-tool' ? this.#adapter.replace?.(output, event) : undefined;
    const reason = `the output held a secret: ${patterns.join(', ')}`;
    const next = 'Do not repeat, store or use it. Tell the user, who may need to replace it.';
    const rule = 'secrets are kept out of tool output';
    this.#log(replaced ? 'redacted' : 'exposed', { verdict: 'NEVER', rule, source: BASELINE_SOURCE, reason, next });
    return replaced ?? this.#adapter.warn(`ruleseal: ${reason}. ${next}`, event);
  }

  #reload(): object {
    const { payload } = this.#event;
    const decision = judgeReload(payload, this.#project, this.#host.env);
    if (!decision) return {};
    this.#subject = textAt(payload, 'file_path') ?? '';
    return this.#stop('denied', decision);
  }

  #failed(decision: Decision): object {
    const event = this.#event;
    if (event.kind.startsWith('before-tool') || event.kind === 'settings-changed')
      return this.#stop('denied', decision);
    // Refusing a prompt or a turn would guard nothing: the next tool call meets the same fault, and is denied.
    if (!event.call) return this.#adapter.pass(event);
    return this.#adapter.warn(`ruleseal could not scan this output for secrets: ${decision.reason}`, event);
  }

  #useOf(call: ToolCall): ToolUse {
    const use = toolUseOf(call);
    this.#subject = use.actions.map((action) => (action.kind === 'shell' ? action.command : action.path)).join(', ');
    return use;
  }

  #stop(stop: Stop, decision: Decision, others?: readonly Decision[]): object {
    const adapter = this.#adapter;
    const special = { asked: adapter.ask, halted: adapter.halt, denied: undefined }[stop];
    const outcome = special ? stop : 'denied';
    this.#log(outcome, decision);
    const reason = refusalText(outcome, decision, others);
    return this.#event.kind === 'settings-changed' ? { decision: 'block', reason } : (special ?? adapter.deny)(reason);
  }

  #log(outcome: Outcome, decision: Decision): void {
    const { runtime, session, call, payload } = this.#event;
    if (!this.#checkout || payload.ruleseal_probe === true) return;
    const tool = call?.name ?? 'ConfigChange';
    appendDecision(this.#checkout.commonDir, { ...decision, runtime, session, tool, subject: this.#subject, outcome });
  }
}

/** The JSON to print for an event. It never rejects: whatever goes wrong before a tool call is a denial. */
export function answerEvent(event: HookEvent, host: Host): Promise<object> {
  return new Guard(event, host).answer();
}
