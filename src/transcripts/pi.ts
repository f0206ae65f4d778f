import { type Fields, type Format, fieldsOf, listOf, type Step, said, stringOf, textsOf } from './steps.ts';
import { callStep } from './tools.ts';

const BOOKKEEPING = /^(?:\w+_change|compaction|branch_summary|custom(?:_message)?|label|session_info)$/;
const OTHER_ROLES = /^(?:bashExecution|custom|hookMessage|branchSummary|compactionSummary)$/;

function messageSteps({ role, content, stopReason, toolCallId, isError }: Fields): Step[] | null {
  if (role === 'user') return said(textsOf(content));
  if (role === 'assistant') {
    const calls = listOf(content).filter(({ type }) => type === 'toolCall');
    const aborted: Step[] = stopReason === 'aborted' ? [{ kind: 'interrupted' }] : [];
    return [...calls.map((call) => callStep(call.id, call.name, call.arguments)), ...aborted];
  }
  if (role !== 'toolResult') return OTHER_ROLES.test(stringOf(role)) ? [] : null;
  const [text = ''] = isError ? textsOf(content) : [];
  if (/^Skipped due to queued user message|(?:Command|Operation) aborted$/.test(text)) return [{ kind: 'interrupted' }];
  return [{ kind: text === 'Tool execution was blocked' ? 'rejected' : 'finished', id: stringOf(toolCallId) }];
}

export const pi: Format = {
  agent: 'pi',
  recognises: ({ type, cwd }) => type === 'session' && typeof cwd === 'string',
  open:
    () =>
    ({ type, id, cwd, message }) => {
      if (type === 'session') return [{ kind: 'session', id: stringOf(id), cwd: stringOf(cwd) }];
      if (type === 'message') return messageSteps(fieldsOf(message));
      return BOOKKEEPING.test(stringOf(type)) ? [] : null;
    },
};
