import { expect, test } from 'vitest';
import { flagsOf } from '../../src/cli/arguments.ts';
import { GROUPS } from '../../src/cli/commands.ts';
import { explanation, flagLabel, synopsis } from '../../src/cli/help.ts';

const INTRODUCTION = `# Command reference

This page is made from the commands' definitions; the [library](library.md) has its own. In a clone with the hooks installed,
\`git ruleseal\` runs the same commands, with or without \`node_modules\`. \`ruleseal help COMMAND\` prints a command's part.

| Exit code | Meaning |
|---|---|
| 0 | Passed, or \`ALLOW\` |
| 1 | Refused, or \`NEVER\`. A missing approval is 1 |
| 2 | Wrong usage, bad configuration, or a check that could not run |
| 3 | \`ASK_FIRST\`, from \`boundary\` and \`explain\` |

\`hook\` speaks its runtime's protocol, and \`run\` [passes on its command's code](sandbox.md#exit-codes-and-signals).`;

const prose = (text) => text.replace(/`[^`]*`|[<*]/g, (found) => (found.length > 1 ? found : `\\${found}`));
const row = (label, about) => `| \`${label}\` | ${prose(explanation(about)).replaceAll('|', '\\|')} |`;

function section(command) {
  const flags = Object.entries(flagsOf(command)).filter(([name]) => name !== 'help');
  const rows = [
    ...(command.operands ?? []).map((operand) => row(operand.name, operand)),
    ...flags.map(([name, flag]) => row(flagLabel(name, flag), flag)),
  ];
  return [
    `### ${command.name}`,
    `\`${synopsis(command)}\``,
    prose(`${command.summary}. ${command.details ?? ''}`.replace(/\s+/g, ' ').trim()),
    rows.length > 0 && ['| Argument | Meaning |', '|---|---|', ...rows].join('\n'),
    ['```sh', ...command.examples, '```'].join('\n'),
  ].filter(Boolean);
}

test('docs/reference.md is what the definitions say', async () => {
  const groups = GROUPS.flatMap(({ title, commands }) => [`## ${title}`, ...commands.flatMap(section)]);
  await expect(`${[INTRODUCTION, ...groups].join('\n\n')}\n`).toMatchFileSnapshot('../../docs/reference.md');
});
