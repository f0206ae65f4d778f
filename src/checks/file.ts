import { Document, isScalar, visit } from 'yaml';
import { RulesealError } from '../base/errors.ts';
import { type FailAt, readDocument } from '../core/policy/config/document.ts';
import { type Check, MAX_CHECK_BYTES } from './check.ts';
import { checkSchema } from './schema.ts';

/** Reads a check file. Every fault is an error that names the file, the line and the cause. */
export function parseCheck(bytes: Uint8Array, file: string): { check: Check; failAt: FailAt } {
  if (bytes.length > MAX_CHECK_BYTES) {
    const size = `it is ${bytes.length} bytes, and the limit is ${MAX_CHECK_BYTES}`;
    throw new RulesealError('limit', `${file}:1: the check is too large: ${size}.`, 'Split it into several checks.');
  }
  const { config: check, failAt } = readDocument(checkSchema, bytes, file);
  return { check, failAt };
}

const MAX_INLINE_LIST = 80;
/** On one line, the marks of a list or a quotation would pass for words of the sentence. */
const LINE_START = /\n[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?/g;

/** The text of a check's file. The sentence comes first, and the examples last. */
export function formatCheck({ rule, source, verdict, reminder, instead, stops, passes, ...conditions }: Check): string {
  const alone = Object.entries(conditions).map(([key, value]) => [
    key,
    Array.isArray(value) && value.length === 1 ? value[0] : value,
  ]);
  const document = new Document(
    {
      ...{ version: 1, rule: rule.replace(LINE_START, ' ').replace(/\s+/g, ' '), source },
      ...(reminder ? { reminder } : { verdict }),
      ...Object.fromEntries(alone),
      ...{ instead, stops, passes: passes.length > 0 ? passes : undefined },
    },
    { aliasDuplicateObjects: false },
  );
  visit(document, {
    // Spread over lines, an example that holds a code fence would look like a file pasted from a chat.
    Scalar(_, scalar) {
      if (String(scalar.value).includes('\n')) scalar.type = 'QUOTE_DOUBLE';
    },
    Seq(_, list) {
      list.flow = list.items.every(isScalar) && list.items.join(', ').length <= MAX_INLINE_LIST;
    },
  });
  return document.toString({
    lineWidth: 0,
    flowCollectionPadding: false,
    singleQuote: true,
    blockQuote: false,
    doubleQuotedAsJSON: true,
  });
}
