import { isDeepStrictEqual } from 'node:util';
import { isContentFault } from '../base/errors.ts';
import { visible } from '../base/text.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import { DEFAULTS } from '../core/policy/config/defaults.ts';
import type { Config } from '../core/policy/config/types.ts';
import { CONFIG_PATHS, SIGNERS_PATH } from '../core/policy/layout.ts';
import type { Approver } from '../core/ssh/allowed-signers.ts';
import type { BlobSource } from '../git/objects.ts';
import { type Callout, quote } from './callouts.ts';

export function approverCallouts(before: readonly Approver[], after: readonly Approver[]): Callout[] {
  const label = ({ name, key }: Approver): string => `${visible(name)} (${key.fingerprint})`;
  const [old, fresh] = [new Set(before.map(label)), new Set(after.map(label))];
  return [
    ...[...fresh].filter((one) => !old.has(one)).map((one) => `adds the approver ${one}`),
    ...[...old].filter((one) => !fresh.has(one)).map((one) => `removes the approver ${one}`),
  ].map((message) => ({ code: 'approvers', message }));
}

/** What a change of one key does. It is called only when the two values differ. */
type Describer<Value> = (was: Value, now: Value) => Array<string | false>;

const added = (was: string[] = [], now: string[] = []): string[] => now.filter((item) => !was.includes(item));
const shown = (value: string | number | undefined): string =>
  typeof value === 'string' ? quote(value) : String(value ?? 'the default');
const changes = (what: string, was: string | number | undefined, now: string | number | undefined): string | false =>
  was !== now && `changes ${what} from ${shown(was)} to ${shown(now)}`;
const guard = (): string[] => ['changes what the tool guard lets agents do'];

/** A config key with no describer does not compile. */
const DESCRIBERS: { [Key in keyof Required<Config>]: Describer<Config[Key]> } = {
  approvals: (was, now) => [
    changes('the signatures needed', was.threshold, now.threshold),
    !isDeepStrictEqual(was.rules, now.rules) && 'changes who must sign for which paths',
  ],
  protect: (was, now) => added(now, was).map((pattern) => `stops protecting ${quote(pattern)}`),
  exempt: (was, now) => added(was, now).map((pattern) => `exempts ${quote(pattern)}`),
  spec: (was, now) => added(now, was).map((path) => `stops reading boundaries from ${quote(path)}`),
  guardrails: guard,
  agents: guard,
  repo: () => ['changes the id that binds approvals to this repository'],
  version: (was, now) => [changes('the format of the config', was, now)],
  baseline: (was, now) => [changes('the edition of the built-in path list', was, now)],
  review: (_, now) => [now === 'branches' && 'lets unsigned instructions be committed and pushed on branches'],
  default_branch: (was, now) => [changes('the branch that rule changes land on', was, now)],
  secrets: (was, now) => [
    !was.inline_allow && now.inline_allow && 'lets a comment excuse a secret',
    ...added(was.ignore, now.ignore).map((pattern) => `stops looking for secrets in ${quote(pattern)}`),
  ],
  boundaries: (was, now) => [changes('the verdict when no boundary matches', was.unmatched, now.unmatched)],
  critic: () => ['changes how much the critic may patch'],
  review_page: (was, now) => [
    changes("the review page's address", was?.url, now?.url),
    changes('the address at which signatures are committed', was?.repository, now?.repository),
  ],
  sandbox: (was, now) => [
    changes("the sandbox's network", was.network, now.network),
    ...added(was.allow_hosts, now.allow_hosts).map((host) => `lets the sandbox reach ${quote(host)}`),
  ],
};

/** What the move from one config to another does to who may sign, and to what each layer stops. */
export function configCallouts(before: Config, after: Config): Callout[] {
  const describe = <Key extends keyof Config>(key: Key): Array<string | false> =>
    isDeepStrictEqual(before[key], after[key]) ? [] : DESCRIBERS[key](before[key], after[key]);
  const codes = new Map<string, Callout['code']>();
  for (const key of Object.keys(DESCRIBERS) as Array<keyof Config>) {
    for (const message of describe(key)) if (message) codes.set(message, key === 'approvals' ? 'approvers' : 'policy');
  }
  return [...codes].map(([message, code]) => ({ code, message }));
}

/** The snapshot's whole config. Where only its core keys can be read, the other sections have their defaults. */
async function wholeConfig({ policy, files }: Snapshot, blobs: BlobSource): Promise<Config | null> {
  const entry = policy && files.get(policy.configPath)?.entry;
  if (!entry) return null;
  const { parseConfig } = await import('../core/policy/config/parse.ts');
  try {
    return parseConfig(await blobs.blob(entry.oid, policy.configPath), policy.configPath);
  } catch (error) {
    if (!isContentFault(error)) throw error;
    return { ...DEFAULTS, ...policy.config };
  }
}

/** The call-outs for a change to one of the policy's own files. */
export async function policyCallouts(
  path: string,
  before: Snapshot,
  after: Snapshot,
  blobs: BlobSource,
): Promise<Callout[]> {
  if (path === SIGNERS_PATH) return approverCallouts(before.policy?.approvers ?? [], after.policy?.approvers ?? []);
  if (!CONFIG_PATHS.includes(path) || !before.policy) return [];
  if (!after.policy) return [{ code: 'policy', message: 'removes the policy: after this, no file is protected' }];
  if (path !== after.policy.configPath) return [];
  const [was, now] = await Promise.all([wholeConfig(before, blobs), wholeConfig(after, blobs)]);
  return was && now ? configCallouts(was, now) : [];
}
