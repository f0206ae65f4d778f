import type { CoreConfig } from '../policy/config/types.ts';
import { foldPath } from '../policy/fold.ts';
import { CONFIG_PATHS, SIGNERS_PATH } from '../policy/layout.ts';
import { PathPatterns } from '../policy/patterns.ts';
import { type Approver, personOf } from '../ssh/allowed-signers.ts';

/** A number of signatures that a change needs. */
export interface Requirement {
  /** Where the config asks for it. */
  label: string;
  threshold: number;
  /** Who may give them. Default: every approver. */
  approvers?: string[];
}

export interface Shortfall {
  requirement: Requirement;
  found: number;
}

const POLICY_FILES = [...CONFIG_PATHS, SIGNERS_PATH];

export function allRequirements({ approvals }: CoreConfig): Requirement[] {
  return [
    { label: 'approvals.threshold', threshold: approvals.threshold },
    ...approvals.rules.map(({ threshold, approvers }, index) => ({
      label: `approvals.rules[${index}]`,
      threshold,
      approvers,
    })),
  ];
}

/** What a change to these paths needs. A change to the config or the approvers must meet every entry. */
export function requirementsFor(config: CoreConfig, paths: readonly string[]): Requirement[] {
  const all = allRequirements(config);
  if (paths.some((path) => POLICY_FILES.includes(foldPath(path)))) return all;
  return all.filter((_, index) => {
    const rule = config.approvals.rules[index - 1];
    const patterns = rule && new PathPatterns(rule.paths);
    // A link or submodule in place of a folder stands for all that the folder would hold.
    return !patterns || paths.some((path) => patterns.find(path) !== undefined || patterns.namesFolder(path));
  });
}

/** The most people who can each be given a key of their own: a maximum matching of names to keys. */
function countDistinct(approvers: readonly Approver[]): number {
  const keysOf = new Map<string, string[]>();
  for (const { name, key } of approvers)
    keysOf.set(personOf(name), [...(keysOf.get(personOf(name)) ?? []), key.material]);
  const holders = new Map<string, string>();
  const seat = (person: string, tried: Set<string>): boolean =>
    (keysOf.get(person) ?? []).some((key) => {
      if (tried.has(key)) return false;
      tried.add(key);
      const holder = holders.get(key);
      if (holder !== undefined && !seat(holder, tried)) return false;
      holders.set(key, person);
      return true;
    });
  return [...keysOf.keys()].filter((person) => seat(person, new Set())).length;
}

/** The requirements that these approvers' signatures would leave unmet. */
export function shortfalls(requirements: readonly Requirement[], signers: readonly Approver[]): Shortfall[] {
  return requirements.flatMap((requirement) => {
    const named = requirement.approvers?.map(personOf);
    const found = countDistinct(signers.filter(({ name }) => !named || named.includes(personOf(name))));
    return found < requirement.threshold ? [{ requirement, found }] : [];
  });
}

export function describeShortfall({ requirement: { threshold, approvers }, found }: Shortfall): string {
  return `it has ${found} of the ${threshold} needed from ${approvers?.join(', ') ?? 'the approvers'}`;
}
