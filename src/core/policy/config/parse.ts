import { readDocument } from './document.ts';
import { checkOptIn } from './opt-in.ts';
import { configSchema } from './schema.ts';
import type { Config } from './types.ts';

/** Reads and checks every section of a config file. The step check uses `parseCoreConfig` instead. */
export function parseConfig(bytes: Uint8Array, file: string): Config {
  const { config, failAt } = readDocument(configSchema, bytes, file);
  checkOptIn(config, failAt);
  return config;
}
