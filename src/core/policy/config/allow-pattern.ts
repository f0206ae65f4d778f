// The patterns of `guardrails.shell.allow`. A pattern is one command, word by word. `*` stands for any text within one
// argument, and a last word `*` for all remaining arguments.

const INTERPRETER =
  /^(?:(?:python|pypy|ruby|perl|php|lua)[\d.]*|py|node|nodejs|deno|bun|tsx|ts-node|zx|(?:ba|z|da|k|c|tc|a|fi)?sh|pwsh|powershell|rscript|osascript|source|\.|eval)$/i;
const WRAPPER =
  /^(?:env|sudo|doas|timeout|time|nice|nohup|exec|command|xargs|npx|uv|poetry|pipenv|pdm|bundle|pnpm|yarn)$/;
// After these, the next word is no script: it is code, or a module, or the interpreter has a job of its own.
const NAMES_CODE = /^(?:-[a-zA-Z]*[cemEpr]|--eval|--print|eval)$/;
const OWN_JOB = /^(?:--test|--check|--version|-n|test|install|add|lint|fmt|check)$/;

const nameOf = (word: string): string => word.slice(word.lastIndexOf('/') + 1);

export function wordsOfPattern(pattern: string): string[] {
  const words = pattern.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

function interpreterAt(words: readonly string[]): number {
  const at = words.findIndex((word) => INTERPRETER.test(nameOf(word)));
  return at === 0 || (WRAPPER.test(words[0] ?? '') && words[at] !== '.') ? at : -1;
}

/** The index of the word that says what the interpreter at `at` runs; -1 if there is none. */
function subjectAt(words: readonly string[], at: number): number {
  return words.findIndex((word, index) => index > at && (OWN_JOB.test(word) || !/^-[^*]*$|^run$|^eval$/.test(word)));
}

/** The index of the word that names a script file: the program itself, or what an interpreter is given. Else -1. */
export function scriptAt(words: readonly string[]): number {
  const at = interpreterAt(words);
  if (at < 0) return words[0]?.includes('/') ? 0 : -1;
  const subject = subjectAt(words, at);
  return subject < 0 || OWN_JOB.test(words[subject] ?? '') || NAMES_CODE.test(words[subject - 1] ?? '') ? -1 : subject;
}

/** Why a pattern can't be used, as the end of a sentence that starts with its key; undefined if it can. */
export function faultOfPattern(pattern: string): string | undefined {
  const unquoted = pattern.replace(/"[^"]*"|'[^']*'/g, '');
  const words = wordsOfPattern(pattern);
  if (/["']/.test(unquoted)) return 'has a quote that is not closed';
  if (/[|;&<>`()$]/.test(unquoted)) {
    return 'must be one command, with no pipe, list, redirection or variable: give each command its own entry';
  }
  if (words[0]?.endsWith(':*')) return `must have a space before its last *: "${words[0].slice(0, -2)} *"`;
  const command = words.slice(
    Math.max(
      0,
      words.findIndex((word) => !/^\w+=/.test(word)),
    ),
  );
  if (command[0]?.includes('*')) return 'must start with the name of a program, with no * in it';
  const at = interpreterAt(command);
  const subject = command[subjectAt(command, at)];
  if (at < 0 || (subject === undefined ? /^-[vV]$/.test(command[at + 1] ?? '') : !subject.includes('*')))
    return undefined;
  const program = command[at] ?? '';
  const example = /^(?:py|.*python)/.test(program) ? 'delivery/mail.py' : 'scripts/report';
  const named = `${command.slice(0, at + 1).join(' ')} ${example} *`;
  return `lets ${program} run any code. Name the script${program === 'eval' ? '' : `, as in "${named}"`}`;
}
