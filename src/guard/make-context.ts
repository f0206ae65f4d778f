import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { invocation } from '../anchor/invocation.ts';
import { anchorPaths } from '../anchor/paths.ts';
import { RulesealError } from '../base/errors.ts';
import type { HeadPolicy } from '../clone/policy-cache.ts';
import type { Runtime } from '../core/policy/config/guardrails.ts';
import { ProtectedPaths } from '../core/policy/protected-paths.ts';
import { type Checkout, textOf } from '../git/checkout.ts';
import type { GuardContext } from './context.ts';
import { guardrailsFor } from './guardrails.ts';

export interface ContextOptions {
  /** Where the action runs. */
  cwd: string;
  /** A folder of the project whose policy applies. Default: `cwd`. */
  project?: string;
  /** Adds that runtime's own guardrails. */
  runtime?: Runtime;
}

export function unusablePolicy(cause: string): RulesealError {
  return new RulesealError(
    'config',
    `The policy at HEAD cannot be used: ${cause}`,
    'Stop, and tell the user. To get out, a person repairs that file, an approver runs `git ruleseal approve`, and they ' +
      'commit it. If a teammate has done so already, `git pull` is enough.',
  );
}

/** Puts a policy together with the facts of this machine. Throws if its rules cannot be read. */
export function makeContext(policy: HeadPolicy, checkout: Checkout | null, options: ContextOptions): GuardContext {
  if (policy.rulesFault) throw unusablePolicy(policy.rulesFault);
  const { cwd, project = cwd, runtime } = options;
  return {
    cwd: resolve(cwd),
    home: homedir(),
    workspace: checkout?.workTree ?? resolve(project),
    gitDir: checkout?.gitDir,
    commonDir: checkout?.commonDir,
    protectedPaths: new ProtectedPaths(policy.config, policy.source, policy.reached),
    ruleFiles: policy.ruleFiles,
    guardrails: guardrailsFor(policy.config, runtime),
    runtime,
    runtimeShell: runtime && policy.config.agents[runtime]?.shell,
    specRules: policy.specRules,
    checks: policy.checks,
    approverKey: (checkout && textOf(anchorPaths(checkout.commonDir).approverKey)) || undefined,
    policySource: policy.source,
    // It searches PATH, and only a refusal needs it.
    get invocation() {
      return checkout ? invocation(checkout.commonDir) : undefined;
    },
  };
}
