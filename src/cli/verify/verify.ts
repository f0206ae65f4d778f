import { appendFileSync } from 'node:fs';
import { asTyped } from '../../anchor/invocation.ts';
import type { Colours } from '../../base/colour.ts';
import { RulesealError } from '../../base/errors.ts';
import type { Verification } from '../../core/history/verification.ts';
import { Verifier } from '../../core/history/verifier.ts';
import { verifyAll, verifyBase, verifyRange } from '../../core/history/verify.ts';
import { diffsOf } from '../../diff/step-diffs.ts';
import { Repository } from '../../git/repository.ts';
import { EXIT, type Report } from '../command.ts';
import { MAX_ROWS } from '../gate/step-text.ts';
import { annotation, annotations, inert } from './github.ts';
import { pullRequestLinks } from './links.ts';
import { summaryMarkdown } from './markdown.ts';
import { withProgress } from './progress.ts';
import { readersCommand, type ShownStep, stepData } from './step-view.ts';
import { type Outcome, verifyText } from './verify-text.ts';
import { waitingProposals, waitingWarning } from './waiting-proposals.ts';

interface VerifyInput {
  flags: { base?: string; since?: string; all: boolean; head?: string; trust: string[]; format?: 'text' | 'github' };
  json: boolean;
  colours: Colours;
}

function judge(repo: Repository, { base, since, head, trust }: VerifyInput['flags']): Promise<Verification> {
  if (base) return verifyBase(repo, base, { head, trust });
  return withProgress((onProgress) =>
    since ? verifyRange(repo, since, { head, trust, onProgress }) : verifyAll(repo, { head, trust, onProgress }),
  );
}

/** The refused steps come first for a place. Of all history, only they are spelled out, and without their diffs. */
async function stepsToShow(repo: Repository, { steps, mode }: Verification): Promise<ShownStep[]> {
  const refused = steps.filter(({ passed }) => !passed);
  if (mode === 'all') return refused.map((step) => ({ step }));
  const chosen = new Set([...refused, ...steps.filter(({ passed }) => passed).reverse()].slice(0, MAX_ROWS));
  const verifier = new Verifier(repo, {});
  const shown: ShownStep[] = [];
  for (const step of steps) if (chosen.has(step)) shown.push({ step, diffs: await diffsOf(verifier, step) });
  return shown;
}

async function outcomeOf(flags: VerifyInput['flags']): Promise<Outcome> {
  const repo = new Repository();
  const result = await judge(repo, flags);
  const proposals = await waitingProposals(repo, result);
  const links = await pullRequestLinks(repo, result);
  const unsigned = proposals.filter(({ id }) => !links.some(({ proposal, link }) => proposal === id && !link));
  result.warnings.push(...unsigned.map((proposal) => waitingWarning(proposal, readersCommand())));
  return {
    result,
    proposals,
    links,
    shown: await stepsToShow(repo, result),
    baseName: flags.base ?? flags.since ?? null,
  };
}

async function githubReport(flags: VerifyInput['flags'], colours: Colours): Promise<Report> {
  const outcome = await outcomeOf(flags).catch((error: unknown) => {
    if (error instanceof RulesealError) return error;
    throw error;
  });
  if (outcome instanceof RulesealError)
    return {
      exitCode: EXIT.failed,
      text: annotation('error', [outcome.message, asTyped(outcome.next ?? '')].join('\n').trim()),
    };
  const { GITHUB_STEP_SUMMARY } = process.env;
  if (GITHUB_STEP_SUMMARY) appendFileSync(GITHUB_STEP_SUMMARY, summaryMarkdown(outcome));
  return {
    exitCode: outcome.result.passed ? EXIT.passed : EXIT.refused,
    text: [inert(verifyText(outcome, colours)), ...annotations(outcome.result)].join('\n'),
  };
}

export async function runVerify({ flags, json, colours }: VerifyInput): Promise<Report> {
  if ([flags.base, flags.since, flags.all].filter(Boolean).length !== 1) {
    const next = 'For a pull request: ruleseal verify --base origin/main';
    throw new RulesealError('usage', 'verify needs exactly one of --base REV, --since REV and --all.', next);
  }
  if (json && flags.format) throw new RulesealError('usage', '--json and --format cannot be used together.');
  const format = flags.format ?? (process.env.GITHUB_ACTIONS === 'true' && !json ? 'github' : 'text');
  if (format === 'github') return githubReport(flags, colours);

  const outcome = await outcomeOf(flags);
  const { warnings, ...result } = outcome.result;
  const diffs = new Map(outcome.shown.map(({ step, diffs }) => [step, diffs]));
  return {
    exitCode: result.passed ? EXIT.passed : EXIT.refused,
    text: verifyText(outcome, colours),
    data: {
      ...result,
      proposals: outcome.proposals,
      links: outcome.links,
      steps: result.steps.map((step) => stepData({ step, diffs: diffs.get(step) })),
    },
    warnings,
  };
}
