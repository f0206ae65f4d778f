import type { Colours } from '../../base/colour.ts';
import { visible } from '../../base/text.ts';
import { type DiffLine, type FileDiff, plainDiff, type Span } from '../../diff/rule-diff.ts';

const MAX_UNDERLINED_WIDTH = 160;

/** One line for each file: `  modified  .agents/AGENTS.md  +1 −0`. */
export function renderSummary(diffs: readonly FileDiff[], colours: Colours): string {
  const width = Math.max(0, ...diffs.map(({ kind }) => kind.length));
  const line = ({ kind, path, added, removed, omitted }: FileDiff): string => {
    const counts = `${colours.green(`+${added}`)} ${colours.red(`−${removed}`)}`;
    const size = omitted ?? (added + removed > 0 ? counts : '');
    return `  ${kind.padEnd(width)}  ${visible(path)}  ${size}`.trimEnd();
  };
  return diffs.map(line).join('\n');
}

/** Without colour, the words that changed are marked on a line of their own. */
function underline(spans: readonly Span[]): string | undefined {
  const marks = spans.map(({ text, changed }) => text.replace(/[^\t]/gu, changed ? '^' : ' ')).join('');
  return marks.includes('^') && marks.length <= MAX_UNDERLINED_WIDTH ? marks.trimEnd() : undefined;
}

function renderLine({ kind, number, spans, noNewline }: DiffLine, colours: Colours): string[] {
  const tint = { context: String, added: colours.green, removed: colours.red }[kind];
  const paint = ({ text, changed, hidden }: Span): string => {
    const tinted = hidden ? colours.bold(colours.yellow(text)) : tint(text);
    return changed || hidden === 'character' ? colours.inverse(tinted) : tinted;
  };
  const gutter = `${colours.dim(String(number).padStart(5))} ${tint({ context: ' ', added: '+', removed: '-' }[kind])} `;
  const marks = colours.isColorSupported ? undefined : underline(spans);
  const below = [marks, noNewline && kind !== 'context' ? colours.dim('(no line break at the end)') : undefined];
  return [gutter + spans.map(paint).join(''), ...below.flatMap((text) => (text ? [`        ${text}`] : []))];
}

/** Every call-out, each with its file; empty if there is none. */
export function renderCallouts(diffs: readonly FileDiff[], colours: Colours): string {
  return diffs
    .flatMap(({ path, callouts }) => callouts.map(({ message }) => colours.yellow(`  ! ${visible(path)} ${message}`)))
    .join('\n');
}

/** The whole change. The call-outs come last, where a long diff cannot scroll them away. */
export function renderDiffs(diffs: readonly FileDiff[], colours: Colours): string {
  const files = diffs.map((diff) =>
    [
      colours.bold(renderSummary([diff], colours)),
      ...diff.notes.map((note) => `        (${note})`),
      ...diff.hunks.flatMap(({ lines }, index) => [
        ...(index > 0 ? [colours.dim('    ⋮')] : []),
        ...lines.flatMap((line) => renderLine(line, colours)),
      ]),
    ].join('\n'),
  );
  return [...files, renderCallouts(diffs, colours)].filter(Boolean).join('\n\n');
}

/** A file's diff as `--json` prints it. */
export function diffData(diff: FileDiff): object {
  const { path, kind, added, removed, omitted, notes, callouts } = diff;
  return { path, kind, added, removed, omitted, notes, callouts, diff: plainDiff(diff).join('\n') };
}
