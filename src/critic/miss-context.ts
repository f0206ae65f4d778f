import type { Verdict } from '../base/decision.ts';
import { RulesealError } from '../base/errors.ts';
import type { BoundaryCase } from '../boundaries/cases.ts';
import { type BoundaryDecision, judgeBoundary } from '../boundaries/judge.ts';
import type { Clone } from '../clone/clone.ts';
import { readConfig } from '../clone/config.ts';
import { readRulebook, type SpecRules } from '../clone/rulebook.ts';
import { readCases, readText, type TextFile } from '../clone/specs.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import type { CriticSettings } from '../core/policy/config/types.ts';
import { foldPath } from '../core/policy/fold.ts';
import { MAX_REASON_CHARACTERS } from '../core/policy/limits.ts';
import { findInstructionFiles } from '../offers/sources.ts';
import type { InstructionFile } from '../reader/reading.ts';
import type { CallCase } from '../review/call-case.ts';
import { redactSecrets } from '../secrets/redact.ts';

/** A miss, as someone reports it. */
export interface Miss {
  miss: string;
  /** The one spec file to patch. Default: any. */
  spec?: string | undefined;
  action?: string | undefined;
  recipient?: string | undefined;
  expect?: Verdict | undefined;
  /** The tool call that was misjudged, in place of an action. */
  call?: CallCase | undefined;
  /** The agent that made it. */
  agent?: string | undefined;
}

export type SpecFile = Pick<TextFile, 'names' | 'path' | 'bytes' | 'text'>;

/** A miss with all that HEAD says about it. Its text has no secret, since it is sent out and committed. */
export interface MissContext {
  clone: Clone;
  head: Snapshot;
  miss: string;
  /** The action that was misjudged, and the decision that it gets now. */
  example: { case: BoundaryCase; decision: BoundaryDecision } | null;
  call: CallCase | null;
  rulebook: SpecRules;
  /** The instruction files that may be patched, the one that agents read first. */
  sources: InstructionFile[];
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
  const hasSpec = present.some((file) => configured.some((name) => isNamed(file, name)));
  const candidates = hasSpec ? present : [...present, ...absent.slice(0, 1)];
  const [first, ...rest] = wanted
    ? [...present, ...absent].filter((spec) => isNamed(spec, wanted)).slice(0, 1)
    : candidates;
  if (first) return [first, ...rest];
  const accepted = [...new Set([...configured, ...present.map(({ path }) => path)])];
  throw new RulesealError(
    'usage',
    wanted ? `${wanted} is not a spec file. Accepted: ${accepted.join(', ')}.` : 'The config names no spec file.',
    'The critic patches only instruction files, and the files under `spec` in the config.',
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

const FIRST_FILE = 'AGENTS.md';
const OWN_FILE: Record<string, RegExp> = { claude: /(?:^|\/)claude\.md$/i, gemini: /(?:^|\/)gemini\.md$/i };
const USUAL_FILES = [
  /^agents\.md$/i,
  /^(?:\.claude\/)?claude\.md$/i,
  /^gemini\.md$|copilot-instructions/i,
  /agents?\.md$/i,
];

/** The file that agents read comes first. One that only points to another, and soul.md, which none loads, come last. */
function byReadership(sources: readonly InstructionFile[], agent = ''): InstructionFile[] {
  const pointsOn = ({ path, text }: InstructionFile): boolean =>
    sources.some(
      (other) =>
        other.path !== path &&
        !other.folder &&
        (text.includes(`@${other.path}`) || text.length < 400) &&
        text.includes(other.path) &&
        /agents\.md$|claude\.md$/i.test(other.path),
    );
  const rank = (file: InstructionFile): number => {
    if (file.folder || file.files) return 9;
    if (/^soul\.md$/i.test(file.path)) return 8;
    if (pointsOn(file)) return 7;
    const usual = USUAL_FILES.findIndex((name) => name.test(file.path));
    return OWN_FILE[agent]?.test(file.path) ? -1 : usual < 0 ? 6 : usual;
  };
  return sources.toSorted((a, b) => rank(a) - rank(b));
}

function withoutSecrets(call: CallCase): CallCase {
  const { subject, text } = call;
  return { ...call, subject: redactSecrets(subject).text, ...(text ? { text: redactSecrets(text).text } : {}) };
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
  const example = report.call && !report.action ? null : caseOf(report);
  const sources = byReadership((await findInstructionFiles(clone.reader, head)).sources, report.agent);
  const texts = await Promise.all(sources.map(({ path }) => readText(clone.reader, head.tree, path)));
  const files = texts.flatMap((file) => (file ? (rulebook.specs.find(({ path }) => path === file.path) ?? file) : []));
  // Only a spec answers `boundary`, so an action's rule goes there.
  const isForBoundary = example && !report.spec;
  const specs = specsFor(
    // No agent loads soul.md, so a project with no instruction file starts one that they do.
    report.call && !example && !report.spec && sources.length === 0 ? [FIRST_FILE] : spec,
    isForBoundary ? rulebook.specs : [...new Set([...files, ...rulebook.specs])],
    report.spec,
  );
  return {
    clone,
    head,
    miss: redactSecrets(report.miss.trim()).text.slice(0, MAX_REASON_CHARACTERS),
    example: example && { case: example, decision: judgeBoundary(rulebook, example) },
    rulebook,
    call: report.call ? withoutSecrets(report.call) : null,
    sources: sources.filter(({ path }) => specs.some((one) => one.path === path)),
    specs,
    cap: critic,
  };
}
