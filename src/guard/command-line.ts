import { allowlistCheck } from '../shell/allowlist.ts';
import type { TraceEntry } from '../shell/files.ts';
import { packChecks, traceCommand } from '../shell/judge.ts';
import { shortened } from '../shell/marks.ts';
import { isWord, NamedCommand } from '../shell/named-command.ts';
import { type Finding, findingOf, never } from '../shell/rule.ts';
import type { CommandCheck } from '../shell/session.ts';
import { contains } from '../shell/wildcard.ts';
import type { ShellAction } from './actions.ts';
import { CommandWatcher, isExcused } from './checks/commands.ts';
import type { CheckWatcher } from './checks/watcher.ts';
import type { GuardContext } from './context.ts';
import type { PathJudge } from './paths/judge.ts';
import { allowlistsOf, boundaryFinding, limitsOf, READ_ONLY } from './project-rules.ts';

export { windowsShells } from '../shell/judge.ts';

function deniedText(text: string, { guardrails, policySource }: GuardContext): Finding | undefined {
  const squeezed = (value: string): string => value.toLowerCase().replace(/\s+/g, ' ');
  const searched = squeezed(text);
  const entry = guardrails.extra_bash_deny?.find((denied) => contains(searched, squeezed(denied)));
  if (entry === undefined) return undefined;
  return findingOf(
    'extra-bash-deny',
    never(`no command may contain "${entry}"`),
    `it contains "${entry}"`,
    policySource,
  );
}

/** `extra_bash_deny`, on the command as it is written. `commandChecks` applies it again to each expanded command. */
function textSteps(command: string, context: GuardContext): TraceEntry[] {
  const finding = context.guardrails.extra_bash_deny?.length ? deniedText(command, context) : undefined;
  return finding ? [{ kind: 'command', text: shortened(command), depth: 0, finding }] : [];
}

function commandChecks(context: GuardContext): CommandCheck[] {
  const { guardrails, policySource } = context;
  const agent = context.runtime && context.runtimeShell ? ` --agent ${context.runtime}` : '';
  const checks = allowlistsOf(context).map(({ allow = [], key }) =>
    allowlistCheck(allow, {
      key,
      source: policySource,
      proposer: `${context.invocation ?? 'ruleseal'} propose${agent}`,
    }),
  );
  if (guardrails.extra_bash_deny?.length) {
    checks.push((call) => {
      const finding = deniedText([...call.assigned.values(), ...call.words].join(' '), context);
      if (finding) call.report(finding);
    });
  }
  if (guardrails.read_only) {
    checks.push((call) => {
      if (call.mutates)
        call.report(findingOf('read-only', READ_ONLY, `this use of ${call.name} makes changes`, policySource));
    });
  }
  for (const rule of limitsOf(context)) {
    for (const { text, targets, unless } of rule.spans.filter((span) => span.kind === 'command')) {
      const named = new NamedCommand(text);
      checks.push((call) => {
        if (!named.matches(call) || isExcused(call, { unless })) return;
        const aim = targets.find((target) => call.args.some((arg) => isWord(arg, target)));
        if (aim !== undefined) call.report(boundaryFinding(rule, `it runs \`${text}\` with \`${aim}\``));
        else if (targets.length === 0) call.report(boundaryFinding(rule, `it runs \`${text}\``));
      });
    }
  }
  return checks;
}

/** The steps of a command line, under the baseline and the project's rules. What breaks a check goes to `files`. */
export function traceLine(
  action: ShellAction,
  context: GuardContext,
  paths: PathJudge,
  files?: CheckWatcher,
): TraceEntry[] {
  const line = action.command;
  const watcher = files && new CommandWatcher(line, context, paths, files);
  const checks = [...packChecks(context.guardrails.packs ?? [], context.policySource), ...commandChecks(context)];
  if (watcher) checks.push((call) => watcher.see(call));
  const steps = traceCommand(action, paths.realPath(paths.platform.portable(context.cwd)), paths, checks, () =>
    watcher?.restart(),
  );
  watcher?.finish();
  return [...steps, ...textSteps(line, context)];
}
