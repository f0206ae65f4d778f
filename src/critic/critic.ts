import { describeAction } from '../boundaries/cases.ts';
import type { MissContext } from './miss-context.ts';
import type { Model } from './models.ts';
import { promptFor, type Retry } from './prompt.ts';
import { smallestEdits } from './smallest-edits.ts';
import { type PatchResult, refusedTrial, tryAnswer, tryEdit } from './trial.ts';

const MAX_RETRIES = 2;

/** The default backend: the first of the smallest edits that passes. If none does, the refusal of the likeliest. */
export async function proposeLocally(
  context: MissContext,
  example: NonNullable<MissContext['example']>,
): Promise<PatchResult> {
  const { verdict, rule } = example.decision;
  if (verdict === example.case.expect)
    return refusedTrial(
      `${describeAction(example.case)} already gets ${verdict} (${rule}), so the spec did not cause this miss`,
    );
  const trials: PatchResult[] = [];
  for (const edit of smallestEdits(context, example)) {
    const trial = await tryEdit(context, edit, 'local');
    // Once a person has rejected one of these edits, the others are not offered.
    if (trial.id || trial.rejected) return trial;
    trials.push(trial);
  }
  const fixing = trials.find(({ evidence }) => evidence.data?.case?.after === example.case.expect);
  return fixing ?? trials[0] ?? refusedTrial('no edit was found');
}

/** Asks a model, and gives it the reason for each refusal, at most twice. */
export async function proposeWith(
  context: MissContext,
  model: Model,
): Promise<{ trial: PatchResult; attempts: number }> {
  let retry: Retry | null = null;
  for (let attempts = 1; ; attempts++) {
    const answer: string = await model.ask(promptFor(context, retry));
    const trial = await tryAnswer(context, answer, model.name);
    if (trial.id || attempts > MAX_RETRIES) return { trial, attempts };
    retry = { answer, refusals: trial.refusals };
  }
}
