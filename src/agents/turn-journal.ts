import { StateFolder } from '../anchor/state-folder.ts';
import type { HookEvent } from './protocol/event.ts';

/** How far a run has got since the last prompt, or since a person last agreed to go on. */
export interface Progress {
  count: number;
  unit: 'model turn' | 'tool call';
  seconds: number;
}

type Mark = 'prompt' | 'call' | 'turn-start' | 'turn-end' | 'asked' | 'resumed' | 'reminded';

interface Line {
  mark: Mark;
  time: number;
  /** For `asked` and `resumed`: the turns that the question was about. */
  turns: number;
  key: string;
}

const KEPT_MS = 2 * 24 * 60 * 60 * 1000;

function parseLine(text: string): Line {
  const [mark, time, turns, key = ''] = text.split(' ');
  return { mark: mark as Mark, time: Number(time), turns: Number(turns), key };
}

/**
 * What has happened in one session since its last prompt. Each event appends a line, and a call's number is the place
 * of its own line: so parallel calls get different numbers, with no lock to wait for or to leave behind.
 */
export class TurnJournal {
  readonly #folder: StateFolder;
  readonly #name: string;
  readonly #event: HookEvent;
  #total = 0;

  /** Null where nothing can be counted: the event names no session, or the clone has no anchor. */
  static of(commonDir: string, event: HookEvent): TurnJournal | null {
    const folder = new StateFolder(commonDir, 'turns');
    return event.session && folder.make() ? new TurnJournal(folder, event) : null;
  }

  private constructor(folder: StateFolder, event: HookEvent) {
    this.#folder = folder;
    this.#event = event;
    // A runtime that runs two sets of hooks has two journals, and so counts no call twice.
    this.#name = `${event.registered}-${event.session?.slice(-80)}-${event.thread.slice(-120)}`.replace(/[^\w-]/g, '_');
  }

  restart(): void {
    this.#folder.removeOlderThan(KEPT_MS);
    this.#folder.remove(this.#name);
    this.#append('prompt');
  }

  markTurn(mark: 'turn-start' | 'turn-end'): void {
    this.#append(mark);
  }

  /** Counts this call. Until the runtime has shown a turn, calls are counted instead, so the limit is never off. */
  countCall(): Progress {
    const key = `${process.pid}-${Math.random()}`;
    this.#append('call', 0, key);
    const all = this.#read();
    if (all.length === 1) this.#folder.removeOlderThan(KEPT_MS);
    const lines = all.slice(0, all.findIndex((line) => line.key === key) + 1);
    const marks = (mark: Mark): number => lines.filter((line) => line.mark === mark).length;
    const { turn } = this.#event.payload;
    const turns =
      (typeof turn === 'number' && turn) || marks('turn-start') || (marks('turn-end') && marks('turn-end') + 1);
    this.#total = turns || marks('call');
    const start = lines.findLast(({ mark }) => mark === 'resumed') ?? lines[0];
    return {
      count: this.#total - (start?.turns ?? 0),
      unit: turns ? 'model turn' : 'tool call',
      seconds: start ? (Date.now() - start.time) / 1000 : 0,
    };
  }

  /** Notes that the call just counted asks whether to go on. */
  markAsked(): void {
    this.#append('asked', this.#total - 1, this.#callKey());
  }

  /** No runtime reports the answer; but if a call that asked has run, it was yes. */
  markRan(): void {
    const lines = this.#read();
    const open = lines.slice(lines.findLastIndex(({ mark }) => mark === 'resumed') + 1);
    const asked = open.findLast(({ mark, key }) => mark === 'asked' && key === this.#callKey());
    if (asked) this.#append('resumed', asked.turns);
  }

  markReminded(key: string): void {
    this.#append('reminded', 0, key);
  }

  wasReminded(key: string): boolean {
    return this.#read().some((line) => line.mark === 'reminded' && line.key === key);
  }

  #callKey(): string {
    const { call } = this.#event;
    // The input may hold a secret, so only its size is kept.
    return (call?.id ?? `${call?.name}-${JSON.stringify(call?.input).length}`).slice(0, 200).replace(/\s/g, '_');
  }

  #append(mark: Mark, turns = 0, key = ''): void {
    this.#folder.append(this.#name, `${mark} ${Date.now()} ${turns} ${key}`);
  }

  #read(): Line[] {
    // A damaged line is passed over.
    const lines = this.#folder.lines(this.#name).map(parseLine);
    return lines.filter(({ time, turns }) => Number.isFinite(time + turns));
  }
}
