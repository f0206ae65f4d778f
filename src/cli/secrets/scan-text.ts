import type { Colours } from '../../base/colour.ts';
import { count, visible } from '../../base/text.ts';
import { type ScanResult, STDIN } from '../../scan/files.ts';
import { falseFindingAdvice } from '../../secrets/advice.ts';

const SKIPPED = {
  'secrets.ignore': 'under secrets.ignore',
  gitignore: 'ignored by git',
  symlink: 'symlinked',
  'special-file': 'not a regular file',
};

function skippedNote(skipped: ScanResult['skipped']): string {
  const parts = Object.entries(SKIPPED).flatMap(([reason, words]) => {
    const amount = skipped.filter((entry) => entry.reason === reason).length;
    return amount > 0 ? [`${count(amount, 'path')} ${words}`] : [];
  });
  return parts.length > 0 ? ` (left out: ${parts.join(', ')})` : '';
}

export function scanText(
  { findings, files, skipped, unreadable }: ScanResult,
  inlineAllow: boolean,
  colours: Colours,
): string {
  const scanned = `${count(files, 'file')} scanned${colours.dim(skippedNote(skipped))}`;
  const blocks: string[] = [];
  if (findings.length > 0) {
    blocks.push(
      `${colours.red('✖')} ${count(findings.length, 'secret')} found; ${scanned}`,
      findings
        .map(({ path, line, pattern }) => `  ${path === STDIN ? '(stdin)' : visible(path)}:${line}  ${pattern}`)
        .join('\n'),
      `  Take each secret out, and read it from the environment. Revoke any that was ever shared.\n  ${falseFindingAdvice(inlineAllow)}`,
    );
  }
  if (unreadable.length > 0) {
    const others = findings.length > 0 ? '' : `; ${scanned}`;
    blocks.push(
      `${colours.red('✖')} ${count(unreadable.length, 'path')} could not be read${others}`,
      unreadable.map(({ path, reason }) => `  ${visible(path)}: ${visible(reason)}`).join('\n'),
    );
  }
  return blocks.join('\n\n') || `${colours.green('✔')} No secrets found; ${scanned}`;
}
