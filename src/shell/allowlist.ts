import { posix } from 'node:path';
import { shellQuote } from '../base/text.ts';
import { faultOfPattern, scriptAt, wordsOfPattern } from '../core/policy/config/allow-pattern.ts';
import { isWithin } from '../core/policy/layout.ts';
import { type Call, programName } from './call.ts';
import { isGlob, isKnown, STAR, shortened, shown } from './marks.ts';
import { findingOf, never } from './rule.ts';
import type { CommandCheck } from './session.ts';
import { fits } from './wildcard.ts';

// A refusal tells the agent to propose a pattern, so it must be able to.
const ALWAYS = ['ruleseal', 'git ruleseal', 'npx ruleseal'].flatMap((program) =>
  ['propose', 'status', 'check', 'explain', 'boundary'].map((command) => `${program} ${command} *`),
);
const RUNNERS = /^(?:run|run-script|exec|dlx|x|compose)$/;
// Lower-case names are the script's own, apart from the few that programs or zsh read.
const HARMLESS_VARIABLE =
  /^(?:CI|NODE_ENV|NO_COLOR|FORCE_COLOR|TERM|COLUMNS|LANG|LC_[A-Z]+|TZ|DEBUG|RUST_(?:LOG|BACKTRACE)|PYTHONUNBUFFERED|IFS|(?!(?:cd|f)?path$|npm_|\w+_proxy$)[a-z_][a-z\d_]*)$/;

/** A command's words, without git's `--no-pager`, and without a `-C` to where it runs anyway or into the workspace. */
function plainWords(call: Call): readonly string[] {
  const { words, files } = call;
  if (words[0] !== 'git') return words;
  const start = files.realPath(call.scope.cwd);
  let [at, folder] = [1, call.scope.cwd];
  for (; words[at] === '--no-pager' || words[at] === '-C'; at++) {
    if (words[at] !== '-C') continue;
    const named = words[at + 1] ?? '';
    const path = named.startsWith('/') ? named : `${folder}/${named}`;
    folder = files.realPath(path);
    if (!isKnown(path) || isGlob(path) || (folder !== start && !isWithin(folder, files.workspace))) break;
    at++;
  }
  return ['git', ...words.slice(at)];
}

/** One entry of `shell.allow`. */
class Entry {
  readonly words: string[];
  readonly #variables: string[];
  readonly #scriptAt: number;

  constructor(pattern: string) {
    const words = wordsOfPattern(pattern);
    const first = words.findIndex((word) => !/^\w+=/.test(word));
    this.#variables = words.splice(0, first < 0 ? words.length : first);
    this.words = words;
    this.#scriptAt = scriptAt(words);
  }

  get isExact(): boolean {
    return !this.words.some((word) => word.includes('*'));
  }

  matches(call: Call): boolean {
    return this.#fits(call.words, call) || this.#fits(plainWords(call), call);
  }

  #fits(words: readonly string[], call: Call): boolean {
    const open = this.words.at(-1) === '*';
    const fixed = open ? this.words.slice(0, -1) : this.words;
    if (open ? words.length < fixed.length : words.length !== fixed.length) return false;
    return fixed.every((word, index) => {
      const given = words[index] ?? '';
      if (index !== this.#scriptAt) return fits(word.replaceAll('*', STAR), given);
      // The script is the one in the workspace, from wherever and by whatever path it is run.
      const script = posix.resolve(
        call.files.workspace,
        word.replace(/^~(?=\/)/, () => call.files.home),
      );
      return (
        (index > 0 || given.includes('/')) && call.files.realPath(call.resolve(given)) === call.files.realPath(script)
      );
    });
  }

  names(option: string): boolean {
    return this.isExact || this.words.slice(1).some((word) => word.startsWith(option));
  }

  allowsVariable(name: string, value: string): boolean {
    return [...this.#variables, ...this.words].some(
      (word) => word.startsWith(`${name}=`) && fits(word.replaceAll('*', STAR), `${name}=${value}`),
    );
  }
}

/** The entries that let a command run: its own, and those that spell it out within the command that starts it. */
function entriesFor(call: Call, entries: readonly Entry[]): Entry[] {
  const own = entries.filter((entry) => entry.matches(call));
  if (!call.parent) return own;
  const spelled = (entry: Entry): boolean =>
    entry.isExact || entry.words.slice(1).some((word) => programName(word.replace(/(?<=.)@[^/]*$/, '')) === call.name);
  // `xargs grep *` spells out grep. `find . -name grep *` does not, as -exec is not in it.
  const { escalations } = call.parent;
  const outer = entriesFor(call.parent, entries).filter((entry) => escalations.every((option) => entry.names(option)));
  return [...own, ...outer.filter(spelled)];
}

/** A pattern for the command that shows none of its values. */
function suggestionFor(call: Call): string {
  const [program = '', ...rest] = plainWords(call);
  // `npm run *` would allow every script.
  const names = rest.slice(0, RUNNERS.test(rest[0] ?? '') ? 2 : 1);
  const subject = names.every((word) => /^(?!-)[\w./:-]{1,40}$/.test(word)) ? names : [];
  if (names.length > 1 && subject.length === 0) return 'PATTERN';
  const pattern = [program, ...subject, '*'].join(' ');
  return isKnown(pattern) && pattern.length < 100 && !faultOfPattern(pattern) ? shellQuote(pattern) : 'PATTERN';
}

interface Listing {
  /** The list's key in the config. */
  key: string;
  source: string;
  /** The command that proposes an entry, up to its `--allow`. */
  proposer: string;
}

/** Default-deny: every command must match an entry, wherever in the line it stands. */
export function allowlistCheck(patterns: readonly string[], { key, source, proposer }: Listing): CommandCheck {
  const entries = [...patterns, ...ALWAYS].map((pattern) => new Entry(pattern));
  return (call) => {
    const deny = (reason: string, pattern: string): void => {
      const propose = `${proposer} --allow ${pattern} --reason TEXT`;
      const next = `If this is a one-off, ask the user to run it by hand. If it is routine, run \`${propose}\`.`;
      call.report(findingOf('not-allowlisted', never('only allowlisted commands run', next), reason, source));
    };
    const matching = call.words.length > 0 ? entriesFor(call, entries) : entries;
    const option = call.escalations.find((name) => !matching.some((entry) => entry.names(name)));
    const [variable] =
      [...call.assigned].find(
        ([name, value]) =>
          !HARMLESS_VARIABLE.test(name) && !matching.some((entry) => entry.allowsVariable(name, value)),
      ) ?? [];
    const program = shown(shortened(call.words[0] ?? '', 60));
    if (matching.length === 0) deny(`this use of ${program} matches no entry in ${key}`, suggestionFor(call));
    else if (option) deny(`it makes ${program} write or run something, which its entry does not name`, 'PATTERN');
    else if (variable) deny(`it sets ${variable}, which no entry for it names`, 'PATTERN');
  };
}
