import { type Fields, type Format, fieldsOf, listOf, type Step, said, stringOf } from './steps.ts';
import { callStep } from './tools.ts';

const REJECTION = /^(?:Error: )?The user rejected permission to use this specific tool call(?:.*?feedback:\s*(.*))?/s;

function toolSteps({ callID, tool, state }: Fields): Step[] {
  const { status, input, error } = fieldsOf(state);
  const call = callStep(callID, tool, input);
  const rejection = status === 'error' && REJECTION.exec(stringOf(error));
  // The error of another tool, such as a server's, can be any text.
  if (rejection)
    return [call, { kind: 'rejected', id: call.id, reason: call.calls.length > 0 ? rejection[1] : undefined }];
  return [call, error === 'Tool execution aborted' ? { kind: 'interrupted' } : { kind: 'finished', id: call.id }];
}

/** The records are those of `opencode export`: the session's `info`, and then each message's `info` and `parts`. */
export const opencode: Format = {
  agent: 'opencode',
  recognises: ({ info }) => typeof fieldsOf(info).directory === 'string',
  open() {
    let isTyped = true;
    return ({ info, parts }) => {
      const { id, directory, parentID, role, error } = fieldsOf(info);
      if (typeof directory === 'string') {
        isTyped = !parentID;
        return [{ kind: 'session', id: stringOf(id), cwd: directory }];
      }
      const partsOf = (type: string): Fields[] => listOf(parts).filter((part) => part.type === type);
      if (role === 'user')
        return said(partsOf('text').flatMap(({ text, synthetic }) => (isTyped && !synthetic ? stringOf(text) : [])));
      if (role !== 'assistant') return null;
      const aborted: Step[] = fieldsOf(error).name === 'MessageAbortedError' ? [{ kind: 'interrupted' }] : [];
      return [...partsOf('tool').flatMap(toolSteps), ...aborted];
    };
  },
};
