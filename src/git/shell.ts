import { join } from 'node:path';
import { HOST_PLATFORM } from '../base/platform.ts';
import { runGit } from './run.ts';

/** The sh to start. Windows has none on PATH, but git brings its own, three folders above its helpers. */
export function posixShell(): string {
  if (HOST_PLATFORM.name !== 'win32') return 'sh';
  return join(runGit(['--exec-path'], { cwd: process.cwd() }).stdout.toString().trim(), '../../../bin/sh.exe');
}
