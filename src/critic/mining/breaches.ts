// Finds the calls that broke a sentence which nothing enforces, by putting them to the guard with the reader's checks.

import { posix } from 'node:path';
import { withModules } from '../../base/on-demand.ts';
import { type Check, type Example, FILE_ACCESSES } from '../../checks/check.ts';
import { type CompiledCheck, compileCheck } from '../../checks/compile.ts';
import { BASELINE_POLICY } from '../../clone/policy-cache.ts';
import { type Action, prepareJudge } from '../../guard/actions.ts';
import { NOWHERE } from '../../guard/checks/examples.ts';
import { makeContext } from '../../guard/make-context.ts';
import { conditionsOf, quoteTheSame } from '../../offers/likeness.ts';
import type { Source } from '../../offers/offers.ts';
import type { CallCase } from '../../review/call-case.ts';
import { programName } from '../../shell/call.ts';
import type { CallEvent, WordsEvent } from '../../transcripts/read.ts';
import type { ToolCall } from '../../transcripts/steps.ts';
import { sentencesOf } from '../calls/sentences.ts';
import type { Workbench } from '../calls/workbench.ts';
import { Occurrences, quote } from './occurrences.ts';

export interface Breach {
  source: Source;
  check: Check;
  found: Occurrences;
}

/** The guard is slower than reading, so it sees only this many calls: those of the newest sessions. */
export const MAX_JUDGED_CALLS = 20_000;
/** The guard knows other spellings of these subcommands. */
const RESPELLED = /^(?:run(?:-script)?|i|install|t|test|rm|remove|uninstall)$/;
const MAX_PATH_CHARACTERS = 4096;
const MAX_COMMAND_CHARACTERS = 20_000;

/** A call that a check's first example stands for. */
export function callOfExample(check: Check): CallCase {
  const example: Example = check.stops[0] ?? '';
  const moment = { ...(check.branch && { branch: check.branch[0] }), ...(check.after && { afterEdit: true }) };
  const placed = (path: string): string => (check.folder ? `${check.folder}/${path}` : path);
  if (typeof example !== 'string') {
    const verb = FILE_ACCESSES.find((access) => example[access]);
    const text = example.text ? { text: example.text } : {};
    return verb
      ? { verb, subject: placed(example[verb] ?? ''), ...text }
      : { verb: 'run', subject: example.command ?? '' };
  }
  if (check.command)
    return { verb: 'run', subject: check.folder ? `cd ${check.folder} && ${example}` : example, ...moment };
  if (check.path) return { verb: check.access?.[0] ?? 'edit', subject: placed(example) };
  const file = (check.in?.[0] ?? 'example').replace(/\*\*$/, 'example').replace(/\*\*\//g, '');
  return {
    verb: 'edit',
    subject: placed(file.replace(/\*/g, 'example').replace(/\{(\w+)[^}]*\}/g, '$1')),
    text: example,
  };
}

/** The words that a call must have to be this command. */
function needlesOf(command: string): string[] {
  const [program = '', ...words] = command.toLowerCase().split(' ');
  if (/[*=]|^-|^sudo$/.test(program)) return [];
  return [programName(program), ...words.filter((word) => /^[a-z][\w:-]*$/.test(word) && !RESPELLED.test(word))];
}

/** A quick test of whether a call could meet a check. `text` is its command or path, in lower case. */
function sieveOf(check: CompiledCheck): (call: ToolCall, text: string) => boolean {
  if (check.kind === 'text') return ({ kind }) => kind === 'write';
  const { pathNeedles = [], access = [], command = [], after = [] } = check;
  if (check.kind === 'path')
    return ({ kind }, text) =>
      (kind !== 'read' || access.includes(kind)) && pathNeedles.some((one) => text.includes(one));
  const needles = [...command, ...after].map(needlesOf);
  return ({ kind }, text) => kind === 'shell' && needles.some((words) => words.every((word) => text.includes(word)));
}

function actionOf(call: ToolCall): Action {
  if (call.kind === 'shell') return call;
  const path = `${NOWHERE}/${call.path}`;
  if (call.kind !== 'write') return { kind: call.kind, path };
  return { kind: 'write', path, changes: () => [{ text: call.text ?? '', replaces: call.replaces ?? '' }] };
}

export class Breaches {
  /** Calls that were past the limit. */
  unjudged = 0;
  readonly #all: Breach[];
  readonly #compiled: CompiledCheck[];
  readonly #sieves: Array<ReturnType<typeof sieveOf>>;
  readonly #tracked: ReadonlySet<string>;
  /** For each session, the order checks whose command has not run since an edit. */
  readonly #due = new Map<string, Set<string>>();
  readonly #context = makeContext(BASELINE_POLICY, null, { cwd: NOWHERE });
  #lastWords: WordsEvent | undefined;
  #judged = 0;

