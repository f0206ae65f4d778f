import type { SpecRule } from '../boundaries/spec-rule.ts';
import { scriptAt, wordsOfPattern } from '../core/policy/config/allow-pattern.ts';
import type { ShellSettings } from '../core/policy/config/guardrails.ts';
import { isWithin } from '../core/policy/layout.ts';
import { isChange, isRead } from '../shell/files.ts';
import { ASK_NEXT, askFirst, type Finding, findingOf, never, STOP_NEXT } from '../shell/rule.ts';
import type { GuardContext } from './context.ts';
import { AnchoredPatterns } from './paths/anchored.ts';
import type { PathCheck, PathJudge } from './paths/judge.ts';

// The rules that a project adds to the baseline: its guardrails, and the boundaries of its spec.
// Those about commands are in `command-line.ts`, which a call that names only files never loads.

export const READ_ONLY = never('this agent is read-only', 'Describe the change to the user instead of making it.');

export const allowlistsOf = ({
  guardrails,
  runtime,
  runtimeShell,
}: GuardContext): Array<ShellSettings & { key: string }> =>
  [guardrails.shell, runtimeShell].flatMap((shell) => {
    if (!shell || (shell.default !== 'deny' && guardrails.shell?.default !== 'deny')) return [];
    const key = `${shell === runtimeShell && shell.allow ? `agents.${runtime}` : 'guardrails'}.shell.allow`;
    // What a runtime's section leaves out, it takes from the general one.
    return [{ ...(guardrails.shell?.default === 'deny' ? guardrails.shell : {}), ...shell, key }];
  });

export const limitsOf = ({ specRules }: GuardContext): SpecRule[] =>
  specRules.filter(({ verdict }) => verdict !== 'ALLOW');

export function boundaryFinding({ verdict, text, body, source }: SpecRule, reason: string): Finding {
  // Whether the exception holds is for a person to say.
  const asks =
    verdict === 'ASK_FIRST' ||
    /\b(?:unless|except|without|until|before|outside|if|when|while)\b/i.test(body.replace(/`[^`]*`/g, ''));
  return findingOf('boundary', asks ? askFirst(text, ASK_NEXT) : never(text, STOP_NEXT), reason, source);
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
