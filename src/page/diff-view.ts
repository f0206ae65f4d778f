import { count, visible } from '../base/text.ts';
import type { DiffLine, FileDiff, Span } from '../diff/content-diff.ts';
import { type Child, el } from './dom.ts';

const KINDS: Partial<Record<FileDiff['kind'], string>> = { added: 'new', deleted: 'removed', mode: 'new mode' };
const MARKS = { context: '', added: '+', removed: '−' };

const spoken = (text: string): HTMLElement => el('span', { class: 'spoken' }, text);
const unspoken = (text: string, style = ''): HTMLElement => el('span', { 'aria-hidden': 'true', class: style }, text);

/** A long path wraps at its slashes. */
const breakable = (path: string): Child =>
  visible(path)
    .split(/(?<=\/)/)
    .map((name) => [name, el('wbr')]);

function spanView({ text, changed, hidden }: Span, kind: DiffLine['kind']): Child {
  const content = hidden ? el('mark', { class: hidden }, spoken(`hidden ${hidden}: `), text) : text;
  return changed ? el(kind === 'removed' ? 'del' : 'ins', {}, content) : content;
}

function lineView({ kind, number, spans, noNewline }: DiffLine): HTMLElement {
  return el(
    'tr',
    { class: kind },
    el('th', { scope: 'row' }, spoken(kind === 'context' ? 'line ' : `${kind} line `), String(number)),
    el('td', { class: 'sign', 'aria-hidden': 'true' }, MARKS[kind]),
    el(
      'td',
      { class: 'text' },
      spans.map((span) => spanView(span, kind)),
      noNewline && kind !== 'context' && el('span', { class: 'remark' }, ' (no line break at the end)'),
    ),
  );
}

export function fileView({ path, kind, added, removed, omitted, notes, hunks }: FileDiff): HTMLElement {
  const remarks = [...notes, ...(omitted ? [`is not shown: it is ${omitted.replace('-', ' ')}`] : [])];
  const counts = [
    unspoken(`+${added}`, 'plus'),
    unspoken(`−${removed}`, 'minus'),
    spoken(`${count(added, 'line')} added, ${removed} removed`),
  ];
  return el(
    'div',
    { class: 'card file' },
    el(
      'div',
      { class: 'file-head' },
      el('h3', {}, breakable(path)),
      KINDS[kind] && el('span', { class: 'tag' }, KINDS[kind]),
      added + removed > 0 && el('span', { class: 'counts' }, counts),
    ),
    remarks.map((remark) => el('p', { class: 'remark' }, `${remark.charAt(0).toUpperCase()}${remark.slice(1)}.`)),
    hunks.length > 0 &&
      el(
        'table',
        { class: 'diff', 'aria-label': `Lines of ${visible(path)}` },
        hunks.map(({ lines }) => el('tbody', {}, lines.map(lineView))),
      ),
  );
}
