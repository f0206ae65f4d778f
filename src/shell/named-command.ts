import { wordsOfPattern } from '../core/policy/config/allow-pattern.ts';
import { type Call, programName } from './call.ts';
import { STAR } from './marks.ts';
import { fits } from './wildcard.ts';

const SAME_OPTION = [
  ['--force', '-f'],
  ['--recursive', '-r', '-R'],
  ['--global', '-g'],
  ['--all', '-A'],
  ['--volumes', '-v'],
  ['--yes', '-y'],
];
const PLACEHOLDER = /^(?:<.*>|\.\.\.|…|\*)$/;

function hasOption(args: readonly string[], option: string): boolean {
  const isLetter = /^-\w$/.test(option);
  return args.some(
    (arg) =>
      arg === option ||
      arg.startsWith(`${option}=`) ||
      (isLetter && /^-[a-zA-Z]{2,5}$/.test(arg) && arg.includes(option.charAt(1))),
  );
}

function hasOptions(args: readonly string[], word: string): boolean {
  const present = (option: string): boolean =>
    (SAME_OPTION.find((names) => names.includes(option)) ?? [option]).some((name) => hasOption(args, name));
  if (word.includes('=')) return args.includes(word) || args.join(' ').includes(word.replace('=', ' '));
  return (
    present(word) || (/^-[a-zA-Z]{2,4}$/.test(word) && [...word.slice(1)].every((letter) => present(`-${letter}`)))
  );
}

/** Whether the argument is the word, alone or as the end of a refspec or an assignment: `main` in `HEAD:main`. */
export function isWord(arg: string, word: string): boolean {
  const pattern = word.replaceAll('*', STAR);
  if (word === '.' && /^(?:\.\/|:\/)$/.test(arg)) return true;
  return fits(pattern, arg) || fits(pattern, arg.replace(/^.*[:=](?:refs\/heads\/)?|^\.\/|\/$/g, ''));
}

/** As much of a call as it takes to tell which command it is. */
export type Spelled = Pick<Call, 'name' | 'words' | 'args' | 'scope'>;

/** A program and its arguments. */
type Words = readonly [program: string, ...args: string[]];

const SCRIPT_RUNNER = /^(?:npm|pnpm|yarn|bun)$/;
const INTERPRETER = /^(?:(?:ba|z|da)?sh|python|node|ruby|perl|php|tsx|pwsh)$/;
/** `npm run publish` is a script of the project, and `npm publish` is not. */
const OWN_SUBCOMMAND = /^(?:run|install|ci|add|remove|update|upgrade|publish|pack|version|link|audit|init|exec)$/;
const SAME_SUBCOMMAND: Record<string, string> = { i: 'install', t: 'test', rm: 'remove', uninstall: 'remove' };
/** Options that stand before a subcommand, and take no value. */
const BARE_OPTION = /=|^(?:--no-[\w-]+|--(?:silent|quiet|offline|verbose|recursive|bare)|-[qrP])$/;

/** The index of the first word that is neither an option nor an option's value; -1 if there is none. */
function subcommandAt(args: readonly string[]): number {
  return args.findIndex((arg, index) => {
    const before = args[index - 1];
    return !/^[-+]/.test(arg) && !(before?.startsWith('-') && !BARE_OPTION.test(before));
  });
}

/** One spelling for `npm t` and `npm run test`, and for `bash x.sh` and `./x.sh`. */
function usualSpelling(words: Words): Words {
  const [program, ...args] = words;
  const name = programName(program);
  if (INTERPRETER.test(name) && /^[^-\s]\S*\.\w+$|^[^-\s]\S*\/\S+$/.test(args[0] ?? ''))
    return args as unknown as Words;
  if (name === 'git' && args[subcommandAt(args)] === 'stage') return [program, ...args.with(subcommandAt(args), 'add')];
  if (name === 'gh' && /^(?:pr|issue|release) new$/.test(args.slice(0, 2).join(' ')))
    return [program, ...args.with(1, 'create')];
  if (name === 'yarn' && args[0] === 'workspace') return usualSpelling([program, ...args.slice(2)]);
  const at = SCRIPT_RUNNER.test(name) ? subcommandAt(args) : -1;
  const word = args[at] ?? '';
  if (/^run(?:-script)?$/.test(word) && !OWN_SUBCOMMAND.test(args[at + 1] ?? 'run'))
    return [program, ...args.toSpliced(at, 1)];
  return Object.hasOwn(SAME_SUBCOMMAND, word) ? [program, ...args.with(at, SAME_SUBCOMMAND[word] ?? word)] : words;
}

