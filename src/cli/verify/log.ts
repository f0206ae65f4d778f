import { relative, resolve, sep } from 'node:path';
import type { Colours } from '../../base/colour.ts';
import { RulesealError } from '../../base/errors.ts';
import { configuredTrust } from '../../core/history/fingerprints.ts';
import { Verifier } from '../../core/history/verifier.ts';
import { diffsOf } from '../../diff/step-diffs.ts';
import { Repository } from '../../git/repository.ts';
import { EXIT, type Report } from '../command.ts';
import { logText } from './log-text.ts';
import { withProgress } from './progress.ts';
import { type LogEntry, ruleLog } from './rule-log.ts';
import { type ShownStep, stepData } from './step-view.ts';

interface LogInput {
  flags: { diff: boolean; limit?: string; head?: string; trust: string[]; decisions: boolean };
  operands: string[];
  colours: Colours;
}

function parseLimit(word: string | undefined): number | undefined {
  if (word === undefined) return undefined;
  if (/^[1-9]\d{0,8}$/.test(word)) return Number(word);
  throw new RulesealError('usage', `--limit must be a whole number above 0, not "${word}".`);
}

function pathFromRoot({ workTree }: Repository, typed: string): string {
  const path = relative(workTree ?? process.cwd(), resolve(typed)).replaceAll(sep, '/');
  if (/^\.\.(?:\/|$)/.test(path)) throw new RulesealError('usage', `${typed} is outside the repository.`);
  return path;
}

export async function runLog({ flags, operands: [typed], colours }: LogInput): Promise<Report> {
  const limit = parseLimit(flags.limit);
  const repo = new Repository();
  if (flags.decisions) {
    if (typed !== undefined || flags.diff || flags.head || flags.trust.length > 0)
      throw new RulesealError('usage', '--decisions takes only --limit and --json.');
    return (await import('../agents/decisions.ts')).showDecisions(repo.commonDir, { colours, limit });
  }
  const path = typed && pathFromRoot(repo, typed);
  const trust = [...flags.trust, ...configuredTrust(repo)];
  const { entries, total, since, warnings } = await withProgress((onProgress) =>
    ruleLog(repo, { head: flags.head, trust, path, limit, onProgress }),
  );
  const verifier = new Verifier(repo, {});
  const shown: ShownStep<LogEntry>[] = [];
  for (const step of entries) shown.push({ step, diffs: flags.diff ? await diffsOf(verifier, step) : undefined });
  return {
    exitCode: EXIT.passed,
    text: logText(shown, total, path, colours),
    data: { entries: shown.map(stepData), total, since },
    warnings,
  };
}
