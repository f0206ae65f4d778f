// It also runs in a browser. What needs Node is in `statement-bytes.ts`.
import { parseStrictJson } from '../../base/json.ts';
import { RECORD_ID } from '../policy/layout.ts';
import { MAX_REASON_CHARACTERS } from '../policy/limits.ts';
import { malformed } from '../ssh/wire.ts';
import { isDocument, type Line } from './document.ts';

export const FORMAT_1 = 'ruleseal-approval/1';
export const FORMAT_2 = 'ruleseal-approval/2';

/** Lines removed and added at one place. The anchors `above` and `below` are the lines around it. */
export interface Edit {
  above: Line[];
  remove: Line[];
  add: Line[];
  below: Line[];
}

/** What a change does to the body of an instruction file, so that it can be placed on another version of that file. */
export interface Body {
  /** The front matter that it was signed under. */
  front: string;
  /** Whether the file now ends in a newline; null if that stays as it was. */
  newline: boolean | null;
  edits: Edit[];
}

/** One path's move between two states. Null stands for "not in the rule state". */
export interface Change {
  path: string;
  from: string | null;
  to: string | null;
  /** Only in format 2. */
  body?: Body;
}

/** What an approver signs. */
export interface Statement {
  type: typeof FORMAT_1 | typeof FORMAT_2;
  repo: string;
  created: string;
  nonce: string;
  reason: string;
  supersedes: string[];
  /** Only in format 2: the unmerged approvals that its edits build on. They are placed only with or after those. */
  requires?: string[];
  changes: Change[];
}

type Checks<T> = { [Key in keyof T]-?: (value: unknown) => boolean };

const STATE = /^(?:(?:100644|100755|120000) [0-9a-f]{64}|160000 (?:[0-9a-f]{40}|[0-9a-f]{64}))$/;
const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

const matches = (pattern: RegExp) => (value: unknown) => typeof value === 'string' && pattern.test(value);
const isState = (value: unknown): boolean => value === null || matches(STATE)(value);

const isIds = (value: unknown): boolean =>
  Array.isArray(value) && value.every(matches(RECORD_ID)) && new Set(value).size === value.length;
const isString = (value: unknown): boolean => typeof value === 'string';
const listOf =
  <T>(checks: Checks<T>) =>
  (value: unknown): boolean =>
    Array.isArray(value) && value.every((item) => checkFields(item, checks));

const isLines = listOf<Line>({ under: isString, text: isString });

const BODY: Checks<Body> = {
  front: isString,
  newline: (value) => value === null || typeof value === 'boolean',
  edits: listOf<Edit>({ above: isLines, remove: isLines, add: isLines, below: isLines }),
};

const CHANGE: Checks<Change> = {
  path: (value) => typeof value === 'string' && value.split('/').every((name) => !/^\.{0,2}$|\0/.test(name)),
  from: isState,
  to: isState,
  body: (value) => value === undefined || Boolean(checkFields(value, BODY)),
};

const STATEMENT: Checks<Statement> = {
  type: (value) => value === FORMAT_1 || value === FORMAT_2,
  repo: matches(RECORD_ID),
  created: (value) => matches(TIME)(value) && new Date(String(value)).toJSON() === value,
  nonce: matches(/^[0-9a-f]{16,128}$/),
  reason: (value) => typeof value === 'string' && value.length <= MAX_REASON_CHARACTERS,
  supersedes: isIds,
  requires: (value) => value === undefined || isIds(value),
  changes: Array.isArray,
};

function checkFields<T>(value: unknown, checks: Checks<T>): T {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw malformed('an object was expected');
  for (const [key, check] of Object.entries<(value: unknown) => boolean>(checks)) {
    if (!check(Reflect.get(value, key))) throw malformed(`its field "${key}" is missing or malformed`);
  }
  const unknown = Object.keys(value).find((key) => !Object.hasOwn(checks, key));
  if (unknown !== undefined) throw malformed(`it has the unknown field "${unknown.slice(0, 40)}"`);
  return value as T;
}

/** Reads `statement.json`. Anything that the format doesn't describe throws `format`. */
export function parseStatement(bytes: Uint8Array): Statement {
  const statement = checkFields<Statement>(parseStrictJson(bytes), STATEMENT);
  const paths = new Set<string>();
  for (const change of statement.changes) {
    const { path, from, to, body } = checkFields<Change>(change, CHANGE);
    if (paths.has(path)) throw malformed(`it lists ${path} twice`);
    if (from === to) throw malformed(`it lists ${path} without changing it`);
    if (body && !isDocument(path, from, to)) throw malformed(`it has edits for ${path}, which cannot merge`);
    if (body && (body.edits.length === 0 || body.edits.some(({ remove, add }) => remove.length + add.length === 0)))
      throw malformed(`it has an empty edit for ${path}`);
    paths.add(path);
  }
  if (statement.type === FORMAT_1 && (statement.requires || statement.changes.some(({ body }) => body)))
    throw malformed(`it has the unknown field "${statement.requires ? 'requires' : 'body'}"`);
  return statement;
}

/** The text to sign, laid out as Prettier's defaults would leave it. */
export function statementText({
  type,
  repo,
  created,
  nonce,
  reason,
  supersedes,
  requires,
  changes,
}: Statement): string {
  const plain = changes.map(({ path, from, to, body }) => ({ path, from, to, body }));
  const fields = { type, repo, created, nonce, reason, supersedes, requires: requires?.length ? requires : undefined };
  const text = JSON.stringify({ ...fields, changes: plain }, null, 2);
  return `${text.replace(/^( {2}"(?:supersedes|requires)": \[)\n {4}("\w+")\n {2}\]/gm, '$1$2]')}\n`;
}
