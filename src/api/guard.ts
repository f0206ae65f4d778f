import type { Decision } from '../base/decision.ts';
import { RulesealError } from '../base/errors.ts';
import { RUNTIMES, type Runtime } from '../core/policy/config/guardrails.ts';
import { type Action, judgeAction } from '../guard/actions.ts';
import { loadContext } from '../guard/load-context.ts';

const ACCESSES = ['read', 'write', 'delete'] as const;
export type PathAccess = (typeof ACCESSES)[number];

export interface CheckOptions {
  /** Where the action would run; the policy is that of this folder's repository. Default: the current folder. */
  cwd?: string;
  /** Adds the guardrails under `agents.<runtime>`. */
  runtime?: Runtime;
}

async function check(action: Action, { cwd = process.cwd(), runtime }: CheckOptions): Promise<Decision> {
  if (runtime !== undefined && !RUNTIMES.includes(runtime)) {
    throw new RulesealError('usage', `The runtime must be one of ${RUNTIMES.join(', ')}.`);
  }
  return (await judgeAction(action, await loadContext({ cwd, runtime }))).decision;
}

export interface CommandOptions extends CheckOptions {
  /** The language of the command. Default: `sh`. */
  shell?: 'sh' | 'powershell';
}

/** What the tool guard would say to a shell command. Nothing is run or logged. Rejects if the policy is broken. */
export async function checkCommand(command: string, options: CommandOptions = {}): Promise<Decision> {
  if (typeof command !== 'string') throw new RulesealError('usage', 'The command must be text.');
  const { shell = 'sh' } = options;
  if (shell !== 'sh' && shell !== 'powershell') throw new RulesealError('usage', 'The shell must be sh or powershell.');
  return check({ kind: 'shell', command, shell }, options);
}

export interface PathOptions extends CheckOptions {
  /** For a write: the file's whole new content, so that checks on added text apply too. */
  text?: string;
}

/** What the tool guard would say to reading, writing or deleting a path. Rejects if the policy is broken. */
export async function checkPath(path: string, access: PathAccess, options: PathOptions = {}): Promise<Decision> {
  if (typeof path !== 'string' || path === '') throw new RulesealError('usage', 'The path must be text, not empty.');
  if (!ACCESSES.includes(access)) throw new RulesealError('usage', `The access must be one of ${ACCESSES.join(', ')}.`);
  const { text } = options;
  if (text === undefined) return check({ kind: access, path }, options);
  if (typeof text !== 'string' || access !== 'write')
    throw new RulesealError('usage', 'The option `text` must be text, and goes only with a write.');
  return check({ kind: access, path, changes: () => [{ text }] }, options);
}
