import { readTemplate } from '../base/bundle.ts';
import { RulesealError } from '../base/errors.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import type { Runtime } from '../core/policy/config/guardrails.ts';
import type { Config } from '../core/policy/config/types.ts';
import { ProtectedPaths } from '../core/policy/protected-paths.ts';
import type { BlobSource } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import { planAgents } from './agents/settings.ts';
import { describeOldJob, FORGES, type Forge, isOldJob, JOB_PATHS } from './ci/forge.ts';
import { planCiJob } from './ci/job.ts';
import { type FileChange, WorkTreeEdits } from './edit/file-edits.ts';
import { JsonFile } from './edit/json-file.ts';
import { planFormatterIgnores, ruleNames } from './formatters.ts';
import { forceAddCommand, ignoredFiles, requireCheckedOut } from './hidden-files.ts';
import { ownSource } from './own-source.ts';
import { declaredSource, planPackage } from './package/manifest.ts';
import { declaredSpecifier, findProject, type Project } from './package/project.ts';
import {
  type ApproverChoice,
  hintedSpecifier,
  planApprover,
  planConfig,
  planInstallHint,
  planProtection,
} from './policy-files.ts';
import { isLocal, parseSource, pathIn, pinSource, type Source, specifierOf, TARBALL } from './source.ts';
import { filesOfAgent, listFiles } from './survey.ts';
import { isUnsharedTarball, planOldTarballRemoval, planTarballCopy } from './tarball.ts';
import { hasPinLanded, PIN_FIRST, planSetting, planVersion2, SETTINGS_NOW, teammatesFirst } from './upgrade.ts';

export interface InitChoices {
  /** Where the user stands: it picks the package.json, and a path in `from` starts there. */
  cwd: string;
  /** HEAD has a policy already. */
  adopted: boolean;
  approver: ApproverChoice;
  agents: readonly Runtime[];
  /** Undefined leaves any job as it is. */
  ci: Forge | 'none' | undefined;
  from: string | undefined;
  /** Whether to commit a tarball that only this machine has. It is called only if the source is one. */
  commitsTarball: (file: string) => boolean;
  /** Add a soul.md and the critic's agent definitions, where there are none. */
  starters: boolean;
  /** Undefined leaves it as it is. `mayAsk` is set where this run brings a CI job together with version 2. */
  review: (mayAsk: boolean) => Config['review'];
}

/** The default branch, for an upgrade to see whether its first half has landed. */
export interface Landed {
  blobs: BlobSource;
  rules: Snapshot | undefined;
}

export interface InitPlan {
  draft: WorkTreeEdits;
  changes: FileChange[];
  /** The files to stage. */
  paths: string[];
  project: Project | null;
  /** The specifier that is recorded. */
  source: string | null;
  /** What a person still has to do. */
  notes: string[];
  warnings: string[];
}

const CRITICS: Partial<Record<Runtime, [path: string, template: string]>> = {
  claude: ['.claude/agents/ruleseal-critic.md', 'critic.claude.md'],
  copilot: ['.github/agents/ruleseal-critic.agent.md', 'critic.copilot.md'],
};

function chooseSource(
  repo: Repository,
  draft: WorkTreeEdits,
  project: Project | null,
  choices: InitChoices,
): Source | null {
  const recorded = (): Source | undefined => {
    if (project) return declaredSource(repo.root, draft, project);
    const hint = hintedSpecifier(draft);
    return hint ? parseSource(hint, repo.root) : undefined;
  };
  const source = choices.from === undefined ? (ownSource() ?? recorded()) : parseSource(choices.from, choices.cwd);
  if (!source) return null;
  const pinned = pinSource(source, repo.root);
  if (!isUnsharedTarball(repo, pinned)) return pinned;
  // A project that has recorded this very file has answered the question before.
  const settled = choices.adopted && choices.from === undefined && recorded()?.location === pinned.location;
  return !settled && choices.commitsTarball(pinned.location) ? planTarballCopy(repo, draft, pinned) : pinned;
}

function required(source: Source | null): Source {
  if (source) return source;
  throw new RulesealError(
    'usage',
    'This copy of ruleseal does not know where it came from, and the project needs to record that.',
    'Name the git URL or the tarball with --from.',
  );
}

function planStarters(draft: WorkTreeEdits, spec: readonly string[], agents: readonly Runtime[]): void {
  const hasSoul = draft.list('.').some((name) => name.toLowerCase() === 'soul.md');
  const starters = agents.flatMap((runtime) => (CRITICS[runtime] ? [CRITICS[runtime]] : []));
  if (spec.includes('soul.md') && !hasSoul && !spec.some(draft.exists)) starters.push(['soul.md', 'soul.md']);
  for (const [path, template] of starters) {
    const content = readTemplate(template);
    if ((draft.read(path) ?? content) === content) draft.write(path, content);
  }
}

/** A job that is there may have been edited, so it is written again only when --ci or --from asks for that. */
function forgesToPlan(draft: WorkTreeEdits, { ci, from }: InitChoices): Forge[] {
  if (ci) return ci === 'none' ? [] : [ci];
  return from ? FORGES.filter((forge) => draft.exists(JOB_PATHS[forge])) : [];
}

function sourceWarnings(repo: Repository, draft: WorkTreeEdits, source: Source, shared: boolean): string[] {
  const stale = Object.entries(JOB_PATHS).filter(
    ([, path]) => source.revision && draft.read(path)?.includes(source.revision) === false,
  );
  return [
    ...(source.scrubbed ? ['The login or query in the source was left out, since the source is committed.'] : []),
    ...((shared && isLocal(source, repo.root)) || isUnsharedTarball(repo, source)
      ? [`Only this machine has ${source.location}. For a team, name a URL, or a tarball to commit, with --from.`]
      : []),
    ...stale.map(([forge, path]) => `${path} pins another ruleseal. To write it again, add --ci ${forge}.`),
  ];
}

