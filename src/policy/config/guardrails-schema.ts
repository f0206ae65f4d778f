import * as v from 'valibot';
import { described, flag, listOf, oneOf, section, text, wholeNumber } from './fields.ts';
import { PACKS } from './guardrails.ts';

export const guardrailsSchema = section({
  extra_bash_deny: v.optional(described(listOf(text, 50), 'Text that no shell command may contain.')),
  extra_path_deny: v.optional(described(listOf(text, 50), 'Paths that no tool may use.')),
  disallowed_tools: v.optional(described(listOf(text, 50), 'Tools that are always denied.')),
  ask_tools: v.optional(described(listOf(text, 50), 'Tools and skills that need a person each time.')),
  max_turns_chat: v.optional(described(wholeNumber(1, 500), 'Turns after a prompt before a chat asks to go on.')),
  max_turns_task: v.optional(described(wholeNumber(1, 500), 'Turns after a prompt before a headless task halts.')),
  execution_timeout_sec: v.optional(described(wholeNumber(60, 7200), 'The longest that a task may run.')),
  read_only: v.optional(described(flag, 'Deny every write.')),
  packs: v.optional(described(listOf(oneOf(PACKS), 50), 'Further sets of command rules.')),
  shell: v.optional(
    section({
      default: v.optional(described(oneOf(['allow', 'deny']), 'With "deny", only listed commands run.')),
      allow: v.optional(described(listOf(text, 500), 'Command patterns that default-deny mode lets through.')),
      paths: v.optional(described(listOf(text, 50), 'Paths outside the workspace that commands may use.')),
    }),
  ),
});
