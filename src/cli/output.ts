import { explainFailure } from '../anchor/failures.ts';
import { ownDamage } from '../anchor/integrity.ts';
import { asTyped } from '../anchor/invocation.ts';
import { coloursFor } from '../base/colour.ts';
import { codeOf, messageOf, RulesealError } from '../base/errors.ts';
import { visibleLines } from '../base/text.ts';
import { EXIT, type Report } from './command.ts';

/** `next` and `fix` always hold ruleseal's own advice. */
function withTypedCommands(key: string, value: unknown): unknown {
  const typed = (item: unknown): unknown => (typeof item === 'string' ? asTyped(item) : item);
  if (key !== 'next' && key !== 'fix') return value;
  return Array.isArray(value) ? value.map(typed) : typed(value);
}

/** JSON in which nothing can act on a terminal: C1 controls and bidirectional marks are escaped too. */
function toJson(value: object): string {
  return JSON.stringify(value, withTypedCommands, 2).replace(
    /[\u007f-\u009f\u200b-\u200f\u2028-\u202e\u2060-\u206f\ufeff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function printWarning(warning: string): void {
  process.stderr.write(`${coloursFor(process.stderr).yellow('!')} ${visibleLines(warning)}\n`);
}

export function printReport(report: Report, json: boolean): number {
  const warnings = (report.warnings ?? []).map(asTyped);
  if (json) {
    process.stdout.write(`${toJson({ ...report.data, warnings })}\n`);
    return report.exitCode;
  }
  if (report.text) process.stdout.write(`${report.text}\n`);
  for (const warning of warnings) printWarning(warning);
  return report.exitCode;
}

/** Prints why a command stopped, and returns its exit code. */
export function printError(failure: unknown, json: boolean): number {
  const explained = explainFailure(failure);
  const error = explained instanceof RulesealError ? explained : (ownDamage() ?? explained);
  const known = error instanceof RulesealError;
  const code: string = known ? error.code : codeOf(error) ? 'io' : 'internal';
  const message = code === 'internal' ? `ruleseal failed unexpectedly: ${messageOf(error)}` : messageOf(error);
  const next = known ? error.next : undefined;
  if (json) {
    process.stdout.write(`${toJson({ error: { code, message, next: next ?? null }, warnings: [] })}\n`);
  } else {
    const text = visibleLines(next ? `${message}\n\n  ${asTyped(next)}` : message);
    process.stderr.write(`${coloursFor(process.stderr).red('✖')} ${text}\n`);
  }
  return code === 'refused' ? EXIT.refused : EXIT.failed;
}
