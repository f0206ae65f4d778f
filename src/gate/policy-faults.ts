// The one check of what the local layers will read from a tree once it is HEAD. No verdict on history depends on it.

import { createHash } from 'node:crypto';
import { isContentFault, RulesealError } from '../base/errors.ts';
import { checkPaths, readCheck } from '../clone/checks.ts';
import type { Clone } from '../clone/clone.ts';
import { boundariesOf, readCases, readText } from '../clone/specs.ts';
import type { Problem } from '../core/approval/problem.ts';
import { type Snapshot, stateAt } from '../core/approval/snapshot.ts';
import type { Step } from '../core/approval/step.ts';
import { checkOptIn } from '../core/policy/config/opt-in.ts';
import { CASES_PATH, CHECKS_DIR, checkPath, isCheckPath, POLICY_DIR } from '../core/policy/layout.ts';
import type { BlobSource } from '../git/objects.ts';

/** Something in a tree's policy that cannot be used as it is written. */
export interface PolicyFault {
  path: string;
  /** Names the file, the line where there is one, and the cause. */
  error: RulesealError;
  /** False where the guard still works, as with an entry that matches nothing. */
  isFatal: boolean;
  /** The same in every tree that has this very fault. */
  identity: string;
}

async function deadEntriesIn(blobs: BlobSource, { tree, files }: Snapshot, path: string): Promise<PolicyFault[]> {
  const [{ readDocument }, { configSchema }, { deadEntries }] = await Promise.all([
    import('../core/policy/config/document.ts'),
    import('../core/policy/config/schema.ts'),
    import('../core/policy/config/dead-entries.ts'),
  ]);
  const { config, failAt } = readDocument(configSchema, await blobs.blob(files.get(path)?.entry.oid ?? '', path), path);
  checkOptIn(config, failAt);
  const dead = await deadEntries(config, async (name) => (await tree.at(name)) !== null);
  return dead.map(({ keys, entry, cause }) => ({
    path,
    error: failAt(keys, `"${entry}" ${cause}`),
    isFatal: false,
    identity: `${keys.filter((key) => typeof key === 'string').join('.')} ${entry}`,
  }));
}

/** The fatal fault that `read` throws for a file, or the faults that it returns. */
async function attempt(snapshot: Snapshot, path: string, read: () => Promise<PolicyFault[]>): Promise<PolicyFault[]> {
  try {
    return await read();
  } catch (error) {
    if (!isContentFault(error)) throw error;
    return [{ path, error, isFatal: true, identity: `${snapshot.files.get(path)?.state} ${error.message}` }];
  }
}

async function tryCheck(blobs: BlobSource, snapshot: Snapshot, path: string): Promise<PolicyFault[]> {
  const { check, failAt } = await readCheck(blobs, snapshot, path);
  const { findContradiction } = await import('../guard/checks/examples.ts');
  const found = await findContradiction(check);
  // The guard runs no examples, so a committed check that contradicts one still works as it is written.
  return found
    ? [{ path, error: failAt(...found), isFatal: false, identity: `${snapshot.files.get(path)?.state}` }]
    : [];
}

/** A file among the checks, or in a folder named almost so, that would be passed over in silence. */
function strayChecks({ files }: Snapshot): PolicyFault[] {
  const isStray = (path: string): boolean =>
    /^\.ruleseal\/checks?(?:\/|\.ya?ml$|$)/i.test(path) &&
    !isCheckPath(path) &&
    !/\/(?:readme\.md|\.git\w+)$/i.test(path);
  return [...files.keys()].filter(isStray).map((path) => ({
    path,
    error: new RulesealError(
      'config',
      `${path} is not read as a check.`,
      `Name it ${checkPath('NAME')}, or remove it.`,
    ),
    isFatal: false,
    identity: path,
  }));
}

/** The config is not read if one of `parents` has the same: its faults would be theirs too, and its parser is slow to load. */
async function findFaults(
  blobs: BlobSource,
  snapshot: Snapshot,
  parents: readonly Snapshot[] = [],
): Promise<PolicyFault[]> {
  const { fault, policy, tree } = snapshot;
  if (fault) return [{ path: POLICY_DIR, error: fault, isFatal: true, identity: fault.message }];
  if (!policy) return [];
  const mustRead = (path: string, read: () => Promise<unknown>): Promise<PolicyFault[]> =>
    attempt(snapshot, path, () => read().then(() => []));
  const readSpec = async (path: string): Promise<unknown> => {
    const spec = await readText(blobs, tree, path);
    return spec && boundariesOf([spec]);
  };
  const { configPath } = policy;
  const isInherited = parents.some((parent) => stateAt(parent, configPath) === stateAt(snapshot, configPath));
  const faults = await Promise.all([
    isInherited ? [] : attempt(snapshot, configPath, () => deadEntriesIn(blobs, snapshot, configPath)),
    ...policy.config.spec.map((path) => mustRead(path, () => readSpec(path))),
    mustRead(CASES_PATH, () => readCases(blobs, snapshot)),
    attempt(snapshot, CHECKS_DIR, async () => {
      const tried = checkPaths(snapshot).map((path) => attempt(snapshot, path, () => tryCheck(blobs, snapshot, path)));
      return [...strayChecks(snapshot), ...(await Promise.all(tried)).flat()];
    }),
  ]);
  return faults.flat();
}

const found = new WeakMap<Snapshot, Promise<PolicyFault[]>>();

/** Every fault of the snapshot's config, specs, cases and checks. */
export function policyFaults({ reader }: Pick<Clone, 'reader'>, snapshot: Snapshot): Promise<PolicyFault[]> {
  const faults = found.get(snapshot) ?? findFaults(reader, snapshot);
  found.set(snapshot, faults);
  return faults;
}

/**
 * The faults that `next` has and none of its parents has. A fault that is committed already stops no other change, so
 * that it can be merged, and repaired in any order.
 */
export async function newFaults(clone: Clone, next: Snapshot, parents: readonly Snapshot[]): Promise<PolicyFault[]> {
  // `approve` and then the commit hook check the same step, and the hook need not load the parsers again.
  const state = createHash('sha256')
    .update(JSON.stringify([next, ...parents].map(({ files }) => [...files].map(([path, file]) => [path, file.state]))))
    .digest('hex');
  if (!next.fault && clone.cache.get('usable') === state) return [];
  const faults = await findFaults(clone.reader, next, parents);
  if (faults.length === 0) {
    clone.cache.set('usable', state);
    return [];
  }
  const inherited = (await Promise.all(parents.map((parent) => policyFaults(clone, parent)))).flat();
  return faults.filter(({ identity }) => !inherited.some((other) => other.identity === identity));
}

/** Throws the first fault that `next` brings. Call it before a tree is signed, proposed or staged. */
export async function checkUsable(clone: Clone, next: Snapshot, parents: readonly Snapshot[]): Promise<void> {
  if (next.fault) throw next.fault;
  const [first] = await newFaults(clone, next, parents);
  if (first) throw first.error;
}

/** The step, refused also for each fault that its new tree brings. `others` are that tree's further parents. */
export async function withNewFaults(clone: Clone, step: Step, others: readonly Snapshot[]): Promise<Step> {
  const faults = step.changes.length > 0 ? await newFaults(clone, step.next, [step.trusted, ...others]) : [];
  const problems = faults.map(
    ({ path, error: { message, next = `Correct ${path}.` } }): Problem => ({ code: 'bad-policy', path, message, next }),
  );
  return faults.length > 0 ? { ...step, passed: false, problems: [...problems, ...step.problems] } : step;
}
