import { invocation } from '../../anchor/invocation.ts';
import type { Colours } from '../../base/colour.ts';
import { RulesealError } from '../../base/errors.ts';
import { openTerminal, type Terminal } from '../../base/terminal.ts';
import { count, visible } from '../../base/text.ts';
import { Clone } from '../../clone/clone.ts';
import { unstagedRuleFiles } from '../../clone/unstaged.ts';
import type { Model } from '../../critic/models.ts';
import { readWithModel } from '../../offers/model-reader.ts';
import { findOffers, type OfferRequest, stageOffers } from '../../offers/offers.ts';
import { replayChecks } from '../../offers/replay.ts';
import { openPending } from '../../review/staging.ts';
import { type BackendFlags, modelOf } from '../backend.ts';
import { EXIT, type Report } from '../command.ts';
import { declined, paragraphs } from '../review/wording.ts';
import { chooseOffers } from './choose.ts';
import { enforcedText, offerData, offersText } from './wording.ts';

interface Flags extends BackendFlags {
  yes: boolean;
  'dry-run': boolean;
}

const MAX_SHOWN_REFUSALS = 5;

/** The model as a reader. What it gets wrong twice becomes a warning. */
function readerOf(model: Model, warnings: string[], terminal: Terminal | null): OfferRequest['reader'] {
  return async (source, project) => {
    const { path } = source.file;
    terminal?.say(`Asking ${model.name} to read ${visible(path)}…`);
    const { passed, refused } = await readWithModel(model.ask, source, project);
    const causes = refused.slice(0, MAX_SHOWN_REFUSALS).map(({ refusal }) => `\n  - ${visible(refusal)}`);
    if (refused.length > 0)
      warnings.push(
        `${count(refused.length, 'check')} that ${model.name} wrote for ${visible(path)} did not pass:${causes.join('')}`,
      );
    return passed;
  };
}

async function offerChecks(
  clone: Clone,
  flags: Flags,
  colours: Colours,
  model: Model | null,
  terminal: Terminal | null,
): Promise<Report> {
  const { repo } = clone;
  const pending = await openPending(clone);
  const { fault, policy } = pending.staged;
  if (fault) throw fault;
  if (!policy && !flags['dry-run'])
    throw new RulesealError(
      'no-policy',
      'This repository has no ruleseal policy.',
      'Run `ruleseal init`, which offers the checks too.',
    );
  const unstaged = policy ? unstagedRuleFiles(repo, policy.paths).slice(0, 10) : [];
  const warnings = unstaged.map((path) => `${visible(path)} has changes that are not staged, and those were not read.`);
  const found = await findOffers(clone, pending.staged, {
    reader: model ? readerOf(model, warnings, terminal) : undefined,
  });
  warnings.push(...found.warnings);
  const replays = await replayChecks(repo, found.offers);
  const report = (text: string, offers: typeof found.offers, staged: boolean): Report => {
    const checks = offers.map((offer) => offerData(offer, replays.get(offer.check)));
    return { exitCode: EXIT.passed, text, warnings, data: { staged, checks } };
  };
  const run = invocation(repo.commonDir);
  if (found.offers.length === 0) {
    const more = model ? '' : ` A model may find more: ${run} enforce --backend claude`;
    return report(`No sentence was found that could be a check and is not one yet.${more}`, [], false);
  }
  const list = offersText(found.offers, replays, colours);
  if (flags['dry-run']) return report(list, found.offers, false);

  terminal?.say(`${list}\n`);
  const offers = terminal ? chooseOffers(terminal, found.offers) : found.offers;
  if (!offers?.length) return { ...declined(), text: 'Nothing was staged.', warnings };
  await stageOffers(clone, pending, offers);
  const added = offers.flatMap(({ action, check }) => (action === 'drop' ? [] : [check]));
  const text = paragraphs(
    !terminal && list,
    `${colours.green('✔')} Staged: ${count(offers.length, 'check file')}.`,
    enforcedText(added, false, colours),
    `  Approver:     ${run} approve\n  Anyone else:  ${run} propose --reason "…"`,
  );
  return report(text, offers, true);
}

export async function enforce(flags: Flags, colours: Colours): Promise<Report> {
  const model = modelOf(flags, 'enforce');
  const clone = new Clone();
  const terminal = flags.yes || flags['dry-run'] ? null : openTerminal('To ask nothing: ruleseal enforce --yes');
  return offerChecks(clone, flags, colours, model, terminal).finally(() => terminal?.close());
}
