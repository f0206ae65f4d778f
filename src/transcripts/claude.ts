import { type Fields, type Format, fieldsOf, listOf, type Step, stringOf, textsOf } from './steps.ts';
import { callStep } from './tools.ts';

const BOOKKEEPING =
  /^(?:progress|system|summary|attachment|file-history-snapshot|queue-operation|pr-link|last-prompt|permission-mode|(?:custom|ai)-title|agent-name|tag)$/;
const REJECTION = "The user doesn't want to proceed";
/** Claude Code writes these in the user's name. */
const INJECTED =
  /^\s*(?:Caveat:|Base directory for this skill|This session is being continued|Implement the following plan|Operation stopped by hook|[\w:]+ hook (?:feedback|blocking error))/;

const isInjected = (record: Fields): boolean =>
  ['isMeta', 'isSidechain', 'isCompactSummary', 'planContent', 'sourceToolUseID', 'teamName'].some(
    (key) => record[key],
  ) ||
  stringOf(record.entrypoint).startsWith('sdk') ||
  (fieldsOf(record.origin).kind ?? 'human') !== 'human';

export const claude: Format = {
  agent: 'claude',
  recognises: ({ uuid, type, message }) => typeof uuid === 'string' && Boolean(type && message),
  open() {
    // The error of another tool, such as a server's, can be any text: even that of a rejection.
    const ownTools = new Set<string>();

    function call({ id, name, input }: Fields, version: string): Step {
      const step = callStep(id, name, input);
      // Before version 2, the error of a failed command was its bare output.
      const canForge = name === 'Bash' && /^[01]\./.test(version);
      if ((step.calls.length > 0 && !canForge) || name === 'ExitPlanMode') ownTools.add(step.id);
      return step;
    }

    function result({ tool_use_id, content, is_error }: Fields): Step {
      const id = stringOf(tool_use_id);
      const isOwn = ownTools.delete(id);
      const text = is_error ? (textsOf(content)[0] ?? '') : '';
      if (!text.startsWith(REJECTION)) return { kind: 'finished', id };
      const reason = isOwn ? /the user said:\s*(.*?)(?:\n+Note: |$)/s.exec(text)?.[1] : undefined;
      return { kind: 'rejected', id, reason };
    }

    return (record) => {
      const { type, message, sessionId, cwd, version } = record;
      if (type !== 'user' && type !== 'assistant') return BOOKKEEPING.test(stringOf(type)) ? [] : null;
      const { content } = fieldsOf(message);
      if (typeof content !== 'string' && !Array.isArray(content)) return null;
      const session: Step = { kind: 'session', id: stringOf(sessionId), cwd: stringOf(cwd) };
      const blocks = (wanted: string): Fields[] => listOf(content).filter((block) => block.type === wanted);
      if (type === 'assistant') return [session, ...blocks('tool_use').map((use) => call(use, stringOf(version)))];
      const results = blocks('tool_result').map(result);
      const texts = textsOf(content).flatMap((text): Step[] => {
        if (text.startsWith('[Request interrupted by user')) return [{ kind: 'interrupted' }];
        return results.length > 0 || isInjected(record) || INJECTED.test(text) ? [] : [{ kind: 'said', text }];
      });
      return [session, ...results, ...texts];
    };
  },
};
