import { type Fields, type Format, fieldsOf, type Step, said, stringOf, textsOf } from './steps.ts';
import { callStep } from './tools.ts';

const REJECTION = /^.{0,200}(?:exec command|patch) rejected by user.{0,20}$/;
const OTHER_ITEMS = /^(?:reasoning|compaction|ghost_snapshot|web_search_call|tool_search_\w+|local_shell_call)$/;

function itemSteps(item: Fields, isTyped: boolean): Step[] | null {
  const id = stringOf(item.call_id);
  switch (item.type) {
    case 'message':
      if (item.role !== 'user' || !isTyped) return [];
      return said(textsOf(item.content).filter((text) => !text.startsWith('# AGENTS.md instructions')));
    case 'function_call':
      return [callStep(id, item.name, JSON.parse(stringOf(item.arguments)))];
    case 'custom_tool_call':
      return [callStep(id, item.name, item.input)];
    case 'function_call_output':
    case 'custom_tool_call_output':
      return [{ kind: REJECTION.test(stringOf(item.output)) ? 'rejected' : 'finished', id }];
    default:
      return OTHER_ITEMS.test(stringOf(item.type)) ? [] : null;
  }
}

export const codex: Format = {
  agent: 'codex',
  recognises: ({ type }) => type === 'session_meta',
  open() {
    let isTyped = true;
    return ({ type, payload }) => {
      const item = fieldsOf(payload);
      if (type === 'response_item') return itemSteps(item, isTyped);
      if (type === 'event_msg') return item.type === 'turn_aborted' ? [{ kind: 'interrupted' }] : [];
      if (type === 'turn_context') return [{ kind: 'session', cwd: stringOf(item.cwd) }];
      if (type !== 'session_meta') return type === 'compacted' ? [] : null;
      // The prompts of a subagent, and of `codex exec`, come from a program.
      isTyped &&= /^(?:cli|vscode)$/.test(stringOf(item.source ?? 'cli'));
      return [{ kind: 'session', id: stringOf(item.id), cwd: stringOf(item.cwd) }];
    };
  },
};
