import { diffLines } from 'diff';
import type { CriticSettings } from '../core/policy/config/types.ts';
import { linesOf } from './lines.ts';

/** The size of a patch. */
export interface Growth {
  /** Net, so negative for a patch that shortens the file. */
  lines: number;
  characters: number;
  /** Lines added, removed or rewritten. A rewritten line counts once. */
  touched: number;
}

const MAX_MEASURED_EDITS = 2000;

const terminated = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);
const lineCount = (text: string): number => linesOf(text).length;
const characterCount = (text: string): number => [...terminated(text)].length;

export function signed(amount: number): string {
  return amount < 0 ? `−${-amount}` : `+${amount}`;
}

export function measureGrowth(before: string, after: string): Growth {
  const changes = diffLines(terminated(before), terminated(after), { maxEditLength: MAX_MEASURED_EDITS });
  let touched = changes ? 0 : Math.max(lineCount(before), lineCount(after));
  changes?.forEach(({ added, removed, count }, index) => {
    const previous = changes[index - 1];
    if (removed) touched += count;
    else if (added) touched += Math.max(0, count - (previous?.removed ? previous.count : 0));
  });
  return {
    lines: lineCount(after) - lineCount(before),
    characters: characterCount(after) - characterCount(before),
    touched,
  };
}

/** Each limit that the patch is over, with what was measured. `after` is the patched file. */
export function capRefusals({ lines, characters, touched }: Growth, after: string, cap: CriticSettings): string[] {
  const refusals: string[] = [];
  const dimensions = [
    ['lines', lines, cap.max_growth_lines, lineCount(after), cap.budget_lines],
    ['characters', characters, cap.max_growth_chars, characterCount(after), cap.budget_chars],
  ] as const;
  for (const [unit, growth, limit, size, budget] of dimensions) {
    if (growth > limit) refusals.push(`it grows the spec by ${signed(growth)} ${unit}; the cap is ${signed(limit)}`);
    if (budget !== undefined && growth > 0 && size > budget)
      refusals.push(`it takes the spec to ${size} ${unit}, past its budget of ${budget}: remove as much as it adds`);
  }
  if (touched > cap.max_touched_lines)
    refusals.push(`it touches ${touched} lines; the cap is ${cap.max_touched_lines}`);
  return refusals;
}
