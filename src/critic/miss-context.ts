import type { Verdict } from '../base/decision.ts';
import { RulesealError } from '../base/errors.ts';
import type { BoundaryCase } from '../boundaries/cases.ts';
import { type BoundaryDecision, judgeBoundary } from '../boundaries/judge.ts';
import type { Clone } from '../clone/clone.ts';
import { readConfig } from '../clone/config.ts';
import { readRulebook, type SpecRules } from '../clone/rulebook.ts';
import { readCases, type TextFile } from '../clone/specs.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import type { CriticSettings } from '../core/policy/config/types.ts';
import { foldPath } from '../core/policy/fold.ts';
import { MAX_REASON_CHARACTERS } from '../core/policy/limits.ts';
import { redactSecrets } from '../secrets/redact.ts';

/** A miss, as someone reports it. */
export interface Miss {
  miss: string;
  /** The one spec file to patch. Default: any. */
  spec?: string | undefined;
  action?: string | undefined;
  recipient?: string | undefined;
  expect?: Verdict | undefined;
}

export type SpecFile = Pick<TextFile, 'names' | 'path' | 'bytes' | 'text'>;

/** A miss with all that HEAD says about it. Its text has no secret, since it is sent out and committed. */
export interface MissContext {
  clone: Clone;
  head: Snapshot;
  miss: string;
  /** The action that was misjudged, and the decision that it gets now. */
  example: { case: BoundaryCase; decision: BoundaryDecision } | null;
  rulebook: SpecRules;
  /** The files that may be patched; never empty. A spec that doesn't exist yet has no text. */
  specs: [SpecFile, ...SpecFile[]];
  cap: CriticSettings;
}

/** Whether a name, from a flag or a diff's header, stands for this file. */
export function isNamed({ names, path }: SpecFile, name: string): boolean {
  const given = [name, name.replace(/^[abiw]\//, '')].map((one) => foldPath(one.replace(/^\.\//, '')));
  return [path, ...names].some((known) => given.includes(foldPath(known)));
}

function specsFor(
  configured: readonly string[],
  present: readonly SpecFile[],
  wanted: string | undefined,
): MissContext['specs'] {
  const absent = configured.map((path) => ({ names: [path], path, bytes: Buffer.alloc(0), text: '' }));
  const candidates = present.length > 0 ? present : absent.slice(0, 1);
  const [first, ...rest] = wanted
    ? [...present, ...absent].filter((spec) => isNamed(spec, wanted)).slice(0, 1)
    : candidates;
  if (first) return [first, ...rest];
  throw new RulesealError(
    'usage',
    wanted ? `${wanted} is not a spec file. Accepted: ${configured.join(', ')}.` : 'The config names no spec file.',
    'The critic patches only the files under `spec` in the config.',
  );
}

function caseOf({ action, recipient, expect }: Miss): BoundaryCase | null {
  const clean = (text: string): string => redactSecrets(text).text.replace(/\s+/g, ' ').trim();
  if (action && expect)
    return { action: clean(action), ...(recipient?.trim() ? { recipient: clean(recipient) } : {}), expect };
  if (!action && !expect && !recipient) return null;
  throw new RulesealError(
    'usage',
    'A case needs both an action and the verdict to expect.',
    'Give both (--action and --expect), or neither.',
  );
}

export async function openInquiry(clone: Clone, head: Snapshot, report: Miss): Promise<MissContext> {
  if (head.fault) throw head.fault;
  if (!head.policy)
    throw new RulesealError('no-policy', 'HEAD has no ruleseal policy.', 'Run `ruleseal init`, and commit.');
  if (!report.miss.trim() || report.miss.length > MAX_REASON_CHARACTERS)
    throw new RulesealError('usage', `A miss must have 1 to ${MAX_REASON_CHARACTERS} characters.`);
  const { spec, critic } = await readConfig(clone.reader, head);
  const rulebook = await readRulebook(clone.reader, head);
  // A broken cases file would fail every patch, so it is reported before a model is asked for one.
  await readCases(clone.reader, head);
  const example = caseOf(report);
  return {
    clone,
    head,
    miss: redactSecrets(report.miss.trim()).text.slice(0, MAX_REASON_CHARACTERS),
    example: example && { case: example, decision: judgeBoundary(rulebook, example) },
    rulebook,
    specs: specsFor(spec, rulebook.specs, report.spec),
    cap: critic,
  };
}
