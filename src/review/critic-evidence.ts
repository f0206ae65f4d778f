import { isStricter, type Verdict } from '../base/decision.ts';
import { RulesealError } from '../base/errors.ts';
import { count } from '../base/text.ts';
import { capRefusals, type Growth, measureGrowth, signed } from '../boundaries/cap.ts';
import {
  type BoundaryCase,
  caseFrom,
  describeAction,
  formatCase,
  type RecordedCase,
  sameQuestion,
} from '../boundaries/cases.ts';
import { bulletRefusals, dropsObligation, weakenings } from '../boundaries/compare.ts';
import { judgeBoundary, type Rulebook } from '../boundaries/judge.ts';
import { describeFailure, replayCase } from '../boundaries/replay.ts';
import { readCheck } from '../clone/checks.ts';
import type { Clone } from '../clone/clone.ts';
import { readConfig } from '../clone/config.ts';
import { readRulebook } from '../clone/rulebook.ts';
import { readCases, readText } from '../clone/specs.ts';
import { ruleChanges, type Snapshot } from '../core/approval/snapshot.ts';
import { isInstructionFile } from '../core/policy/imports.ts';
import { CASES_PATH, isCheckPath } from '../core/policy/layout.ts';
import { askGuard, type CallCase, describeCall, isAnswered } from './call-case.ts';

const grown = (amount: number, unit: string): string => `${signed(amount)} ${unit}${Math.abs(amount) === 1 ? '' : 's'}`;

export interface EvidenceData {
  growth: Growth;
  /** The proposal's own case, with its verdict before and after the patch. */
  case: (BoundaryCase & { before: Verdict; after: Verdict }) | null;
  /** The case is a tool call, and the tool guard gave its verdicts. */
  byGuard: boolean;
  /** The check files that the patch adds, changes or drops. */
  checks: string[];
  /** The recorded cases: how many there are, and how many the patched spec answers rightly. */
  cases: { total: number; passed: number };
  weakenings: string[];
  refusals: string[];
}

export interface CriticEvidence {
  /** Why the patch must not be signed, each as a clause: "it touches 9 lines; the cap is 8". */
  refusals: string[];
  /** The evidence in words. It quotes the spec, so it goes through `visible` before it is printed. */
  lines: string[];
  /** Null if the patched files could not be read. */
  data: EvidenceData | null;
}

/** What a proposal says of itself. None of it is trusted: it only names what to test. */
interface Claim {
  spec: string;
  case?: unknown;
  call?: CallCase | undefined;
}

/** The cases file may gain the proposal's own case, and nothing else. */
function casesFileRefusals(before: string, after: string, added: BoundaryCase | null): string[] {
  const gained = after.startsWith(before.trimEnd()) ? after.slice(before.trimEnd().length).trim() : null;
  const expected = gained === '' || (added && gained === formatCase(added));
  return expected ? [] : [`it changes ${CASES_PATH} by more than its own case`];
}

function replay(recorded: RecordedCase[], added: BoundaryCase | null, before: Rulebook, after: Rulebook) {
  const failures = recorded.map((example) => replayCase(after, example)).filter(({ passed }) => !passed);
  // A case that was already failing is no fault of this patch, unless the patch's own case contradicts it.
  const refusals = failures
    .filter((failure) => replayCase(before, failure).passed || (added && sameQuestion(added, failure)))
    .map((failure) => `it breaks the case at ${CASES_PATH}:${failure.line}: ${describeFailure(failure)}`);
  const own = added ? replayCase(after, added) : null;
  if (own && !own.passed) refusals.unshift(`it does not fix the miss: ${describeFailure(own)}`);
  return {
    refusals,
    cases: { total: recorded.length, passed: recorded.length - failures.length },
    case: added && own ? { ...added, before: judgeBoundary(before, added).verdict, after: own.decision.verdict } : null,
  };
}

async function tryCall(clone: Clone, call: CallCase, before: Snapshot, after: Snapshot) {
  const was = (await askGuard(clone, before, call)).decision.verdict;
  const is = (await askGuard(clone, after, call)).decision.verdict;
  const action = describeCall(call);
  const wanted = call.expect ? `, not ${call.expect}` : '';
  return {
    case: { action, expect: call.expect ?? is, before: was, after: is },
    refusals: isAnswered(call, is) ? [] : [`it does not fix the miss: the guard gives "${action}" ${is}${wanted}`],
  };
}

/** A patch may bring the checks of the file that it patches, and no others. */
async function isOwnCheck(clone: Clone, path: string, source: string, sides: readonly Snapshot[]): Promise<boolean> {
  if (!isCheckPath(path)) return false;
  const present = sides.filter(({ files }) => files.has(path));
  const stored = await Promise.all(present.map((side) => readCheck(clone.reader, side, path)));
  return stored.every(({ check }) => check.source === source);
}

