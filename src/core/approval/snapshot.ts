import type { RulesealError } from '../../base/errors.ts';
import type { FileEntry, Tree } from '../../git/tree.ts';
import type { CoreConfig } from '../policy/config/types.ts';
import type { ProtectedPaths, Protection } from '../policy/protected-paths.ts';
import type { Approver } from '../ssh/allowed-signers.ts';
import type { Problem } from './problem.ts';
import type { Change } from './statement.ts';

export interface Policy {
  /** For the other sections, see `readConfig` in `clone/config.ts`. */
  config: CoreConfig;
  configPath: string;
  approvers: Approver[];
  /** Includes the files that this tree's links and imports reach. */
  paths: ProtectedPaths;
}

/**
 * True if the signed config has opted in to version 2. Until it has, the repository's pinned verifier may know only
 * version 1, so nothing newer may count or be written. Ask it of the trusted tree's policy; at adoption, of the new one.
 */
export function isVersion2(policy: Pick<Policy, 'config'> | null): boolean {
  return policy?.config.version === 2;
}

export interface RuleFile {
  /** Of a file that is protected in part, that part. Read it through the reader that made the snapshot. */
  entry: FileEntry;
  /** `<git mode> <SHA-256 of the blob>`, or `160000 <commit id>`. */
  state: string;
  protection: Protection;
}

/** A tree, as its own policy sees it. */
export interface Snapshot {
  tree: Tree;
  /** Null for a tree with no config file, and for one with a fault. */
  policy: Policy | null;
  /** Why the tree's policy cannot be used. Such a tree is never trusted and never accepted. */
  fault: RulesealError | null;
  /** The rule state, by path. */
  files: ReadonlyMap<string, RuleFile>;
  /** What a change must not bring. */
  problems: Problem[];
}

export interface RuleChange extends Change {
  /** `protected` and `unprotected`: the file stays, and enters or leaves the rule state. */
  kind: 'added' | 'modified' | 'mode' | 'deleted' | 'protected' | 'unprotected';
  protection: Protection;
}

export function stateAt(snapshot: Snapshot, path: string): string | null {
  return snapshot.files.get(path)?.state ?? null;
}

/** The difference between two rule states, in order of path. */
export async function ruleChanges(before: Snapshot, after: Snapshot): Promise<RuleChange[]> {
  const changes: RuleChange[] = [];
  for (const [path, { protection }] of new Map([...after.files, ...before.files])) {
    const [from, to] = [stateAt(before, path), stateAt(after, path)];
    if (from === to) continue;
    let kind: RuleChange['kind'];
    const stays = protection.isPartial && (await before.tree.file(path)) && after.policy?.paths.protectionOf(path);
    if (stays && (await after.tree.file(path))) kind = 'modified';
    else if (from === null) kind = (await before.tree.file(path)) ? 'protected' : 'added';
    else if (to === null) kind = (await after.tree.file(path)) ? 'unprotected' : 'deleted';
    else kind = from.slice(6) === to.slice(6) ? 'mode' : 'modified';
    changes.push({ path, from, to, kind, protection });
  }
  return changes.sort((a, b) => (a.path < b.path ? -1 : 1));
}
