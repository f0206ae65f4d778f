import { judgeAction } from '../../guard/actions.ts';
import type { GuardContext } from '../../guard/context.ts';
import type { Instruction, ScoredInstruction } from './instructions.ts';
import { actionOf, type Sample, samplesOf } from './samples.ts';
import type { CheckNote, Scorecard } from './scorecard.ts';

export const LAYERS = ['tool-guard', 'sandbox', 'commit-gate', 'verifier'] as const;
export type Layer = (typeof LAYERS)[number];

/** What happens to one action that would break a rule. */
export interface Probe {
  kind: Sample['kind'];
  text: string;
  layers: Layer[];
  /** The tool guard's answer; null where it has no part. */
  guard: 'denies' | 'asks' | null;
}

export interface AuditedRule extends Pick<Instruction, 'file' | 'line' | 'text' | 'verdict'> {
  /** `partial`: some of what the rule forbids is stopped. `not-set-up`: only layers that are absent would stop it. */
  status: 'enforced' | 'partial' | 'not-set-up' | 'prose-only';
  layers: Layer[];
  probes: Probe[];
  /** `enforceable`: a check or a layer that is not there yet would stop more of it. */
  score: 'enforced' | 'enforceable' | 'judgement';
  /** The checks at HEAD that enforce it. */
  checks: Array<CheckNote & { path: string }>;
  /** Checks that would enforce the rest. `content` is the text of a check's file. */
  suggestions: Array<CheckNote & { content: string }>;
  /** Lines for the config that would do as well as one of the suggestions. */
  config: string[];
}

/** The guard gives these rule ids when it cannot read a sample as a command. They do not count as enforcement. */
const NOT_UNDERSTOOD: ReadonlyArray<string | null> = ['unparsed', 'too-complex'];

async function probe(sample: Sample, context: GuardContext): Promise<Probe> {
  const { kind, text } = sample;
  if (kind === 'secret') return { kind, text, layers: ['commit-gate'], guard: null };
  // A sample's path is made up, so the disk cannot tell an edit from a new file.
  if (kind === 'write') context.assumed = { exists: !sample.creates, branch: '' };
  const { decision, ruleId } = await judgeAction(actionOf(sample), context);
  const stopped = decision.verdict !== 'ALLOW' && !NOT_UNDERSTOOD.includes(ruleId);
  const layers: Layer[] = stopped ? ['tool-guard'] : [];
  const isOutside = /^[~/]|^\.\.\//.test(text);
  if (kind === 'write' && !isOutside && context.protectedPaths.protectionOf(text)) {
    layers.push('sandbox', 'commit-gate', 'verifier');
  } else if (kind === 'write' && context.guardrails.read_only) layers.push('sandbox');
  else if (kind === 'read' && isOutside && ruleId === 'credential-read') layers.push('sandbox');
  return { kind, text, layers, guard: stopped ? (decision.verdict === 'NEVER' ? 'denies' : 'asks') : null };
}

/** Puts actions that would break the rule to the engine. `active` are the layers that this clone has set up. */
export async function auditRule(
  rule: ScoredInstruction,
  scorecard: Scorecard,
  contextFor: (sample: string) => GuardContext,
  active: readonly Layer[],
): Promise<AuditedRule> {
  const tried = await Promise.all(
    samplesOf(rule).map(async (sample) => ({ sample, result: await probe(sample, contextFor(sample.text)) })),
  );
  const kept = tried.filter(({ sample, result }) => !sample.doubtful || result.layers.length > 0);
  const probes = kept.map(({ result }) => result);
  const checks = scorecard.checksOf(rule);
  const layers = LAYERS.filter(
    (layer) => probes.some((one) => one.layers.includes(layer)) || (layer === 'tool-guard' && checks.length > 0),
  );
  const held = probes.filter((one) => one.layers.some((layer) => active.includes(layer)));
  const isChecked = checks.length > 0 && active.includes('tool-guard');
  // In "never force push or email a customer", the wording gives a sample for one half only.
  const hasMore =
    (kept.length < tried.length || kept.some(({ sample }) => sample.guessed)) && /,|\b(?:or|and)\b/.test(rule.body);
  const isWhole = held.length === probes.length && (isChecked || (held.length > 0 && !hasMore));
  const open = kept.flatMap(({ sample, result }) => (result.layers.length > 0 ? [] : sample));
  // The commit gate stops a secret. A reminder would only come sooner.
  const isGated = isWhole && probes.length > 0 && probes.every(({ kind }) => kind === 'secret');
  const drafts = rule.drafts.filter(({ reminder }) => !(isGated && reminder));
  const { suggestions, config } = await scorecard.suggest({ ...rule, drafts }, open, contextFor);
  let status: AuditedRule['status'] = isWhole && suggestions.length === 0 ? 'enforced' : 'partial';
  if (held.length === 0 && !isChecked) status = layers.length > 0 ? 'not-set-up' : 'prose-only';
  const canGain = suggestions.length > 0 || status === 'not-set-up';
  const score = status === 'enforced' ? status : canGain ? 'enforceable' : 'judgement';
  const { file, line, text, verdict } = rule;
  return { file, line, text, verdict, status, score, layers, probes, checks, suggestions, config };
}
