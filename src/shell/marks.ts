// Words and streams are plain strings, in which private-use characters stand for what can't be known without running
// anything. A mark survives quoting, variables, pipes and inner shells as any other character does.

/** Some text that nothing is known about. */
export const UNKNOWN = '\uE000';
/** Text that came from the network. */
export const REMOTE = '\uE001';
/** The output of a decoder that could not be followed. */
export const ENCODED = '\uE002';
/** In a path: each entry below the folder, as an unfiltered `find` gives them. */
export const EVERY = '\uE003';
/** Unquoted `*`, `?`, `[` and `]`. */
export const STAR = '\uE004';
export const ONE = '\uE005';
export const OPEN = '\uE006';
export const CLOSE = '\uE007';

const MARK = /[\uE000-\uE007]/g;
const SHOWN = ['…', '<download>', '<decoded>', '**', '*', '?', '[', ']'];

export const isKnown = (text: string): boolean => !/[\uE000-\uE003]/.test(text);
export const isGlob = (text: string): boolean => /[\uE004-\uE006]/.test(text);

/** Keeps a caller's own text from passing for a mark. */
export const unmarked = (text: string): string => text.replace(MARK, '\uFFFD');

/** The text for a person to read. */
export const shown = (text: string): string => text.replace(MARK, (mark) => SHOWN[mark.charCodeAt(0) - 0xe000] ?? '');

/** The text with its glob characters made active. */
export function asGlob(text: string): string {
  return text
    .replaceAll('*', STAR)
    .replaceAll('?', ONE)
    .replace(/\[([^\]/]{1,64})\]/g, `${OPEN}$1${CLOSE}`);
}

/** What is known of output that was computed from these inputs: only whether it came from the network. */
export function derivedFrom(...inputs: Array<string | undefined>): string {
  return [REMOTE, ENCODED].find((mark) => inputs.some((input) => input?.includes(mark))) ?? UNKNOWN;
}

export function shortened(text: string, length = 200): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}
