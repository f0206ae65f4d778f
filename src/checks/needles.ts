// Most lines cannot match a regular expression, for want of some plain text that it needs. Looking for that text first
// lets most tool calls end without loading the regex engine.

/** A match holds at least one text of every inner list. The texts are in lower case. */
export type Needles = string[][];

const TOKEN =
  /\\Q.*?(?:\\E|$)|\\[pPx](?:\{[^}]*\}|\w\w?)|\\\d+|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\(\?P?<\w+>|\(\?[\w-]*[:)]|\{\d+,?\d*\}|./gsu;

const isRepeat = (token = ''): boolean => /^(?:[*+?]|\{\d.*)$/.test(token);
const isOptional = (token = ''): boolean => /^(?:[*?]|\{0.*)$/.test(token);
const shortest = (texts: readonly string[]): number => Math.min(...texts.map(({ length }) => length));

/** The character that a token stands for, if it stands for exactly one, and that one is plain ASCII. */
function literalOf(token: string): string | undefined {
  if (/^\\[^\w\s]$|^\\ $/.test(token)) return /^[ -~]$/.test(token.slice(1)) ? token.slice(1) : undefined;
  return /^[ -~]$/.test(token) && !'.^$'.includes(token) ? token.toLowerCase() : undefined;
}

/** Takes tokens up to the end of the group that is open. */
function readGroup(tokens: string[]): Needles {
  const branches: Needles[] = [];
  let [needles, run]: [Needles, string] = [[], ''];
  const endRun = (): void => {
    if (run) needles.push([run]);
    run = '';
  };
  for (let token = tokens.shift(); token !== undefined && token !== ')'; token = tokens.shift()) {
    const inner = token.startsWith('(') && !token.endsWith(')') ? readGroup(tokens) : undefined;
    const repeats: string[] = [];
    while (token !== '|' && isRepeat(tokens[0])) repeats.push(tokens.shift() ?? '');
    const literal = inner || token === '|' ? undefined : literalOf(token);
    const isNeeded = !isOptional(repeats[0]);
    if (literal !== undefined && isNeeded) run += literal;
    if (literal === undefined || repeats.length > 0) endRun();
    if (inner && isNeeded) needles.push(...inner);
    if (token === '|') branches.push(needles.splice(0));
  }
  endRun();
  if (branches.length === 0) return needles;
  const best = [...branches, needles].map((branch) => branch.toSorted((a, b) => shortest(b) - shortest(a))[0]);
  return best.every((texts) => texts !== undefined) ? [best.flat()] : [];
}

/** The plain text that every match of a valid RE2 pattern holds. It may say too little, and never too much. */
export function needlesOf(regex: string): Needles {
  // A repeat after a flag group or after quoted text applies to something that is read here as one token.
  if (/\\Q|\(\?[\w-]*\)[*+?{]/.test(regex)) return [];
  return readGroup(regex.match(TOKEN) ?? []);
}
