import { flagsOf } from './arguments.ts';
import type { Command, Flag, Operand } from './command.ts';
import type { CommandGroup } from './commands.ts';

function table(rows: Array<[string, string]>): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}

export function flagLabel(name: string, flag: Flag): string {
  return flag.value ? `--${name} ${flag.value}` : `--${name}`;
}

export function explanation({ help, values }: Flag | Operand): string {
  return values ? `${help} (${values.join(', ')})` : help;
}

export function synopsis(command: Command): string {
  const required = Object.entries(command.flags).flatMap(([name, flag]) =>
    flag.required ? [flagLabel(name, flag)] : [],
  );
  const operands = (command.operands ?? []).map(({ name, many, optional }) => {
    const word = many ? `${name}…` : name;
    return optional ? `[${word}]` : word;
  });
  return ['ruleseal', command.name, ...required, '[flags]', ...(command.passThrough ? ['--'] : []), ...operands].join(
    ' ',
  );
}

export function commandHelp(command: Command): string {
  const rows: Array<[string, string]> = [
    ...(command.operands ?? []).map((operand): [string, string] => [operand.name, explanation(operand)]),
    ...Object.entries(flagsOf(command)).map(([name, flag]): [string, string] => [
      flagLabel(name, flag),
      explanation(flag),
    ]),
  ];
  const examples = command.examples.map((example) => `  ${example}`).join('\n');
  return [`${command.summary}.`, command.details, `Usage: ${synopsis(command)}`, table(rows), `Examples:\n${examples}`]
    .filter(Boolean)
    .join('\n\n');
}

export function overview(groups: readonly CommandGroup[]): string {
  return [
    'A coding agent can edit its work all day, and never the rules it runs under.',
    'Usage: ruleseal COMMAND [flags]',
    ...groups.map(
      ({ title, commands }) => `${title}:\n${table(commands.map(({ name, summary }) => [name.padEnd(11), summary]))}`,
    ),
    'Exit codes: 0 passed, 1 refused, 2 could not run, 3 ask first.\n`ruleseal help COMMAND` has flags and examples; `ruleseal --version`, the version.',
  ].join('\n\n');
}
