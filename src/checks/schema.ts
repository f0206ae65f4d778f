import { RE2JS } from 're2js';
import * as v from 'valibot';
import { messageOf } from '../base/errors.ts';
import { filePath, flag, listOf, oneOf, pathPattern, section, text } from '../core/policy/config/fields.ts';
import { type Check, type CheckKind, COMMAND_PARTS, type Conditions, FILE_ACCESSES, kindOf } from './check.ts';

const MAX_ENTRIES = 50;
const MAX_REGEX_STEPS = 2000;

/** One value, or a list of them. The result is always a list. */
function oneOrMore<Item extends v.GenericSchema>(item: Item) {
  return v.optional(
    v.pipe(
      v.unknown(),
      v.transform((value): unknown => (Array.isArray(value) ? value : [value])),
      listOf(item, MAX_ENTRIES),
      v.minLength(1, 'must not be an empty list: remove the key'),
    ),
  );
}

const prose = (max: number) =>
  v.pipe(
    v.string('must be text'),
    v.trim(),
    v.minLength(1, 'must not be empty'),
    v.maxLength(max, `must have at most ${max} characters`),
  );

function faultOfRegex(regex: string): string | undefined {
  try {
    const compiled = RE2JS.compile(regex);
    if (compiled.programSize() > MAX_REGEX_STEPS) return 'repeats too much: make it simpler';
    return compiled.test('') && compiled.test('a') ? 'matches every line' : undefined;
  } catch (error) {
    return `is not an RE2 pattern, which has no lookaround and no backreference: ${messageOf(error)}`;
  }
}

const regex = v.pipe(
  v.string('must be text'),
  v.maxLength(500, 'must have at most 500 characters'),
  v.rawCheck(({ dataset, addIssue }) => {
    const message = dataset.issues ? undefined : faultOfRegex(String(dataset.value));
    if (message) addIssue({ message });
  }),
);

const literal = v.pipe(
  prose(500),
  v.check((value) => !value.includes('\n'), 'must be one line'),
);

const command = v.pipe(
  text,
  v.check(
    (value) => !/[|;&`]|\$\(/.test(value.replace(/"[^"]*"|'[^']*'/g, '')),
    'must be one command, with no pipe or list: give each its own entry, or use line_regex',
  ),
);

/** A path check may also name a place in the home folder. */
const anyPath = v.lazy((value) => (typeof value === 'string' && /^~\/[^*]/.test(value) ? text : pathPattern));

const CALL_KEYS = ['command', ...FILE_ACCESSES] as const;
const exampleText = v.optional(
  v.pipe(v.string('must be text'), v.maxLength(2000, 'must have at most 2000 characters')),
);
const call = v.pipe(
  section({
    command: exampleText,
    edit: exampleText,
    create: exampleText,
    delete: exampleText,
    read: exampleText,
    text: exampleText,
  }),
  v.check(
    (example) => CALL_KEYS.filter((key) => example[key]).length === 1,
    `must have exactly one of ${CALL_KEYS.join(', ')}`,
  ),
);
/** YAML reads `git commit -m "fix: a"` as a key and its value. */
const unquoted = v.custom<string>(() => false, 'has a colon and a space, so put single quotes around it');
const example = v.lazy((value) => {
  if (typeof value !== 'object') return prose(2000);
  return Object.keys(value ?? {}).some((key) => key.includes(' ')) ? unquoted : call;
});

const entries = section({
  version: v.literal(1, 'must be 1. A check from a newer ruleseal needs that version'),
  rule: prose(1000),
  source: filePath,
  verdict: v.optional(oneOf(['NEVER', 'ASK_FIRST'])),
  reminder: v.optional(flag),
  instead: v.optional(prose(500)),
  folder: v.optional(filePath),
  command: oneOrMore(command),
  exact: v.optional(flag),
  argument: oneOrMore(text),
  branch: oneOrMore(text),
  part: v.optional(oneOf(COMMAND_PARTS)),
  after: oneOrMore(command),
  path: oneOrMore(anyPath),
  access: oneOrMore(oneOf(FILE_ACCESSES)),
  name_regex: oneOrMore(regex),
  committed: v.optional(flag),
  header_regex: oneOrMore(regex),
  text: oneOrMore(literal),
  regex: oneOrMore(regex),
  line_regex: oneOrMore(regex),
  skip_comments: v.optional(flag),
  in: oneOrMore(pathPattern),
  except: oneOrMore(pathPattern),
  unless: oneOrMore(literal),
  unless_regex: oneOrMore(regex),
  stops: oneOrMore(example),
  passes: oneOrMore(example),
});

const OF_COMMANDS = [
  'command',
  'exact',
  'argument',
  'branch',
  'part',
  'text',
  'regex',
  'line_regex',
  'unless',
  'unless_regex',
] as const;
const KEYS: Record<CheckKind, ReadonlyArray<keyof Conditions>> = {
  command: OF_COMMANDS,
  order: [...OF_COMMANDS, 'after', 'in', 'except'],
  path: ['path', 'access', 'name_regex', 'header_regex', 'committed', 'except', 'unless'],
  text: ['text', 'regex', 'skip_comments', 'in', 'except', 'unless', 'unless_regex'],
};

/** A key that goes against the others, and the rest of the sentence that starts with it. */
function findMismatch(check: v.InferOutput<typeof entries>): [key: string | undefined, message: string] | undefined {
  if (!check.command && !check.path && !check.text && !check.regex)
    return [undefined, 'must say what it stops, with one of command, path, text and regex'];
  const kind = kindOf(check);
  const stray = Object.values(KEYS)
    .flat()
    .find((key) => check[key] !== undefined && !KEYS[kind].includes(key));
  if (stray) return [stray, `has no meaning in a check of the kind "${kind}", whose keys are ${KEYS[kind].join(', ')}`];
  if (check.reminder && check.verdict === 'NEVER') return ['verdict', 'must be ASK_FIRST in a reminder, or left out'];
  return check.stops ? undefined : ['stops', 'is required: give an example of a call that the check stops'];
}

export const checkSchema: v.GenericSchema<unknown, Check> = v.pipe(
  entries,
  v.rawCheck(({ dataset, addIssue }) => {
    const [key, message] = (!dataset.issues && dataset.typed && findMismatch(dataset.value)) || [];
    const input = dataset.value as Record<string, unknown>;
    const path: [v.ObjectPathItem] | undefined = key
      ? [{ type: 'object', origin: 'value', input, key, value: input[key] }]
      : undefined;
    if (message) addIssue({ message, path });
  }),
  v.transform(({ version, verdict, stops = [], passes = [], ...rest }) => ({
    ...rest,
    verdict: verdict ?? (rest.reminder ? 'ASK_FIRST' : 'NEVER'),
    stops,
    passes,
  })),
);
