import type { RE2JS } from 're2js';
import { onDemand } from '../../base/on-demand.ts';
import type { CompiledCheck, Pattern } from '../../checks/compile.ts';
import { hasLiteral } from '../../checks/literal.ts';

// RE2 takes time in proportion to the text, whatever the pattern, so no check can hang the guard.
const engine = onDemand(() => import('re2js'));
const compiled = new Map<string, RE2JS>();

const hasNeedles = (lower: string, { needles }: Pattern): boolean =>
  needles.every((texts) => texts.some((text) => lower.includes(text)));

/** The first of the patterns that matches somewhere in the text. */
export function firstMatch(patterns: readonly Pattern[] | undefined, text: string): string | undefined {
  const lower = patterns && text.toLowerCase();
  return patterns?.find((pattern) => {
    if (!hasNeedles(lower ?? '', pattern)) return false;
    const regex = compiled.get(pattern.regex) ?? engine().RE2JS.compile(pattern.regex);
    compiled.set(pattern.regex, regex);
    return regex.test(text);
  })?.regex;
}

/** What the text holds of the check's `text` and `regex`, in words. It quotes the check, and never the text. */
export function forbiddenIn(text: string, check: CompiledCheck): string | undefined {
  const literal = check.text?.find((entry) => hasLiteral(text, entry));
  if (literal !== undefined) return `\`${literal}\``;
  return firstMatch(check.regex, text) && 'text that the rule forbids';
}

/** False only if no line of the text can break the check. `lower` is the text in lower case. */
export function mayBreak(check: CompiledCheck, text: string, lower: string): boolean {
  return Boolean(
    check.text?.some((literal) => text.includes(literal)) || check.regex?.some((pattern) => hasNeedles(lower, pattern)),
  );
}

// `>>>` starts an example in a docstring. `#` starts a comment only before a space: `#[allow(…)]`, `#include` and `#field` are code.
const COMMENT = /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#+(?:\s|$)|--\s|<!--|>>> )/;

/** The first line that breaks a text check, and what it holds. */
export function findBreach(
  lines: readonly string[],
  check: CompiledCheck,
): { line: string; holds: string } | undefined {
  for (const line of lines) {
    const holds = check.skip_comments && COMMENT.test(line) ? undefined : forbiddenIn(line, check);
    if (!holds || check.unless?.some((literal) => hasLiteral(line, literal))) continue;
    if (firstMatch(check.unless_regex, line) === undefined) return { line, holds };
  }
  return undefined;
}

const squeezed = (line: string): string => line.replace(/[^\p{L}\p{N}]+/gu, '');

/** The lines but for those that broke the check before, and that a formatter has only spaced, punctuated or split anew. */
export function withoutReformatted(
  lines: readonly string[],
  replaced: readonly string[],
  check: CompiledCheck,
): readonly string[] {
  const old = replaced.filter((line) => findBreach([line], check)).map(squeezed);
  if (old.length === 0) return lines;
  const [whole, joined] = [new Set(old), old.join('\n')];
  return lines.filter(
    (line) => findBreach([line], check) && !whole.has(squeezed(line)) && !joined.includes(squeezed(line)),
  );
}
