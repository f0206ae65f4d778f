import { invocation } from '../../anchor/invocation.ts';
import type { Colours } from '../../base/colour.ts';
import { RulesealError } from '../../base/errors.ts';
import { decodeText } from '../../base/text.ts';
import { withHead } from '../../clone/rulebook.ts';
import type { BACKENDS } from '../../critic/backend-names.ts';
import { proposeLocally, proposeWith } from '../../critic/critic.ts';
import { type Miss, type MissContext, openInquiry } from '../../critic/miss-context.ts';
import { clientModel, commandModel, type Model } from '../../critic/models.ts';
import { likelyLines } from '../../critic/rank.ts';
import { trialData } from '../../critic/report.ts';
import { MAX_ANSWER_BYTES, type PatchResult, tryAnswer } from '../../critic/trial.ts';
import { EXIT, type Report } from '../command.ts';
import { inputName, readPatchBytes } from '../input.ts';
import { likelyText, trialText } from './critic-wording.ts';
import { loggedMiss } from './logged-miss.ts';

interface Flags extends Partial<Miss> {
  from: string | undefined;
  backend: (typeof BACKENDS)[number] | undefined;
  command: string | undefined;
  timeout: string | undefined;
  patch: string | undefined;
}

const DEFAULT_TIMEOUT_SECONDS = 180;
const MAX_TIMEOUT_SECONDS = 3600;

const usage = (message: string): RulesealError => new RulesealError('usage', message, 'See `ruleseal critic --help`.');

function modelOf({ backend, command, timeout, patch }: Flags): Model | null {
  const seconds = Number(timeout ?? DEFAULT_TIMEOUT_SECONDS);
  if (!Number.isInteger(seconds) || seconds < 1 || seconds > MAX_TIMEOUT_SECONDS)
    throw usage(`--timeout must be a whole number of seconds from 1 to ${MAX_TIMEOUT_SECONDS}.`);
  if (patch && backend) throw usage('--patch brings its own diff, so it takes no --backend.');
  if (backend === 'command' && command) return commandModel(command, seconds);
  if (backend === 'command' || command) throw usage('--backend command and --command TEXT go together.');
  return backend && backend !== 'local' ? clientModel(backend, seconds) : null;
}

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
  const model = modelOf(flags);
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
