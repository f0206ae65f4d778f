import type { Socket } from 'node:net';
import { appendDecision } from '../../anchor/decision-log.ts';
import type { HostRule } from '../../core/policy/config/sandbox.ts';
import type { Address } from '../protocol.ts';
import type { Session } from '../session.ts';
import { forwardedServers, insideAddress, isListed, labelOf } from './hosts.ts';
import type { HttpProxy } from './proxy.ts';
import { askPerson } from './question.ts';

/** After this many refusals nobody is asked any more, so that a command cannot wear a person down. */
const MAX_REFUSALS_ASKED = 20;
const MAX_REFUSALS_KEPT = 200;

/** The one way out of a `proxy-only` sandbox. It decides once for each host and port. */
export class Gateway {
  /** Each `host:port` that was refused. */
  readonly refused: string[] = [];
  readonly #session: Session;
  readonly #rules: readonly HostRule[];
  readonly #answers = new Map<string, Promise<boolean>>();
  readonly #closing = new AbortController();
  #lastQuestion: Promise<unknown> = Promise.resolve();
  #proxy: Promise<HttpProxy> | undefined;

  /** `env` names the proxy that this machine itself goes through, if any. */
  constructor(session: Session, rules: readonly HostRule[], env: NodeJS.ProcessEnv) {
    this.#session = session;
    this.#rules = rules;
    const forwarded = forwardedServers(rules);
    session.sandbox.listeners.forEach(({ address, server }, index) => {
      const target = index > 0 && forwarded.find((listed) => labelOf(insideAddress(listed)) === labelOf(address));
      server.on('connection', async (client: Socket) => {
        client.allowHalfOpen = true;
        client.on('error', () => client.destroy());
        // Most commands never connect, and shouldn't wait for an HTTP server to load.
        this.#proxy ??= import('./proxy.ts').then(({ HttpProxy }) => new HttpProxy((to) => this.#admits(to), env));
        const proxy = await this.#proxy;
        if (target) await proxy.forward(client, target);
        else proxy.serve(client);
      });
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    (await this.#proxy)?.close();
    await this.#lastQuestion;
  }

  async #admits(address: Address): Promise<boolean> {
    if (isListed(address, this.#rules)) return true;
    const label = labelOf(address);
    const known = this.#answers.get(label);
    if (known || this.refused.length >= MAX_REFUSALS_KEPT) return known ?? false;
    const answer = this.#lastQuestion.then(() => this.#decide(label));
    this.#answers.set(label, answer);
    this.#lastQuestion = answer;
    return answer;
  }

  async #decide(label: string): Promise<boolean> {
    const { sandbox, workspace, helperEnv } = this.#session;
    const mayAsk = this.refused.length < MAX_REFUSALS_ASKED && !this.#closing.signal.aborted;
    const answer = mayAsk ? await askPerson(label, sandbox.pid, helperEnv, this.#closing.signal) : null;
    if (answer) return true;
    this.refused.push(label);
    if (!workspace.checkout) return false;
    appendDecision(workspace.checkout.commonDir, {
      runtime: 'sandbox',
      tool: 'connect',
      subject: label,
      verdict: 'ASK_FIRST',
      outcome: 'denied',
      rule: 'a host that sandbox.allow_hosts does not list needs a person',
      source: workspace.source,
      reason: answer === null ? 'nobody could be asked' : 'the person refused',
    });
    return false;
  }
}
