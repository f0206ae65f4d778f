import { configFor } from './support/own-config.js';

// Every package manager, and a kill at every write: too slow for `npm test`.
export default configFor(['test/**/*.long.js']);
