// What tells a command that the file allows from the one that it rules out.

import type { Subject } from './draft.ts';
import { fixedWords, isFlag } from './names.ts';

const RUNNER = /^(?:(?:\w+|docker[ -]compose) (?:run|exec|x|dlx|develop|-m)|npx|bunx|uvx|timeout|\w+=\S*)(?= |$)/;

/** What tells an allowed command from the forbidden words, as an `unless` entry. Undefined if they do not clash. */
export function excuseFor(words: readonly string[], allowed: readonly string[], isWanted: boolean): string | undefined {
  const [program = '', ...args] = words;
  const at = allowed.findIndex((word) => word === program || word.endsWith(`/${program}`));
  const rest = allowed.slice(at + 1);
  if (at < 0 || !args.every((word) => rest.includes(word))) return undefined;
  // `zig build test` is no use of `zig test`.
  if (
    args.length === 1 &&
    /^[a-z]+$/.test(`${args[0]}${rest[0]}`) &&
    rest[0] !== args[0] &&
    !/^(?:run|exec)$/.test(rest[0] ?? '')
  )
    return undefined;
  if (at > 0) return RUNNER.exec(allowed.slice(0, at).join(' '))?.[0];
  if (allowed[0] !== program) return allowed[0];
  const extra = rest.filter((word) => !args.includes(word));
  const flag = isWanted ? extra.find((word) => /^--?\w/.test(word)) : undefined;
  return (
    flag?.replace(/=.*/, '') ??
    (extra.length > 0 ? [...words, ...extra.slice(0, args.length > 0 ? 1 : 2)].join(' ') : undefined)
  );
}

/** "Use `uv run`, never `python`" allows `uv run python`. */
function runnerOf(wanted: string, [program]: readonly string[]): string[] {
  if (/^(?:uv|poetry|pixi|pdm|pipenv)$/.test(wanted) && /^python/.test(program ?? '')) return [`${wanted} run`];
  const runner = RUNNER.exec(wanted)?.[0];
  return runner && !wanted.startsWith(`${program} `) && fixedWords(wanted).join(' ') === runner ? [runner] : [];
}

/** The `unless` entries that let the commands of a sentence's advice pass. */
export function wantedExcuses(words: readonly string[], wanted: readonly string[]): string[] {
  return wanted.flatMap((span) =>
    isFlag(span) ? span : (excuseFor(words, fixedWords(span), true) ?? runnerOf(span, words)),
  );
}

/** A tool of Python that must not run "directly" may run through the project's own runner. */
export function runnersFor(command: string, { recommended, clause }: Subject): string[] {
  return ['uv', 'poetry', 'hatch', 'pixi', 'pdm', 'pipenv']
    .filter((name) => recommended.get(name)?.some(([program, word]) => program === name && word === 'run'))
    .filter(
      (name) =>
        (/^(?:python3?|pytest|mypy|ruff)$/.test(command) && !clause.wanted) || clause.wanted.includes(`\`${name} run `),
    )
    .map((name) => `${name} run`);
}
