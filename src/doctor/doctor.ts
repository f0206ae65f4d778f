import { invocation } from '../anchor/invocation.ts';
import { messageOf, RulesealError } from '../base/errors.ts';
import type { Clone } from '../clone/clone.ts';
import { readConfig } from '../clone/config.ts';
import { parseFingerprints } from '../core/history/fingerprints.ts';
import { CONFIG_PATHS } from '../core/policy/layout.ts';
import { policyFaults } from '../gate/policy-faults.ts';
import { checkApprovers } from './approvers.ts';
import { type Check, fail, type Patient } from './check.ts';
import { checkSentences } from './checks.ts';
import { checkGate } from './gate.ts';
import { checkGuards } from './guard.ts';
import { checkHistory } from './history.ts';
import { repair } from './repair.ts';
import { checkRuleFiles } from './rule-files.ts';
import { checkSandbox } from './sandbox.ts';
import { readerOf } from './work-tree.ts';

export interface Diagnosis {
  /** False if any check failed. */
  ok: boolean;
  checks: Check[];
  /** What `fix` did. */
  repairs: string[];
}

export interface DoctorOptions {
  /** First repair what needs no approval. */
  fix?: boolean;
  /** Fingerprints of the keys that may have adopted ruleseal, beside the clone's `ruleseal.trust`. */
  trust?: readonly string[];
}

function nextOf(error: unknown, otherwise: string): string {
  return (error instanceof RulesealError && error.next) || otherwise;
}

function lackOfPolicy(clone: Clone, fault: Error | null, ruleseal: string): Check {
  const rest = 'Nothing else was checked.';
  if (fault) return fail('policy', `HEAD's policy is broken: ${fault.message} ${rest}`, nextOf(fault, 'Repair it.'));
  const begun = CONFIG_PATHS.some((path) => readerOf(clone.repo.root)(path) !== null);
  const fix = begun ? `Run \`${ruleseal} approve\`, and commit.` : `Run \`${ruleseal} init\`.`;
  return fail('policy', `HEAD has no policy, so no rule file is sealed. ${rest}`, fix);
}

/** Tests each layer by using it. Without `fix`, the working tree, the index, the refs and the hooks stay as they are. */
export async function diagnose(clone: Clone, options: DoctorOptions = {}): Promise<Diagnosis> {
  const trust = parseFingerprints(options.trust ?? []);
  if (!clone.repo.workTree) {
    const next =
      'On a server, `ruleseal install --server` repairs the hook, and `ruleseal verify --all` checks history.';
    throw new RulesealError('usage', 'doctor tests a clone, and there is no working tree here.', next);
  }
  const head = await clone.head();
  const { policy, fault } = head.snapshot;
  const repairs = options.fix && (policy || fault) ? repair(clone.repo) : [];
  const ruleseal = invocation(clone.repo.commonDir);
  if (!policy) return { ok: false, checks: [lackOfPolicy(clone, fault, ruleseal)], repairs };
  const faults = await policyFaults(clone, head.snapshot);
  const broken = faults.find(({ path, isFatal }) => isFatal && path === policy.configPath);
  if (broken) return { ok: false, checks: [lackOfPolicy(clone, broken.error, ruleseal)], repairs };
  const config = { ...policy.config, ...(await readConfig(clone.reader, head.snapshot, clone.cache)) };

  const layers: Record<string, (patient: Patient) => Check[] | Promise<Check[]>> = {
    gate: checkGate,
    guard: checkGuards,
    sandbox: checkSandbox,
    verifier: (patient) => checkHistory(patient, trust),
    approvers: checkApprovers,
    rules: async (patient) => [...(await checkRuleFiles(patient)), ...(await checkSentences(patient))],
  };
  const checks = faults.map(({ error }) =>
    fail(
      'policy.usable',
      error.message,
      `${nextOf(error, 'Correct it.')} Then stage it, and run \`${ruleseal} approve\`.`,
    ),
  );
  for (const [id, check] of Object.entries(layers)) {
    try {
      checks.push(...(await check({ clone, head, policy: { ...policy, config }, ruleseal })));
    } catch (error) {
      checks.push(fail(id, `This could not be checked: ${messageOf(error)}`, nextOf(error, 'Remove that cause.')));
    }
  }
  return { ok: checks.every(({ status }) => status !== 'fail'), checks, repairs };
}
