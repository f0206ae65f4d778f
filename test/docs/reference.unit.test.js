import { expect, test } from 'vitest';
import { GROUPS } from '../../src/cli/commands.ts';
import { flagLabel, synopsis } from '../../src/cli/help.ts';

const INTRODUCTION = `# Commands

\`help\` explains each flag, with examples. Most commands also take \`--json\`. \`NO_COLOR\` turns colour off.

\`\`\`sh
ruleseal help approve
ruleseal check --json
ruleseal completions bash
\`\`\`

| Exit code | Meaning |
|---|---|
| 0 | Passed, or \`ALLOW\` |
| 1 | Refused, or \`NEVER\` |
| 2 | Wrong usage, bad configuration, or a check that could not run |
| 3 | \`ASK_FIRST\`, from \`boundary\` and \`explain\` |

\`hook\` speaks its runtime's protocol, and \`run\` [passes on its command's code](sandbox.md#exit-codes-and-signals).`;

function row(command) {
  const usage = synopsis(command).replace(/^ruleseal | \[flags\]/g, '');
  const flags = Object.entries(command.flags).map(([name, flag]) => `\`${flagLabel(name, flag)}\``);
  return `| \`${usage}\` | ${command.summary} | ${flags.join(' ')} |`;
}

test('docs/reference.md is what the definitions say', async () => {
  const table = ['| Command | Job | Flags |', '|---|---|---|', ...GROUPS.flatMap(({ commands }) => commands.map(row))];
  await expect(`${INTRODUCTION}\n\n${table.join('\n')}\n`).toMatchFileSnapshot('../../docs/reference.md');
});