  private constructor(all: Breach[], paths: readonly string[]) {
    this.#all = all;
    this.#compiled = all.map(({ check }, index) => compileCheck(String(index), check));
    this.#sieves = this.#compiled.map(sieveOf);
    this.#tracked = new Set(paths);
  }

  static async watch({ sources, stored, project }: Workbench): Promise<Breaches> {
    const seen = new Set(stored.map(({ check }) => conditionsOf(check)));
    const all: Breach[] = [];
    for (const source of sources) {
      const prose = new Set(sentencesOf(source.file.text).map(({ text }) => text));
      // A misreading would be broken more often than any real rule. So a ban must be prose, and a step that has to come
      // first must be one that the file gives as a command.
      const isSure = ({ rule, after }: Check): boolean =>
        after ? after.some((step) => source.reading.recommended.some((one) => one.startsWith(step))) : prose.has(rule);
      const drafts = source.reading.directives
        .filter(({ text }) => !stored.some(({ check }) => quoteTheSame(check.rule, text)))
        .flatMap(({ checks }) => checks.filter(isSure));
      for (const { check } of (await source.vetter.sort(drafts)).passed)
        if (seen.size < seen.add(conditionsOf(check)).size) all.push({ source, check, found: new Occurrences() });
    }
    return new Breaches(all, project.paths);
  }

  get found(): Breach[] {
    return this.#all.filter(({ found }) => found.times > 0);
  }

  hear(event: WordsEvent): void {
    this.#lastWords = event;
  }

  /** Whether the agent was under the rule: it reads that file, and the user had not just asked for the call. */
  #binds({ check }: Breach, { agent, session }: CallEvent): boolean {
    const owner = /(?:^|\/)\.?(claude|gemini|copilot|cursor)\b/i.exec(check.source)?.[1]?.toLowerCase();
    const readers = owner === 'claude' ? ['claude', 'opencode', 'pi'] : [owner ?? agent];
    const said = this.#lastWords?.session === session && !check.after ? this.#lastWords.words : '';
    const isAsked =
      !/\b(?:not|never|don'?t|stop)\b/i.test(said) &&
      check.command?.some((one) => said.split(/[^\w:-]+/).includes(one.split(' ').at(-1) ?? ''));
    return readers.includes(agent) && !isAsked;
  }

  async see(event: CallEvent): Promise<void> {
    const due = this.#due.get(event.session) ?? new Set();
    this.#due.set(event.session, due);
    for (const call of event.calls) {
      const isEdit = call.kind === 'write' || call.kind === 'delete';
      const text = (call.kind === 'shell' ? call.command : call.path).toLowerCase();
      const checks = this.#compiled.filter(
        (check, index) => this.#sieves[index]?.(call, text) || (isEdit && check.after && !due.has(check.name)),
      );
      if (checks.length === 0) continue;
      const isHuge = text.length > (call.kind === 'shell' ? MAX_COMMAND_CHARACTERS : MAX_PATH_CHARACTERS);
      if (isHuge || this.#judged++ >= MAX_JUDGED_CALLS) this.unjudged++;
      else await this.#judge(event, call, checks, due);
    }
  }

  async #judge(event: CallEvent, call: ToolCall, checks: CompiledCheck[], due: Set<string>): Promise<void> {
    const context = { ...this.#context, checks, cwd: posix.join(NOWHERE, event.folder) };
    context.memory = { wasReminded: () => false, isDue: (name) => due.has(name) };
    context.assumed = {
      exists: call.kind !== 'write' || Boolean(call.replaces?.trim()) || this.#tracked.has(call.path),
      branch: '',
    };
    // A hook's deadline costs more than the judging itself.
    const judge = await prepareJudge(context);
    const { trace, orderEvents } = await withModules(() => judge(actionOf(call)));
    for (const [name, happened] of orderEvents) due[happened === 'edited' ? 'add' : 'delete'](name);
    for (const { name } of checks) {
      const step = trace.find(({ finding }) => finding?.id === `check:${name}`);
      const breach = this.#all[Number(name)];
      const what =
        call.kind === 'shell'
          ? `ran ${step?.kind === 'command' ? step.text : call.command}`
          : `${call.kind} ${call.path}`;
      if (step && breach && this.#binds(breach, event))
        breach.found.add(event, () => quote(breach.check.after ? `${step.finding?.reason}` : what));
    }
  }
}
