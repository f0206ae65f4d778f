import { createHash } from 'node:crypto';
import { parseStrictJson } from '../../base/json.ts';
import { RECORD_ID } from '../policy/layout.ts';
import { MAX_REASON_CHARACTERS } from '../policy/limits.ts';
import { malformed } from '../ssh/wire.ts';

export const FORMAT_1 = 'ruleseal-approval/1';
export const FORMAT_2 = 'ruleseal-approval/2';

/** One path's move between two states. Null stands for "not in the rule state". */
export interface Change {
  path: string;
  from: string | null;
  to: string | null;
}

/** What an approver signs. */
export interface Statement {
  type: typeof FORMAT_1 | typeof FORMAT_2;
  repo: string;
  created: string;
  nonce: string;
  reason: string;
  supersedes: string[];
  changes: Change[];
}

type Checks<T> = { [Key in keyof T]: (value: unknown) => boolean };

const STATE = /^(?:(?:100644|100755|120000) [0-9a-f]{64}|160000 (?:[0-9a-f]{40}|[0-9a-f]{64}))$/;
const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

const matches = (pattern: RegExp) => (value: unknown) => typeof value === 'string' && pattern.test(value);
const isState = (value: unknown): boolean => value === null || matches(STATE)(value);

const CHANGE: Checks<Change> = {
  path: (value) => typeof value === 'string' && value.split('/').every((name) => !/^\.{0,2}$|\0/.test(name)),
  from: isState,
  to: isState,
};

const STATEMENT: Checks<Statement> = {
  type: (value) => value === FORMAT_1 || value === FORMAT_2,
  repo: matches(RECORD_ID),
  created: (value) => matches(TIME)(value) && new Date(String(value)).toJSON() === value,
  nonce: matches(/^[0-9a-f]{16,128}$/),
  reason: (value) => typeof value === 'string' && value.length <= MAX_REASON_CHARACTERS,
  supersedes: (value) =>
    Array.isArray(value) && value.every(matches(RECORD_ID)) && new Set(value).size === value.length,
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
    const { path, from, to } = checkFields<Change>(change, CHANGE);
    if (paths.has(path)) throw malformed(`it lists ${path} twice`);
    if (from === to) throw malformed(`it lists ${path} without changing it`);
    paths.add(path);
  }
  return statement;
}

/** The bytes to sign, laid out as Prettier's defaults would leave them. */
export function formatStatement({ type, repo, created, nonce, reason, supersedes, changes }: Statement): Buffer {
  const plain = changes.map(({ path, from, to }) => ({ path, from, to }));
  const text = JSON.stringify({ type, repo, created, nonce, reason, supersedes, changes: plain }, null, 2);
  return Buffer.from(`${text.replace(/^( {2}"supersedes": \[)\n {4}("\w+")\n {2}\]/m, '$1$2]')}\n`);
}

export function statementId(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex').slice(0, 32);
}
