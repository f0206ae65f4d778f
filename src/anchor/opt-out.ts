// A person can take ruleseal out of their own clone. The committed hook commands, husky scripts and prepare script still
// call the anchor's copy, so that copy stays, and a marker beside it makes it pass everything and attach nothing.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ownCommonDir } from './invocation.ts';
import { anchorPaths } from './paths.ts';

export function optOutMarker(commonDir: string): string {
  return join(anchorPaths(commonDir).root, 'opted-out');
}

/** It lasts until the hooks are installed again. Default: the clone whose copy of ruleseal is running. */
export function isOptedOut(commonDir: string | undefined = ownCommonDir()): boolean {
  return commonDir !== undefined && existsSync(optOutMarker(commonDir)) && !existsSync(anchorPaths(commonDir).hooks);
}
