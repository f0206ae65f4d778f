import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  HOOK_TIMEOUT_SECONDS,
  hookCommand,
  powershellCommand,
  releasedHookCommand,
  windowsCommand,
  withOneAttempt,
} from '../agents/hook-command.ts';
import { isOptedOut } from '../anchor/opt-out.ts';
import { codeOf, messageOf } from '../base/errors.ts';
import { HOST_PLATFORM } from '../base/platform.ts';
import { RUNTIMES, type Runtime } from '../core/policy/config/guardrails.ts';
import type { Repository } from '../git/repository.ts';
import {
  type ConfiguredHook,
  configuredHook,
  readAnswer,
  SKIP_REASONS,
  sampleWrite,
} from '../setup/agents/inspection.ts';
import { REGISTRATIONS } from '../setup/agents/runtimes.ts';
import { detectAgents } from '../setup/agents/settings.ts';
import { type Check, fail, headline, notChecked, notSetUp, type Patient, pass } from './check.ts';
import { checkHiddenSettings } from './hidden-settings.ts';
import { hookLaunch } from './hook-shell.ts';
import { offSwitches } from './off-switches.ts';
import { isolation, PROBE_RULE_FILE, withProbeRepository } from './probe-repository.ts';
import { readerOf } from './work-tree.ts';

/** A settings file can hold any command, so only the one that ruleseal writes is ever run. */
function isOwnCommand(runtime: Runtime, { command, onWindows, current }: ConfiguredHook): boolean {
  const { hooks } = REGISTRATIONS[runtime];
  if ('template' in hooks) return current;
  const [event] = hooks.blocking;
  const own = [hookCommand, windowsCommand, powershellCommand, releasedHookCommand]
    .map((write) => write(runtime, event, true))
    .flatMap((command) => [command, withOneAttempt(command)]);
  return own.includes(command) && (HOST_PLATFORM.name !== 'win32' || own.includes(onWindows));
}

function probeHook(runtime: Runtime, hook: ConfiguredHook, probeRepo: Repository, ruleseal: string): Check {
  const id = `guard.${runtime}`;
  const { title } = REGISTRATIONS[runtime];
  const rewrite = `Run \`${ruleseal} init --agents ${runtime}\`, and have the change approved.`;
  if (hook.partial) return fail(id, `${title}: a matcher or condition in ${hook.path} lets calls go by.`, rewrite);
  if (runtime === 'cursor' && hook.command === releasedHookCommand(runtime, 'preToolUse')) {
    return fail(
      id,
      `${title}: its events don't reach release 0.1's hook in ${hook.path}, which denies every call.`,
      rewrite,
    );
  }
  if (!isOwnCommand(runtime, hook)) {
    return notChecked(
      id,
      `${title}: the hook in ${hook.path} is not ruleseal's own, or is from another release, so it was not run.`,
      rewrite,
    );
  }
  const { input, env } = sampleWrite(runtime, probeRepo.root, join(probeRepo.root, PROBE_RULE_FILE));
  const run = spawnSync(...hookLaunch(runtime, hook), {
    cwd: probeRepo.root,
    env: { ...process.env, ...isolation(), ...env },
    input,
    encoding: 'utf8',
    timeout: HOOK_TIMEOUT_SECONDS * 1000,
  });
  const answer = readAnswer(run);
  const repair = hook.current ? 'Run `ruleseal doctor --fix`.' : `Run \`ruleseal doctor --fix\`. ${rewrite}`;
  if (answer === 'passed') return fail(id, `${title}: the hook let a write to a rule file through.`, repair);
  if (answer === 'failed' || !run.stdout.includes(PROBE_RULE_FILE)) {
    return fail(
      id,
      `${title}: the guard gave no verdict: ${headline(run.stderr?.trim().split('\n').at(-1) || run.stdout || '')}`,
      repair,
    );
  }
  const stopped = `${title}: the hook ${answer === 'asked' ? 'asked a person about' : 'denied'} a write to a rule file`;
  if (hook.current) return pass(id, `${stopped}.`);
  return notChecked(id, `${stopped}, but ${hook.path} is not as this release writes it.`, rewrite);
}

/** No agent is started, so finding nothing wrong is not a pass. */
function checkLoading(runtime: Runtime, repo: Repository): Check[] {
  const id = `guard.${runtime}.loads`;
  const { title } = REGISTRATIONS[runtime];
  const found = offSwitches(runtime, repo);
  if (found.length > 0) return found.map(({ cause, fix }) => fail(id, `${title}: ${cause}.`, fix));
  const reasons = SKIP_REASONS[runtime].join('; ');
  const fix = 'Ask it to edit a rule file, and see that it is stopped.';
  return [notChecked(id, `${title} was not started. It skips the hook if: ${reasons}.`, fix)];
}

/** For each agent that the project uses: whether its hook stops a call, and what would keep the hook from loading. */
export function checkGuards({ clone: { repo }, head, ruleseal }: Patient): Check[] {
  if (isOptedOut(repo.commonDir)) {
    return [fail('guard', 'A person turned the tool guard off in this clone.', 'Run `ruleseal install`.')];
  }
  const detected = detectAgents((path) => existsSync(join(repo.root, path)));
  const { checks: hidden, absent } = checkHiddenSettings(repo, detected, ruleseal);
  const used = detected.filter((runtime) => !absent.includes(runtime));
  if (used.length === 0) {
    if (hidden.length > 0) return hidden;
    const fix = `Run \`${ruleseal} init --agents NAME\`, with any of ${RUNTIMES.join(', ')}.`;
    return [notSetUp('guard', 'No agent has settings in this project.', fix)];
  }
  const probed = withProbeRepository(repo, head.commit ?? 'HEAD', (probeRepo) =>
    used.flatMap((runtime) => {
      const id = `guard.${runtime}`;
      const { title } = REGISTRATIONS[runtime];
      try {
        const hook = configuredHook(runtime, readerOf(repo.root));
        if (hook) return [probeHook(runtime, hook, probeRepo, ruleseal), ...checkLoading(runtime, repo)];
        return notSetUp(id, `${title} does not run the guard.`, `Run \`${ruleseal} init --agents ${runtime}\`.`);
      } catch (error) {
        if (codeOf(error) !== 'config') throw error;
        return fail(id, `${title}: ${messageOf(error)}`, 'Repair the file: an agent skips what it cannot read.');
      }
    }),
  );
  return [...probed, ...hidden];
}
