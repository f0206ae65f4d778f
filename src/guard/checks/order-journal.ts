import { StateFolder } from '../../anchor/state-folder.ts';
import type { Checkout } from '../../git/checkout.ts';
import type { OrderEvent } from './findings.ts';

const KEPT_MS = 14 * 24 * 60 * 60 * 1000;

const safe = (text: string): string => text.slice(-80).replace(/\W/g, '_');

/** For each order check, whether one session has edited a file in one worktree since the check's command last ran. */
export class OrderJournal {
  readonly #folder: StateFolder;
  readonly #worktree: string;
  readonly #session: string | undefined;
  #last: Map<string, string> | undefined;

  /** With no session, as in `explain`, it reads the journal of the session that wrote last. */
  constructor({ commonDir, gitDir }: Checkout, session?: string) {
    this.#folder = new StateFolder(commonDir, 'order');
    this.#worktree = `${safe(gitDir.slice(commonDir.length))}-`;
    this.#session = session;
  }

  isDue(name: string): boolean {
    return this.#read().get(name) === 'edited';
  }

  record(events: readonly OrderEvent[]): void {
    const news = [...new Map(events)].filter(([name, event]) => this.isDue(name) !== (event === 'edited'));
    if (news.length === 0 || !this.#folder.make()) return;
    if (this.#read().size === 0) this.#folder.removeOlderThan(KEPT_MS);
    const file = this.#worktree + safe(this.#session ?? '');
    this.#folder.append(file, news.map(([name, event]) => `${event} ${name}`).join('\n'));
  }

  #read(): Map<string, string> {
    if (this.#last) return this.#last;
    const age = (name: string): number => this.#folder.stat(name)?.mtimeMs ?? 0;
    const file =
      this.#session === undefined
        ? this.#folder
            .names()
            .filter((name) => name.startsWith(this.#worktree))
            .sort((a, b) => age(b) - age(a))[0]
        : this.#worktree + safe(this.#session);
    const lines = file === undefined ? [] : this.#folder.lines(file);
    this.#last = new Map(lines.map((line) => [line.slice(line.indexOf(' ') + 1), line.slice(0, line.indexOf(' '))]));
    return this.#last;
  }
}
