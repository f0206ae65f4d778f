import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from '../../test/support/machine.js';

const SOURCE = /\.(?:[cm]?[jt]s|md|json|ya?ml)$/;

function* pathsBelow(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.')) continue;
    if (entry.isDirectory()) yield* pathsBelow(join(folder, entry.name));
    else if (entry.isFile() && SOURCE.test(entry.name)) yield join(folder, entry.name);
  }
}

/** Real source without end: the code and docs of this project's locked dependencies, over and over. */
export function* realSource() {
  const paths = [...pathsBelow(join(PROJECT, 'node_modules'))];
  for (;;) {
    for (const path of paths) yield { extension: SOURCE.exec(path)[0], content: readFileSync(path) };
  }
}
