import type { Call } from '../call.ts';
import { derivedFrom, ENCODED, isGlob, REMOTE, UNKNOWN } from '../marks.ts';
import { AGENTS } from './agents.ts';
import { ARCHIVERS } from './archives.ts';
import { BUILTINS } from './builtins.ts';
import { EDITORS } from './editors.ts';
import { FILE_TOOLS } from './file-tools.ts';
import { FINDERS } from './find.ts';
import { git } from './git.ts';
import { HOOK_TOOLS } from './hook-tools.ts';
import { INTERPRETERS } from './interpreters.ts';
import { NETWORK_TOOLS } from './network.ts';
import { PACKAGE_TOOLS } from './packages.ts';
import { PRINTERS } from './printers.ts';
import { READERS } from './readers.ts';
import { RUNNERS, unknownProgram } from './runners.ts';
import { SEARCHERS } from './search.ts';
import { runFile, SHELLS } from './shells.ts';
import { SYSTEM_TOOLS } from './system.ts';
import { byName } from './table.ts';
import { WINDOWS_TOOLS } from './windows.ts';
import { WRAPPERS } from './wrappers.ts';

const MODELS = byName(
  AGENTS,
  ARCHIVERS,
  BUILTINS,
  EDITORS,
  FILE_TOOLS,
  FINDERS,
  HOOK_TOOLS,
  INTERPRETERS,
  NETWORK_TOOLS,
  PACKAGE_TOOLS,
  PRINTERS,
  READERS,
  RUNNERS,
  SEARCHERS,
  SHELLS,
  SYSTEM_TOOLS,
  WINDOWS_TOOLS,
  WRAPPERS,
  { 'git hub': git },
);

/** Reports what a command would do, and returns what is known of its output. */
export function runProgram(call: Call): string {
  const [word = '', next = ''] = call.words;
  if (!word.includes('/')) {
    if (word.startsWith(REMOTE)) call.flag('remote-code', 'it runs text that comes from the network');
    if (word.startsWith(ENCODED) && call.parent) call.flag('hidden-code', 'it runs the output of a decoder');
    // `$SUDO rm …`: the variable is a wrapper, or empty.
    if (word === UNKNOWN && MODELS.has(next)) return call.run(call.args);
  } else if (isGlob(word)) {
    for (const path of call.paths(word, 20).filter((match) => !isGlob(match))) call.run([path, ...call.args]);
  } else {
    runFile(call, word);
  }
  // Homebrew installs the GNU tools as grm, gsed and so on.
  const model =
    MODELS.get(call.name.replace(/^g(?=(?:rm|cp|mv|sed|find|tar|chmod|timeout|xargs|dd)$)/, '')) ?? unknownProgram;
  return model(call) ?? derivedFrom(call.stdin);
}
