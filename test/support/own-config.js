import { fileURLToPath } from 'node:url';
import base from '../../vitest.config.js';

/** The vitest config for a set of files that has a command of its own. */
export const configFor = (include) => ({
  ...base,
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: { ...base.test, projects: undefined, globalSetup: 'test/support/global-setup.js', include },
});
