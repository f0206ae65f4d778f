import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

const UNIT = 'test/**/*.unit.test.js';
const SYSTEM = 'test/**/{install-routes,model,real-clients}.test.js';

/** Vitest starts projects in the order of their names, and a long system test that starts late ends the run alone. */
class SystemFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ project }) => (project.name === 'system' ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

const withBuild = (name, files) => ({
  extends: true,
  test: { name, ...files, globalSetup: 'test/support/global-setup.js' },
});

export default defineConfig({
  define: {
    RUNTIME_DIR: JSON.stringify(fileURLToPath(new URL('dist/runtime', import.meta.url))),
    PACKAGE_VERSION: JSON.stringify('0.0.0-source'),
  },
  test: {
    setupFiles: ['test/support/setup.js'],
    // The tests mostly wait for git and ssh-keygen, so every core gets a worker, and one more fills the gaps.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: SystemFirst },
    isolate: false,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    projects: [
      withBuild('system', { include: [SYSTEM] }),
      withBuild('integration', { include: ['test/**/*.test.js'], exclude: [UNIT, SYSTEM] }),
      { extends: true, test: { name: 'unit', include: [UNIT], setupFiles: ['test/support/no-processes.js'] } },
    ],
  },
});
