import { ExpressionParser, NUMBER, TYPE } from './expression-parser.ts';
import { type Block, literal, type Node, type Redirect } from './syntax.ts';

const keyword = (names: string): RegExp => new RegExp(`(?:${names})(?![\\w.:\\\\/-])`, 'iy');
const [FOREACH, FUNCTION, PARAM] = [keyword('foreach(?=\\s*\\()'), keyword('function|filter'), keyword('param')];
const [CONDITIONAL, SWITCH] = [keyword('if|while|for|trap'), keyword('switch')];
const SEQUEL = keyword('elseif|else|catch');
const UNCONDITIONAL = keyword('(?:try|do|begin|process|end|clean)(?=\\s*\\{)');
const LOOP_TEST = keyword('(?:while|until)');
const JUMP = keyword('return|throw|exit|break|continue');
const COMMAND_END = /[\r\n;|)}]|&|$/y;
const REDIRECT = /[1-6*]?>>?(?:&[12])?/y;
const PLAIN = /[^\s;|&(){},'"`$>]+|\$/y;

/** PowerShell's statements, and its command mode. */
class Parser extends ExpressionParser {
  script(): Node[] {
    return this.statements('');
  }

  protected statements(close: string): Node[] {
    return this.nested(() => {
      const body: Node[] = [];
      for (;;) {
        while (this.takeAfterLines(';'));
        this.skipLines();
        if (close ? this.take(close) : this.next === '') return body;
        if (this.next === '') this.fail(`"${close}"`);
        body.push(this.statement());
      }
    });
  }

  protected block(): Block {
    this.skipLines();
    const start = this.at + 1;
    this.expect('{');
    const body = this.statements('}');
    const [first] = body;
    const parameters = first?.type === 'function' && first.name === '' ? first.body.parameters : [];
    return { type: 'block', parameters, body, source: this.source.slice(start, this.at - 1) };
  }

  #group(): Node {
    this.skipLines();
    this.expect('(');
    return { type: 'group', body: this.statements(')') };
  }

  #body(): Node {
    return { type: 'group', body: this.block().body };
  }

  protected statement(): Node {
    return this.nested(() => {
      while (this.skipAttribute());
      this.take(/:\w+\s+(?=while|for|do|switch)/iy);
      if (this.take(FOREACH)) return this.#foreach();
      if (this.take(FUNCTION)) return this.#function();
      if (this.take(PARAM)) return { type: 'function', name: '', body: this.#parameters() };
      if (this.take(SWITCH)) return this.#switch();
      if (this.take(CONDITIONAL)) return this.#branches();
      const word = this.take(UNCONDITIONAL)?.toLowerCase();
      if (word === 'do') return { type: 'group', body: [this.#body(), this.#loopTest()] };
      if (word === 'try') return this.#try();
      if (word) return this.#body();
      if (!this.take(JUMP)) return this.#chain();
      this.skipBlanks();
      return this.sees(COMMAND_END) ? { type: 'group', body: [] } : this.#chain();
    });
  }

  #try(): Node {
    const body = [this.#body()];
    if (this.takeAfterLines(SEQUEL)) body.push(this.#branches());
    if (this.takeAfterLines(/finally\b/iy)) body.push(this.#body());
    return { type: 'group', body };
  }

  #loopTest(): Node {
    if (!this.takeAfterLines(LOOP_TEST)) this.fail('"while" or "until"');
    return this.#group();
  }

  #branches(): Node {
    const [conditions, bodies]: [Node[], Node[]] = [[], []];
    do {
      while (this.takeAfterLines(/,|\[[\w.+]+\]/y));
      if (this.sees(/\s*\(/y)) conditions.push(this.#group());
      bodies.push(this.#body());
    } while (this.takeAfterLines(SEQUEL));
    return { type: 'branches', conditions, bodies };
  }

  #switch(): Node {
    while (this.takeAfterLines(/-(?!f)[a-z]+/iy));
    const [conditions, bodies]: [Node[], Node[]] = [[], []];
    const file = this.takeAfterLines(/-f[a-z]*\s+/iy) && this.#argument();
    conditions.push(file ? { type: 'command', name: literal('Get-Content'), args: [file] } : this.#group());
    if (!this.takeAfterLines('{')) this.fail('"{"');
    while (!this.takeAfterLines('}')) {
      this.skipLines();
      conditions.push(this.#argument());
      bodies.push(this.#body());
      this.takeAfterLines(';');
    }
    return { type: 'branches', conditions, bodies };
  }

  #foreach(): Node {
    this.expect(/\s*\(\s*/y);
    const variable = this.variable();
    if (variable?.type !== 'variable') this.fail('a variable');
    this.expect(/\s+in\b/iy, '"in"');
    const values: Node = { type: 'group', body: this.statements(')') };
    return { type: 'foreach', name: variable.name, values, body: this.#body() };
  }

  /** A list of parameters, as a block whose body gives each its default. */
  #parameters(): Block {
    const [parameters, body]: [string[], Node[]] = [[], []];
    this.expect(/\s*\(/y, '"("');
    while (!this.takeAfterLines(')')) {
      do this.skipLines();
      while (this.skipAttribute() || this.take(TYPE));
      const target = this.variable();
      if (target?.type !== 'variable') this.fail('a parameter');
      parameters.push(target.name);
      if (this.takeAfterLines(/=\s*/y))
        body.push({ type: 'assignment', target, operator: '??=', value: this.expression(false) });
      this.takeAfterLines(',');
    }
    return { type: 'block', parameters, body, source: '' };
  }

  #function(): Node {
    const name = this.expect(/\s+[\w:.-]+/y, 'a name').replace(/^\s+(?:\w+:)?/, '');
    const list = this.sees(/\s*\(/y) ? this.#parameters() : undefined;
    const block = this.block();
    const body = list ? { ...block, parameters: list.parameters, body: [...list.body, ...block.body] } : block;
    return { type: 'function', name: name.toLowerCase(), body };
  }

  /** Pipelines that are joined by `&&` and `||`. */
  #chain(): Node {
    const body = [this.#pipeline()];
    for (let operator = this.take(/&&|\|\|/y); operator; operator = this.take(/&&|\|\|/y)) {
      this.skipLines();
      const next = this.#pipeline();
      body.push(operator === '&&' ? next : { type: 'branches', conditions: [], bodies: [next] });
    }
    // A pipeline that ends in & runs in the background.
    if (!this.take('&') && !this.sees(COMMAND_END)) this.fail('the end of the statement');
    return body.length === 1 && body[0] ? body[0] : { type: 'group', body };
  }

  #pipeline(): Node {
    const first = this.#startsExpression() ? this.#expressionStage() : this.#command();
    const stages = [first];
    while (this.takeAfterLines(/\|(?!\|)/y)) {
      this.skipLines();
      stages.push(this.#command());
    }
    return stages.length > 1 ? { type: 'pipeline', stages } : first;
  }

  #startsExpression(): boolean {
    return this.sees(/[$(@'"[{,!+-]/y) || this.sees(NUMBER);
  }

  #expressionStage(): Node {
    const target = this.expression();
    const operator = this.take(/(?:[-+*/%]|\?\?)?=/y);
    if (operator) {
      this.skipLines();
      const value = this.statement();
      this.skipBlanks();
      return { type: 'assignment', target, operator, value };
    }
    const redirects: Redirect[] = [];
    while (this.#redirect(redirects)) this.skipBlanks();
    return redirects.length > 0 ? { type: 'redirected', node: target, redirects } : target;
  }

  #redirect(redirects: Redirect[]): boolean {
    const operator = this.take(REDIRECT);
    this.skipBlanks();
    if (operator && !operator.includes('&')) redirects.push({ operator, target: this.#argument() });
    return operator !== undefined;
  }

  #command(): Node {
    if (this.take(/&(?!&)|\.(?=[\s$('"{])/y)) this.skipBlanks();
    const name = this.#argument();
    const [args, redirects]: [Node[], Redirect[]] = [[], []];
    for (this.skipBlanks(); !this.sees(COMMAND_END); this.skipBlanks()) {
      if (this.take(/--%(?=\s)/y)) args.push(...this.#verbatim());
      else if (!this.#redirect(redirects)) args.push(this.#argumentList());
    }
    const node: Node = { type: 'command', name, args };
    return redirects.length > 0 ? { type: 'redirected', node, redirects } : node;
  }

  /** What follows `--%` goes to the program as it is. */
  #verbatim(): Node[] {
    const words = this.expect(/[^\r\n|]*/y).match(/(?:"[^"]*"?|[^\s"])+/g) ?? [];
    return words.map((word) => literal(word.replaceAll('"', '')));
  }

  #argumentList(): Node {
    this.take(/,\s*/y);
    const first = this.#argument();
    const items = [first];
    for (this.skipBlanks(); this.take(','); this.skipBlanks()) {
      this.skipLines();
      items.push(this.#argument());
    }
    return items.length > 1 ? { type: 'list', items } : first;
  }

  #argument(): Node {
    if (this.sees(/[$@]?\(|@?\{/y) && !this.sees(/\$\(/y)) return this.postfix(this.primary());
    const splat = this.take(/@\w+(?![^\s;|)}])/y);
    if (splat) return { type: 'variable', name: splat.slice(1).toLowerCase(), isSplat: true };
    if (this.next === '<') this.fail('an argument');
    const first = this.sees(/\$\(/y) ? this.primary() : (this.quoted() ?? this.variable());
    // After a string, `.` starts a member only if a call follows: `"a".Trim()`.
    const hasMembers = first && (first.type !== 'text' || this.sees(/\.\w+\(/y));
    const parts: Array<string | Node> = first ? [hasMembers ? this.postfix(first) : first] : [];
    for (let part = this.#wordPart(); part !== undefined; part = this.#wordPart()) parts.push(part);
    const [only] = parts;
    if (only === undefined) this.fail('an argument');
    return typeof only !== 'string' && parts.length === 1 ? only : { type: 'text', parts, isBare: !first };
  }

  #wordPart(): string | Node | undefined {
    if (this.sees(/`\r?\n/y)) return undefined;
    // In a command's name, a backtick is most often there to hide a plain letter.
    return this.quoted() ?? this.take(/`(?=[a-z])/y)?.slice(1) ?? this.expansion() ?? this.take(PLAIN);
  }
}

/** Throws `SyntaxFault`. */
export function parsePowerShell(text: string): Node[] {
  return new Parser(text).script();
}
