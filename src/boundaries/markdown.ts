import type { Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';

const PIECE_CHARACTERS = 16_000;

function shift(node: Nodes, lines: number, characters: number): void {
  if (node.position) {
    const moved = (point: typeof node.position.start) => ({
      ...point,
      line: point.line + lines,
      offset: (point.offset ?? 0) + characters,
    });
    node.position = { start: moved(node.position.start), end: moved(node.position.end) };
  }
  if ('children' in node) for (const child of node.children) shift(child, lines, characters);
}

/** Takes off the last block, or the last item of the last list, which the end of a piece may have cut short. */
function takeLast(blocks: RootContent[]): Nodes | undefined {
  const last = blocks.at(-1);
  return last?.type === 'list' && last.children.length > 1 ? last.children.pop() : blocks.pop();
}

/**
 * The top-level blocks of a Markdown text whose lines end in `\n`. The parser's time grows with the square of a list's
 * length, so a long text is parsed in pieces, each starting at a block or a list item. A long list then comes back as
 * several lists, and a link reference sees only the definitions in its own piece.
 */
export function markdownBlocks(text: string, startLine = 1): RootContent[] {
  const blocks: RootContent[] = [];
  let [start, line, size] = [0, startLine, PIECE_CHARACTERS];
  for (;;) {
    const end = text.indexOf('\n', start + size);
    const piece = fromMarkdown(end < 0 ? text.slice(start) : text.slice(start, end)).children;
    const next = end < 0 ? undefined : takeLast(piece)?.position?.start;
    for (const block of piece) shift(block, line - 1, start);
    blocks.push(...piece);
    if (end < 0) return blocks;
    // If one block fills the piece, the next try is longer.
    size = piece.length > 0 ? PIECE_CHARACTERS : size * 4;
    if (next && piece.length > 0) {
      start = text.lastIndexOf('\n', start + (next.offset ?? 0) - 1) + 1;
      line += next.line - 1;
    }
  }
}

export const firstLine = (node: Nodes): number => node.position?.start.line ?? 1;
export const lastLine = (node: Nodes): number => node.position?.end.line ?? 1;
