import * as v from 'valibot';
import { faultOfPattern } from './allow-pattern.ts';
import { described, flag, listOf, oneOf, pathPattern, section, text, wholeNumber } from './fields.ts';
import { PACKS } from './guardrails.ts';

const allowPattern = v.pipe(
  text,
  v.check(
    (pattern) => faultOfPattern(pattern) === undefined,
    ({ input }) => faultOfPattern(input) ?? '',
  ),
);

// Written as a regular expression, an entry would match nothing, and no one would notice.
const deniedText = v.pipe(
  text,
  v.check(
    (entry) => !/^\^|\\[sSbdw.]|\.[*+][\w-]|\(\w+\|[\w|]+\)/.test(entry),
    'must be plain text, in which * stands for any text: it is not a regular expression',
  ),
  v.check((entry) => /[^*\s]/.test(entry), 'must have some text besides *'),
);

/** A path pattern that may also start at the root, `/`, or in the home folder, `~/`. */
const anyPathPattern = v.pipe(
  text,
  v.rawCheck(({ dataset, addIssue }) => {
    if (!dataset.typed) return;
    const [issue] = v.safeParse(pathPattern, dataset.value.replace(/^~?\/(?=.)/, '')).issues ?? [];
    if (!issue && !/^~[^/]|^~$|\$/.test(dataset.value)) return;
    const misplaced = !issue || issue.message.includes('inside the repository');
    addIssue({
      message: misplaced
        ? 'must be a path from the workspace, from ~/ or from /, with no .. or variable'
        : issue.message,
    });
  }),
);

const TURNS = 'must be a whole number from 1 to 500, or none';
const turns = v.union([wholeNumber(1, 500, TURNS), v.literal('none')], TURNS);

export const guardrailsSchema = section({
  extra_bash_deny: v.optional(described(listOf(deniedText, 50), 'Text that no shell command may contain.')),
  extra_path_deny: v.optional(described(listOf(anyPathPattern, 50), 'Paths that no tool may use.')),
  disallowed_tools: v.optional(described(listOf(text, 50), 'Tools that are always denied.')),
  ask_tools: v.optional(described(listOf(text, 50), 'Tools and skills that need a person each time.')),
  max_turns_chat: v.optional(described(turns, 'Turns after a prompt before a chat asks to go on.')),
  max_turns_task: v.optional(described(turns, 'Turns after a prompt before a headless task halts.')),
  execution_timeout_sec: v.optional(described(wholeNumber(60, 7200), 'The longest that a task may run.')),
  read_only: v.optional(described(flag, 'Deny every write.')),
  packs: v.optional(described(listOf(oneOf(PACKS), 50), 'Further sets of command rules.')),
  shell: v.optional(
    section({
      default: v.optional(described(oneOf(['allow', 'deny']), 'With "deny", only listed commands run.')),
      allow: v.optional(described(listOf(allowPattern, 500), 'Command patterns that default-deny mode lets through.')),
      paths: v.optional(described(listOf(anyPathPattern, 50), 'Paths outside the workspace that commands may use.')),
    }),
  ),
});
