import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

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
    isolate: false,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
