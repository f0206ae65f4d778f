import type { Platform } from '../base/platform.ts';
import type { SpecRule } from '../boundaries/spec-rule.ts';
import type { CompiledCheck } from '../checks/compile.ts';
import type { Guardrails, Runtime, ShellSettings } from '../core/policy/config/guardrails.ts';
import type { ProtectedPaths } from '../core/policy/protected-paths.ts';
import type { RunMemory } from './checks/findings.ts';

/** The facts that a tool call is judged by. Every path is absolute, unless it says otherwise. */
export interface GuardContext {
  /** Default: the one that ruleseal runs on. */
  platform?: Platform;
  /** Where the tool call runs. */
  cwd: string;
  home: string;
  /** The root of the worktree; outside a repository, the folder that the agent was started in. */
  workspace: string;
  /** This worktree's git folder, and the one that all worktrees share. Absent outside a repository. */
  gitDir?: string;
  commonDir?: string;
  protectedPaths: ProtectedPaths;
  /** The paths of the trusted rule state, relative to the workspace. They say which folders hold rule files. */
  ruleFiles: readonly string[];
  /** The general guardrails, tightened by the runtime's. `shell` is the general section. */
  guardrails: Guardrails;
  runtime?: Runtime;
  /** `agents.<runtime>.shell`. A command must pass this as well, so a runtime's list can't widen the general one. */
  runtimeShell?: ShellSettings;
  specRules: readonly SpecRule[];
  checks?: readonly CompiledCheck[];
  /** Without it, every reminder is a first one, and no file has been edited yet. */
  memory?: RunMemory;
  /** For trying a check with no repository: whether a file that is written exists, its text, and the current branch. */
  assumed?: { exists: boolean; text?: string; branch: string };
  /** The key that `approve` last signed with. */
  approverKey?: string;
  /** The path of the config file, relative to the workspace. */
  policySource: string;
  /** What to type to run ruleseal here. Default: `ruleseal`. */
  invocation?: string;
}
