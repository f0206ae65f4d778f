import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Builds the bundle that the tests run, and makes the one folder that holds everything they write. */
export default function setup() {
  // Each vitest project that needs the build calls this, and the first call serves them all.
  if (process.env.RULESEAL_TEST_DIR) return undefined;
  execFileSync(process.execPath, [fileURLToPath(new URL('../../scripts/build.js', import.meta.url))], {
    stdio: 'inherit',
  });
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'ruleseal-test-')));
  process.env.RULESEAL_TEST_DIR = folder;
  cpSync(new URL('code-cache.cjs', import.meta.url), join(folder, 'code/cache.cjs'));
  // Removing it takes a while. Blocked meanwhile, vitest would report that its last worker failed to stop.
  return () => rm(folder, { recursive: true, force: true, maxRetries: 3 });
}
