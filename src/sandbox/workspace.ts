import type { Snapshot } from '../approval/snapshot.ts';
import { checkStep } from '../approval/step.ts';
import { codeOf } from '../base/errors.ts';
import { Clone } from '../gate/clone.ts';
import { Repository } from '../git/repository.ts';
import { DEFAULTS } from '../policy/config/defaults.ts';
import type { Config } from '../policy/config/types.ts';
import { BASELINE_SOURCE } from '../policy/decision.ts';
import { ProtectedPaths } from '../policy/protected-paths.ts';
import { findReached } from '../policy/reach.ts';
import { Survey } from '../policy/survey.ts';

/** The folder that a command works in, and the policy that holds there. */
export interface Workspace {
  /** The top of the working tree; outside a repository, the current folder. */
  root: string;
  clone: Clone | null;
  head: Snapshot | null;
  config: Omit<Config, 'repo'>;
  /** Where `config` is written. */
  source: string;
  paths: ProtectedPaths;
}

function openClone(cwd: string, path: string): Clone | null {
  try {
    return new Clone(new Repository(cwd, { PATH: path }));
  } catch (error) {
    if (codeOf(error) === 'no-repository') return null;
    throw error;
  }
}

/** Reads the policy from HEAD, with the baseline where there is none. Throws if it is broken. `path` finds git. */
export async function openWorkspace(cwd: string, path: string): Promise<Workspace> {
  const baseline = { config: DEFAULTS, source: BASELINE_SOURCE, paths: new ProtectedPaths(DEFAULTS, BASELINE_SOURCE) };
  const clone = openClone(cwd, path);
  if (!clone) return { root: cwd, clone, head: null, ...baseline };
  const { root } = clone.repo;
  const { snapshot: head } = await clone.head();
  if (head.fault) throw head.fault;
  if (head.policy) {
    const { config, configPath, paths } = head.policy;
    return { root, clone, head, config, source: configPath, paths };
  }
  const named = await new Survey(baseline.paths).of(head.tree);
  const { reaches } = await findReached(head.tree, named, baseline.paths, clone.reader);
  return { root, clone, head, ...baseline, paths: baseline.paths.reaching(reaches) };
}

/** Why the move of HEAD since the workspace was opened would not pass. The next run takes its policy from there. */
export async function unapprovedCommits({ clone, head }: Workspace): Promise<string[]> {
  if (!clone || !head) return [];
  const { snapshot } = await clone.head();
  if (snapshot.tree.oid === head.tree.oid) return [];
  const { problems } = await checkStep(clone.reader, head, snapshot);
  return problems.map(({ message }) => message);
}
