import { fileURLToPath } from 'node:url';
import base from '../../vitest.config.js';

// A real forge and a real runner, which take too long to install for `npm test`.
export default {
  ...base,
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: {
    ...base.test,
    projects: undefined,
    globalSetup: 'test/support/global-setup.js',
    include: ['test/forge/*.forge.js'],
  },
};