function ignoredAgentWarnings(repo: Repository, draft: WorkTreeEdits, agents: readonly Runtime[]): string[] {
  const files = [...new Set(agents.flatMap(filesOfAgent))].filter(draft.exists).map((path) => draft.target(path));
  const ignored = ignoredFiles(repo, files);
  if (ignored.length === 0) return [];
  return [
    `Git ignores ${ignored.join(', ')}, so the tool guard is registered in this working tree only: agents run without it in every other clone. ` +
      `To share it, run \`${forceAddCommand(repo, ignored)}\`, and have that approved.`,
  ];
}

/** Moves a config of version 1 on, if that is all that is left to do. Returns what the person should know. */
async function planUpgrade(draft: WorkTreeEdits, configPath: string, project: Project | null, landed: Landed) {
  const specifier =
    project && declaredSpecifier(new JsonFile(project.manifest, draft.read(project.manifest)))?.specifier;
  const dependency = project && specifier ? { manifest: project.manifest, specifier } : null;
  if (draft.changes().length > 0 || !(await hasPinLanded(landed.blobs, landed.rules, dependency))) return PIN_FIRST;
  planVersion2(draft, configPath);
  return SETTINGS_NOW;
}

/** Works out everything that `init` would write, and writes nothing. A second run plans only what is still missing. */
export async function planInit(repo: Repository, choices: InitChoices, landed: Landed): Promise<InitPlan> {
  const draft = new WorkTreeEdits(repo);
  const project = findProject(repo, draft, choices.cwd);
  const source = chooseSource(repo, draft, project, choices);
  const specifier = source && specifierOf(source, repo.root);

  planApprover(repo, draft, choices.approver, choices.adopted);
  const policy = await planConfig(repo, draft, choices.adopted);
  const isNew = draft.changes().some(({ path }) => path === policy.path);
  const notes: string[] = [];
  if (project) notes.push(...planPackage(repo, draft, project, required(source)));
  if (specifier && project?.manifest !== 'package.json') planInstallHint(draft, specifier, isNew);

  const agents = planAgents(choices.agents, draft.read);
  draft.add(agents.files);
  if (agents.files.length > 0) notes.push(...agents.notes);
  if (choices.starters) planStarters(draft, policy.config.spec, choices.agents);

  const hasJob = (): boolean => FORGES.some((forge) => draft.exists(JOB_PATHS[forge]));
  const hadJob = hasJob();
  const forges = forgesToPlan(draft, choices);
  for (const forge of forges) {
    const job = planCiJob(
      forge,
      {
        source: required(source),
        root: repo.root,
        defaultBranch: policy.branch,
        isUpgrade: choices.adopted && draft.exists(JOB_PATHS[forge]),
      },
      draft.read,
    );
    draft.add(job.files);
    if (job.files.length > 0) notes.push(...job.notes);
    for (const path of job.protect.filter((file) => !policy.config.protect.includes(file))) {
      planProtection(draft, policy.path, path);
    }
  }

  if (source) planOldTarballRemoval(repo, draft, source, Object.values(JOB_PATHS));

  const protectedPaths = new ProtectedPaths(policy.config, policy.path);
  const names = ruleNames([...listFiles(repo, '--cached'), ...draft.paths], protectedPaths);
  notes.unshift(...planFormatterIgnores(draft, names));

  const upgrade =
    choices.adopted && policy.config.version === 1 && (await planUpgrade(draft, policy.path, project, landed));
  if (upgrade) notes.push(upgrade, teammatesFirst(project ? null : specifier));
  if (policy.config.version === 2 || upgrade === SETTINGS_NOW) {
    const review = choices.review(hasJob() && (!hadJob || upgrade === SETTINGS_NOW));
    if (review && review !== (policy.config.review ?? 'proposals')) planSetting(draft, policy.path, 'review', review);
  } else if (choices.review(false) === 'branches') {
    throw new RulesealError(
      'usage',
      '--review branches needs version 2 of the settings.',
      'Run `ruleseal init` without it, and land that first.',
    );
  }

  const changes = draft.changes();
  requireCheckedOut(
    repo,
    changes.map(({ path }) => path),
  );
  const tarball = source && TARBALL.test(source.location) ? pathIn(repo.root, source) : null;
  // Before adoption, a file that is already right may have been left unstaged by a run that was killed.
  const settled = [
    ...choices.agents.flatMap(filesOfAgent),
    ...forges.flatMap((forge) => [JOB_PATHS[forge], ...(forge === 'gitlab' ? ['.gitlab-ci.yml'] : [])]),
  ].filter(draft.exists);
  const paths = [...changes.map(({ path }) => path), ...(choices.adopted ? [] : [...draft.paths, ...settled])];
  return {
    draft,
    changes,
    paths: [...new Set([...paths, ...(tarball ? [tarball] : [])].map((path) => draft.target(path)))],
    project,
    source: specifier,
    notes,
    warnings: [
      ...(source ? sourceWarnings(repo, draft, source, project !== null) : []),
      ...ignoredAgentWarnings(repo, draft, choices.agents),
      ...FORGES.filter((forge) => isOldJob(draft.read(JOB_PATHS[forge]))).map(
        (forge) => `${describeOldJob(forge)} To write the new one, add --ci ${forge}.`,
      ),
    ],
  };
}
