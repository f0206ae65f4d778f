import { posix } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { slashed } from '../base/platform.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import { ownWords } from './own-words.ts';
import { pi } from './pi.ts';
import { rootOf, type TranscriptFile } from './places.ts';
import { recordsOf } from './records.ts';
import { type Fields, type RecordReader, type Step, stringOf, type ToolCall } from './steps.ts';

const FORMATS = [claude, codex, gemini, opencode, pi];

/** Calls that an agent made or tried. Their paths start at the root of the repository. They are not redacted. */
export interface CallEvent {
  kind: 'call';
  agent: string;
  session: string;
  calls: ToolCall[];
  /** The folder that it ran in, from the root. */
  folder: string;
}

/** Something that the user typed, redacted, with the calls that they had just stopped, if any. */
export interface WordsEvent {
  kind: 'words';
  agent: string;
  session: string;
  words: string;
  after: 'rejection' | 'interruption' | 'turn';
  /** After a turn, these are its last calls, which ran. */
  calls: ToolCall[];
}

export interface Tally {
  files: number;
  bytes: number;
  sessions: number;
  calls: number;
  rejections: number;
  interruptions: number;
  /** Records that are cut, too large or unknown, and files in no known format. */
  skipped: { records: number; files: number };
  /** Why a file could not be read. */
  faults: string[];
}

export interface Request {
  files: readonly TranscriptFile[];
  /** The repository's worktrees. Sessions that ran elsewhere are left out. Null takes every session. */
  roots: readonly string[] | null;
  onEvent(event: CallEvent | WordsEvent): void | Promise<void>;
  onProgress?(bytes: number, total: number): void;
}

const TURN_CALLS = 20;

/** Follows one session, and pairs what the user says with what they had stopped. */
class Conversation {
  id = '';
  /** Undefined while it is not known to have run in the repository. */
  root: string | undefined;
  cwd = '';
  #open = new Map<string, ToolCall[]>();
  #turn: ToolCall[] = [];
  #stop: Pick<WordsEvent, 'after' | 'calls'> | undefined;
  readonly #agent: string;
  readonly #roots: Request['roots'];

  constructor(agent: string, roots: Request['roots']) {
    this.#agent = agent;
    this.#roots = roots;
  }

  take(step: Step): CallEvent | WordsEvent | undefined {
    switch (step.kind) {
      case 'session':
        return void this.#enter(step.id || this.id, slashed(step.cwd || this.cwd));
      case 'call':
        return this.#call(step.id, step.calls);
      case 'finished':
        return void this.#open.delete(step.id);
      case 'said':
        return this.#words(step.text);
      case 'interrupted':
        this.#stop ??= { after: 'interruption', calls: [...this.#open.values()].flat() };
        return undefined;
      case 'rejected':
        // One answer rejects every call that waits, and it is about the first.
        this.#stop ??= { after: 'rejection', calls: this.#open.get(step.id) ?? [] };
        return step.reason ? this.#words(step.reason) : undefined;
    }
  }

  #enter(id: string, cwd: string): void {
    if (id !== this.id) [this.root, this.#stop, this.#turn] = [undefined, undefined, []];
    else if (cwd === this.cwd) return;
    const root = this.#roots ? rootOf(cwd, this.#roots) : (rootOf(cwd, this.root ? [this.root] : []) ?? cwd);
    [this.id, this.cwd, this.root] = [id, cwd, root && slashed(root)];
  }

