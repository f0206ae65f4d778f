import type { FailAt } from './document.ts';
import type { Config, CoreConfig } from './types.ts';

/** Throws for a setting that a verifier of version 1 would not know, unless the config says version 2. */
export function checkOptIn(config: CoreConfig & Partial<Config>, failAt: FailAt): void {
  const key = config.baseline > 1 ? 'baseline' : config.review === 'branches' ? 'review' : null;
  if (key && config.version < 2) throw failAt([key], 'needs "version: 2": `ruleseal init` upgrades to that');
}
