export type Forge = 'github' | 'gitlab';

/** Where each forge's job is written. Both are in the core set, so changing the job or its pin needs a signature. */
export const JOB_PATHS = { github: '.github/workflows/ruleseal.yml', gitlab: '.ruleseal/gitlab-ci.yml' } as const;

export const FORGES = Object.keys(JOB_PATHS) as Forge[];

/** Whether a job comes from the first template, which leaves the hash function and the git folder to git's defaults. */
export const isOldJob = (text: string | null): boolean =>
  text?.includes('git init --quiet --bare history.git') ?? false;

export const describeOldJob = (forge: Forge): string =>
  `${JOB_PATHS[forge]} is from an older ruleseal. It fails with SHA-256 repositories and with the defaults of git 3.`;

/** What only an admin of the forge can set, and without which the job is advice or does not run. */
export function forgeSettings(forge: Forge, branch: string): string[] {
  if (forge === 'github')
    return [
      `In a public repository, GitHub blocks this workflow until you allow it: under Settings, Actions, Policies, add an active policy for ${JOB_PATHS.github} that allows the events pull_request_target, merge_group and push.`,
      "Set the repository variable RULESEAL_TRUST to the fingerprint of the first approver's key. The adoption fails without it.",
      `Once the workflow is on ${branch}, add a ruleset for ${branch}: require a pull request and the check "ruleseal" from GitHub Actions, with branches up to date or a merge queue, and block force pushes. Until then the check is advisory.`,
    ];
  return [
    `Set the CI/CD variable RULESEAL_TRUST to the fingerprint of the first approver's key, with "Protect variable" off.`,
    'The job is advisory while a branch can edit .gitlab-ci.yml. To bind it, put it in the stage .pipeline-policy-pre of a pipeline execution policy, or keep the CI configuration in another project.',
    `Turn on "Pipelines must succeed", leave "Skipped pipelines are considered successful" off, and let nobody push to ${branch}.`,
  ];
}
