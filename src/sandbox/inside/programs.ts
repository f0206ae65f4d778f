import { constants as fileConstants, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { bundleDir } from '../../base/bundle.ts';
import { FD, PIN_FOLDER, RELAYED_SIGNALS } from '../protocol.ts';

const O_PATH = 0o10000000;

/** Joins Perl files of this folder into one program, after the constants that they use. */
function assemble(values: Record<string, number | string>, files: readonly string[]): string {
  const declarations = Object.entries(values).map(
    ([name, value]) => `my $${name} = ${typeof value === 'number' ? value : `'${value}'`};`,
  );
  return [...declarations, ...files.map((file) => readFileSync(join(bundleDir, 'inside', file), 'utf8'))].join('\n');
}

export function supervisorProgram(): string {
  const { EACCES, ENOENT, EPERM, EROFS, ETXTBSY } = constants.errno;
  const values = {
    ...{ EACCES, ENOENT, EPERM, EROFS, ETXTBSY },
    ...(process.arch === 'arm64' ? { SYS_CLOSE: 57, SYS_SENDMSG: 211 } : { SYS_CLOSE: 3, SYS_SENDMSG: 46 }),
    CHANNEL_FD: FD.channel,
    INPUT_FD: FD.input,
    ERRORS_FD: FD.errors,
    RELAYED_SIGNALS: RELAYED_SIGNALS.map((signal) => signal.slice('SIG'.length)).join(' '),
  };
  return assemble(values, ['channel.pl', 'write-probe.pl', 'supervisor.pl']);
}

export function linkPinsProgram(): string {
  return assemble({ OPEN_LINK: O_PATH | fileConstants.O_NOFOLLOW, PIN_FOLDER }, ['link-pins.pl']);
}