  #fromRoot(path: string): string | undefined {
    const { root = '' } = this;
    const base = this.cwd.startsWith(root) ? this.cwd : root;
    const whole = posix.normalize(/^(?:[/~]|\w:)/.test(path) ? slashed(path) : `${base}/${slashed(path)}`);
    return `${whole}/`.startsWith(`${root}/`) ? whole.slice(root.length + 1) : undefined;
  }

  #call(id: string, given: readonly ToolCall[]): CallEvent {
    const calls = given.flatMap((call): ToolCall[] => {
      if (call.kind === 'shell') return [call];
      const path = this.#fromRoot(call.path);
      return path && !path.includes('\0') ? [{ ...call, path }] : [];
    });
    if (this.#open.size > TURN_CALLS) this.#open.clear();
    this.#open.set(id, calls);
    this.#turn = [...this.#turn, ...calls].slice(-TURN_CALLS);
    this.#stop = undefined;
    return { kind: 'call', agent: this.#agent, session: this.id, calls, folder: this.#fromRoot('.') ?? '' };
  }

  #words(message: string): WordsEvent | undefined {
    const words = ownWords(message);
    if (!words) return undefined;
    const { after, calls } = this.#stop ?? { after: 'turn' as const, calls: [] };
    const event = { agent: this.#agent, session: this.id, words, after, calls: calls.length > 0 ? calls : this.#turn };
    [this.#stop, this.#turn] = [undefined, []];
    this.#open.clear();
    return { kind: 'words', ...event };
  }
}

/** What a record is known by in another file: a resumed or forked session repeats the records before it. */
function identityOf({ uuid, id, timestamp, info }: Fields, session: string, index: number): string {
  if (typeof uuid === 'string') return uuid;
  const message = stringOf((info as Fields | undefined)?.id);
  return message || (id && timestamp ? `${id} ${timestamp}` : `${session} ${index}`);
}

class Reading {
  readonly tally: Tally;
  readonly #request: Request;
  readonly #sessions = new Set<string>();
  readonly #seen = new Set<string>();

  constructor(request: Request) {
    this.#request = request;
    const skipped = { records: 0, files: 0 };
    this.tally = { files: 0, bytes: 0, sessions: 0, calls: 0, rejections: 0, interruptions: 0, skipped, faults: [] };
  }

  async file(file: TranscriptFile, onBytes: (amount: number) => void): Promise<void> {
    const { roots } = this.#request;
    let known: { read: RecordReader; conversation: Conversation } | undefined;
    let [index, skipped] = [0, 0];
    for await (const record of recordsOf(file, onBytes)) {
      const format = record && !known && FORMATS.find(({ recognises }) => recognises(record));
      if (format) known = { read: format.open(), conversation: new Conversation(format.agent, roots) };
      // Claude Code's bookkeeping can come before the first message.
      const steps = record && stepsOf(known?.read ?? claude.open(), record);
      if (!steps || (!known && steps.length > 0)) skipped++;
      if (!steps || !known) continue;
      const { conversation } = known;
      const identity = identityOf(record, conversation.id, index++);
      await this.#follow(conversation, steps, identity);
      // These agents keep all projects in one place, and a file is one session.
      if (format && format !== claude && format !== opencode && conversation.root === undefined) return;
    }
    if (known) this.tally.files++;
    if (known) this.tally.skipped.records += skipped;
    else if (skipped > 0) this.tally.skipped.files++;
  }

  async #follow(conversation: Conversation, steps: readonly Step[], identity: string): Promise<void> {
    const { tally } = this;
    const counts = steps.some(({ kind }) => kind !== 'session' && kind !== 'finished');
    const isNew = counts && this.#seen.size < this.#seen.add(identity).size;
    for (const step of steps) {
      const event = conversation.take(step);
      if (!isNew || conversation.root === undefined) continue;
      tally.sessions = this.#sessions.add(conversation.id).size;
      if (step.kind === 'call') tally.calls++;
      if (step.kind === 'rejected') tally.rejections++;
      if (step.kind === 'interrupted') tally.interruptions++;
      if (event) await this.#request.onEvent(event);
    }
  }
}

function stepsOf(read: RecordReader, record: Fields): Step[] | null {
  try {
    return read(record);
  } catch (error) {
    // A record can hold JSON in a string, and that can be cut too.
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}

/** Streams the files, and reports each call and each thing that the user said, once. */
export async function readTranscripts(request: Request): Promise<Tally> {
  const reading = new Reading(request);
  const { tally } = reading;
  const total = request.files.reduce((sum, { bytes }) => sum + bytes, 0);
  for (const file of request.files) {
    let done = tally.bytes;
    const advance = (amount: number): void => {
      done += amount;
      request.onProgress?.(Math.min(done, total), total);
    };
    await reading.file(file, advance).catch((error: unknown) => {
      if (!(error instanceof Error && 'code' in error)) throw error;
      tally.skipped.files++;
      tally.faults.push(`${file.path} was not read: ${messageOf(error)}.`);
    });
    tally.bytes += file.bytes;
    request.onProgress?.(tally.bytes, total);
  }
  return tally;
}
