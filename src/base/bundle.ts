import { readFileSync } from 'node:fs';
import { join } from 'node:path';

// Both are set by the build.
declare const RUNTIME_DIR: string;
declare const PACKAGE_VERSION: string;

/** The folder of the running bundle: the package's `dist/runtime`, or its copy in a clone's anchor. */
export const bundleDir: string = RUNTIME_DIR;
export const version: string = PACKAGE_VERSION;

/** A hash of everything in the runtime folder. */
export function bundleId(): string {
  return readFileSync(join(bundleDir, 'id'), 'utf8').trim();
}

/** A file of `templates/`. */
export function readTemplate(name: string): string {
  return readFileSync(join(bundleDir, 'templates', name), 'utf8');
}
