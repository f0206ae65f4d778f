import type { Guardrails, Runtime, ShellSettings } from '../policy/config/guardrails.ts';
import type { Verdict } from '../policy/decision.ts';
import type { ProtectedPaths } from '../policy/protected-paths.ts';

/** What a boundary's code span stands for, going by its shape and by the verb before it. */
export type Span =
  | { kind: 'command'; text: string /** One of these must be among its arguments. */; targets: string[] }
  | { kind: 'path'; pattern: string; reads: boolean; writes: boolean; removals: boolean };

/** A boundary bullet that names a command or a path. */
export interface SpecRule {
  verdict: Verdict;
  text: string;
  /** The text without its lead-in and advice: its verbs say what a path may not have done to it. */
  body: string;
  source: string;
  spans: readonly Span[];
  /** Patterns of the paths that it leaves out. */
  excepted?: readonly string[];
}

/** The facts that a tool call is judged by. Every path is absolute, unless it says otherwise. */
export interface Scene {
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
  /** The key that `approve` last signed with. */
  approverKey?: string;
  /** The path of the config file, relative to the workspace. */
  policySource: string;
  /** What to type to run ruleseal here. Default: `ruleseal`. */
  invocation?: string;
}
