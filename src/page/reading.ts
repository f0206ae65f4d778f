// From a job to what is shown. All of it comes from the statement, and from contents that have the statement's hashes.
import { createHash } from 'node:crypto';
import { isContentFault, messageOf } from '../base/errors.ts';
import type { Check } from '../checks/check.ts';
import { parseCheck } from '../checks/file.ts';
import { type Change, parseStatement, type Statement } from '../core/approval/statement.ts';
import { statementId } from '../core/approval/statement-bytes.ts';
import { parseConfig } from '../core/policy/config/parse.ts';
import { isInstructionFile } from '../core/policy/instruction-file.ts';
import { CONFIG_PATHS, isCheckPath, SIGNERS_PATH } from '../core/policy/layout.ts';
import { MAX_CARRIER_BYTES } from '../core/policy/limits.ts';
import { parseSigners } from '../core/ssh/allowed-signers.ts';
import { type Callout, diffContents, type FileDiff, modeNotes, submoduleText } from '../diff/content-diff.ts';
import { hasTrueBody } from '../diff/edits.ts';
import { approverCallouts, configCallouts } from '../diff/policy-callouts.ts';
import { MAX_JOB_BYTES, type SignJob } from '../link/job.ts';
import { Setback } from './setbacks.ts';

const MAX_FILES = 1000;
/** In base64 and with its signature, the statement must fit in one file. */
const MAX_CARRIED_BYTES = MAX_CARRIER_BYTES * 0.7;
const MAX_SHOWN_LINES = 30_000;

export interface CheckChange {
  path: string;
  before: Check | null;
  after: Check | null;
}

export interface Reading {
  bytes: Buffer;
  id: string;
  statement: Statement;
  diffs: FileDiff[];
  checks: CheckChange[];
}

/** A change with its two contents. Null is "not in the rule state". */
interface Filled extends Change {
  old: Buffer | null;
  fresh: Buffer | null;
}

function fillIn(changes: readonly Change[], contents: readonly string[]): Filled[] {
  const blobs = contents.map((text) => Buffer.from(text, 'latin1'));
  const byHash = new Map(blobs.map((blob) => [createHash('sha256').update(blob).digest('hex'), blob]));
  return changes.map((change) => {
    const [old = null, fresh = null] = [change.from, change.to].map((state) => {
      const blob = state && (state.startsWith('160000') ? submoduleText(state.slice(7)) : byHash.get(state.slice(7)));
      if (blob === null || blob) return blob;
      throw new Setback('forged', { cause: `Its text of ${change.path} is not the one that the statement names.` });
    });
    return { ...change, old, fresh };
  });
}

function policyCallouts({ path, old, fresh }: Filled, all: readonly Filled[]): Callout[] {
  if (path === SIGNERS_PATH) return approverCallouts(old ? parseSigners(old) : [], fresh ? parseSigners(fresh) : []);
  if (!CONFIG_PATHS.includes(path)) return [];
  // The config can move between its two names.
  const configs = all.filter((other) => CONFIG_PATHS.includes(other.path));
  if (configs.every((other) => !other.fresh))
    return [{ code: 'policy', message: 'removes the policy: after this, no file is protected' }];
  const before = configs.find((other) => other.old);
  return before?.old && fresh ? configCallouts(parseConfig(before.old, before.path), parseConfig(fresh, path)) : [];
}

/** Runs `read`. If the file does not parse, that becomes a call-out. */
function parsed<T>(read: () => T, callouts: Callout[]): T | null {
  try {
    return read();
  } catch (error) {
    if (!isContentFault(error)) throw error;
    const message = `cannot be put into words by this page, so read its diff (${messageOf(error)})`;
    callouts.push({ code: 'not-shown', message });
    return null;
  }
}

function readChange(change: Filled, all: readonly Filled[]): { diff: FileDiff; check: CheckChange[] } {
  const { path, from, to, old, fresh } = change;
  if (old && fresh && !hasTrueBody(change, old, fresh))
    throw new Setback('forged', { cause: `Its edits to ${path} are not the ones in its diff.` });
  const callouts: Callout[] = [];
  callouts.push(...(parsed(() => policyCallouts(change, all), callouts) ?? []));
  // A statement does not tell a deleted file from one that only leaves the protected set.
  if (!to) callouts.push({ code: 'unprotected', message: 'is deleted, or stays and can then be changed by anyone' });
  const [before = null, after = null] = [old, fresh].map((bytes) =>
    bytes && isCheckPath(path) ? parsed(() => parseCheck(bytes, path).check, callouts) : null,
  );
  const kind = !from ? 'added' : !to ? 'deleted' : from.slice(6) === to.slice(6) ? 'mode' : 'modified';
  const notes = modeNotes(from?.slice(0, 6), to?.slice(0, 6));
  const bare: FileDiff = { path, kind, added: 0, removed: 0, omitted: null, hunks: [], notes, callouts };
  return {
    diff: kind === 'mode' ? bare : diffContents(bare, { old, fresh, state: to, isRead: isInstructionFile(path) }),
    check: after || (before && !fresh) ? [{ path, before, after }] : [],
  };
}

export function readJob({ statement: text, contents, claims }: SignJob): Reading {
  const bytes = Buffer.from(text, 'latin1');
  let statement: Statement;
  try {
    statement = parseStatement(bytes);
  } catch (error) {
    throw new Setback('newer', { cause: `Its statement cannot be read: ${messageOf(error)}.` });
  }
  const changes = fillIn(statement.changes, contents);
  // Many paths can name one content, so the size of the link does not bound the work.
  const size = changes.reduce((sum, { old, fresh }) => sum + (old?.length ?? 0) + (fresh?.length ?? 0), 0);
  if (changes.length > MAX_FILES || size > MAX_JOB_BYTES || bytes.length > MAX_CARRIED_BYTES)
    throw new Setback('too-long', { claims });
  let lines = 0;
  const read = changes.map((change) => {
    const one = readChange(change, changes);
    lines += one.diff.hunks.reduce((sum, hunk) => sum + hunk.lines.length, 0);
    if (lines > MAX_SHOWN_LINES) throw new Setback('too-long', { claims });
    return one;
  });
  const [diffs, checks] = [read.map(({ diff }) => diff), read.flatMap(({ check }) => check)];
  return { bytes, id: statementId(bytes), statement, diffs, checks };
}
