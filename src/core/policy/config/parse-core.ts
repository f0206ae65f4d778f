import { coreSchema } from './core-schema.ts';
import { readDocument } from './document.ts';
import { checkOptIn } from './opt-in.ts';
import type { CoreConfig } from './types.ts';

/** Reads the keys that the step check uses, and passes over the rest of the file. */
export function parseCoreConfig(bytes: Uint8Array, file: string): CoreConfig {
  const { config, failAt } = readDocument(coreSchema, bytes, file);
  checkOptIn(config, failAt);
  return config;
}