async function gather(clone: Clone, claim: Claim, before: Snapshot, after: Snapshot): Promise<EvidenceData> {
  const [old, next] = [await readRulebook(clone.reader, before), await readRulebook(clone.reader, after)];
  const [oldCases, nextCases] = [await readCases(clone.reader, before), await readCases(clone.reader, after)];
  const isClaimed = ({ path, names }: { path: string; names: string[] }): boolean =>
    [path, ...names].includes(claim.spec);
  const instructions = (side: Snapshot) =>
    after.files.has(claim.spec) && isInstructionFile(claim.spec) ? readText(clone.reader, side.tree, claim.spec) : null;
  const oldSpec = old.specs.find(isClaimed) ?? (await instructions(before));
  const spec = next.specs.find(isClaimed) ?? (await instructions(after));
  const [oldText, text] = [oldSpec?.text ?? '', spec?.text ?? ''];
  const editable = [spec?.path, nextCases.file?.path];
  const [checks, strays]: [string[], string[]] = [[], []];
  const loosened: string[] = [];
  for (const { path, kind } of await ruleChanges(before, after)) {
    if (await isOwnCheck(clone, path, spec?.path ?? claim.spec, [before, after])) {
      checks.push(path);
      if (!after.files.has(path)) loosened.push(`${path} is dropped`);
    } else if (!editable.includes(path) || (kind !== 'modified' && kind !== 'added')) strays.push(path);
  }
  const tried = claim.call && (await tryCall(clone, claim.call, before, after));
  if (tried && isStricter(tried.case.before, tried.case.after))
    loosened.push(`"${tried.case.action}" no longer gets ${tried.case.before}`);
  const added = claim.case ? caseFrom(claim.case, "the proposal's case") : null;
  const growth = measureGrowth(oldText, text);
  const replayed = replay(oldCases.cases, added, old, next);
  const weakened = [...weakenings(old, next), ...loosened];
  if (weakened.length === 0 && dropsObligation(oldText, text))
    weakened.push(`${claim.spec} loses a "never", "must", "always" or "ask first"`);
  const refusals = [
    ...(spec ? [] : [`${claim.spec} is not a spec file`]),
    ...(spec && oldText === text && checks.length === 0 ? [`it does not change ${claim.spec}`] : []),
    ...(strays.length > 0 ? [`it may change one spec file only, and it changes ${strays.join(', ')}`] : []),
    ...after.problems
      .filter(({ message }) => !before.problems.some((known) => known.message === message))
      .map(({ message }) => message),
    ...capRefusals(growth, text, (await readConfig(clone.reader, before)).critic),
    ...bulletRefusals(old, next),
    ...casesFileRefusals(oldCases.file?.text ?? '', nextCases.file?.text ?? '', added),
    ...(tried?.refusals ?? []),
    ...replayed.refusals,
  ];
  const own = { case: tried?.case ?? replayed.case, byGuard: Boolean(tried), checks };
  return { growth, ...own, cases: replayed.cases, weakenings: weakened, refusals };
}

function linesOf({ growth, cases, weakenings, case: own, byGuard }: EvidenceData): string[] {
  return [
    `growth: ${grown(growth.lines, 'line')}, ${grown(growth.characters, 'character')}, ${count(growth.touched, 'line')} touched`,
    own
      ? `case: ${describeAction(own)} was ${own.before}, is now ${own.after}, says ${byGuard ? 'the tool guard' : '`boundary`; the tool guard was not asked'}`
      : 'case: none, so the fix itself is untested',
    `recorded cases: ${cases.total > 0 ? `${cases.passed} of ${cases.total} pass` : 'none yet'}`,
    ...weakenings.map((weakening) => `weakens: ${weakening}`),
  ];
}

/** Measures a critic's patch against the cap of `before`, and replays the cases. `after` is the patched tree. */
export async function criticEvidence(
  clone: Clone,
  claim: Claim,
  before: Snapshot,
  after: Snapshot,
): Promise<CriticEvidence> {
  // A fault that was there before the patch is bad configuration, not a reason to refuse it.
  await readRulebook(clone.reader, before);
  await readCases(clone.reader, before);
  try {
    const data = await gather(clone, claim, before, after);
    return { refusals: data.refusals, lines: linesOf(data), data };
  } catch (error) {
    if (!(error instanceof RulesealError) || !['config', 'format', 'limit', 'usage'].includes(error.code)) throw error;
    return { refusals: [`it cannot be tested: ${error.message}`], lines: [], data: null };
  }
}
