import { ruleChanges } from '../core/approval/snapshot.ts';
import type { VerifiedStep } from '../core/history/verification.ts';
import type { Verifier } from '../core/history/verifier.ts';
import { PRIVATE_KEY } from '../secrets/patterns.ts';
import { redactSecrets } from '../secrets/redact.ts';
import { type DiffLine, diffRules, type FileDiff, type Hunk } from './rule-diff.ts';

/** Line by line, so that a key in a change cannot take the lines around it out of sight. */
function redactHunk({ header, lines }: Hunk): Hunk {
  const textOf = ({ spans }: DiffLine): string => spans.map(({ text }) => text).join('');
  const { patterns } = redactSecrets(lines.map(textOf).join('\n'));
  if (patterns.length === 0) return { header, lines };
  const redact = (line: DiffLine): DiffLine => {
    let { text } = redactSecrets(textOf(line));
    if (patterns.includes(PRIVATE_KEY)) text = text.replace(/[A-Za-z0-9+/=]{24,}/g, `[redacted:${PRIVATE_KEY}]`);
    return text === textOf(line) ? line : { ...line, spans: [{ text, changed: false, hidden: null }] };
  };
  return { header, lines: lines.map(redact) };
}

/** The diffs of the changes that a step lists. They end up in CI logs, so secrets are taken out. */
export async function diffsOf(verifier: Verifier, step: VerifiedStep): Promise<FileDiff[]> {
  if (step.changes.length === 0) return [];
  const { reader, repo } = verifier;
  const [before, after] = [(await verifier.at(step.from)).snapshot, await reader.read(repo.objects.tree(step.tree))];
  const listed = new Set(step.changes.map(({ path }) => path));
  const changes = (await ruleChanges(before, after)).filter(({ path }) => listed.has(path));
  return (await diffRules(before, after, reader, changes)).map((diff) => ({
    ...diff,
    hunks: diff.hunks.map(redactHunk),
    callouts: diff.callouts.map((callout) => ({ ...callout, message: redactSecrets(callout.message).text })),
  }));
}
