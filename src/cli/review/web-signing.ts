import { basename } from 'node:path';
import { RulesealError } from '../../base/errors.ts';
import type { Terminal } from '../../base/terminal.ts';
import { visible } from '../../base/text.ts';
import type { Signed } from '../../core/approval/signed.ts';
import { formatPublicKey, passkeyHost } from '../../core/ssh/public-key.ts';
import { checkSignature } from '../../core/ssh/signature.ts';
import { formatSignatureFile, readSignatureFile } from '../../core/ssh/signature-file.ts';
import { currentBranch } from '../../git/branches.ts';
import type { ApprovalContext } from '../../review/approval-context.ts';
import { type Outcome, withSignature } from '../../review/approve.ts';
import { neededPasskeys } from '../../review/passkeys.ts';
import type { Plan } from '../../review/plan.ts';
import { chooseSigner, type Signer } from '../../review/signer.ts';
import { publishedPage, repositoryClaims, type Signable, signJob } from '../../review/web/sign-job.ts';
import { describePlanChecks } from '../checks/plan-checks.ts';
import { askPage } from './browser.ts';
import { describeMissing, signerWarnings } from './wording.ts';

export interface WebSigning extends Partial<Pick<Signable, 'claims' | 'originals'>> {
  plan: Plan;
  draft: Signed;
  /** Stages the statement with its new signature. */
  save(signed: Signed, signer: Signer): Promise<Outcome>;
}

/** Shows a plan on the review page, and saves the passkey's signature. Null if the person declines. */
export async function signOnPage(
  context: ApprovalContext,
  terminal: Terminal,
  { plan, draft, save, claims, originals }: WebSigning,
): Promise<Outcome | null> {
  const { repo, reader } = context.clone;
  const trusted = plan.passesFrom.at(-1)?.snapshot ?? plan.next;
  const [policy, page] = [trusted.policy ?? plan.next.policy, await publishedPage(reader, trusted)];
  const passkeys = neededPasskeys(context, plan, draft.keys);
  const hosts = new Set(passkeys.map(({ key }) => passkeyHost(key.publicKey)));
  if (!hosts.has('localhost') && !(page && hosts.has(new URL(page.url).hostname))) {
    const cause = `The passkeys that could sign work only on ${[...hosts].join(', ')}, and the config names no page there.`;
    throw new RulesealError('key', cause, 'Sign with an SSH key, and correct review_page.url.');
  }
  const job =
    policy &&
    (await signJob(reader, {
      ...{ signed: draft, policy, snapshots: [plan.base.snapshot, plan.next], originals },
      claims: {
        ...{ repository: basename(repo.root), branch: currentBranch(repo) ?? undefined },
        ...(page && repositoryClaims(page)),
        passkeys: passkeys.map(({ name, key: { publicKey } }) => ({ name, key: formatPublicKey(publicKey) })),
        ...claims,
      },
    }));
  if (!job) throw new RulesealError('history', 'This clone lacks a file that the statement names.', 'Run `git fetch`.');
  // What the checks would have stopped is known only here.
  const checks = await describePlanChecks(context.clone, plan, terminal.colours);
  if (checks) terminal.say(`\n${checks}`);
  return askPage(terminal, job, { hosts, page }, async (answer) => {
    const file = Buffer.from(answer.kind === 'signature' ? answer.file : '');
    const { key, isWebAuthn } = checkSignature(file, draft.statement);
    if (!isWebAuthn) throw new RulesealError('key', "The page's answer is not a passkey's signature.");
    const signer = chooseSigner(context, [plan], { passkeys: [key] }, draft.keys);
    const signature = Buffer.from(formatSignatureFile({ signature: readSignatureFile(file).signature }));
    const result = await save(withSignature(draft, signer, signature), signer);
    for (const warning of signerWarnings(signer)) terminal.say(terminal.colours.yellow(`  ! ${visible(warning)}`));
    const waits = result.missing.length > 0 ? ` The change still waits: ${describeMissing(result.missing)}.` : '';
    return { result, message: `The signature of ${signer.name} is staged, and ready to commit.${waits}` };
  });
}
