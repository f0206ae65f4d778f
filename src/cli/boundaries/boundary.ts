import type { Colours } from '../../base/colour.ts';
import { RulesealError } from '../../base/errors.ts';
import { readIfPresent } from '../../base/files.ts';
import { decodeLoosely } from '../../base/text.ts';
import { judgeBoundary } from '../../boundaries/judge.ts';
import { replayCase } from '../../boundaries/replay.ts';
import { readRulebook, withSignedRules } from '../../clone/rulebook.ts';
import { readCases, specNames, type TextFile } from '../../clone/specs.ts';
import { CASES_PATH } from '../../core/policy/layout.ts';
import type { Repository } from '../../git/repository.ts';
import { EXIT, exitCodeOf, type Report } from '../command.ts';
import { decisionText, replayText, rulesText } from './wording.ts';

interface Request {
  action: string | undefined;
  recipient: string | undefined;
  list: boolean;
  test: boolean;
}

/** Warns of uncommitted edits to a spec, since the verdict comes from HEAD. */
function uncommitted(
  { workTree }: Repository,
  files: ReadonlyArray<Pick<TextFile, 'path'> & { bytes?: Buffer }>,
): string[] {
  const plain = (bytes: Buffer): string => decodeLoosely(bytes).replaceAll('\r', '');
  return files.flatMap(({ path, bytes }) => {
    const current = workTree && readIfPresent(`${workTree}/${path}`);
    if (!current || (bytes && plain(current) === plain(bytes))) return [];
    return `${path} has changes that are not committed. They count once they are approved and committed.`;
  });
}

export function runBoundary({ action, recipient, list, test }: Request, colours: Colours): Promise<Report> {
  if ([action !== undefined, list, test].filter(Boolean).length !== 1 || (recipient && action === undefined))
    throw new RulesealError(
      'usage',
      'boundary needs exactly one of ACTION (with any --recipient), --list and --test.',
      'See `ruleseal boundary --help`.',
    );
  return withSignedRules(undefined, async (clone, head) => {
    const rulebook = await readRulebook(clone.reader, head);
    const { specs, rules, unclassified } = rulebook;
    const absent = specNames(head).filter((name) => !specs.some(({ names }) => names.includes(name)));
    const warnings = [
      ...rulebook.warnings,
      ...uncommitted(clone.repo, [...specs, ...absent.map((path) => ({ path }))]),
    ];
    if (action !== undefined) {
      const decision = judgeBoundary(rulebook, { action, recipient });
      return {
        exitCode: exitCodeOf(decision.verdict),
        text: decisionText(decision, colours),
        data: decision,
        warnings,
      };
    }
    if (list) {
      const data = {
        rules: rules.map(({ verdict, text, source, line }) => ({ verdict, rule: text, source, line })),
        unclassified,
      };
      return { exitCode: EXIT.passed, text: rulesText(rules, colours), data, warnings };
    }
    const { file, cases } = await readCases(clone.reader, head);
    const results = cases.map((example) => replayCase(rulebook, example));
    const passed = results.every((result) => result.passed);
    return {
      exitCode: passed ? EXIT.passed : EXIT.refused,
      text: replayText(results, colours),
      data: { passed, cases: results },
      warnings: [...warnings, ...uncommitted(clone.repo, [file ?? { path: CASES_PATH }])],
    };
  });
}
