import { text } from 'node:stream/consumers';
import { invocation } from '../../anchor/invocation.ts';
import { coloursFor } from '../../base/colour.ts';
import { configuredTrust } from '../../core/history/fingerprints.ts';
import { judgeIncoming } from '../../core/history/pre-receive.ts';
import { type PushFinding, parseUpdates } from '../../core/history/push.ts';
import { Verifier } from '../../core/history/verifier.ts';
import { judgeOutgoing } from '../../gate/pre-push.ts';
import { Repository } from '../../git/repository.ts';
import { EXIT } from '../command.ts';
import { printReport } from '../output.ts';
import { linkLines } from '../review/link-text.ts';
import { findingText } from './push-text.ts';

/** A push that passes sees nothing. */
async function report(findings: readonly PushFinding[], verifier: Verifier, command: string): Promise<number> {
  const colours = coloursFor(process.stderr);
  for (const finding of findings) {
    const links = await (await import('./links.ts')).pushLinks(verifier, finding);
    const lines = [findingText(finding, command, colours), ...links.flatMap((link) => linkLines(link, command))];
    process.stderr.write(`${lines.join('\n')}\n\n`);
  }
  const exitCode = findings.some(({ refused }) => refused) ? EXIT.refused : EXIT.passed;
  return printReport({ exitCode, warnings: [...verifier.warnings] }, false);
}

/** Git passes the remote's name and URL, and a line "<source> <new id> <ref> <old id>" for each ref. */
export async function prePush([remote = 'origin']: readonly string[]): Promise<number> {
  const updates = parseUpdates(await text(process.stdin), { after: -3, ref: -2, before: -1 });
  if (updates.length === 0) return EXIT.passed;
  const repo = new Repository();
  const verifier = new Verifier(repo, { keys: configuredTrust(repo), selfAdoption: true });
  return report(await judgeOutgoing(verifier, remote, updates), verifier, invocation(repo.commonDir));
}

/** Git passes a line "<old id> <new id> <ref>" for each ref. */
export async function preReceive(): Promise<number> {
  const updates = parseUpdates(await text(process.stdin), { before: -3, after: -2, ref: -1 });
  const repo = new Repository();
  const verifier = new Verifier(repo, { keys: configuredTrust(repo) });
  return report(await judgeIncoming(verifier, updates), verifier, 'git ruleseal');
}
