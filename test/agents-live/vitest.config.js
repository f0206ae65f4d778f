import { fileURLToPath } from 'node:url';
import base from '../../vitest.config.js';

// Every real client: those that `npm test` drives too, and the four that take longer to install.
export default {
  ...base,
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: {
    ...base.test,
    projects: undefined,
    globalSetup: 'test/support/global-setup.js',
    include: ['test/agents/real-clients.test.js', 'test/agents-live/*.live.js'],
  },
};
