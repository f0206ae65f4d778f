import { fstatSync } from 'node:fs';
import type { Colours } from '../../base/colour.ts';
import { RulesealError } from '../../base/errors.ts';
import { STDIN, scanPaths } from '../../scan/files.ts';
import { loadScanSettings } from '../../scan/settings.ts';
import { EXIT, type Report } from '../command.ts';
import { scanText } from './scan-text.ts';

export async function runScan(paths: string[], options: { gitignore: boolean }, colours: Colours): Promise<Report> {
  // A terminal or /dev/null: a CI step that forgot its path must not pass for having read nothing.
  if (paths.length === 0 && fstatSync(0).isCharacterDevice()) {
    throw new RulesealError(
      'usage',
      'There is nothing to scan.',
      'Name a path, as in `ruleseal scan .`, or pipe text in.',
    );
  }
  const settings = await loadScanSettings(options);
  const result = await scanPaths(paths.length > 0 ? paths : [STDIN], settings);
  const found = result.findings.length > 0 ? EXIT.refused : EXIT.passed;
  const exitCode = result.unreadable.length > 0 ? EXIT.failed : found;
  const warnings = paths.length === 0 && result.bytes === 0 ? ['Standard input was empty, and no path was named.'] : [];
  return {
    exitCode,
    text: scanText(result, settings.inlineAllow, colours),
    data: { ok: exitCode === EXIT.passed, ...result },
    warnings,
  };
}
