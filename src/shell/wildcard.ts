import { CLOSE, ONE, OPEN, STAR } from './marks.ts';

function inClass(members: string, character: string): boolean {
  const negated = /^[!^]/.test(members);
  const ranges = members.slice(negated ? 1 : 0).match(/.-.|./gs) ?? [];
  return (
    negated !== ranges.some((range) => character >= range.charAt(0) && character <= range.charAt(range.length - 1))
  );
}

/** Whether the whole text fits a pattern whose wildcards are marks. It never backtracks past the last star. */
export function fits(pattern: string, text: string): boolean {
  let at = 0;
  let star = -1;
  let resume = 0;
  for (let index = 0; index < text.length; ) {
    const token = pattern[at];
    const character = text.charAt(index);
    const end = token === OPEN ? pattern.indexOf(CLOSE, at) : -1;
    if (token === STAR) {
      star = at++;
      resume = index;
    } else if (end > 0 ? inClass(pattern.slice(at + 1, end), character) : token === ONE || token === character) {
      at = Math.max(at, end) + 1;
      index++;
    } else if (star < 0) {
      return false;
    } else {
      at = star + 1;
      index = ++resume;
    }
  }
  while (pattern[at] === STAR) at++;
  return at === pattern.length;
}

/** Whether the text holds the pattern anywhere. In the pattern, `*` stands for any text. */
export function contains(text: string, pattern: string): boolean {
  let from = 0;
  for (const piece of pattern.split('*')) {
    const found = text.indexOf(piece, from);
    if (found < 0) return false;
    from = found + piece.length;
  }
  return true;
}
