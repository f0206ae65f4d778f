// `node gate.cjs HOOK [ARGUMENT…]`: what git's hooks run.
import { runBundle } from '../bundles.ts';

runBundle('git-hooks', process.argv.slice(2));
