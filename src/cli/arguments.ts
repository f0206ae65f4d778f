import { parseArgs } from 'node:util';
import { RulesealError } from '../base/errors.ts';
import { didYouMean } from '../base/text.ts';
import type { Command, Flag } from './command.ts';

export interface Arguments {
  flags: Record<string, string | string[] | boolean | undefined>;
  operands: string[];
}

/** A command's own flags, and those that every command takes. */
export function flagsOf(command: Command): Record<string, Flag> {
  return {
    ...command.flags,
    ...(command.json === false ? {} : { json: { help: 'Print one JSON document' } }),
    help: { help: 'Show this help' },
  };
}

function usage(command: Command, message: string): RulesealError {
  return new RulesealError('usage', message, `See \`ruleseal ${command.name} --help\`.`);
}

function checkValue(command: Command, label: string, value: string, accepted: readonly string[] | undefined): void {
  if (!accepted || accepted.includes(value)) return;
  throw usage(
    command,
    `${label} cannot be "${value}".${didYouMean(value, accepted)} Accepted: ${accepted.join(', ')}.`,
  );
}

function readWords(command: Command, words: string[]): { given: Map<string, string[]>; operands: string[] } {
  const flags = new Map(Object.entries(flagsOf(command)));
  const options = Object.fromEntries(
    [...flags].map(([name, flag]) => [name, { type: flag.value ? 'string' : 'boolean' } as const]),
  );
  const given = new Map<string, string[]>();
  const operands: string[] = [];
  for (const token of parseArgs({ args: words, options, strict: false, tokens: true }).tokens) {
    if (token.kind === 'positional') {
      if (command.passThrough) return { given, operands: words.slice(token.index) };
      operands.push(token.value);
    }
    if (token.kind !== 'option') continue;
    const name = token.rawName === '-h' ? 'help' : token.name;
    const flag = flags.get(name);
    if (!flag) {
      const known = [...flags.keys()].map((other) => `--${other}`);
      throw usage(command, `${command.name} has no flag ${token.rawName}.${didYouMean(token.rawName, known)}`);
    }
    const tookFlag = !token.inlineValue && /^--[\w-]*$/.test(token.value ?? '');
    if (flag.value && (!token.value || tookFlag))
      throw usage(command, `--${name} needs a value: --${name} ${flag.value}.`);
    if (!flag.value && token.value !== undefined) throw usage(command, `--${name} takes no value.`);
    if (flag.value && !flag.many && given.has(name)) throw usage(command, `--${name} can be given only once.`);
    const values =
      flag.many && flag.values ? (token.value ?? '').split(',').map((value) => value.trim()) : [token.value ?? ''];
    for (const value of values) checkValue(command, `--${name}`, value, flag.values);
    given.set(name, [...(given.get(name) ?? []), ...values]);
  }
  return { given, operands };
}

/** Checks the words after a command's name. A bad value is an error even beside `--help`; a missing one is not. */
export function parseArguments(command: Command, words: string[]): Arguments {
  const { given, operands } = readWords(command, words);
  const expected = command.operands ?? [];
  operands.forEach((word, index) => {
    const operand = expected[index] ?? (expected.at(-1)?.many ? expected.at(-1) : undefined);
    if (!operand) throw usage(command, `${command.name} did not expect "${word}". Text with spaces needs quotes.`);
    checkValue(command, operand.name, word, operand.values);
  });
  const flags: Arguments['flags'] = {};
  for (const [name, flag] of Object.entries(flagsOf(command))) {
    const values = given.get(name);
    if (flag.required && !values && !given.has('help'))
      throw usage(command, `${command.name} needs --${name} ${flag.value}.`);
    if (flag.many) flags[name] = values ?? [];
    else flags[name] = flag.value ? values?.[0] : values !== undefined;
  }
  const missing = expected.slice(operands.length).find((operand) => !operand.optional);
  if (missing && !given.has('help')) throw usage(command, `${command.name} needs ${missing.name}.`);
  return { flags, operands };
}
