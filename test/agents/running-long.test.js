import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { answer, before, guardedRepo, outcomeOf, RULES } from './guarded.js';

const CHAT = { CLAUDE_CODE_ENTRYPOINT: 'cli' };
const TASK = { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' };

let repo;
let ids = 0;
beforeAll(() => {
  repo = guardedRepo([], { config: 'guardrails: {max_turns_chat: 2, max_turns_task: 3, execution_timeout_sec: 60}\n' });
});
afterEach(() => vi.useRealTimers());

function session(env, { runtime = 'claude', project = repo } = {}) {
  const session_id = `s${ids++}`;
  const send = (payload) => answer(project, runtime, { session_id, ...payload }, { env });
  const call = (more) => send(before('Read', { file_path: 'README.md' }, { tool_use_id: `u${ids++}`, ...more }));
  return {
    call,
    event: (hook_event_name) => send({ hook_event_name }),
    ran: (tool_use_id) => call({ hook_event_name: 'PostToolUse', tool_use_id, tool_response: '' }),
    async calls(times, more) {
      const outcomes = [];
      for (let done = 0; done < times; done++) outcomes.push(outcomeOf(await call(more)));
      return outcomes.join(' ');
    },
  };
}

test('a chat asks at its limit, until a yes or a new prompt starts a new count', async () => {
  const chat = session(CHAT);
  expect(await chat.calls(4)).toBe('passed passed asked asked');
  await chat.ran('a call that never asked');
  expect(await chat.calls(1, { tool_use_id: 'agreed' })).toBe('asked');
  await chat.ran('agreed');
  expect(await chat.calls(2)).toBe('passed asked');
  await chat.event('UserPromptSubmit');
  expect(await chat.calls(3)).toBe('passed passed asked');
});

test('a task halts at its own limit, and other prompts and subagents have their own counts', async () => {
  const task = session(TASK);
  expect(await task.calls(3)).toBe('passed passed passed');
  expect(await task.call()).toMatchObject({
    continue: false,
    stopReason: expect.stringContaining('max_turns_task allows 3 tool calls'),
    hookSpecificOutput: { permissionDecision: 'deny' },
  });
  expect(await task.calls(1, { agent_id: 'helper' })).toBe('passed');
  expect(await task.calls(1, { prompt_id: 'next' })).toBe('passed');
});

test('calls of one model turn count once', async () => {
  const chat = session(CHAT);
  await chat.call();
  await chat.event('PostToolBatch');
  expect(await chat.calls(4)).toBe('passed passed passed passed');
  await chat.event('PostToolBatch');
  expect(JSON.stringify(await chat.call())).toContain('this is model turn 3');
});

test('Codex gets a bare denial, since a halt would void it', async () => {
  const task = session({ CI: 'true' }, { runtime: 'codex' });
  await task.calls(3);
  expect(Object.keys(await task.call())).toEqual(['hookSpecificOutput']);
});

test('the question at the limit never softens or hides another rule', async () => {
  const chat = session(CHAT);
  await chat.calls(2);
  const write = (file_path) => chat.call({ tool_name: 'Write', tool_input: { file_path } });
  expect(outcomeOf(await write('.env'))).toBe('denied');
  expect(JSON.stringify(await write(RULES))).toMatch(/AGENTS\.md.*also .*tool call 4/);
});

test('the time limit runs from the prompt', async () => {
  const task = session(TASK);
  await task.event('UserPromptSubmit');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 30_000 });
  expect(await task.calls(1)).toBe('passed');
  vi.setSystemTime(Date.now() + 31_000);
  expect((await task.call()).stopReason).toContain('execution_timeout_sec is 60');
});

test('the limit is 50 by default', async () => {
  const outcomes = await session(CHAT, { project: guardedRepo([]) }).calls(51);
  expect(outcomes).toBe(`${'passed '.repeat(50)}asked`);
});
