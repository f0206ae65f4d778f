import { stringify } from 'yaml';

/** The files of some checks, from `{name: keys}`. Their source is AGENTS.md unless they name one. */
export function checkFiles(checks) {
  return Object.fromEntries(
    Object.entries(checks).map(([name, keys]) => [
      `.ruleseal/checks/${name}.yaml`,
      stringify({ version: 1, source: 'AGENTS.md', ...keys }),
    ]),
  );
}
