import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { HOST_PLATFORM } from './platform.ts';
import { findProgram } from './programs.ts';

/** The sh to start. Windows has none on PATH, but git brings its own, three folders above its helpers. */
export function posixShell(): string {
  const git = HOST_PLATFORM.name === 'win32' && findProgram('git');
  return git ? join(String(spawnSync(git, ['--exec-path']).stdout).trim(), '../../../bin/sh.exe') : 'sh';
}
