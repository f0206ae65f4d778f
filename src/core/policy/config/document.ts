// History is read with this file, so it must go on accepting all that it accepts today.
import { type ParseError, parse as parseJsonc, printParseErrorCode, stripComments } from 'jsonc-parser';
import * as v from 'valibot';
import { type Document, isMap, isNode, isScalar, isSeq, parseDocument, visit } from 'yaml';
import { messageOf, RulesealError } from '../../../base/errors.ts';
import { decodeText } from '../../../base/text.ts';
import { MAX_CONFIG_BYTES } from '../limits.ts';

const MAX_ALIASES = 100;
const MAX_NESTING = 32;

type Fail = (offset: number, message: string) => RulesealError;

/** The error for the value at a path of keys. `message` finishes the sentence that starts with the key. */
export type FailAt = (keys: readonly unknown[], message: string) => RulesealError;

/** JSON with comments, as the YAML that means the same. Every character stays on its line. */
function jsonAsYaml(text: string, fail: Fail): string {
  const errors: ParseError[] = [];
  parseJsonc(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (!error) return stripComments(text, ' ').replaceAll('\t', ' ');
  const cause = printParseErrorCode(error.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  const curly = /[“”]/.test(text.slice(error.offset, error.offset + error.length));
  throw fail(error.offset, `not valid JSON: ${curly ? 'it has curly quotes; use straight ones (")' : cause}`);
}

/** Both parsers recurse, so deep brackets are refused before either runs. */
function refuseDeepNesting(text: string, fail: Fail): void {
  let depth = 0;
  for (const { 0: bracket, index } of text.matchAll(/[[\]{}]/g)) {
    depth = Math.max(0, depth + ('[{'.includes(bracket) ? 1 : -1));
    if (depth > MAX_NESTING) throw fail(index, `brackets are nested more than ${MAX_NESTING} deep`);
  }
}

function plainValue(document: Document, fail: Fail): unknown {
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key)) throw fail((isNode(key) && key.range?.[0]) || 0, 'a key must be plain text');
      if (isScalar(key) && Object.hasOwn(Object.prototype, String(key.value)))
        throw fail(key.range?.[0] ?? 0, `${key.value} is not a known key`);
      // A list or mapping with nothing in it, as when its entries are all commented out, takes its default.
      if (isScalar(value) && value.value === null) value.value = undefined;
      // An id or a branch name can look like a number.
      else if (isScalar(value) && ['repo', 'default_branch'].includes(String(key.value))) value.value = value.source;
    },
  });
  try {
    return document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch (error) {
    let offset: number | undefined;
    visit(document, {
      Alias(_, alias) {
        offset ??= alias.range?.[0];
      },
    });
    const cause = /excessive/i.test(messageOf(error))
      ? `aliases expand more than ${MAX_ALIASES} times`
      : `${messageOf(error)}. A pattern that starts with * needs quotes`;
    throw fail(offset ?? 0, cause);
  }
}

/** Where the deepest part of the key path that exists is written. */
function offsetOf(document: Document, keys: readonly unknown[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of keys) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const written = pair?.key ?? node;
    if (isNode(written)) offset = written.range?.[0] ?? offset;
  }
  return offset;
}

/** Two slips that valibot lets through: a list where a mapping belongs, and a setting whose value was left out. */
function findSlip(input: unknown, output: unknown, keys: string[] = []): [keys: string[], message: string] | undefined {
  if (input === undefined && output !== undefined && typeof output !== 'object') {
    return [keys, `has no value: give one, or remove the key for its default, ${output}`];
  }
  if (typeof input !== 'object' || typeof output !== 'object' || !input || !output) return undefined;
  if (Array.isArray(input) && !Array.isArray(output)) return [keys, 'must be a mapping, not a list'];
  return Object.entries(input)
    .map(([key, value]) => findSlip(value, Reflect.get(output, key), [...keys, key]))
    .find(Boolean);
}

/** What comes with text that was copied from a page or a chat. The parsers' own messages would not name it. */
function refusePasteMarks(text: string, fail: Fail): void {
  const fence = /^ *```/m.exec(text);
  if (fence) throw fail(fence.index, 'this is a Markdown code fence: remove the ``` lines');
  const space = /^[^#\n]*?[\u00a0\u2007\u202f]/m.exec(text);
  if (space) throw fail(space.index, 'this line has a no-break space: replace it with an ordinary one');
}

/** Reads a config file by a schema. Every fault is an error that names the file, the line, the key and what is accepted. */
export function readDocument<T>(
  schema: v.GenericSchema<unknown, T>,
  bytes: Uint8Array,
  file: string,
): { config: T; failAt: FailAt } {
  if (bytes.length > MAX_CONFIG_BYTES) {
    throw new RulesealError(
      'limit',
      `${file} is too large: it is ${bytes.length} bytes, and the limit is ${MAX_CONFIG_BYTES}.`,
    );
  }
  const text = decodeText(bytes, file);
  const fail: Fail = (offset, message) => {
    return new RulesealError(
      'config',
      `${file}:${text.slice(0, offset).split('\n').length}: ${message}`,
      `Correct ${file}.`,
    );
  };
  refuseDeepNesting(text, fail);
  refusePasteMarks(text, fail);
  const source = file.endsWith('.json') ? jsonAsYaml(text, fail) : text;
  const document = parseDocument(source, { prettyErrors: false });
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const cause = fault.code === 'MULTIPLE_DOCS' ? 'the file must hold one YAML document' : fault.message;
    throw fail(
      fault.pos[0],
      fault.code.includes('ALIAS') ? `${cause}. A pattern that starts with * needs quotes` : cause,
    );
  }

  const failAt: FailAt = (keys, message) => {
    const name = keys
      .map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`))
      .join('')
      .slice(1);
    return fail(offsetOf(document, keys), `${name || 'the file'} ${message}`);
  };
  const value = plainValue(document, fail) ?? {};
  const result = v.safeParse(schema, value, { abortPipeEarly: true });
  if (!result.success) {
    // A mistyped key explains the missing one, and a newer version explains every other fault.
    const issue =
      result.issues.find(({ path, input }) => path?.[0].key === 'version' && input !== undefined) ??
      result.issues.find(({ expected }) => expected === 'never') ??
      result.issues[0];
    const quoted = typeof issue.input === 'string' && /^(\d{1,9}|true|false)$/.test(issue.input);
    throw failAt(issue.path?.map(({ key }) => key) ?? [], quoted ? `${issue.message}, without quotes` : issue.message);
  }
  const slip = findSlip(value, result.output);
  if (slip) throw failAt(...slip);
  return { config: result.output, failAt };
}
