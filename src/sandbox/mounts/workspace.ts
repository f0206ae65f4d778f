import { join } from 'node:path';
import { BASELINE_SOURCE } from '../../base/decision.ts';
import { CORE_NAMES, CORE_PATHS } from '../../core/policy/baseline.ts';
import { PROPOSALS_DIR } from '../../core/policy/layout.ts';
import { globsOf } from '../../core/policy/patterns.ts';
import { resolveLinks } from '../paths.ts';
import type { Placeholders } from '../placeholders.ts';
import type { Workspace } from '../workspace.ts';
import { findOtherNames, surveyWorkspace, type WorkspaceScan } from '../workspace-scan.ts';
import type { MountPlan } from './plan.ts';
import { reserve } from './reserve.ts';

/**
 * The names at the root that the supported runtimes load. The whole baseline would put over a hundred empty folders in
 * sight, some of which other tools would trip over. Any other new rule file is reported when the command ends.
 */
const RUNTIME_PATHS = `
  AGENTS.md AGENTS.override.md CLAUDE.md CLAUDE.local.md GEMINI.md .cursorrules .mcp.json
  .claude .codex .gemini .cursor .opencode .pi
  .github/copilot-instructions.md .github/instructions .github/hooks
`
  .trim()
  .split(/\s+/);

/** Brings the folder of proposals into being, and keeps `git clean` from trying to remove it. */
const PROPOSALS_KEEPER = `${PROPOSALS_DIR}/.keep`;

/** The paths that stay missing if they are missing now: for each, the first protected folder on its way, or itself. */
function reservedPaths({ config, paths }: Workspace): string[] {
  const literal = config.protect.flatMap((pattern) =>
    // The globs are in lower case, so the pattern's own spelling is used where it has only one.
    /[{*?[]/.test(pattern.replace(/\/\*\*$/, '')) ? globsOf(pattern) : [pattern.replace(/^\.?\/|\/(\*\*)?$/g, '')],
  );
  // Much that looks like an import is a handle or a package's name.
  const reached = paths.reached.filter(({ path, below }) => below || /\.(md|txt)$/i.test(path));
  const candidates = [
    ...[...CORE_NAMES, ...CORE_PATHS, ...RUNTIME_PATHS, ...config.spec],
    ...literal.filter((glob) => !/[*?[]/.test(glob)),
    ...reached.map(({ path }) => path),
  ];
  const firstProtected = (path: string): string | undefined =>
    path
      .split('/')
      .map((_, index, names) => names.slice(0, index + 1).join('/'))
      .find((prefix) => paths.protectionOf(prefix));
  return [...new Set(candidates.flatMap((path) => firstProtected(path) ?? []))];
}

/** Locks the rules in a writable workspace. Returns what it found, and the placeholders that git could see. */
export async function lockRules(
  plan: MountPlan,
  placeholders: Placeholders,
  workspace: Workspace,
): Promise<{ survey: WorkspaceScan; reserved: string[] }> {
  const at = (path: string): string => join(workspace.root, path);
  const reserved = reservedPaths(workspace);
  // The folder of proposals stays writable: they are inert, and are how an agent asks for a change.
  const proposals = at(PROPOSALS_DIR);
  if (workspace.source !== BASELINE_SOURCE && resolveLinks(proposals).real === proposals)
    reserved.push(PROPOSALS_KEEPER);
  await reserve(
    plan,
    placeholders,
    reserved.map((path) => ({ path: at(path) })),
  );

  const survey = surveyWorkspace(workspace);
  for (const [path, guarded] of survey.borders) plan.mounts.set(at(path), { kind: guarded ? 'locked' : 'writable' });
  const links = [...survey.files].flatMap(([path, stats]) => (stats.isSymbolicLink() ? [{ path: at(path) }] : []));
  await reserve(plan, placeholders, links);
  for (const path of findOtherNames(workspace.root, survey)) plan.lock(at(path));
  return { survey, reserved: reserved.filter((path) => placeholders.has(at(path))) };
}
