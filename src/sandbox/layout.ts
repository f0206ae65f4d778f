import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { bundleDir } from '../base/bundle.ts';
import { RulesealError } from '../base/errors.ts';
import type { Runtime } from '../core/policy/config/guardrails.ts';
import { filesExpectedBy } from './mounts/agent-homes.ts';
import { approverKeyOf, excludeFromGit, mountGit } from './mounts/git.ts';
import { hideCredentials, homeFolders, lockAgentSettings, lockUserSettings, stateFolders } from './mounts/home.ts';
import { MountPlan } from './mounts/plan.ts';
import { hideSockets, mountPrivateFolders, showPrograms } from './mounts/system.ts';
import { lockRules } from './mounts/workspace.ts';
import { ancestorsOf, isInside } from './paths.ts';
import type { Placeholders } from './placeholders.ts';
import { findBubblewrap, findPerl, findProgram } from './programs.ts';
import type { Workspace } from './workspace.ts';
import type { WorkspaceScan } from './workspace-scan.ts';

export interface LayoutRequest {
  workspace: Workspace;
  cwd: string;
  env: NodeJS.ProcessEnv;
  program: string | undefined;
  runtime: Runtime | undefined;
  readOnly: boolean;
  allowCommit: boolean;
  /** Absolute, with no link in them. */
  writable: readonly string[];
  keepEnv: readonly string[];
  /** The PATH that git and Perl are found on. */
  trustedPath: string;
}

export interface Layout {
  bwrap: string;
  perl: string;
  plan: MountPlan;
  /** Null where the whole workspace is read-only. */
  survey: WorkspaceScan | null;
}

/** The running ruleseal and its Node, which the hooks and the next run will execute outside. */
function ownProgram(): string[] {
  const installed = resolve(bundleDir, '../..');
  const isPackage = dirname(installed).endsWith('/node_modules') && existsSync(join(installed, 'package.json'));
  return [process.execPath, isPackage ? installed : bundleDir];
}

/** `--writable` adds to the workspace. It opens nothing that the sandbox guards. */
function checkWritable(plan: MountPlan, path: string): void {
  const opened = plan.mounts.has(path) ? ancestorsOf(path).slice(0, 1) : [];
  const kinds = [path, ...opened].map((place) => plan.kindAt(place));
  if (kinds[0] === 'writable' && kinds[1] !== 'locked' && kinds[1] !== 'hidden') return;
  throw new RulesealError(
    'usage',
    `--writable cannot open ${path}: the sandbox keeps it ${kinds.includes('hidden') ? 'hidden' : 'read-only'}.`,
    'Leave that path out.',
  );
}

/** Decides what the sandbox sees. It makes the placeholders that this needs, which the caller releases. */
export async function layOut(request: LayoutRequest, placeholders: Placeholders): Promise<Layout> {
  const { workspace, cwd, env, runtime, readOnly, allowCommit } = request;
  const { checkout } = workspace;
  const [home] = homeFolders(env);
  const state = runtime ? stateFolders(runtime, home, env) : [];
  const outside = request.writable.filter((path) => !isInside(path, workspace.root));
  const roots = [...(readOnly ? [] : [workspace.root]), ...state, ...outside];
  const exposed = allowCommit && checkout ? [...roots, checkout.commonDir] : roots;
  const bwrap = findBubblewrap(cwd, env, exposed);
  const perl = findPerl(request.trustedPath, exposed);

  const plan = new MountPlan();
  mountPrivateFolders(plan, env);
  for (const root of roots) plan.set(root, { kind: 'writable' });
  if (readOnly) plan.set(workspace.root, { kind: 'locked' });
  const program = request.program && findProgram(request.program, cwd, env);
  for (const path of [home, perl, ...ownProgram()]) plan.show(path);
  showPrograms(plan, env, program);

  if (runtime) await placeholders.hold(filesExpectedBy(runtime, workspace.root, home));
  const rules = readOnly ? null : await lockRules(plan, placeholders, workspace);
  if (checkout) {
    await mountGit(plan, placeholders, checkout, { allowCommit, home, trustedPath: request.trustedPath });
    excludeFromGit(plan, checkout, rules?.reserved ?? []);
  }
  if (runtime) await lockAgentSettings(plan, placeholders, runtime, env);
  lockUserSettings(plan, home, state);
  for (const path of ownProgram()) plan.lock(path);

  hideCredentials(plan, env, runtime, request.keepEnv);
  const approverKey = checkout && approverKeyOf(checkout);
  if (approverKey && !approverKey.endsWith('.pub')) plan.hide(resolve(workspace.root, approverKey));
  hideSockets(plan, env);
  for (const path of request.writable) checkWritable(plan, path);
  return { bwrap, perl, plan, survey: rules?.survey ?? null };
}
