import type { Call } from '../call.ts';
import { Options } from '../options.ts';

/** A row of a pack. Whether a target is disposable is not for a guard to know, so every row asks. */
export interface PackRule {
  id: string;
  /** What needs a person, as the subject of that sentence. */
  subject: string;
  programs: string;
  applies(call: Call): boolean;
}

export const isDryRun = ({ args }: Call): boolean =>
  args.some(
    (arg) =>
      /^(?:--dry-?run(?:=(?:client|server|true))?|--?help|-h)$/.test(arg) && (arg !== '-h' || args.at(-1) === arg),
  );

/** The subcommands and other operands, joined by spaces. `spec` lists the options that take a value. */
export const lineOf = ({ args }: Call, spec = ''): string => new Options(args, spec).operands.join(' ');

/** A row that applies when the operands start as the pattern says. */
export const subcommand = (pattern: RegExp, spec?: string) => (call: Call) =>
  !isDryRun(call) && pattern.test(lineOf(call, spec));

export const hasArgument = ({ args }: Call, pattern: RegExp): boolean => args.some((arg) => pattern.test(arg));
