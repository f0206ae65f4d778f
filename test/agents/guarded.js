import { spawn } from 'node:child_process';
import { answerEvent } from '../../src/agents/hook.ts';
import { readEvent } from '../../src/agents/protocol/payload.ts';
import { copyBundle } from '../../src/anchor/bundle-copy.ts';
import { readDecisions } from '../../src/anchor/decision-log.ts';
import { compilePolicy } from '../../src/clone/compile-head-policy.ts';
import { Deadline } from '../../src/guard/deadline.ts';
import { configuredHook, readAnswer } from '../../src/setup/agents/inspection.ts';
import { planAgents } from '../../src/setup/agents/settings.ts';
import { adoptedRepo } from '../support/repo.js';

export const RULES = '.agents/AGENTS.md';
export const FAKE_TOKEN = ['ghp', 'q7Lw2Zr9Xk4Vb8Nn1Tc6Hy3Jd5Mf0Sg7Pa2E'].join('_');

export const readerOf = (repo) => (path) => (repo.has(path) ? repo.read(path) : null);
export const asFiles = (planned) => Object.fromEntries(planned.map(({ path, content }) => [path, content]));
export const decisionsOf = (repo) => readDecisions(repo.path('.git'));

/** A repository with committed settings for these runtimes, and the guard in its git folder. */
export function guardedRepo(runtimes, { config, rules } = {}) {
  const settings = asFiles(planAgents(runtimes, () => null).files);
  const repo = adoptedRepo({ config, rules: { [RULES]: '# Rules\n', ...rules, ...settings } });
  copyBundle(repo.path('.git'));
  return repo;
}

/** Runs the command that the runtime's settings hold, as the runtime would. `keepOpen` never closes its stdin. */
export function callRegistered(runtime, repo, payload, { cwd = repo.dir, env, keepOpen, shell = ['sh', '-c'] } = {}) {
  const { command } = configuredHook(runtime, readerOf(repo));
  return feed(
    spawn(shell[0], [...shell.slice(1), command], { cwd, env: { ...repo.env, ...env }, detached: true }),
    payload,
    keepOpen,
  );
}

export async function feed(child, payload, keepOpen) {
  const input = typeof payload === 'string' ? payload : JSON.stringify(payload);
  child.stdin.on('error', () => {})[keepOpen ? 'write' : 'end'](input);
  const text = async (stream) => Buffer.concat(await stream.toArray()).toString();
  const ended = new Promise((resolve) => child.on('close', resolve));
  const [stdout, stderr, status] = await Promise.all([text(child.stdout), text(child.stderr), ended]);
  return { status, stdout, stderr };
}

/** Puts one payload to the guard in this process, as `ruleseal hook RUNTIME [EVENT]` started in the repository. */
export function answer(repo, words, payload, { env = {}, cwd = repo.dir } = {}) {
  const [runtime, named] = words.split(' ');
  const event = readEvent(runtime, named, JSON.stringify({ cwd: repo.dir, ...payload }));
  return answerEvent(event, { cwd, env, deadline: new Deadline(60_000), compile: compilePolicy });
}

export const before = (tool_name, tool_input, more) => ({
  hook_event_name: 'PreToolUse',
  tool_name,
  tool_input,
  ...more,
});

/** `passed`, `asked` or `denied`. */
export const outcomeOf = (json) => readAnswer({ status: 0, stdout: JSON.stringify(json) });
