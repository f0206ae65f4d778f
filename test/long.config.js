import { configFor } from './support/own-config.js';

// Every package manager, a team's week, long histories and a kill at every write: too slow for `npm test`.
export default configFor(['test/**/*.long.js']);
