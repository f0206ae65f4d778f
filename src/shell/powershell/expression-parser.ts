import { Cursor } from './cursor.ts';
import { type Block, literal, type Node } from './syntax.ts';

const VARIABLE = /\$(?:\{[^}]*\}|[$?^]|(?:\w+:(?=\w))?[\p{L}\p{N}_]+)/uy;
export const TYPE = /\[ *[a-z_][\w.+`]*(?:\[(?:[\w.+`, ]|\[[\w.+`, [\]]{0,200}?\])*\])* *\]/iy;
const ATTRIBUTE = /\[[a-z][\w.]*\s*(?=\()/iy;
export const NUMBER = /(?:0x[\da-f]+|(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?)(?:[dlu]|[kmgtp]b)?(?![\w\\]|\.[a-z])/iy;
const BINARY =
  /\.\.|\?\??(?!=)|:(?=\s)|-(?:[ci]?(?:eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in)|replace|split)|b?(?:and|x?or)|is(?:not)?|as|join|f|sh[lr])(?![a-z])|[-+*/%](?![=>])/iy;
const UNARY = /-(?:b?not|join|[ci]?split)(?![a-z])|\+\+|--|[-+!,]/iy;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', 0: '\0', a: '', b: '', e: '', f: '', v: '' };

/** PowerShell's expression mode: strings, variables, operators, members and casts. */
export abstract class ExpressionParser extends Cursor {
  /** Reads statements, and then the closing character. */
  protected abstract statements(close: string): Node[];
  protected abstract statement(): Node;
  protected abstract block(): Block;

  /** Operators apply from left to right, after commas. Among a method's arguments a comma ends the expression. */
  protected expression(hasCommas = true): Node {
    let left = this.#list(hasCommas);
    for (let operator = this.take(BINARY); operator; operator = this.take(BINARY)) {
      this.skipLines();
      left = { type: 'operation', operator: operator.toLowerCase(), left, right: this.#list(hasCommas) };
    }
    return left;
  }

  #list(hasCommas: boolean): Node {
    const first = this.#unary();
    const items = [first];
    for (this.skipBlanks(); hasCommas && this.take(','); this.skipBlanks()) {
      this.skipLines();
      items.push(this.#unary());
    }
    return items.length > 1 ? { type: 'list', items } : first;
  }

  #unary(): Node {
    return this.nested(() => {
      const operator = this.take(UNARY)?.toLowerCase();
      if (operator) {
        this.skipLines();
        return { type: 'operation', operator, right: this.#unary() };
      }
      if (this.skipAttribute()) return this.#unary();
      const name = this.take(TYPE)?.slice(1, -1).trim().toLowerCase();
      if (name === undefined) return this.postfix(this.primary());
      if (!this.sees(/ *(?:[$([{'"\d]|@[({'"])/y)) return this.postfix({ type: 'type', name });
      this.skipBlanks();
      return { type: 'type', name, operand: this.#unary() };
    });
  }

  /** `[Parameter(Mandatory)]`. PowerShell allows only constants there, so there is nothing to judge. */
  protected skipAttribute(): boolean {
    if (!this.take(ATTRIBUTE)) return false;
    this.expect(/\((?:[^'"\]]|'[^']*'|"[^"]*"|\](?<!\)\]))*\]/y, '")]"');
    this.skipLines();
    return true;
  }

  protected primary(): Node {
    if (this.take(/[$@]?\(/y)) return { type: 'group', body: this.statements(')') };
    if (this.take('@{')) return this.#table();
    if (this.next === '{') return this.block();
    return this.quoted() ?? this.variable() ?? literal(this.expect(NUMBER, 'a value'));
  }

  /** The members, calls and indexes that follow a value with no space between. */
  protected postfix(value: Node): Node {
    for (let target = value; ; ) {
      if (this.take(/(?:\??\.|::)(?=[a-z_$'"(])|\.\r?\n\s*(?=[a-z])/iy)) {
        const word = this.take(/\w+/y);
        const name = word ? literal(word) : this.primary();
        const args = this.take('(') ? this.#arguments() : this.next === '{' && word ? this.#blockFor(word) : undefined;
        target = { type: 'member', target, name, args };
      } else if (this.take(/\??\[/y)) {
        this.skipLines();
        target = { type: 'index', target, index: this.expression() };
        this.skipLines();
        this.expect(']');
      } else {
        this.take(/(?:\+\+|--)(?![\w$])/y);
        return target;
      }
    }
  }

  /** `.ForEach{…}` and `.Where{…}` need no parentheses. */
  #blockFor(method: string): Node[] | undefined {
    return /^(?:foreach|where)$/i.test(method) ? [this.block()] : undefined;
  }

  #arguments(): Node[] {
    const args: Node[] = [];
    while (!this.takeAfterLines(')')) {
      this.skipLines();
      args.push(this.expression(false));
      if (!this.takeAfterLines(',') && !this.sees(/\s*\)/y)) this.fail('")"');
    }
    return args;
  }

  #table(): Node {
    const entries: Array<[Node, Node]> = [];
    for (;;) {
      while (this.takeAfterLines(';'));
      this.skipLines();
      if (this.take('}')) return { type: 'table', entries };
      const word = this.take(/[\w.-]+/y);
      const key = word ? literal(word) : this.#unary();
      this.skipBlanks();
      this.expect('=');
      this.skipLines();
      entries.push([key, this.statement()]);
    }
  }

  protected variable(): Node | undefined {
    const name = this.take(VARIABLE)?.replace(/^\$\{?|\}$/g, '');
    return name === undefined ? undefined : { type: 'variable', name: name.toLowerCase() };
  }

  /** A string or a here-string, if one comes next. */
  protected quoted(): Node | undefined {
    if (this.take(/@'[ \t]*(?=\r?\n)/y)) {
      const body = this.expect(/[\s\S]*?\n'@/y, `the line '@`);
      return literal(body.replace(/^\r?\n/, '').replace(/(?:^|\r?\n)'@$/, ''));
    }
    if (this.take(/@"[ \t]*\r?\n/y)) return this.#expandable(/(?:\r?\n|(?<=\n))"@/y, 'the line "@', false);
    if (this.take('"')) return this.#expandable(/"(?!")/y, 'a closing "', true);
    if (!this.take("'")) return undefined;
    let text = this.expect(/[^']*'/y, "a closing '");
    while (this.take("'")) text += this.expect(/[^']*'/y, "a closing '");
    return literal(text.slice(0, -1));
  }

  #expandable(end: RegExp, what: string, doublesQuotes: boolean): Node {
    const parts: Array<string | Node> = [];
    while (this.take(end) === undefined) {
      if (doublesQuotes && this.take('""')) parts.push('"');
      else parts.push(this.expansion() ?? this.expect(/[^`$"\r\n]+|[\s\S]/y, what));
    }
    return { type: 'text', parts, isBare: false };
  }

  /** An escape, a variable or a subexpression within a string or a word, if one comes next. */
  protected expansion(): string | Node | undefined {
    const escaped = this.take(/`[\s\S]/y)?.charAt(1);
    if (escaped) return ESCAPES[escaped] ?? escaped;
    return this.take('$(') ? { type: 'group', body: this.statements(')') } : this.variable();
  }
}
