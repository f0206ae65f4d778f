import { configFor } from '../support/own-config.js';

// Every real client: those that `npm test` drives too, and the four that take longer to install.
export default configFor(['test/agents/real-clients.test.js', 'test/agents-live/*.live.js']);
