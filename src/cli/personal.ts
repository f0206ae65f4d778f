import { readPersonal } from '../settings/personal.ts';
import type { Settings } from '../settings/schema.ts';
import { printWarning } from './output.ts';

let known: Settings | undefined;

/** The user's own settings. The first call says so on standard error if their file had to be left out. */
export function personalSettings(): Settings {
  if (known) return known;
  const { settings, warnings } = readPersonal();
  for (const warning of warnings) printWarning(warning);
  known = settings;
  return known;
}
