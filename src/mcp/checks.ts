import * as v from 'valibot';
import { asTyped } from '../anchor/invocation.ts';
import { count, visible, visibleLines } from '../base/text.ts';
import { describeCheck } from '../checks/describe.ts';
import { withHead } from '../clone/rulebook.ts';
import { described } from '../core/policy/config/fields.ts';
import { checkGuide, MAX_DRAFTS } from '../offers/model-reader.ts';
import { soundChecks } from '../offers/orphans.ts';
import { proposeChecks } from '../offers/propose.ts';
import { findInstructionFiles } from '../offers/sources.ts';
import { redactSecrets } from '../secrets/redact.ts';
import { defineTool, type Tool, text } from './tool.ts';

/** The tools with which the user's own agent reads the instruction files, and writes their checks. */
export const CHECK_TOOLS: readonly Tool[] = [
  defineTool({
    name: 'list_checks',
    description:
      "Lists the project's instruction files and the checks that enforce their sentences, and explains how a check is written. Call it before propose_checks.",
    input: v.strictObject({}),
    readOnly: true,
    call: () =>
      withHead(undefined, async ({ reader }, head) => {
        const files = (await findInstructionFiles(reader, head)).sources.map(({ path, folder }) => ({ path, folder }));
        const checks = (await soundChecks(reader, head)).map(({ path, check }) => ({
          path,
          rule: check.rule,
          source: check.source,
          effect: describeCheck(check),
        }));
        const lines = [
          'Instruction files:',
          ...files.map(({ path, folder }) => `- ${path}${folder && ` (write its paths from ${folder})`}`),
          '',
          `Checks in force: ${checks.length}`,
          ...checks.map(({ rule, effect }) => `- "${rule}" ${effect}`),
        ];
        const guide = checkGuide();
        return { text: `${lines.map(visible).join('\n')}\n\n${guide}`, data: { files, checks, guide } };
      }),
  }),
  defineTool({
    name: 'propose_checks',
    description:
      'Tests checks for one instruction file, and saves those that pass as a proposal. Nothing is enforced until a person reviews and signs it. list_checks explains the keys of a check.',
    input: v.strictObject({
      source: text('The committed instruction file whose sentences the checks quote.'),
      checks: described(v.pipe(v.array(v.looseObject({})), v.minLength(1), v.maxLength(MAX_DRAFTS)), 'The checks.'),
    }),
    readOnly: false,
    call: ({ source, checks }) =>
      withHead(undefined, async (clone, head) => {
        const { id, passed, refused } = await proposeChecks(clone, head, source, checks);
        const refusals = refused.map(
          ({ draft, refusal }) => redactSecrets(`"${Reflect.get(Object(draft), 'rule')}": ${refusal}`).text,
        );
        const saved = `Saved ${count(passed.length, 'check')} as proposal ${id}. A person signs it with \`ruleseal review\`.`;
        const lines = [id ? asTyped(saved) : 'Nothing was saved.', ...refusals.map((refusal) => `Refused: ${refusal}`)];
        return { text: visibleLines(lines.join('\n')), data: { id, saved: passed.length, refusals }, refused: !id };
      }),
  }),
];
