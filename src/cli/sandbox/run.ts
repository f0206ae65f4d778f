import { writeSync } from 'node:fs';
import { constants } from 'node:os';
import { coloursFor } from '../../base/colour.ts';
import { RulesealError } from '../../base/errors.ts';
import { SandboxError } from '../../sandbox/failure.ts';
import { type RunOptions, type RunResult, runSandboxed } from '../../sandbox/run.ts';
import { EXIT, type Report } from '../command.ts';
import { describeFailures, describeRefusals, describeUnheldLinks } from './wording.ts';

/** As `timeout` exits. */
const TIMED_OUT = 124;

/** A shell stops a script on Ctrl-C only if the command died of the signal. These leave no core dump. */
const REPEATED_SIGNALS: readonly string[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];

function exitCodeOf({ code, signal, timedOutAfter, changes, unapproved }: RunResult): number {
  if (timedOutAfter !== null) return TIMED_OUT;
  if (signal) return 128 + (constants.signals[signal] ?? 0);
  if (typeof code !== 'number') return EXIT.failed;
  return code % 256 || (changes.length + unapproved.length > 0 ? EXIT.refused : EXIT.passed);
}

/** Stdout is the command's alone, so all that ruleseal has to say goes to stderr. */
export async function runCommand(command: string[], options: Omit<RunOptions, 'cwd' | 'env'>): Promise<Report> {
  if (!command[0]) throw new RulesealError('usage', 'run needs COMMAND.', 'See `ruleseal run --help`.');
  const result = await runSandboxed(command, {
    ...options,
    cwd: process.cwd(),
    env: process.env,
    // Not through process.stderr, which would switch a pipe that the command shares to non-blocking writes.
    onUnheldLinks: (links) => writeSync(2, `! ${describeUnheldLinks(links)}\n`),
  }).catch((error: unknown) => {
    if (!(error instanceof SandboxError)) throw error;
    throw new SandboxError(error.code, `The command was not run [${error.code}]. ${error.message}`, error.next);
  });
  for (const failure of describeFailures(result))
    process.stderr.write(`${coloursFor(process.stderr).red('✖')} ${failure}\n`);
  const { signal, timedOutAfter } = result;
  if (signal && timedOutAfter === null && REPEATED_SIGNALS.includes(signal)) {
    process.once('exit', () => process.kill(process.pid, signal));
  }
  return { exitCode: exitCodeOf(result), warnings: describeRefusals(result) };
}
