import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '../base/files.ts';
import type { Repository } from '../git/repository.ts';
import { HUSKY_LINE } from './hooks-path.ts';

/** Another tool in this clone that the gate does not cover, or that needs a step because of the gate. */
export interface ToolNote {
  tool: 'jj' | 'pre-commit' | 'husky';
  message: string;
  next: string;
}

export function preCommitNote({ workTree }: Repository, chainedHooks: readonly string[]): ToolNote | null {
  if (!workTree || !existsSync(join(workTree, '.pre-commit-config.yaml')) || chainedHooks.includes('pre-commit'))
    return null;
  return {
    tool: 'pre-commit',
    message: "pre-commit's hook is not installed, and a plain `pre-commit install` refuses beside ruleseal.",
    next: 'Run `GIT_CONFIG=/dev/null pre-commit install`.',
  };
}

export function jjNote({ workTree }: Repository): ToolNote | null {
  if (!workTree || !existsSync(join(workTree, '.jj', 'repo'))) return null;
  return {
    tool: 'jj',
    message: 'jj runs no git hooks, so what it commits and pushes is not checked here.',
    next: 'Push with `git push`, which checks every commit, and require the verifier in CI or on the server.',
  };
}

/** A husky script that was checked out with CRLF fails at ruleseal's line, in every sh but that of Git for Windows. */
export function huskyNote({ workTree }: Repository, folder: string): ToolNote | null {
  if (!workTree || process.platform === 'win32') return null;
  const isBroken = (name: string): boolean => {
    const text = readIfPresent(join(workTree, folder, name))?.toString() ?? '';
    return text.includes(name === 'ruleseal.sh' ? '\r\n' : `${HUSKY_LINE}\r`);
  };
  const broken = ['prepare-commit-msg', 'pre-applypatch', 'pre-push', 'ruleseal.sh'].filter(isBroken);
  if (broken.length === 0) return null;
  return {
    tool: 'husky',
    message: `These scripts in ${folder} have CRLF line endings, which sh cannot run: ${broken.join(', ')}.`,
    next: 'Run `ruleseal init`, which gives them LF endings in every clone, and have the change approved.',
  };
}
