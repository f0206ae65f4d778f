// Relates the rules that `audit` lists to checks: those at HEAD, and those that the built-in reader would offer.

import { type Check, kindOf, MAX_CHECKS } from '../../checks/check.ts';
import { describeCheck } from '../../checks/describe.ts';
import type { StoredCheck } from '../../clone/checks.ts';
import { judgeAction } from '../../guard/actions.ts';
import { stopsCall } from '../../guard/checks/examples.ts';
import type { GuardContext } from '../../guard/context.ts';
import { conditionsOf } from '../../offers/likeness.ts';
import type { Source } from '../../offers/offers.ts';
import type { Tested } from '../../offers/vet.ts';
import { escapeRegex } from '../../reader/prose.ts';
import { plainWords } from '../../reader/sentence.ts';
import type { Instruction, ScoredInstruction } from './instructions.ts';
import { actionOf, type Sample } from './samples.ts';

export interface CheckNote {
  description: string;
  reminder?: boolean;
}

interface Suggested {
  suggestions: Array<CheckNote & { content: string }>;
  config: string[];
}

/** Whether a layer stops each of the commands that the check names, so that the check would add nothing. */
async function isRedundant(check: Check, contextFor: (sample: string) => GuardContext): Promise<boolean> {
  const kind = kindOf(check);
  if (kind === 'text' || kind === 'order' || check.folder) return false;
  for (const text of check.stops) {
    if (typeof text !== 'string') return false;
    const access = check.access?.[0] === 'read' ? 'read' : 'write';
    const action = actionOf({ kind: kind === 'path' ? access : 'command', text, config: null });
    if ((await judgeAction(action, contextFor(text))).decision.verdict === 'ALLOW') return false;
  }
  return true;
}

export class Scorecard {
  readonly #sources: ReadonlyMap<string, Source>;
  readonly #stored: ReadonlyArray<StoredCheck & { quote: string; conditions: string }>;
  /** A repository has room for only so many checks, which also bounds the work of testing them. */
  #room: number;

  /** `sources` are the standing instructions. A skill's rules hold for one task, and get no suggestion. */
  constructor(sources: readonly Source[], stored: readonly StoredCheck[]) {
    this.#sources = new Map(sources.map((source) => [source.file.path, source]));
    this.#stored = stored.map((one) => ({
      ...one,
      quote: plainWords(one.check.rule),
      conditions: conditionsOf(one.check),
    }));
    this.#room = MAX_CHECKS - stored.length;
  }

  /** The file's rules with their drafts, and further rules for the sentences that only the reader takes for one. */
  withDrafts(file: string, instructions: readonly Instruction[]): ScoredInstruction[] {
    const rules = instructions.map((rule): ScoredInstruction => ({ ...rule, drafts: [] }));
    const onLine = new Map<number, ScoredInstruction[]>();
    for (const rule of rules)
      for (let line = rule.line; line <= rule.endLine; line++) onLine.set(line, [...(onLine.get(line) ?? []), rule]);
    for (const { line, text, checks } of this.#sources.get(file)?.reading.directives ?? []) {
      const [near = [], words] = [onLine.get(line), plainWords(text)];
      const own =
        near.find(({ body }) => words.includes(plainWords(body))) ??
        near.find((rule) => plainWords(rule.text).includes(words));
      if (own) own.drafts.push(...checks);
      else if (checks.length > 0 || near.length === 0)
        rules.push({
          file,
          line,
          endLine: line,
          text: text.replaceAll('**', ''),
          verdict: checks[0]?.verdict ?? null,
          body: '',
          codeSpans: [],
          drafts: checks,
        });
    }
    return rules.sort((a, b) => a.line - b.line);
  }

  /** The checks that quote the rule, or that stop what its drafts would. */
  checksOf(rule: ScoredInstruction): Array<CheckNote & { path: string }> {
    if (this.#stored.length === 0) return [];
    const folder = this.#sources.get(rule.file)?.file.folder;
    const [text, body] = [plainWords(rule.text), plainWords(rule.body)];
    const drafted = rule.drafts.map((draft) => conditionsOf({ ...draft, folder: folder || undefined }));
    const quotes = rule.drafts.map((draft) => plainWords(draft.rule));
    // The rules of one bullet share its text, and differ in their bodies.
    const isQuoted = (quote: string): boolean =>
      quotes.includes(quote) ||
      // Many sentences end in "edit it".
      (body !== '' && quote.includes(body) && !/^\w+ (?:it|them)\b/.test(body)) ||
      (text.includes(quote) && (body === '' || body.includes(quote)));
    return this.#stored
      .filter(
        ({ check, quote, conditions }) =>
          (check.source === rule.file || (check.folder ?? '') === folder) &&
          (drafted.includes(conditions) || isQuoted(quote)),
      )
      .map(({ path, check }) => ({
        path,
        description: describeCheck(check),
        ...(check.reminder && { reminder: true }),
      }));
  }

  /** What would enforce more of the rule. `open` are its samples that nothing stops. All of it has passed the Vetter. */
  async suggest(
    rule: ScoredInstruction,
    open: readonly Sample[],
    contextFor: (sample: string) => GuardContext,
  ): Promise<Suggested> {
    const source = this.#sources.get(rule.file);
    if (!source || this.#room <= 0) return { suggestions: [], config: [] };
    const paths = this.checksOf(rule).map(({ path }) => path);
    const own = this.#stored.filter(({ path }) => paths.includes(path));
    const drafts: Check[] = [];
    for (const draft of rule.drafts) {
      const check = { ...draft, folder: source.file.folder || undefined };
      const [quote, conditions] = [plainWords(draft.rule), conditionsOf(check)];
      const isThere = own.some(
        (one) => one.conditions === conditions || one.quote.includes(quote) || quote.includes(one.quote),
      );
      if (!isThere && !(await isRedundant(check, contextFor))) drafts.push(draft);
    }
    this.#room -= drafts.length;
    const { passed } = await source.vetter.sort(drafts);
    const config = new Set<string>();
    for (const sample of open)
      if (sample.config && (await this.#vouchesFor(sample, passed, source))) config.add(sample.config);
    return {
      suggestions: passed.map(({ check, content }) => ({ description: describeCheck(check), content })),
      config: [...config],
    };
  }

  /** Config knows no folder and no exception, and it denies a text even inside a word: `npm` stops `pnpm`. */
  async #vouchesFor(sample: Sample, passed: readonly Tested[], { vetter }: Source): Promise<boolean> {
    for (const { check } of passed) {
      if (check.reminder || check.folder || check.except || check.exact || check.line_regex || check.header_regex)
        continue;
      if (!(await stopsCall(check, { action: actionOf(sample) }))) continue;
      if (sample.denied === undefined) return true;
      const excused = (check.unless ?? []).filter((entry) => !/^(?:--dry-run|npm (?:view|info))$/.test(entry));
      const line_regex = [`(?i)${escapeRegex(sample.denied)}`];
      const denial = { rule: check.rule, command: ['*'], line_regex, stops: [sample.text], passes: check.passes };
      if (excused.length === 0 && (await vetter.sort([denial])).passed.length > 0) return true;
    }
    return false;
  }
}