/** The arguments that a rule asks for. Its options may stand anywhere, and its operands in order among others. */
function hasArguments(args: readonly string[], wanted: readonly string[], startsWithSubcommand: boolean): boolean {
  let from = 0;
  for (const word of wanted.filter((other) => !other.startsWith('-'))) {
    const at = args.findIndex((arg, index) => index >= from && isWord(arg, word));
    // Only options and their values may come before a subcommand: `git stash push` is no `git push`.
    const first = startsWithSubcommand && from === 0 && /^[a-z][\w-]*$/.test(word) ? subcommandAt(args) : -1;
    if (at < 0 || (first >= 0 && first < at)) return false;
    // The script `db:test` is not the subcommand `test`.
    if (first === at && /^[\w-]+:/.test(args[at] ?? '')) return false;
    from = at + 1;
  }
  return wanted.every((word) => !word.startsWith('-') || hasOptions(args, word));
}

/** Build tools take a list of tasks, in any order. */
const TAKES_TASKS = /^(?:make|gradlew?|mvnw?|rake|sbt)$/;

/** A command as a person names it in a rule: `terraform destroy`, `git push --force`, `--no-verify`. */
export class NamedCommand {
  readonly #words: readonly string[];
  /** Undefined if it names no program, and so means any. */
  readonly #spellings: Words[] | undefined;

  constructor(text: string) {
    const written = wordsOfPattern(text.replace(/^\$ /, ''));
    const words = written.filter((word) => !PLACEHOLDER.test(word));
    if (words[0] === 'sudo' && words.length > 1 && !words[1]?.startsWith('-')) words.shift();
    while (words.length > 1 && /^\w+=/.test(words[0] ?? '')) words.shift();
    this.#words = words;
    const [program, ...args] = words;
    const isAny = program === undefined || program.startsWith('-') || written[0] === '*';
    this.#spellings = isAny ? undefined : [[program, ...args], usualSpelling([program, ...args])];
  }

  /** With `exact`, the call may have no further argument. */
  matches({ name, words, args }: Spelled, exact = false): boolean {
    if (!this.#spellings) return !/^(?:echo|printf|grep|rg)$/.test(name) && hasArguments(args, this.#words, false);
    const given = words as Words;
    return this.#spellings.some(([program, ...wanted], index) => {
      const [actual, ...rest] = index === 0 ? given : usualSpelling(given);
      const actualName = actual === given[0] ? name : programName(actual ?? '');
      if (!fits(programName(program).replaceAll('*', STAR), actualName)) return false;
      return (!exact || rest.length === wanted.length) && hasArguments(rest, wanted, !TAKES_TASKS.test(actualName));
    });
  }

  /**
   * Whether the call is this very command, or has these words among its arguments or variables. Here the program must
   * be spelled the same, so that `bin/rails` does not excuse `rails`.
   */
  excuses(call: Spelled): boolean {
    const [program = ''] = this.#words;
    const isSame = `/${call.words[0]}`.endsWith(`/${program.replace(/^\.\//, '')}`);
    if (isSame && this.matches(call)) return true;
    const [variable, value] = /^(\w+)=(.*)$/.exec(program)?.slice(1) ?? [];
    if (variable)
      return isWord(call.scope.environment().get(variable) ?? '\0', value || '*') || call.args.includes(program);
    return this.#words.length > 0 && hasArguments(call.args, this.#words, false);
  }

  /** `npm --version` breaks no rule about npm. */
  onlyAsksForHelp({ args }: Call): boolean {
    const asks = (word: string): boolean => /^--(?:help|version)$/.test(word);
    return (
      !this.#words.some(asks) && (asks(args.at(-1) ?? '') || (args.length === 1 && /^-[hvV]$/.test(args[0] ?? '')))
    );
  }
}
