import { createHash, randomUUID } from 'node:crypto';

// Each writer takes a session as turns: `{say}`, `{run}`, or `{run, reject}`, where `reject` is what the user then types.

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export const REJECTED =
  "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";

export function claudeRecords(cwd, turns, sessionId = randomUUID()) {
  const record = (type, content, more) => ({
    type,
    uuid: randomUUID(),
    sessionId,
    cwd,
    version: '2.1.0',
    message: { content },
    ...more,
  });
  return turns.flatMap(
    ({ say, run, edit, tool = edit ? 'Edit' : 'Bash', reject, error = reject && REJECTED + reject, ...more }) => {
      if (say) return [record('user', say, more)];
      const id = randomUUID();
      const input = edit ? { file_path: `${cwd}/${edit}`, old_string: 'a', new_string: 'b' } : { command: run };
      return [
        record('assistant', [{ type: 'tool_use', id, name: tool, input }]),
        record('user', [{ type: 'tool_result', tool_use_id: id, content: error ?? 'ok', is_error: Boolean(error) }]),
      ];
    },
  );
}

export function codexRecords(cwd, turns, source = 'cli') {
  const item = (payload) => ({ type: 'response_item', payload });
  const user = (text) => item({ type: 'message', role: 'user', content: [{ type: 'input_text', text }] });
  const items = turns.flatMap(({ say, run, reject }, call_id) =>
    say
      ? [user(say)]
      : [
          item({
            type: 'function_call',
            name: 'exec_command',
            call_id: `${call_id}`,
            arguments: JSON.stringify({ cmd: run }),
          }),
          item({
            type: 'function_call_output',
            call_id: `${call_id}`,
            output: reject ? 'exec command rejected by user' : 'ok',
          }),
          ...(reject ? [user(reject)] : []),
        ],
  );
  return [{ type: 'session_meta', payload: { id: randomUUID(), cwd, source } }, ...items];
}

export function geminiRecords(cwd, turns) {
  const user = (text) => ({ id: randomUUID(), type: 'user', content: [{ text }] });
  const messages = turns.flatMap(({ say, run, reject }) => {
    if (say) return [user(say)];
    const result = reject ? '[Operation Cancelled] Reason: User denied execution.' : 'ok';
    const call = { id: randomUUID(), name: 'run_shell_command', args: { command: run }, result };
    const message = {
      id: randomUUID(),
      type: 'gemini',
      toolCalls: [{ ...call, status: reject ? 'cancelled' : 'success' }],
    };
    return [message, { $set: { lastUpdated: '' } }, message, ...(reject ? [user(reject)] : [])];
  });
  return [{ sessionId: randomUUID(), projectHash: createHash('sha256').update(cwd).digest('hex') }, ...messages];
}

export function opencodeExport(directory, turns) {
  const messages = turns.map(({ say, run, reject }, index) => {
    const info = { id: `msg_${index}_${randomUUID().slice(0, 8)}`, role: say ? 'user' : 'assistant' };
    const error = `The user rejected permission to use this specific tool call with the following feedback: ${reject}`;
    const state = { input: { command: run }, ...(reject ? { status: 'error', error } : { status: 'completed' }) };
    return {
      info,
      parts: [say ? { type: 'text', text: say } : { type: 'tool', tool: 'bash', callID: `${index}`, state }],
    };
  });
  return { info: { id: `ses_${randomUUID().slice(0, 8)}`, directory }, messages };
}

export function piRecords(cwd, turns) {
  const record = (message) => ({ type: 'message', id: randomUUID(), timestamp: '2026-01-01', message });
  const user = (text) => record({ role: 'user', content: [{ type: 'text', text }] });
  const messages = turns.flatMap(({ say, run, reject }, id) => {
    if (say) return [user(say)];
    const content = [{ type: 'text', text: reject ? 'Tool execution was blocked' : 'ok' }];
    return [
      record({
        role: 'assistant',
        content: [{ type: 'toolCall', id: `${id}`, name: 'bash', arguments: { command: run } }],
      }),
      record({ role: 'toolResult', toolCallId: `${id}`, content, isError: Boolean(reject) }),
      ...(reject ? [user(reject)] : []),
    ];
  });
  return [{ type: 'session', id: randomUUID(), cwd }, ...messages];
}
