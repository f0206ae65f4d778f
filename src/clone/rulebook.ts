import { BASELINE_SOURCE } from '../base/decision.ts';
import type { Rulebook } from '../boundaries/judge.ts';
import { type Boundaries, describeUnclassified } from '../boundaries/rule.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import type { BlobSource } from '../git/objects.ts';
import { withRepository } from '../git/open.ts';
import { Clone } from './clone.ts';
import { readConfig } from './config.ts';
import { signedRules } from './signed-head.ts';
import { boundariesOf, readSpecs, type TextFile } from './specs.ts';

/** All that one tree says about boundaries. */
export interface SpecRules extends Rulebook, Boundaries {
  rules: Boundaries['rules'];
  specs: TextFile[];
  /** What its author may believe to be enforced, and is not. */
  warnings: string[];
}

export async function readRulebook(blobs: BlobSource, snapshot: Snapshot): Promise<SpecRules> {
  const { boundaries, spec } = await readConfig(blobs, snapshot);
  const specs = await readSpecs(blobs, snapshot);
  const { rules, unclassified } = await boundariesOf(specs);
  const warnings = unclassified.map(describeUnclassified);
  if (rules.length === 0)
    warnings.push(`No rule is committed under "## Boundaries" in ${spec.join(' or ') || 'any spec file'}.`);
  const source = snapshot.policy?.configPath ?? BASELINE_SOURCE;
  return { rules, unclassified, unmatched: boundaries.unmatched, source, specs, warnings };
}

/** As `withHead`, with the signed rules that are in force there. */
export function withSignedRules<T>(
  cwd: string | undefined,
  job: (clone: Clone, rules: Snapshot) => Promise<T>,
): Promise<T> {
  return withHead(cwd, async (clone) => job(clone, await signedRules(clone, await clone.head())));
}

/** Runs one job on the clone at `cwd`, with its HEAD as it is now. */
export function withHead<T>(cwd: string | undefined, job: (clone: Clone, head: Snapshot) => Promise<T>): Promise<T> {
  return withRepository(cwd, async (repo) => {
    const clone = new Clone(repo);
    return job(clone, (await clone.head()).snapshot);
  });
}
