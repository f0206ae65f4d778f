import { type Fields, type Format, listOf, type Step, said, stringOf, textsOf } from './steps.ts';
import { callStep } from './tools.ts';

function toolSteps({ id, name, args, status, result }: Fields): Step[] {
  const call = callStep(id, name, args);
  if (status !== 'cancelled') return [call, { kind: 'finished', id: call.id }];
  const isDenied = JSON.stringify(result ?? '').includes('User denied execution');
  return [call, isDenied ? { kind: 'rejected', id: call.id } : { kind: 'interrupted' }];
}

/** A rewind takes back nothing here: what the user said before it was still said. */
export const gemini: Format = {
  agent: 'gemini',
  recognises: ({ sessionId, projectHash }) => typeof sessionId === 'string' && typeof projectHash === 'string',
  open() {
    let isTyped = true;
    // A message is written again each time that it changes.
    const seen = new Set<string>();
    const isNew = (id: unknown): boolean => typeof id !== 'string' || seen.size < seen.add(id).size;

    function messageSteps({ id, type, content, displayContent, toolCalls }: Fields): Step[] | null {
      if (type === 'gemini')
        return listOf(toolCalls)
          .filter((call) => /^(?:success|error|cancelled)$/.test(stringOf(call.status)) && isNew(call.id))
          .flatMap(toolSteps);
      // Later parts hold the content of files that the prompt names.
      const [text = ''] = textsOf(displayContent ?? content);
      if (type === 'user') return isTyped && isNew(id) ? said(text.split('--- Content from', 1)) : [];
      if (type === 'info') return text.startsWith('Request cancelled') ? [{ kind: 'interrupted' }] : [];
      return type === 'error' || type === 'warning' ? [] : null;
    }

    return (record) => {
      if (record.$set || record.$rewindTo) return [];
      if (!record.projectHash) return messageSteps(record);
      isTyped = record.kind !== 'subagent';
      return [{ kind: 'session', id: stringOf(record.sessionId), cwd: stringOf(record.projectHash) }];
    };
  },
};
