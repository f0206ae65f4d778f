import type { PatchResult } from './trial.ts';

/** A trial as the JSON of `critic` and of `propose_rule_change`. */
export function trialData({
  id,
  spec,
  diagnosis,
  cause,
  patch,
  growth,
  refusals,
  evidence: { data },
}: PatchResult): Record<string, unknown> {
  return {
    status: id ? 'saved' : 'refused',
    id,
    spec,
    diagnosis,
    cause,
    patch,
    checks: data?.checks ?? [],
    growth,
    case: data?.case ?? null,
    cases: data?.cases ?? null,
    weakenings: data?.weakenings ?? [],
    refusals,
  };
}
