import * as v from 'valibot';
import { didYouMean } from '../../../base/text.ts';

// Each message finishes the sentence "<key> …", and names the accepted values.
// History is read with the fields that `core-schema.ts` uses, so those must not become stricter.

/** Adds the text that editors show beside a key. */
export function described<Schema extends v.GenericSchema>(schema: Schema, description: string) {
  return v.pipe(schema, v.description<v.InferOutput<Schema>, string>(description));
}

export function section<const Entries extends v.ObjectEntries>(entries: Entries) {
  const keys = Object.keys(entries);
  return v.strictObject(entries, (issue) => {
    if (issue.expected === 'never')
      return `is not a known key.${didYouMean(String(issue.input), keys)} Accepted: ${keys.join(', ')}`;
    return issue.expected === 'Object' ? `must be a mapping with the keys ${keys.join(', ')}` : 'is required';
  });
}

export function wholeNumber(min: number, max: number, message = `must be a whole number from ${min} to ${max}`) {
  return v.pipe(v.number(message), v.integer(message), v.minValue(min, message), v.maxValue(max, message));
}

export function oneOf<const Values extends readonly (string | number)[]>(values: Values) {
  return v.picklist(values, `must be ${values.length > 1 ? 'one of ' : ''}${values.join(', ')}`);
}

export function listOf<Item extends v.GenericSchema>(item: Item, max: number) {
  return v.pipe(
    v.array(item, 'must be a list, such as ["a", "b"]'),
    v.maxLength(max, `must have at most ${max} entries`),
  );
}

export const flag = v.boolean('must be true or false');

export const text = v.pipe(
  v.string('must be text'),
  v.minLength(1, 'must not be empty'),
  v.maxLength(500, 'must have at most 500 characters'),
  v.check(
    (value) => !/^[“”‘’„«]|[“”‘’»]$/.test(value),
    'has curly quotes, which would be read as part of it: use straight ones (")',
  ),
  v.check(
    (value) => !/\p{Cc}/u.test(value),
    'must have no control character (in double quotes, a backslash starts one)',
  ),
  v.check((value) => value === value.trim(), 'must not start or end with a space'),
);

const relativePath = v.pipe(
  text,
  v.check((path) => !path.includes('\\'), 'must use forward slashes'),
  v.check((path) => !/(^|\/)\.\.(\/|$)|^~\/|^[./]+$/.test(path), 'must be a path inside the repository, from its root'),
);

export const filePath = v.pipe(
  relativePath,
  v.check((path) => !/[*?]|\/$/.test(path), 'must name one file, with no wildcard'),
  v.transform((path) =>
    path
      .split('/')
      .filter((name) => name !== '' && name !== '.')
      .join('/'),
  ),
);

/** An upper bound on the number of globs that the braces of a pattern expand to. */
function expansions(pattern: string): number {
  return pattern
    .split('{')
    .slice(1)
    .reduce((total, group) => total * Math.max(2, group.split(',').length), 1);
}

export const pathPattern = v.pipe(
  relativePath,
  v.check((pattern) => !pattern.startsWith('!'), 'must not start with "!": patterns cannot be negated'),
  v.check((pattern) => !/[!+*?@]\(/.test(pattern), 'must not use extended globs: use *, **, ?, [a-z] and {a,b}'),
  v.check(
    (pattern) => expansions(pattern) <= 64 && !/\{[^}]*\.\./.test(pattern),
    'must have at most 64 {a,b} alternatives, and no {1..9} range',
  ),
  v.check(
    (pattern) => pattern.split('/').every((part) => part.split(/\*+/).length <= 4) && pattern.split('**').length <= 4,
    'must have at most 3 * in a name, and 3 ** in all',
  ),
);

export const pathPatterns = (description: string) => v.optional(described(listOf(pathPattern, 500), description), []);
