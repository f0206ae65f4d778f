import type { Edition } from '../baseline.ts';
import type { Guardrails, Runtime } from './guardrails.ts';
import type { ReviewPageSettings } from './review-page.ts';
import type { SandboxSettings } from './sandbox.ts';

/** More signatures for some paths, on top of the general threshold. */
export interface ApprovalRule {
  paths: string[];
  /** Default: every approver. */
  approvers?: string[];
  threshold: number;
}

export interface CriticSettings {
  max_growth_lines: number;
  max_growth_chars: number;
  max_touched_lines: number;
  /** The size at which a spec file may no longer grow. */
  budget_lines?: number;
  budget_chars?: number;
}

/** The keys that say what is protected and who must sign. The step check reads no others. */
export interface CoreConfig {
  version: 1 | 2;
  repo: string;
  baseline: Edition;
  default_branch?: string;
  protect: string[];
  exempt: string[];
  approvals: { threshold: number; rules: ApprovalRule[] };
  spec: string[];
}

/** All of `.ruleseal/config.yaml`, with its defaults filled in. */
export interface Config extends CoreConfig {
  /** With `branches`, an unsigned edit of an instruction file may be committed off the default branch. */
  review?: 'proposals' | 'branches';
  secrets: { inline_allow: boolean; ignore: string[] };
  boundaries: { unmatched: 'ALLOW' | 'ASK_FIRST' };
  critic: CriticSettings;
  /** Only what the file says: `{}` is the baseline. */
  guardrails: Guardrails;
  agents: Partial<Record<Runtime, Guardrails>>;
  sandbox: SandboxSettings;
  review_page?: ReviewPageSettings;
}
