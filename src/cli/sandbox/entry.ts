// The bundle that `ruleseal run` starts from. Whatever it imports statically, each command waits for.
import { parseArguments } from '../arguments.ts';
import { EXIT, type Input, type Report } from '../command.ts';
import { commandHelp } from '../help.ts';
import { printError, printReport } from '../output.ts';
import { runDefinition } from './commands.ts';

async function answer(words: string[]): Promise<Report> {
  const { flags, operands } = parseArguments(runDefinition, words);
  if (!flags.help) return runDefinition.run({ flags, operands } as Input);
  // A reader that stops early, such as `head`, is no failure.
  process.stdout.on('error', () => {});
  return { exitCode: EXIT.passed, text: commandHelp(runDefinition) };
}

/** `ruleseal run …`. The exit code is 2 until the command has ended, so no early end looks like a pass. */
export async function main([, ...words]: string[]): Promise<void> {
  process.exitCode = EXIT.failed;
  process.exitCode = await answer(words).then(
    (report) => printReport(report, false),
    (error: unknown) => printError(error, false),
  );
}
