import { isStricter } from '../base/decision.ts';
import { Budget } from './budget.ts';
import type { Call } from './call.ts';
import type { Files, TraceEntry } from './files.ts';
import { shortened, shown } from './marks.ts';
import type { Finding } from './rule.ts';
import type { Scope } from './scope.ts';

const MAX_STEPS = 200;

/** Models a program: reports what it would do, and returns what it would print, if that is known. */
// biome-ignore lint/suspicious/noConfusingVoidType: most models have nothing to say about output
export type Program = (call: Call) => string | undefined | void;

/** A further source of command rules. It sees each command after that command's model has run. */
export type CommandCheck = (call: Call) => void;

/** Where a piece of shell runs. */
export interface Context {
  scope: Scope;
  /** Undefined when nothing is piped or redirected in. */
  stdin: string | undefined;
  depth: number;
  /** The command that starts this one. */
  parent?: Call;
}

/** How models reach the walker, which itself calls them. */
export interface Runner {
  script(text: string, context: Context): string;
  /** Judges one command: by `model` if that is given, or else by the model of its program. */
  command(words: string[], context: Context, assigned?: Iterable<[string, string]>, model?: Program): string;
}

/** Everything that is learnt while one command line is judged. */
export class Session {
  readonly files: Files;
  readonly checks: readonly CommandCheck[];
  readonly budget = new Budget();
  readonly trace: TraceEntry[] = [];
  /** What the line itself puts into files, by path. */
  readonly contents = new Map<string, string>();
  /** The folders that the line itself makes. */
  readonly folders = new Set<string>();
  /** The clones and worktrees that the line itself makes, by real path. They hold nobody's work. */
  readonly checkouts = new Set<string>();
  lastRead: string | undefined;
  readonly #seen = new Set<string>();
  #worst: Finding | undefined;

  constructor(files: Files, checks: readonly CommandCheck[]) {
    this.files = files;
    this.checks = checks;
  }

  /** Adds a step, once. A full trace still takes a step that makes the verdict stricter. */
  record(kind: TraceEntry['kind'], text: string, depth: number, found?: Finding): void {
    const stricter = found !== undefined && (!this.#worst || isStricter(found.verdict, this.#worst.verdict));
    if (stricter) this.#worst = found;
    if (this.trace.length >= MAX_STEPS && !stricter) return;
    const step: TraceEntry = { kind, text: shown(shortened(text)), depth };
    const key = `${kind} ${step.text} ${found?.id}`;
    if (this.#seen.has(key) && !stricter) return;
    this.#seen.add(key);
    if (found) step.finding = { ...found, reason: shown(shortened(found.reason, 400)) };
    this.trace.push(step);
  }
}
