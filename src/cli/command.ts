import type { Colours } from '../base/colour.ts';
import type { Verdict } from '../base/decision.ts';

export interface Flag {
  help: string;
  /** The placeholder for its value, such as `FILE`. A flag without one is a switch. */
  value?: string;
  /** The accepted values. */
  values?: readonly string[];
  /** It may be given several times. With `values`, a comma also separates them. */
  many?: true;
  required?: true;
}

export interface Operand {
  name: string;
  help: string;
  values?: readonly string[];
  optional?: true;
  /** It takes all the remaining words. */
  many?: true;
}

type Flags = Record<string, Flag>;
type Word<F> = F extends { values: readonly (infer Value)[] } ? Value : string;
type FlagValue<F> = F extends { many: true }
  ? Word<F>[]
  : F extends { value: string }
    ? Word<F> | (F extends { required: true } ? never : undefined)
    : boolean;

export interface Input<F extends Flags = Flags> {
  flags: { [Name in keyof F]: FlagValue<F[Name]> };
  operands: string[];
  json: boolean;
  /** Colours for the report's text. */
  colours: Colours;
}

/** What a command has to say. `text` is printed as it is, so untrusted parts of it go through `visible` first. */
export interface Report {
  exitCode: number;
  text?: string;
  /** The document that `--json` prints, with `warnings` added. */
  data?: object;
  warnings?: string[];
}

/** The one definition of a command: parsing, help, completions and the reference all come from it. */
export interface Command<F extends Flags = Flags> {
  name: string;
  summary: string;
  details?: string;
  operands?: readonly Operand[];
  flags: F;
  /** Whole command lines. */
  examples: readonly string[];
  /** False for a command that speaks another program's protocol, and so takes no `--json`. */
  json?: false;
  /** Everything from its first operand on belongs to another program. */
  passThrough?: true;
  /** Load the command's code here, with `import()`, so that no other command pays for it. */
  run(input: Input<F>): Promise<Report>;
}

export function defineCommand<const F extends Flags>(command: Command<F>): Command {
  return command as unknown as Command;
}

export const EXIT = { passed: 0, refused: 1, failed: 2, askFirst: 3 } as const;

export function exitCodeOf(verdict: Verdict): number {
  return { ALLOW: EXIT.passed, ASK_FIRST: EXIT.askFirst, NEVER: EXIT.refused }[verdict];
}
