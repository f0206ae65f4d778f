import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { copyBundle } from '../anchor/bundle-copy.ts';
import { isOptedOut, optOutMarker } from '../anchor/opt-out.ts';
import { anchorPaths } from '../anchor/paths.ts';
import { RulesealError } from '../base/errors.ts';
import { writeAtomic } from '../base/files.ts';
import { shellQuote } from '../base/text.ts';
import type { Repository } from '../git/repository.ts';
import { planAgentRemoval } from './agents/settings.ts';
import { type FileChange, WorkTreeEdits } from './edit/file-edits.ts';
import { rescueAppendedLines, rescueForeignHooks } from './hook-files.ts';
import { hooksFolders, releaseGit, releaseHusky } from './hooks-path.ts';
import { huskyFolder, planHuskyRemoval } from './package/husky.ts';
import { declaredSource, planScriptRemoval } from './package/manifest.ts';
import { findProject } from './package/project.ts';
import { hintedSpecifier } from './policy-files.ts';
import { specifierOf } from './source.ts';

export interface Removal {
  /** False if there was nothing to take out. */
  changed: boolean;
  /** Edits to the working tree. They are not staged. */
  files: FileChange[];
  /** The command that still runs ruleseal once the git alias has gone, if one is known. */
  command: string | null;
  /** The folder that git takes its hooks from afterwards. */
  hooksFolder: string;
  /** The folder of local records, such as the decision log, if there are any. It is kept. */
  kept: string | null;
}

/** Whatever would attach the gate again, or call a launcher that is gone. */
function planUnwiring(
  repo: Repository,
  cwd: string,
): { draft: WorkTreeEdits; idleHusky: boolean; command: string | null } {
  const draft = new WorkTreeEdits(repo);
  if (!repo.workTree) return { draft, idleHusky: false, command: null };
  draft.add(planAgentRemoval(draft.read));
  const idleHusky = planHuskyRemoval(draft, huskyFolder(repo));
  const project = findProject(repo, draft, cwd);
  if (project) planScriptRemoval(draft, project, { husky: idleHusky });
  const declared = project && declaredSource(repo.root, draft, project);
  const source = declared ? specifierOf(declared, repo.root, cwd) : hintedSpecifier(draft);
  return { draft, idleHusky, command: source ? `npx ${shellQuote(source)}` : null };
}

/** Takes the gate out of a clone, and gives git its earlier hooks back. The policy and the approvals stay. */
export function uninstallHooks(repo: Repository, { cwd, dryRun }: { cwd: string; dryRun: boolean }): Removal {
  const anchor = anchorPaths(repo.commonDir);
  if (!repo.workTree && existsSync(anchor.current) && !existsSync(anchor.hooks)) {
    // Without its runtime, the pre-receive hook would refuse every push.
    throw new RulesealError(
      'usage',
      'What is installed here is the server hook.',
      'Run `ruleseal uninstall --server`.',
    );
  }
  const { own } = hooksFolders(repo);
  const { draft, idleHusky, command } = planUnwiring(repo, cwd);
  const files = draft.changes();
  const kept = existsSync(anchor.state) && readdirSync(anchor.state).length > 0 ? anchor.state : null;
  let changed = files.length > 0 || existsSync(anchor.hooks);
  if (!dryRun) {
    rescueForeignHooks(repo, own);
    rescueAppendedLines(repo, own);
    if (idleHusky) releaseHusky(repo);
    draft.apply();
    changed = releaseGit(repo) || changed;
    const doomed = kept ? readdirSync(anchor.root).map((name) => join(anchor.root, name)) : [anchor.root];
    for (const path of doomed) if (path !== kept) rmSync(path, { recursive: true, force: true });
  }
  return { changed, files, command, hooksFolder: own.folder, kept };
}

/** Turns the gate and the tool guard off in this clone until `install` is run by hand. It changes no file of the project. */
export function optOut(repo: Repository, { dryRun }: { dryRun: boolean }): Removal {
  if (!repo.workTree)
    throw new RulesealError(
      'usage',
      '--clone-only needs a working tree.',
      'On a server, run `ruleseal uninstall --server`.',
    );
  const { own, configured } = hooksFolders(repo);
  const changed = !isOptedOut(repo.commonDir);
  if (!dryRun) {
    // The marker comes last, so that a kill leaves a clone that attaches the gate again.
    copyBundle(repo.commonDir);
    rescueForeignHooks(repo, own);
    rescueAppendedLines(repo, own);
    // A husky that only ruleseal needed would hide the clone's own hooks.
    if (configured?.value !== own.setting?.value) releaseHusky(repo);
    releaseGit(repo);
    rmSync(anchorPaths(repo.commonDir).hooks, { recursive: true, force: true });
    writeAtomic(optOutMarker(repo.commonDir), 'ruleseal is off in this clone until a person installs it again.\n');
  }
  return { changed, files: [], command: null, hooksFolder: own.folder, kept: null };
}
