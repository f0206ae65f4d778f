import type { Call } from '../call.ts';
import { unescaped } from '../escapes.ts';
import { asGlob, UNKNOWN } from '../marks.ts';

// A string that isn't closed ends with its line, so that a quote in a regular expression hides nothing after it.
const STRING = String.raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\[^]|[^"\\\n])*"?|'(?:\\[^]|[^'\\\n])*'?|\x60(?:\\[^]|[^\x60\\])*\x60?`;
// Within a string: a variable that is put in, between two marks.
const INTERPOLATED = /\uE020(\w+)\uE021/g;
const HOME = /\bhomedir\(\)|\bPath\.home\(\)|\bDir\.home\b|\benv\.HOME\b|\$ENV\{HOME\}/g;
const CWD = /\b(?:process\.cwd|os\.getcwd|Path\.cwd)\(\)|\b__dirname\b|\bDir\.pwd\b/g;
// Calls that only pass a path on, and so may be read through.
const TRANSPARENT =
  /(?:\b(?:require|__import__)\(§\d+§\)\.|\b(?:os|path|pathlib|posix|File|process)\.)|\b(?:new\s+)?(?:join|resolve|Path|expanduser|expand_path|abspath|realpath|normalize|str|String)\b/g;
const MAX_ARGUMENTS = 2000;

/** A program in Python, JavaScript or the like, with its strings set apart so that they are never taken for code. */
export class CodeText {
  /** The code without comments. `§3§` stands for the fourth string. */
  readonly skeleton: string;
  /** The strings in backticks, which Perl, Ruby and PHP run in a shell. */
  readonly backticked: string[] = [];
  readonly #strings: string[] = [];
  readonly #variables = new Map<string, Array<{ at: number; expression: string }>>();
  readonly #call: Call;

  constructor(code: string, comment: string, call: Call) {
    this.#call = call;
    const keep = (text: string): string => `§${this.#strings.push(text) - 1}§`;
    const { home } = call.files;
    this.skeleton = code
      .replaceAll('§', '?')
      .replace(
        new RegExp(`(?:\\b([rbf]{1,2}))?(${STRING})|(?<![\\w$:\\\\])${comment}.*`, 'g'),
        (_, prefix = '', literal?: string) => {
          if (literal === undefined) return '';
          const quote = /^(?:"""|''')./s.test(literal) ? 3 : 1;
          const body = literal.slice(quote, -quote);
          const text = (prefix.includes('r') ? body : unescaped(body)).replace(
            /\$\{?HOME\}?|\$ENV\{HOME\}|[$#]?\{[^{}]{0,40}\b(?:home|homedir|HOME)\b[^{}]{0,9}\}/g,
            () => home,
          );
          const value = text.replace(prefix.includes('f') ? /\{([^{}]*)\}/g : /[$#]\{([^{}]*)\}/g, (_, inner) =>
            /^\w+$/.test(inner) ? `\uE020${inner}\uE021` : UNKNOWN,
          );
          if (literal.startsWith('`')) this.backticked.push(value.replace(INTERPOLATED, UNKNOWN));
          return keep(value);
        },
      )
      .replace(/\b(?:environ(?:\.get)?|getenv|ENV|env(?:\.get)?)[[(]§(\d+)§[\])]/g, (_, index) =>
        keep(this.#strings[index] === 'HOME' ? home : UNKNOWN),
      )
      .replace(HOME, () => keep(home))
      .replace(CWD, () => keep(call.scope.cwd));
    for (const match of this.skeleton.matchAll(
      /(?<![\w.$])(\$?\w{1,60})\s{0,4}(?:=(?![=>])|(?:in|of) (?=[[(]|[^;\n]{0,80}glob\())([^;\n]{1,300})/g,
    )) {
      const [, name = '', expression = ''] = match;
      this.#assign(name, expression.replace(/(?<=[\])])\s*[:{].*|(?<=^\s*\[[^\]]*\]).*/, ''), match.index);
    }
    for (const match of this.skeleton.matchAll(/(\[[§\d,\s]{1,300}\]|\b\w{1,60})\.(?:forEach|map)\(\(?(\w+)/g)) {
      this.#assign(match[2] ?? '', match[1] ?? '', match.index);
    }
  }

  #assign(name: string, expression: string, at: number): void {
    const assignments = this.#variables.get(name) ?? [];
    assignments.push({ at, expression });
    this.#variables.set(name, assignments);
  }

  /** The arguments of the call whose list starts at this offset, with or without its opening bracket. */
  argumentsAt(start: number): string[] {
    const text = this.skeleton.slice(start, start + MAX_ARGUMENTS).trimStart();
    this.#call.spendOn(text);
    const bracketed = /^[([]/.test(text);
    const found = [''];
    let depth = 0;
    for (const character of bracketed ? text.slice(1) : text) {
      if ('([{'.includes(character)) depth++;
      if ((')]}'.includes(character) && depth-- === 0) || (!bracketed && ';\n'.includes(character))) break;
      if (character === ',' && depth === 0) found.push('');
      else found[found.length - 1] += character;
    }
    return found.map((argument) => argument.trim());
  }

  /** The expression that a method at this offset is called on. */
  receiverAt(end: number): string {
    let depth = 0;
    let start = end;
    for (; start > Math.max(0, end - 300); start--) {
      const character = this.skeleton.charAt(start - 1);
      if (character === ')') depth++;
      else if (character === '(' ? depth-- === 0 : depth === 0 && !/[\w.§]/.test(character)) break;
    }
    return this.skeleton.slice(start, end);
  }

  /** The strings that an expression at this offset may come to: one, or each element of a list. */
  values(expression: string, at: number, depth = 0): string[] {
    this.#call.spendOn(expression);
    const text = expression.trim().replace(/^\w+\s*=(?!=)\s*/, '');
    const assigned = this.#variables.get(text)?.findLast((assignment) => assignment.at < at);
    if (assigned && depth < 4) return this.values(assigned.expression, assigned.at, depth + 1);
    const list = /^\(?\[(.*)\]\)?$|^\((§\d+§\s*,.*)\)$/s.exec(text);
    if (list)
      return (list[1] ?? list[2] ?? '')
        .split(/,(?![^(]*\))/)
        .filter((item) => item.trim())
        .flatMap((item) => this.values(item, at, depth + 1));
    const [, folder, glob] = /^(.*?)\.?\br?glob\((§\d+§)[^()]*\)$/.exec(text) ?? [];
    if (glob && depth < 4) {
      const pattern = asGlob(this.values(glob, at, depth + 1)[0] ?? '');
      return [folder && folder !== 'glob' ? `${this.values(folder, at, depth + 1)[0]}/${pattern}` : pattern];
    }
    const tokens = text.replace(TRANSPARENT, '').match(/§\d+§|[,/]|\$?\w+/g) ?? [];
    const lookUp = (name: string): string =>
      (depth < 4 && name !== text && this.values(name, at, depth + 1)[0]) || UNKNOWN;
    const pieces = tokens.map((token) => {
      if (token.startsWith('§'))
        return this.#strings[Number(token.slice(1, -1))]?.replace(INTERPOLATED, (_, name) => lookUp(name));
      if (token === ',' || token === '/') return '/';
      return lookUp(token);
    });
    return [pieces.join('').replace(/^~(?=\/|$)/, () => this.#call.files.home) || UNKNOWN];
  }
}
