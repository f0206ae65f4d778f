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
  return fits(pattern, arg) || fits(pattern, arg.replace(/^.*[:=](?:refs\/heads\/)?|^\.\/|\/$/g, ''));
}

/** A command as a person names it in a rule: `terraform destroy`, `git push --force`, `--no-verify`. */
export class NamedCommand {
  readonly #program: string | undefined;
  readonly #options: string[];
  readonly #operands: string[];

  constructor(text: string) {
    const words = wordsOfPattern(text.replace(/^\$ /, '')).filter((word) => !PLACEHOLDER.test(word));
    if (words[0] === 'sudo' && words.length > 1 && !words[1]?.startsWith('-')) words.shift();
    this.#program = words[0]?.startsWith('-') ? undefined : programName(words.shift() ?? '');
    this.#options = words.filter((word) => word.startsWith('-'));
    this.#operands = words.filter((word) => !word.startsWith('-'));
  }

  /** Its options may stand anywhere, and its operands in order among others. The first must be the subcommand. */
  matches({ name, args }: Call): boolean {
    if (
      this.#program === undefined
        ? /^(?:echo|printf|grep|rg)$/.test(name)
        : !fits(this.#program.replaceAll('*', STAR), name)
    )
      return false;
    let from = 0;
    for (const word of this.#operands) {
      const at = args.findIndex((arg, index) => index >= from && isWord(arg, word));
      // Only options and their values may come before a subcommand: `git stash push` is no `git push`.
      const isLate =
        from === 0 &&
        /^[a-z][\w-]*$/.test(word) &&
        args.slice(0, at).some((arg, index) => !arg.startsWith('-') && !args[index - 1]?.startsWith('-'));
      if (at < 0 || isLate) return false;
      from = at + 1;
    }
    return this.#options.every((word) => hasOptions(args, word));
  }
}
