import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

const LONGEST = /\/(?:install-routes|a-week|model)\.test\.js$/;

/** A new clone has no timings, so vitest goes by file size, and a long file that starts late ends the run alone. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => (LONGEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  define: {
    RUNTIME_DIR: JSON.stringify(fileURLToPath(new URL('dist/runtime', import.meta.url))),
    PACKAGE_VERSION: JSON.stringify('0.0.0-source'),
  },
  test: {
    include: ['test/**/*.test.js'],
    globalSetup: 'test/support/global-setup.js',
    setupFiles: 'test/support/setup.js',
    // The tests mostly wait for git and ssh-keygen, so every core gets a worker, and one more fills the gaps.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: LongestFirst },
    isolate: false,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
