import { MAX_DEPTH, TooComplex } from './budget.ts';

const ALWAYS_QUICK = 2000;
const MAX_HEREDOCS = 1000;
const MAX_REREAD = 2 * 1024 * 1024;

/** What a position in a script is inside of. `depth` counts the substitutions around it. */
interface Frame {
  kind: 'commands' | 'case' | 'sum' | 'parameter' | 'quotes' | 'heredoc';
  closer?: string;
  depth: number;
}

interface Heredoc {
  delimiter: string;
  quoted: boolean;
  indented: boolean;
}

const OPENERS: Record<string, Omit<Frame, 'depth'>> = {
  '$(': { kind: 'commands', closer: ')' },
  '<(': { kind: 'commands', closer: ')' },
  '>(': { kind: 'commands', closer: ')' },
  '`': { kind: 'commands', closer: '`' },
  '${': { kind: 'parameter', closer: '}' },
  '$[': { kind: 'sum', closer: ']' },
};

/** One pass over a script, which knows just enough of its syntax to tell nesting from quoted text. */
class NestingCheck {
  #reread = 0;

  scan(text: string, outermost: Frame): void {
    const tokens = /\\.|\$[({[']|[<>]\(|<<<?|[()}\]"'`#\n]|\b(?:case|esac)\b/gs;
    const frames: Frame[] = [];
    const heredocs: Heredoc[] = [];
    let at = 0;
    const take = (pattern: RegExp): RegExpExecArray | null => {
      pattern.lastIndex = at;
      const match = pattern.exec(text);
      at += match?.[0].length ?? 0;
      return match;
    };
    while (at < text.length) {
      const { kind, closer, depth } = frames.at(-1) ?? outermost;
      tokens.lastIndex = at;
      const { 0: token, index } = tokens.exec(text) ?? { 0: '', index: text.length };
      this.#reread += depth * (index + token.length - at);
      if (depth > MAX_DEPTH || this.#reread > MAX_REREAD) throw new TooComplex('it is nested too deeply to follow');
      at = index + token.length;
      const isText = kind === 'quotes' || kind === 'heredoc';
      const opener = isText && /^[<>]/.test(token) ? undefined : OPENERS[token];
      if (token === closer) frames.pop();
      else if (opener) frames.push({ ...opener, depth: depth + 1 });
      else if (isText) continue;
      else if (token === '"') frames.push({ kind: 'quotes', closer: '"', depth });
      // Within "${a:-it's}" an apostrophe is only a character.
      else if (token === "'" && !(kind === 'parameter' && frames.at(-2)?.kind === 'quotes')) take(/[^']*'?/y);
      else if (token === "$'") take(/[^'\\]*(?:\\.[^'\\]*)*'?/sy);
      else if (kind === 'parameter') continue;
      else if (token === '(')
        frames.push({ kind: kind === 'sum' || text[index - 1] === '(' ? 'sum' : 'commands', closer: ')', depth });
      else if (kind === 'sum') continue;
      else if (token === '#' && /[\s;&|(]/.test(text[index - 1] ?? ' ')) take(/[^\n]*/y);
      else if (token === 'case' && /^\s+\S+\s+in\s/.test(text.slice(at, at + 200)))
        frames.push({ kind: 'case', closer: 'esac', depth });
      else if (token === '<<') {
        const [, dash, word = ''] = take(/(-?)[ \t]*((?:'[^'\n]*'|"[^"\n]*"|[^\s;&|<>()'"])*)/y) ?? [];
        const delimiter = word.replace(/['"\\]/g, '');
        if (heredocs.push({ delimiter, quoted: delimiter !== word, indented: dash === '-' }) > MAX_HEREDOCS)
          throw new TooComplex('one line has too many heredocs to follow');
      } else if (token === '\n') {
        for (const heredoc of heredocs.splice(0)) at = this.#body(text, at, heredoc, depth);
      }
    }
  }

  /** Returns where the script goes on after a heredoc's text. */
  #body(text: string, start: number, { delimiter, quoted, indented }: Heredoc, depth: number): number {
    let [end, next] = [start, start];
    while (end < text.length) {
      next = text.indexOf('\n', end) + 1 || text.length;
      const line = text.slice(end, next).replace(/\n$/, '');
      if ((indented ? line.replace(/^\t+/, '') : line) === delimiter) break;
      end = next;
    }
    if (!quoted) this.scan(text.slice(start, end), { kind: 'heredoc', depth });
    return next;
  }
}

/**
 * The parser reads a substitution again for each one around it, and a line again for each heredoc on it, before any
 * budget can count that. This refuses a text with too much of either. It decides nothing else: where it misreads odd
 * syntax, the caller's deadline still holds.
 */
export function refuseDeepNesting(text: string): void {
  if (text.length >= ALWAYS_QUICK) new NestingCheck().scan(text, { kind: 'commands', depth: 0 });
}
