import * as v from 'valibot';
import { asTyped } from '../anchor/invocation.ts';
import { checkBoundary } from '../api/boundaries.ts';
import { checkCommand, checkPath } from '../api/guard.ts';
import { type Decision, VERDICTS } from '../base/decision.ts';
import { visible, visibleLines } from '../base/text.ts';
import { decisionLines } from '../boundaries/wording.ts';
import { withHead } from '../clone/rulebook.ts';
import { described } from '../core/policy/config/fields.ts';
import { trialData } from '../critic/report.ts';
import { CHECK_TOOLS } from './checks.ts';
import { proposeRuleChange } from './propose.ts';
import { defineTool, type Tool, type ToolAnswer, text } from './tool.ts';

const recipient = v.optional(text('Who receives it, by role: "external customer", "internal team".'));
const cwd = v.optional(text("The folder that it would run in. Default: the server's."));

function guardAnswer(decision: Decision): ToolAnswer {
  const lines = [
    ...decisionLines(decision),
    `reason: ${visible(decision.reason)}`,
    `next: ${visible(asTyped(decision.next))}`,
  ];
  return { text: lines.join('\n'), data: decision };
}

/** Every tool of the server. None can approve, and none writes a rule file. */
export const TOOLS: readonly Tool[] = [
  defineTool({
    name: 'check_boundary',
    description:
      "Call this before you send, post, share, promise or delete anything. It answers from the project's committed boundaries: ALLOW (go ahead), ASK_FIRST (ask a person and wait) or NEVER (stop). It matches words, so describe the action plainly and in full.",
    input: v.strictObject({ action: text('What you are about to do, verb first: "send launch update".'), recipient }),
    readOnly: true,
    async call({ action, recipient }) {
      const result = await checkBoundary(action, { recipient });
      const warnings = result.warnings.map((warning) => `warning: ${visible(warning)}`);
      return { text: [...decisionLines(result), ...warnings].join('\n'), data: result };
    },
  }),
  defineTool({
    name: 'check_command',
    description: 'Says whether a shell command is allowed here: ALLOW, ASK_FIRST or NEVER. It does not run it.',
    input: v.strictObject({ command: text('The whole command line.'), cwd }),
    readOnly: true,
    call: async ({ command, cwd }) => guardAnswer(await checkCommand(command, { cwd })),
  }),
  defineTool({
    name: 'check_path',
    description:
      'Says whether a path may be written, deleted or read: ALLOW, ASK_FIRST or NEVER. It does not touch it.',
    input: v.strictObject({
      path: text('Absolute, or relative to cwd.'),
      access: v.optional(described(v.picklist(['write', 'delete', 'read']), 'What you would do to it.'), 'write'),
      text: v.optional(text('For a write: the whole new content.')),
      cwd,
    }),
    readOnly: true,
    call: async ({ path, access, ...options }) => guardAnswer(await checkPath(path, access, options)),
  }),
  defineTool({
    name: 'propose_rule_change',
    description:
      'Saves a patch to any rule file as a proposal. Nothing changes until a person reviews and signs it. A patch to a spec file may add at most 2 lines and 300 characters and touch at most 8 lines of one file, or less if the project says so. Edit an existing rule rather than add one.',
    input: v.strictObject({
      miss: text('What went wrong.'),
      patch: text('A unified diff against the committed files, with `--- a/PATH` and `+++ b/PATH` lines.'),
      diagnosis: v.optional(text('Which line caused the miss, and why.')),
      spec: v.optional(text('The spec file, if the diff does not name it.')),
      action: v.optional(text('The action that was misjudged. With expect, the patch is tested on it.')),
      recipient,
      command: v.optional(
        text('A shell command that the guard misjudged. The patch gets a check, and is tested on it.'),
      ),
      expect: v.optional(described(v.picklist(VERDICTS), 'The verdict that the action or command should get.')),
    }),
    readOnly: false,
    call: (request) =>
      withHead(undefined, async (clone, head) => {
        const trial = await proposeRuleChange(clone, head, request);
        const lines = trial.id
          ? [
              asTyped(
                `Saved as proposal ${trial.id}. The rules are unchanged until a person signs it with \`ruleseal review\`.`,
              ),
              ...trial.evidence.lines,
            ]
          : ['Refused, and nothing was saved:', ...trial.refusals.map((refusal) => `- ${refusal}`)];
        return { text: visibleLines(lines.join('\n')), data: trialData(trial), refused: !trial.id };
      }),
  }),
  ...CHECK_TOOLS,
];
