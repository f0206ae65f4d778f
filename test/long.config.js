import { configFor } from './support/own-config.js';

// Every package manager and hook installer, a team's week, long histories, a kill at every write, damage to every
// file and each fault that doctor finds: too slow for `npm test`.
export default configFor(['test/**/*.long.js']);
