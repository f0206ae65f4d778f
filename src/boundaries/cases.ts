import { VERDICTS, type Verdict } from '../base/decision.ts';
import { RulesealError } from '../base/errors.ts';
import { didYouMean } from '../base/text.ts';
import { CASES_PATH } from '../core/policy/layout.ts';

/** An action, and the verdict that the boundaries must give it. */
export interface BoundaryCase {
  action: string;
  recipient?: string;
  expect: Verdict;
}

export interface RecordedCase extends BoundaryCase {
  line: number;
}

export const MAX_ACTION_CHARACTERS = 10_000;

const KEYS = ['action', 'recipient', 'expect', 'note'];
const EXAMPLE = '{"action": "send the invoice", "recipient": "customer", "expect": "ASK_FIRST"}';

/** The verdict that a word names, in any letter case: `ask first`, `Ask-First`. */
export function verdictNamed(word: unknown): Verdict | undefined {
  const name = typeof word === 'string' ? word.trim().toUpperCase().replace(/[ -]/, '_') : undefined;
  return VERDICTS.find((verdict) => verdict === name);
}

function faultAt(place: string, cause: string): RulesealError {
  return new RulesealError('format', `${place}: ${cause}`, `Write one case a line, such as ${EXAMPLE}`);
}

/** Checks parsed JSON. `place` names it in the error. */
export function caseFrom(value: unknown, place: string): BoundaryCase {
  const fault = (cause: string): RulesealError => faultAt(place, cause);
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw fault('it is not a JSON object.');
  const fields = new Map(Object.entries(value).map(([key, field]) => [key.trim().toLowerCase(), field]));
  const unknown = [...fields.keys()].find((key) => !KEYS.includes(key));
  if (unknown !== undefined)
    throw fault(`"${unknown}" is not a known key.${didYouMean(unknown, KEYS)} Accepted: ${KEYS.join(', ')}.`);
  const action: unknown = fields.get('action');
  const recipient: unknown = fields.get('recipient') ?? '';
  const expect = verdictNamed(fields.get('expect'));
  if (typeof action !== 'string' || !/[\p{L}\p{N}]/u.test(action)) throw fault('"action" must be text with words.');
  if (typeof recipient !== 'string') throw fault('"recipient" must be text.');
  if (Math.max(action.length, recipient.length) > MAX_ACTION_CHARACTERS)
    throw fault(`an action or recipient can have at most ${MAX_ACTION_CHARACTERS} characters.`);
  if (!expect) throw fault(`"expect" must be one of ${VERDICTS.join(', ')}.`);
  return { action, ...(recipient ? { recipient } : {}), expect };
}

function parseLine(text: string, line: number): RecordedCase {
  const place = `${CASES_PATH}:${line}`;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw faultAt(
      place,
      /[“”„]/.test(text) ? 'it has curly quotes: JSON needs straight ones (").' : 'it is not valid JSON.',
    );
  }
  return { ...caseFrom(value, place), line };
}

/** Parses the decoded text of cases.jsonl. Blank lines are skipped; any other line that is no case throws `format`. */
export function parseCases(text: string): RecordedCase[] {
  return text.split('\n').flatMap((line, index) => (line.trim() ? [parseLine(line.trim(), index + 1)] : []));
}

export function formatCase({ action, recipient, expect }: BoundaryCase): string {
  return JSON.stringify({ action, recipient: recipient || undefined, expect });
}

/** True when the two ask the same question, whatever answers they expect. */
export function sameQuestion(a: BoundaryCase, b: BoundaryCase): boolean {
  const plain = (text = ''): string => text.toLowerCase().replace(/\s+/g, ' ').trim();
  return plain(a.action) === plain(b.action) && plain(a.recipient) === plain(b.recipient);
}

export function describeAction({ action, recipient }: Pick<BoundaryCase, 'action' | 'recipient'>): string {
  return recipient ? `"${action}" to "${recipient}"` : `"${action}"`;
}
