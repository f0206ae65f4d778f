import type { SpecRule } from '../boundaries/code-spans.ts';
import { scriptAt, wordsOfPattern } from '../core/policy/config/allow-pattern.ts';
import type { ShellSettings } from '../core/policy/config/guardrails.ts';
import { isWithin } from '../core/policy/layout.ts';
import { allowlistCheck } from '../shell/allowlist.ts';
import { isChange, isRead, type TraceEntry } from '../shell/files.ts';
import { shortened } from '../shell/marks.ts';
import { isWord, NamedCommand } from '../shell/named-command.ts';
import { ASK_NEXT, askFirst, type Finding, findingOf, never, STOP_NEXT } from '../shell/rule.ts';
import type { CommandCheck } from '../shell/session.ts';
import { contains } from '../shell/wildcard.ts';
import type { GuardContext } from './context.ts';
import { AnchoredPatterns } from './paths/anchored.ts';
import type { PathCheck, PathJudge } from './paths/judge.ts';

// The rules that a project adds to the baseline: its guardrails, and the boundaries of its spec.

const READ_ONLY = never('this agent is read-only', 'Describe the change to the user instead of making it.');

const allowlistsOf = ({ guardrails, runtime, runtimeShell }: GuardContext): Array<ShellSettings & { key: string }> =>
  [guardrails.shell, runtimeShell].flatMap((shell) => {
    if (!shell || (shell.default !== 'deny' && guardrails.shell?.default !== 'deny')) return [];
    const key = `${shell === runtimeShell && shell.allow ? `agents.${runtime}` : 'guardrails'}.shell.allow`;
    // What a runtime's section leaves out, it takes from the general one.
    return [{ ...(guardrails.shell?.default === 'deny' ? guardrails.shell : {}), ...shell, key }];
  });

const limitsOf = ({ specRules }: GuardContext): SpecRule[] => specRules.filter(({ verdict }) => verdict !== 'ALLOW');

function boundaryFinding({ verdict, text, body, source }: SpecRule, reason: string): Finding {
  // Whether the exception holds is for a person to say.
  const asks =
    verdict === 'ASK_FIRST' ||
    /\b(?:unless|except|without|until|before|outside|if|when|while)\b/i.test(body.replace(/`[^`]*`/g, ''));
  return findingOf('boundary', asks ? askFirst(text, ASK_NEXT) : never(text, STOP_NEXT), reason, source);
}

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
export function textSteps(command: string, context: GuardContext): TraceEntry[] {
  const finding = context.guardrails.extra_bash_deny?.length ? deniedText(command, context) : undefined;
  return finding ? [{ kind: 'command', text: shortened(command), depth: 0, finding }] : [];
}

export function commandChecks(context: GuardContext): CommandCheck[] {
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
    for (const { text, targets } of rule.spans.filter((span) => span.kind === 'command')) {
      const named = new NamedCommand(text);
      checks.push((call) => {
        if (!named.matches(call)) return;
        const aim = targets.find((target) => call.args.some((arg) => isWord(arg, target)));
        if (aim !== undefined) call.report(boundaryFinding(rule, `it runs \`${text}\` with \`${aim}\``));
        else if (targets.length === 0) call.report(boundaryFinding(rule, `it runs \`${text}\``));
      });
    }
  }
  return checks;
}

function confinement({ paths: listed = [] }: ShellSettings, source: string, paths: PathJudge): PathCheck {
  const allowed = new AnchoredPatterns(listed, paths);
  const rule = never(
    'commands stay inside the workspace',
    'Use a path inside the workspace, and spell it out. If the task needs this one, tell the user.',
  );
  return (use) => {
    if (!use.real) return undefined;
    if (use.unplaced)
      return findingOf('outside-workspace', rule, 'it uses a path that is not known until it runs', source);
    return isWithin(use.path, paths.workspace) || allowed.covers(use)
      ? undefined
      : findingOf('outside-workspace', rule, use.reason, source);
  };
}

/** An entry that names a script vouches for the script as it is. */
function scriptGuard({ allow = [] }: ShellSettings, source: string, paths: PathJudge): PathCheck {
  const named = allow.flatMap((pattern) => {
    const words = wordsOfPattern(pattern.replace(/^(?:\w+=\S*\s+)+/, ''));
    return words[scriptAt(words)] ?? [];
  });
  const targets = named
    .filter((script) => !/^~?\//.test(script))
    .map((script) => paths.realPath(`${paths.workspace}/${script}`));
  const scripts = new AnchoredPatterns([...named, ...targets], paths);
  const rule = askFirst('changes to an allowlisted script need a person');
  return (use) =>
    isChange(use.access) && use.access !== 'create' && scripts.isReachedBy(use)
      ? findingOf('allowlisted-script', rule, use.reason, source)
      : undefined;
}

export function pathChecks(context: GuardContext, paths: PathJudge, inShell: boolean): PathCheck[] {
  const { guardrails, policySource } = context;
  const checks = allowlistsOf(context).flatMap((shell) => [
    scriptGuard(shell, policySource, paths),
    ...(inShell ? [confinement(shell, policySource, paths)] : []),
  ]);
  if (guardrails.read_only) {
    checks.push(({ access, reason }) =>
      isChange(access) ? findingOf('read-only', READ_ONLY, reason, policySource) : undefined,
    );
  }
  for (const pattern of guardrails.extra_path_deny ?? []) {
    const denied = new AnchoredPatterns([pattern], paths);
    const rule = never(`no tool may use ${pattern}`);
    checks.push((use) =>
      denied.isReachedBy(use) ? findingOf('extra-path-deny', rule, use.reason, policySource) : undefined,
    );
  }
  for (const rule of limitsOf(context)) {
    for (const { pattern, reads, writes, removals } of rule.spans.filter((span) => span.kind === 'path')) {
      const named = new AnchoredPatterns([pattern], paths);
      const excepted = new AnchoredPatterns(rule.excepted ?? [], paths);
      checks.push((use) => {
        const applies = isRead(use.access)
          ? reads
          : use.access.startsWith('delete')
            ? removals
            : isChange(use.access) && writes;
        return applies && named.isReachedBy(use) && !excepted.covers(use)
          ? boundaryFinding(rule, use.reason)
          : undefined;
      });
    }
  }
  return checks;
}
