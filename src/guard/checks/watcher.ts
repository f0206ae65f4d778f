import { onDemand } from '../../base/on-demand.ts';
import { DEFAULT_ACCESS, type FileAccess } from '../../checks/check.ts';
import type { CompiledCheck } from '../../checks/compile.ts';
import { GENERATED_HEADER } from '../../checks/generated.ts';
import { foldPath } from '../../core/policy/fold.ts';
import { isRecordPath, isWithin } from '../../core/policy/layout.ts';
import { PathPatterns } from '../../core/policy/patterns.ts';
import { isRead, type TraceEntry } from '../../shell/files.ts';
import { STAR, shown } from '../../shell/marks.ts';
import type { GuardContext } from '../context.ts';
import { AnchoredPatterns } from '../paths/anchored.ts';
import type { PathJudge, PathUse, TextWrite } from '../paths/judge.ts';
import { type Breach, findingOfBreach, keyOf, type OrderEvent } from './findings.ts';
import { LineChanges } from './line-changes.ts';
import { asTest, beforeRustTests, isRust } from './rust-tests.ts';
import { findBreach, firstMatch, mayBreak, withoutReformatted } from './text.ts';

const committed = onDemand(() => import('./committed.ts'));

/** Writing one of these does not make a lint or a test run due again. */
const BY_PRODUCT = /(?:^|\/)(?:\.git|node_modules|tmp)\/|\.(?:log|out|tmp)$/;

const VENDORED = /(?:^|\/)(?:vendor|third[-_]party|node_modules)\//;

/** Enough for a licence, and the line after it. */
const HEADER_LENGTH = 2000;

const patternCache = new WeakMap<readonly string[], PathPatterns>();

function covers(patterns: readonly string[], relative: string): boolean {
  const compiled = patternCache.get(patterns) ?? new PathPatterns(patterns);
  patternCache.set(patterns, compiled);
  return compiled.find(relative) !== undefined;
}

/** Whether a file is within the `folder`, `in` and `except` of a check. */
function isInScope(check: CompiledCheck, relative: string): boolean {
  if (check.folder && !isWithin(foldPath(relative), foldPath(check.folder))) return false;
  return (!check.in || covers(check.in, relative)) && !(check.except && covers(check.except, relative));
}

