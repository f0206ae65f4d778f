// What a repository has before `init` changes it, and what its owner should know afterwards.

import type { Snapshot } from '../core/approval/snapshot.ts';
import { DEFAULTS } from '../core/policy/config/defaults.ts';
import { RUNTIMES, type Runtime } from '../core/policy/config/guardrails.ts';
import { CONFIG_PATH } from '../core/policy/layout.ts';
import { ProtectedPaths, type Protection } from '../core/policy/protected-paths.ts';
import { trackedRemote } from '../git/branches.ts';
import { splitFields } from '../git/names.ts';
import type { Repository } from '../git/repository.ts';
import { detectAgents, planAgents } from './agents/settings.ts';
import type { Forge } from './ci/forge.ts';
import type { WorkTreeEdits } from './edit/file-edits.ts';

export function listFiles(repo: Repository, ...flags: string[]): string[] {
  return splitFields(repo.run(['ls-files', '-z', '--exclude-standard', ...flags]).stdout);
}

/** The tracked files that the baseline protects by name. */
export function knownRuleFiles(repo: Repository): string[] {
  const paths = new ProtectedPaths({ ...DEFAULTS, baseline: 2 }, CONFIG_PATH);
  return listFiles(repo, '--cached').filter((path) => paths.protectionOf(path) && !paths.protectionOf(path)?.isPartial);
}

/** The files that registering a runtime writes; the first holds its hooks. */
export function filesOfAgent(runtime: Runtime): string[] {
  return planAgents([runtime], () => null).files.map(({ path }) => path);
}

/** The agents to register when none are named: those in use, or once ruleseal is adopted, those that have the guard. */
export function usualAgents(draft: WorkTreeEdits, adopted: boolean): Runtime[] {
  if (!adopted) return detectAgents(draft.exists);
  return RUNTIMES.filter((runtime) => draft.read(filesOfAgent(runtime)[0] ?? '')?.includes('ruleseal/bin/ruleseal'));
}

export function detectForge(repo: Repository, draft: WorkTreeEdits): Forge | null {
  const url = repo.setting(`remote.${trackedRemote(repo, undefined) ?? 'origin'}.url`) ?? '';
  if (draft.exists('.gitlab-ci.yml') || /\bgitlab\./.test(url)) return 'gitlab';
  return draft.exists('.github/workflows') || /\bgithub\./.test(url) ? 'github' : null;
}

export interface Coverage {
  /** Every file that the staged policy protects. */
  protected: string[];
  /** Those that are protected only because a link or an import leads to them. */
  reached: Array<{ path: string; from: string }>;
  /** Rule files that git ignores, so that no commit shows a change to them. */
  ignored: string[];
  /** Rule files that have not been added to git. */
  untracked: string[];
}

export function coverageOf(repo: Repository, staged: Snapshot): Coverage {
  const isWhole = (protection?: Protection | null): boolean => Boolean(protection && !protection.isPartial);
  const isRule = (path: string): boolean =>
    !/(?:^|\/)(?:\.husky\/_|node_modules|\.(?:claude|gemini)\/worktrees)\//.test(path) &&
    isWhole(staged.policy?.paths.protectionOf(path.replace(/\/$/, '')));
  return {
    protected: [...staged.files.keys()].sort(),
    reached: [...staged.files].flatMap(([path, { protection }]) =>
      protection.kind === 'reached' ? [{ path, from: protection.by }] : [],
    ),
    ignored: listFiles(repo, '--others', '--ignored', '--directory').filter(isRule),
    untracked: listFiles(repo, '--others').filter(isRule),
  };
}
