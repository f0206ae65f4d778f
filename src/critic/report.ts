import type { PatchResult } from './trial.ts';

/** A trial as the JSON of `critic` and of `propose_rule_change`. */
export function trialData({
  id,
  spec,
  diagnosis,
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
    patch,
    growth,
    case: data?.case ?? null,
    cases: data?.cases ?? null,
    weakenings: data?.weakenings ?? [],
    refusals,
  };
}
