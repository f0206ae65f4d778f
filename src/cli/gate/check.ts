import { invocation } from '../../anchor/invocation.ts';
import { Clone } from '../../clone/clone.ts';
import { checkIndex, reportCheck } from '../../gate/check.ts';
import { EXIT, type Input, type Report } from '../command.ts';
import { passText, refusalText } from './check-text.ts';
import { awaitsReviewText } from './step-text.ts';

export const NO_POLICY = 'This branch has no .ruleseal/config.yaml, so no file is protected on it.';

export async function check({ colours }: Pick<Input, 'colours'>): Promise<Report> {
  const clone = new Clone();
  const result = await checkIndex(clone);
  const { trusted, next } = result.step;
  const passing = result.awaitsReview
    ? awaitsReviewText('This branch', invocation(clone.repo.commonDir), colours)
    : passText(result.step, colours);
  return {
    exitCode: result.passed ? EXIT.passed : EXIT.refused,
    text: result.passed ? passing : await refusalText(clone, result, 'This commit would be blocked', colours),
    data: reportCheck(result),
    warnings: trusted.policy || next.policy || next.fault ? [] : [NO_POLICY],
  };
}
