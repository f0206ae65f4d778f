import { coloursFor } from '../../src/base/colour.ts';
import { approveStaged } from '../../src/cli/review/approve-flow.ts';
import { Clone } from '../../src/clone/clone.ts';
import { Repository } from '../../src/git/repository.ts';
import { ApprovalContext } from '../../src/review/approval-context.ts';
import { NO_HOOKS } from '../support/repo.js';

export const RULES = '.agents/AGENTS.md';
export const TEXT = '# Rules\n\nNever push to main.\n';
export const PLAIN = coloursFor({});

/** Runs source code on a repository in this process. */
export async function inClone(repo, work) {
  const clone = new Clone(new Repository(repo.dir));
  try {
    return await work(clone);
  } finally {
    clone.repo.objects.close();
  }
}

/** `approve`, by someone who says yes, with a key that has no passphrase. `asked` counts the requests to sign. */
export async function approve(repo, { key = repo.key, meanwhile = () => {}, ...options } = {}) {
  const seen = { shown: '', asked: 0 };
  const terminal = {
    colours: PLAIN,
    say: (text) => {
      seen.shown += `${text}\n`;
    },
    ask: () => {
      seen.asked++;
      meanwhile();
      return 'y';
    },
  };
  const settings = { key: key.file, allowUnprotectedKey: true, reason: 'A test change', ...options };
  return { ...(await inClone(repo, (clone) => approveStaged(clone, terminal, settings))), ...seen };
}

/** `review ID` on a real terminal, with these answers to its prompts. */
export function review(repo, id, answers = ['a'], { key = repo.key, env } = {}) {
  const prompts = answers.map((answer) => [/(uit\?|record:) $/, answer]);
  return repo.interact(['review', id, '--key', key.file, '--allow-unprotected-key'], prompts, env);
}

/** What the gate would refuse the index for; and with `upstream`, the check of a pull request. */
export function problems(repo, { upstream = true } = {}) {
  return inClone(repo, async (clone) => {
    const context = await ApprovalContext.of(clone);
    const { staged } = context.pending;
    const steps = [(await context.gate(staged)).step];
    if (upstream && context.upstream) steps.push(await context.step(context.upstream, staged));
    return steps.flatMap((step) => step.problems.map(({ code, path }) => `${code} ${path}`));
  });
}

/** Commits the index as it is. */
export function commit(repo, ...flags) {
  repo.git(...NO_HOOKS, 'commit', '-q', '-m', 'change', ...flags);
}

export function approvalIds(repo) {
  return [...new Set(repo.git('ls-files', '.ruleseal/approvals').match(/[0-9a-f]{32}/g))];
}

/** The working tree's differences from the index, untracked files included. */
export function unstaged(repo) {
  return repo.git('ls-files', '--modified', '--others', '--exclude-standard');
}
