import { invocation } from '../anchor/invocation.ts';
import { version } from '../base/bundle.ts';
import { coloursFor } from '../base/colour.ts';
import { codeOf, RulesealError } from '../base/errors.ts';
import { didYouMean, visible } from '../base/text.ts';
import { parseArguments } from './arguments.ts';
import { type Command, EXIT, type Input, type Report } from './command.ts';
import { COMMANDS, GROUPS } from './commands.ts';
import { commandHelp, overview } from './help.ts';
import { printError, printReport } from './output.ts';

function findCommand(name: string): Command {
  const command = COMMANDS.find((candidate) => candidate.name === name);
  if (command) return command;
  const hint = didYouMean(
    name,
    COMMANDS.map((candidate) => candidate.name),
  );
  throw new RulesealError('usage', `There is no command "${name}".${hint}`, 'See `ruleseal --help`.');
}

function say(text: string): Report {
  return { exitCode: EXIT.passed, text };
}

/** Help is the same everywhere, and ends with what to type where `ruleseal` is not on PATH. */
function help(text: string): Report {
  const program = invocation();
  return say(program === 'ruleseal' ? text : `${text}\n\nHere, type \`${visible(program)}\` in place of \`ruleseal\`.`);
}

async function dispatch([name, ...words]: string[]): Promise<number> {
  if (name === '--version') return printReport(say(version), false);
  if (name === undefined || ['--help', '-h', 'help'].includes(name)) {
    return printReport(help(words[0] ? commandHelp(findCommand(words[0])) : overview(GROUPS)), false);
  }
  const command = findCommand(name);
  const { flags, operands } = parseArguments(command, words);
  if (flags.help) return printReport(help(commandHelp(command)), false);
  const json = flags.json === true;
  const input = { flags, operands, json, colours: coloursFor(process.stdout) } as Input;
  return printReport(await command.run(input), json);
}

/** Whether an error is to be JSON. After `--`, and in `run`, the flag belongs to another program. */
function asksForJson(words: string[]): boolean {
  if (COMMANDS.some(({ name, passThrough }) => passThrough && name === words[0])) return false;
  return (words.includes('--') ? words.slice(0, words.indexOf('--')) : words).includes('--json');
}

/** Runs one command line. The exit code is 2 until the command has answered, so no early end looks like a pass. */
export async function main(words: string[]): Promise<void> {
  process.exitCode = EXIT.failed;
  process.stdout.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') process.exit(printError(error, false));
  });
  process.exitCode = await dispatch(words).catch((error: unknown) => printError(error, asksForJson(words)));
}
