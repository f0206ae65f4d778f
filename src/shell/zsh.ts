import { type Command, type ParsedScript, parse, type Word } from 'unbash';

// Agents on macOS run their commands in zsh. This file reads the parts of its syntax that they use.

/** Glob qualifiers that only narrow or sort the matches, as in `*.ts(N)`. Those that run code are not among them. */
export const GLOB_QUALIFIERS = /^(?:[N./@^-]|[oO][nLmac]|[mac][Mwhms]?[-+]?\d+|\[\d+(?:,\d+)?\])+$/;

function asBash(text: string): string {
  return text
    .replace(/(\*[\w./-]{1,100})\(([^\s()]{1,20})\)(?=[\s;|&)]|$)/g, (whole, glob, qualifiers) =>
      GLOB_QUALIFIERS.test(qualifiers) ? glob : whole,
    )
    .replace(/(?<=\s)=\(/g, '<(')
    .replace(/(>>|&>|>&)\|/g, '$1')
    .replace(/\bfor (\w+) \(([^()\n]{1,500})\);? do\b/g, 'for $1 in $2; do');
}

/** Parses Bash. Text that is valid only in zsh is parsed as the Bash that means the same. */
export function parseScript(text: string): ParsedScript {
  const script = parse(text);
  const rewritten = script.errors?.length ? asBash(text) : text;
  if (rewritten === text) return script;
  const second = parse(rewritten);
  return second.errors?.length ? script : second;
}

/** The files of `>! FILE` and `>>! FILE`. Bash reads them as arguments, after a redirection to a file named `!`. */
export function clobberedFiles({ name, args, redirects }: Command): Word[] {
  const words = [...(name ? [name] : []), ...args].filter((word) => word.type === 'Word');
  return redirects.flatMap((redirect) =>
    'target' in redirect && redirect.target?.text === '!' ? (words.find(({ pos }) => pos > redirect.pos) ?? []) : [],
  );
}
