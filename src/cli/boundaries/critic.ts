import { invocation } from '../../anchor/invocation.ts';
import type { Colours } from '../../base/colour.ts';
import { RulesealError } from '../../base/errors.ts';
import { decodeText } from '../../base/text.ts';
import { withHead } from '../../clone/rulebook.ts';
import { proposeLocally, proposeWith } from '../../critic/critic.ts';
import { type Miss, type MissContext, openInquiry } from '../../critic/miss-context.ts';
import type { Model } from '../../critic/models.ts';
import { likelyLines } from '../../critic/rank.ts';
import { trialData } from '../../critic/report.ts';
import { MAX_ANSWER_BYTES, type PatchResult, tryAnswer } from '../../critic/trial.ts';
import { type BackendFlags, modelOf } from '../backend.ts';
import { EXIT, type Report } from '../command.ts';
import { inputName, readPatchBytes } from '../input.ts';
import { likelyText, trialText } from './critic-wording.ts';
import { loggedMiss } from './logged-miss.ts';

interface Flags extends Partial<Miss>, BackendFlags {
  from: string | undefined;
  patch: string | undefined;
}

const usage = (message: string): RulesealError => new RulesealError('usage', message, 'See `ruleseal critic --help`.');

async function readPatch(file: string): Promise<string> {
  const bytes = await readPatchBytes(file, MAX_ANSWER_BYTES);
  if (!bytes)
    throw new RulesealError('refused', `The patch has more than ${MAX_ANSWER_BYTES} bytes, far over the cap.`);
  return decodeText(bytes, inputName(file));
}

/** Null where there is nothing to make a patch from: free text, and no model. */
async function attempt(
  context: MissContext,
  model: Model | null,
  patch: string | undefined,
): Promise<{ trial: PatchResult; attempts: number } | null> {
  if (model) return proposeWith(context, model);
  if (patch) return { trial: await tryAnswer(context, await readPatch(patch), 'patch'), attempts: 1 };
  return context.example && { trial: await proposeLocally(context, context.example), attempts: 1 };
}

export function runCritic(flags: Flags, colours: Colours): Promise<Report> {
  const { miss, from, spec, action, recipient, expect, patch } = flags;
  if (flags.patch && flags.backend) throw usage('--patch brings its own diff, so it takes no --backend.');
  const model = modelOf(patch ? { ...flags, backend: 'local' } : flags, 'critic');
  if (!miss && !from) throw usage('critic needs --miss TEXT, or --from ID.');
  return withHead(undefined, async (clone, head) => {
    const { commonDir } = clone.repo;
    const given = { miss: miss ?? '', spec, action, recipient, expect };
    const context = await openInquiry(clone, head, from ? loggedMiss(commonDir, from, given) : given);
    const { warnings } = context.rulebook;
    const result = await attempt(context, model, patch);
    if (!result) {
      const lines = likelyLines(context.specs, context.miss);
      return { exitCode: EXIT.passed, text: likelyText(lines), data: { status: 'ranked', id: null, lines }, warnings };
    }
    const { trial, attempts } = result;
    return {
      exitCode: trial.id ? EXIT.passed : EXIT.refused,
      text: trialText(trial, attempts, invocation(commonDir), colours),
      data: { ...trialData(trial), attempts },
      warnings,
    };
  });
}
