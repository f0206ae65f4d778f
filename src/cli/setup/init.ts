import { asTyped, invocation } from '../../anchor/invocation.ts';
import type { Colours } from '../../base/colour.ts';
import { RulesealError } from '../../base/errors.ts';
import { openTerminal, type Terminal } from '../../base/terminal.ts';
import { count, shellQuote, visible, visibleLines } from '../../base/text.ts';
import { Clone } from '../../clone/clone.ts';
import { passkeyHost } from '../../core/ssh/public-key.ts';
import { landedRules } from '../../doctor/pinned-verifier.ts';
import { checkUsable } from '../../gate/policy-faults.ts';
import { judgeCommit, pendingCommit } from '../../gate/staged.ts';
import { applyInit, installPackages, needsPackages } from '../../setup/init.ts';
import { type InitPlan, planInit } from '../../setup/init-plan.ts';
import { catchUpCommand } from '../../setup/package/npm-pin.ts';
import { installCommand } from '../../setup/package/project.ts';
import { coverageOf } from '../../setup/survey.ts';
import { EXIT, type Report } from '../command.ts';
import { type ApproveOptions, approveStaged } from '../review/approve-flow.ts';
import { checksSummary, stageFoundChecks } from './init-checks.ts';
import { chooseSetup, type InitFlags, keyWarnings } from './init-choices.ts';
import { askYesOrNo, cancelled } from './interview.ts';
import { changeList, coverageWarnings, installText, installWarnings, paragraphs } from './wording.ts';

interface InitInput {
  flags: InitFlags;
  colours: Colours;
}

function planText({ changes, project, source }: InitPlan, installs: boolean): string {
  return paragraphs(
    changes.length > 0 ? `init would write and stage:\n${changeList(changes)}` : 'No file needs a change.',
    project &&
      installs &&
      `It would then run \`${installCommand(project)}\`, for ruleseal from ${visible(source ?? '')}.`,
  );
}

function stepsText(steps: readonly string[]): string | false {
  return (
    steps.length > 0 &&
    `Next:\n${steps.map((step, index) => `  ${index + 1}. ${visibleLines(asTyped(step))}`).join('\n')}`
  );
}

/** The files are already written and staged, so a failure to sign is only a warning. */
async function signSetup(clone: Clone, terminal: Terminal, options: ApproveOptions): Promise<string[]> {
  try {
    const report = await approveStaged(clone, terminal, options);
    if (report.text) terminal.say(report.text);
    return report.warnings ?? [];
  } catch (error) {
    if (!(error instanceof RulesealError)) throw error;
    return [paragraphs(`Nothing was signed. ${error.message}`, error.next)];
  }
}

async function setUp(clone: Clone, { flags, colours }: InitInput, terminal: Terminal | null): Promise<Report> {
  const { repo } = clone;
  const { snapshot } = (await pendingCommit(clone)).head;
  const adopted = snapshot.policy !== null || snapshot.fault !== null;
  const { choices, key } = await chooseSetup(repo, flags, adopted, terminal);
  const plan = await planInit(repo, choices, {
    blobs: clone.reader,
    rules: adopted ? await landedRules(clone, snapshot) : undefined,
  });
  const { project, changes, source } = plan;
  const behind = needsPackages(repo, plan) ? project : null;
  const installs = behind !== null && !flags['no-install'];
  const warnings = [...keyWarnings(repo, key), ...plan.warnings];
  const data = { dryRun: flags['dry-run'], files: changes, source, agents: choices.agents, notes: plan.notes };
  const summarise = async (isSigned: boolean) =>
    flags['no-checks'] ? undefined : checksSummary(clone, { isSigned, isDryRun: flags['dry-run'] }, colours);
  if (flags['dry-run']) {
    const text = paragraphs(planText(plan, installs), (await summarise(false))?.text);
    return { exitCode: EXIT.passed, data, warnings, text };
  }

  if (terminal && changes.length > 0) {
    terminal.say(`\n${planText(plan, installs)}`);
    if (!askYesOrNo(terminal, 'Go ahead?', 'yes')) throw cancelled();
  }
  const installation = applyInit(repo, plan);
  if (installs) terminal?.say(`Running ${installCommand(behind)}…`);
  const failure = installs ? installPackages(repo, behind) : null;
  // At a terminal, `approve` offers the checks. A team that has adopted ruleseal may have turned some down before.
  if (!terminal && !adopted && !flags['no-checks']) warnings.push(...(await stageFoundChecks(clone)));
  const pending = await pendingCommit(clone);
  await checkUsable(clone, pending.staged, [snapshot]);
  const coverage = coverageOf(repo, pending.staged);
  warnings.push(
    ...(failure ? [failure] : []),
    ...installWarnings(repo, installation, false),
    ...coverageWarnings(coverage),
  );

  let approved = (await judgeCommit(clone, pending)).step.passed;
  if (terminal && !approved) {
    // The approver must see the warnings before signing.
    for (const warning of warnings) terminal.say(`${terminal.colours.yellow('!')} ${visibleLines(asTyped(warning))}`);
    terminal.say('');
    const reason = adopted ? 'Update the ruleseal set-up' : 'Adopt ruleseal';
    const options = {
      key: key?.file ?? undefined,
      web: !!key && !!passkeyHost(key.publicKey),
      reason,
      noChecks: flags['no-checks'],
    };
    warnings.splice(0, warnings.length, ...(await signSetup(clone, terminal, options)));
    approved = (await judgeCommit(clone, await pendingCommit(clone))).step.passed;
  }

  const steps = [
    ...(behind && (failure || !installs)
      ? [`Run \`${catchUpCommand(repo.root, behind)}\`, and stage the lockfile.`]
      : []),
    ...(approved ? [] : [`An approver signs the staged rule files: ${invocation(repo.commonDir)} approve`]),
    ...(pending.edits.length > 0 ? ['Commit: git commit'] : []),
    ...(!project && source && !adopted
      ? [`Each teammate runs, at the top of their clone: npx ${shellQuote(source)} install`]
      : []),
    ...plan.notes,
  ];
  const approvers = (pending.staged.policy?.approvers ?? []).map(({ name, key }) => ({
    name,
    fingerprint: key.fingerprint,
  }));
  const { text: enforced, checks = [] } = (await summarise(approved)) ?? {};
  const text = paragraphs(
    !terminal && changes.length > 0 && `Written and staged:\n${changeList(changes)}`,
    `${installText(installation, colours)}\n  It guards ${count(coverage.protected.length, 'rule file')}, and any that are added.`,
    approvers.map(({ name, fingerprint }) => `Approver: ${visible(name)}  ${fingerprint}`).join('\n'),
    stepsText(steps),
    enforced,
  );
  return {
    exitCode: EXIT.passed,
    text,
    warnings,
    data: { ...data, approvers, approved, coverage, checks, next: steps },
  };
}

export async function init(input: InitInput): Promise<Report> {
  const clone = new Clone();
  const asks = !input.flags.yes && !input.flags['dry-run'];
  const terminal = asks ? openTerminal('To ask nothing: ruleseal init --yes --approver NAME --key FILE.pub') : null;
  try {
    return await setUp(clone, input, terminal);
  } finally {
    terminal?.close();
  }
}
