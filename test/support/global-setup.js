import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Builds the bundle that the tests run, and makes the one folder that holds everything they write. */
export default function setup() {
  execFileSync(process.execPath, [fileURLToPath(new URL('../../scripts/build.js', import.meta.url))], {
    stdio: 'inherit',
  });
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'ruleseal-test-')));
  process.env.RULESEAL_TEST_DIR = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
