import { invocation } from '../../anchor/invocation.ts';
import { coloursFor } from '../../base/colour.ts';
import { visible } from '../../base/text.ts';
import { Clone } from '../../clone/clone.ts';
import { awaitsReview, judgeBranch } from '../../gate/branch.ts';
import { EXIT } from '../command.ts';
import { approveOrPropose, awaitsReviewText, paragraphs, refusalBlocks, refusalHeadline } from './step-text.ts';

/** `post-rewrite`, at the end of a rebase: says what the picks left without approval. */
export async function rebaseHook(): Promise<number> {
  const clone = new Clone();
  const judged = await judgeBranch(clone, await clone.head());
  if (!judged || judged.step.passed) return EXIT.passed;
  const colours = coloursFor(process.stderr);
  if (await awaitsReview(clone, judged)) {
    process.stderr.write(`${awaitsReviewText('This branch', invocation(clone.repo.commonDir), colours)}\n`);
    return EXIT.passed;
  }
  const headline = `After this rebase, seen from ${judged.base.name}: ${refusalHeadline(judged.step)}`;
  const text = paragraphs(
    [`${colours.yellow('!')} ${colours.bold(visible(headline))}`],
    ...refusalBlocks(judged.step, colours),
    approveOrPropose(invocation(clone.repo.commonDir), 'the branch can then be pushed', colours),
  );
  process.stderr.write(`\n${text}\n\n`);
  return EXIT.passed;
}
