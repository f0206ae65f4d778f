import { configFor } from '../support/own-config.js';

// A real forge and a real runner, which take too long to install for `npm test`.
export default configFor(['test/forge/*.forge.js']);