function fitsFile({ name_regex, header_regex }: CompiledCheck, path: string, header: () => string): boolean {
  if (name_regex && !firstMatch(name_regex, path.replace(/.*\//s, ''))) return false;
  return !header_regex || firstMatch(header_regex, header()) !== undefined;
}

/** Watches what one action does to files, and collects the checks that it breaks. `commands.ts` adds its commands. */
export class CheckWatcher {
  readonly checks: readonly CompiledCheck[];
  readonly breaches: Breach[] = [];
  /** In the order in which they would happen. */
  readonly orderEvents: OrderEvent[] = [];
  readonly changes = new LineChanges();
  readonly #context: GuardContext;
  readonly #paths: PathJudge;

  constructor(context: GuardContext, paths: PathJudge) {
    this.checks = context.checks ?? [];
    this.#context = context;
    this.#paths = paths;
    const watchesReads = this.checks.some(({ access }) => access?.includes('read'));
    (watchesReads ? paths.checks : paths.changeChecks).push((use) => void this.#seePath(use));
    paths.textChecks.push((write) => void this.#seeText(write));
  }

  isDue(name: string): boolean {
    const last = this.orderEvents.findLast(([other]) => other === name);
    return last ? last[1] === 'edited' : (this.#context.memory?.isDue(name) ?? false);
  }

  /** Judges what a commit adds to a file. The agent could not mend what a generator or a vendor wrote. */
  seeCommitted(root: string, path: string, { added, replaced }: { added: string[]; replaced: string[] }): void {
    const before = this.breaches.length;
    this.#seeLines(added.join('\n'), { shown: path, relatives: () => [path], addedLines: () => added }, replaced);
    if (this.breaches.length > before && this.#isMadeElsewhere(root, path)) this.breaches.length = before;
  }

  #isMadeElsewhere(root: string, relative: string): boolean {
    const header = this.#headerOf(`${root}/${relative}`);
    if (VENDORED.test(relative) || new RegExp(GENERATED_HEADER, 'im').test(header)) return true;
    return this.checks.some(
      (check) =>
        check.path &&
        !check.committed &&
        check.verdict === 'NEVER' &&
        (check.access ?? DEFAULT_ACCESS).includes('edit') &&
        covers(check.path, relative) &&
        isInScope(check, relative) &&
        fitsFile(check, relative, () => header),
    );
  }

  /** `relatives` and `addedLines` are called only if a check may be broken. Only a commit has `replaced` lines. */
  #seeLines(text: string, file: Pick<TextWrite, 'shown' | 'relatives' | 'addedLines'>, replaced?: string[]): void {
    let lower: string | undefined;
    let lines: string[] | undefined;
    for (const check of this.checks) {
      if (check.kind !== 'text') continue;
      lower ??= text.toLowerCase();
      if (!mayBreak(check, text, lower)) continue;
      if (!file.relatives().some((relative) => this.#isWork(relative) && isInScope(check, relative))) continue;
      lines ??= file.addedLines();
      const sparesTests = file.relatives().every((relative) => isRust(relative) && !isInScope(check, asTest(relative)));
      const found = findBreach(
        withoutReformatted(sparesTests ? beforeRustTests(lines) : lines, replaced ?? [], check),
        check,
      );
      if (!found) continue;
      const reason = `it ${replaced ? 'commits' : 'adds'} a line with ${found.holds} to ${file.shown}`;
      this.breaches.push({ check, reason, step: { kind: 'write', text: file.shown }, detail: found.line });
    }
  }

  /** A step for each breach, and the keys of the reminders among them that are new. Reminders come last. */
  conclude(): { steps: TraceEntry[]; reminders: string[] } {
    const distinct = new Map(this.breaches.slice(0, 200).map((breach) => [keyOf(breach), breach]));
    const firm = this.breaches.slice(200).find(({ check }) => !check.reminder);
    if (firm) distinct.set(keyOf(firm), firm);
    const reminders: string[] = [];
    const steps = [...distinct].map(([key, breach]): TraceEntry => {
      const isRepeated = Boolean(breach.check.reminder && this.#context.memory?.wasReminded(key));
      if (breach.check.reminder && !isRepeated) reminders.push(key);
      return { ...breach.step, depth: 0, finding: findingOfBreach(breach, isRepeated) };
    });
    return {
      steps: steps.sort((a, b) => Number(a.finding?.reminder ?? 0) - Number(b.finding?.reminder ?? 0)),
      reminders,
    };
  }

  /** A rule file or a proposal may quote the very text that a check forbids. */
  #isWork(relative: string): boolean {
    const protection = this.#context.protectedPaths.protectionOf(relative);
    return !isRecordPath(relative) && (!protection || protection.kind === 'protect');
  }

  #seeText(write: TextWrite): void {
    if (!this.checks.some(({ kind }) => kind === 'text')) return;
    // An edit can make the forbidden text out of its own and what stands beside it.
    const isWhole = write.changes.every(({ replaces, byLine }) => !replaces || byLine);
    const added = isWhole ? undefined : write.addedLines();
    const text = (added ?? write.changes.map((change) => change.text)).join('\n');
    this.#seeLines(text, { ...write, addedLines: () => added ?? write.addedLines() });
  }

  #accessOf({ access, path }: PathUse): FileAccess | undefined {
    if (isRead(access)) return 'read';
    if (access.startsWith('delete')) return 'delete';
    if (access !== 'write' && access !== 'link') return undefined;
    return (this.#context.assumed?.exists ?? this.#paths.kindOf(path)) ? 'edit' : 'create';
  }

  #isCommitted({ path, unplaced }: PathUse): boolean {
    return this.#context.assumed?.exists ?? (unplaced || committed().isCommitted(path, this.#paths.platform));
  }

  #headerOf(path: string): string {
    const { assumed } = this.#context;
    const text = assumed ? assumed.text : this.#paths.textOf(path);
    return (text ?? '').slice(0, HEADER_LENGTH).trimStart();
  }

  #seePath(use: PathUse): void {
    if (use.access === 'name' || use.access === 'create' || use.access === 'restrict') return;
    this.changes.see(use);
    const folded = foldPath(use.path);
    const isEdit = !isRead(use.access) && use.real;
    for (const check of this.checks) {
      if (check.kind === 'order' && isEdit) {
        const counts = use.relatives.some((relative) => !BY_PRODUCT.test(relative) && isInScope(check, relative));
        if (counts) this.orderEvents.push([check.name, 'edited']);
      }
      const mayReach = use.access === 'delete-tree' || check.pathNeedles?.some((needle) => folded.includes(needle));
      if (!check.path || !mayReach) continue;
      const access = this.#accessOf(use);
      if (!access || !(check.access ?? DEFAULT_ACCESS).includes(access)) continue;
      if (!new AnchoredPatterns(check.path, this.#paths).isReachedBy(use)) continue;
      // The files that a glob matches are judged too, each by itself.
      if (use.relatives.some((relative) => check.except && covers(check.except, relative.replaceAll(STAR, ''))))
        continue;
      if (!fitsFile(check, use.path, () => this.#headerOf(use.path))) continue;
      if (check.committed && !this.#isCommitted(use)) continue;
      const step = { kind: use.access, text: shown(this.#paths.show(use.path)) };
      this.breaches.push({ check, reason: shown(use.reason), step });
    }
  }
}
