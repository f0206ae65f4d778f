import { isContentFault } from '../base/errors.ts';
import type { Cache } from '../core/approval/cache.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import { DEFAULTS } from '../core/policy/config/defaults.ts';
import type { Config } from '../core/policy/config/types.ts';
import type { BlobSource } from '../git/objects.ts';
import type { Clone } from './clone.ts';

/**
 * Every section of the snapshot's config, or the defaults where there is none. A snapshot itself holds only the core
 * keys. Throws if any part of the config is broken. A cache spares loading the parser.
 */
export async function readConfig(blobs: BlobSource, snapshot: Snapshot, cache?: Cache): Promise<Omit<Config, 'repo'>> {
  const { fault, policy, tree } = snapshot;
  if (fault) throw fault;
  const entry = policy && (await tree.file(policy.configPath));
  if (!entry) return DEFAULTS;
  const name = `config-${entry.oid}-${policy.configPath.split('.').at(-1)}`;
  const kept = cache?.get<Config>(name);
  if (kept) return kept;
  const { parseConfig } = await import('../core/policy/config/parse.ts');
  const config = parseConfig(await blobs.blob(entry.oid, policy.configPath), policy.configPath);
  cache?.set(name, config);
  return config;
}

/** As `readConfig`, but null for a broken config: for a job that must go on, so that the repair can be committed. */
export function usableConfig({ reader, cache }: Clone, snapshot: Snapshot): Promise<Omit<Config, 'repo'> | null> {
  return readConfig(reader, snapshot, cache).catch((error: unknown) => {
    if (isContentFault(error)) return null;
    throw error;
  });
}
