import { posix } from 'node:path';
import type {
  Assignment,
  Command,
  CompoundList,
  Function as FunctionNode,
  ParsedScript,
  Statement,
  While,
  Word,
} from 'unbash';
import { shellQuote } from '../base/text.ts';
import { COST, MAX_DEPTH, TooComplex } from './budget.ts';
import { Call } from './call.ts';
import { missingFile } from './conditions.ts';
import { multiplies, spawnsForever } from './fork-bomb.ts';
import { REMOTE, UNKNOWN } from './marks.ts';
import { refuseDeepNesting } from './nesting.ts';
import { waiverForCopy } from './programs/env-files.ts';
import { runProgram } from './programs/index.ts';
import { Redirects } from './redirects.ts';
import type { Scope } from './scope.ts';
import type { Context, Program, Runner, Session } from './session.ts';
import { Words } from './words.ts';
import { clobberedFiles, parseScript } from './zsh.ts';

type Node = Statement['command'] | CompoundList;
type Branch = (context: Context) => string;

/**
 * Goes through a script once, and judges every command in every branch. After a branch point it goes on with the
 * variables and folder of one branch, which `choice` picks; `choices` says how many walks it takes to try each.
 */
export class Walker implements Runner {
  choices = 1;
  readonly #session: Session;
  readonly #choice: number;
  readonly #uncalled = new Map<FunctionNode, Context>();
  readonly #running = new Set<FunctionNode>();
  #pipes = 0;

  constructor(session: Session, choice: number) {
    this.#session = session;
    this.#choice = choice;
  }

  /** Judges a whole command line. An agent's shell may live on, so functions that it never calls are judged too. */
  line(text: string, scope: Scope): void {
    this.script(text, { scope, stdin: undefined, depth: 0 });
    for (const [node, context] of this.#uncalled) this.#call(node, [UNKNOWN], this.#forked(context));
  }

  script(text: string, context: Context): string {
    this.#session.budget.spendOn(text);
    refuseDeepNesting(text);
    return this.#parsed(parseScript(text), context);
  }

  command(
    words: string[],
    context: Context,
    assigned: Iterable<[string, string]> = [],
    model: Program = runProgram,
  ): string {
    if (context.depth > MAX_DEPTH) throw new TooComplex('it is nested too deeply to follow');
    const { budget, checks } = this.#session;
    const text = words.join(' ');
    budget.spend(COST.command + words.length / 4);
    budget.spendOn(text);
    const call = new Call(words, context, this.#session, this);
    for (const [name, value] of assigned) call.assigned.set(name, value);
    if (words.length > 0) this.#session.record('command', text, context.depth);
    const output = words.length > 0 ? (model(call) ?? '') : '';
    for (const check of checks) check(call);
    return output;
  }

  #shell(context: Context, label: string[] = []): Call {
    return new Call(label, context, this.#session, this);
  }

  #forked(context: Context): Context {
    return { ...context, scope: context.scope.fork(this.#session.budget) };
  }

  #parsed(script: ParsedScript | undefined, context: Context): string {
    if (context.depth > MAX_DEPTH || !script) throw new TooComplex('it is nested too deeply to follow');
    const [error] = script.errors ?? [];
    if (error) this.#shell(context, ['(syntax error)']).flag('unparsed', `it is not valid shell: ${error.message}`);
    return this.#list(script.commands, context);
  }

  #list(statements: readonly Statement[], context: Context): string {
    return statements
      .map(({ command, background }) => this.#node(command, background ? this.#forked(context) : context))
      .join('');
  }

  /** `later` collects the `>(…)` scripts, whose input is not known until the command has run. */
  #words(context: Context, later?: Array<[string, ParsedScript | undefined]>): Words {
    const output = (script: ParsedScript | undefined): string => this.#substitution(script, context);
    return new Words(context.scope, this.#session.budget, {
      output,
      pipe: (script, operator) => {
        const path = `/dev/fd/${100 + this.#pipes++}`;
        if (operator === '>' && later) later.push([path, script]);
        else this.#session.contents.set(path, output(script));
        return path;
      },
    });
  }

  #substitution(script: ParsedScript | undefined, context: Context): string {
    return this.#parsed(script, { ...this.#forked(context), depth: context.depth + 1 });
  }

  #node(node: Node, context: Context): string {
    this.#session.budget.spend(1);
    const branch =
      (body: Node): Branch =>
      (inner) =>
        this.#node(body, inner);
    switch (node.type) {
      case 'Command':
        return this.#simple(node, context);
      case 'CompoundList':
        return this.#list(node.commands, context);
      case 'BraceGroup':
        return this.#node(node.body, context);
      case 'Subshell':
      case 'Coproc':
        return this.#node(node.body, this.#forked(context));
      case 'Pipeline': {
        let { stdin } = context;
        for (const command of node.commands) {
          stdin = this.#node(command, node.commands.length > 1 ? { ...this.#forked(context), stdin } : context);
        }
        return stdin ?? '';
      }
      case 'AndOr':
        return node.commands
          .map((command, index) => {
            const [before, operator] = [node.commands[index - 1], node.operators[index - 1]];
            // In `a || test && b`, b also runs when the test does not.
            const decides = node.operators.slice(0, index).every((earlier) => earlier === operator);
            const run = this.#assuming(decides ? missingFile(before, operator === '&&') : undefined, command);
            if (operator !== '||') return run(context);
            // The fallback's output takes the place of the first command's; it doesn't follow it.
            const output = this.#branches([() => '', run], context);
            return this.#choice > 0 || output.includes(REMOTE) ? output : '';
          })
          .join('');
      case 'If': {
        const arms = [node, ...node.elif];
        for (const { clause } of arms) this.#node(clause, context);
        return this.#branches(
          [
            ...arms.map(({ clause, then }) => this.#assuming(missingFile(clause, true), then)),
            node.else ? this.#assuming(missingFile(node.clause, false), node.else) : () => '',
          ],
          context,
        );
      }
      case 'Case':
        for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)])
          this.#words(context).text(word);
        return this.#branches(
          node.items.map(({ body }) => branch(body)),
          context,
        );
      case 'For':
      case 'Select': {
        const words = this.#words(context);
        const values = node.wordlist?.flatMap((word) => words.fields(word)) ?? context.scope.parameters.slice(1);
        return this.#loop(values, context, (value) => {
          context.scope.set(node.name.value, value);
          this.command([], context, [[node.name.value, value]]);
          return this.#node(node.body, context);
        });
      }
      case 'ArithmeticFor':
        for (const part of [node.initialize, node.test, node.update]) if (part) this.#words(context).visit(part);
        return this.#node(node.body, context);
      case 'While':
        return this.#while(node, context);
      case 'Function':
        if (multiplies(node))
          this.#shell(context, [`${node.name.value}()`]).flag('fork-bomb', 'a function starts copies of itself');
        context.scope.functions.set(node.name.value, node);
        this.#uncalled.set(node, context);
        return '';
      case 'Redirected': {
        const redirects = new Redirects(node.redirects, this.#words(context), this.#shell(context));
        return redirects.deliver(this.#node(node.command, { ...context, stdin: redirects.stdin }));
      }
      case 'TestCommand':
      case 'ArithmeticCommand':
        this.#words(context).visit(node);
        return '';
    }
  }

  /** A branch that runs only if this file is missing. */
  #assuming(file: Word | undefined, body: Node): Branch {
    return (context) => {
      const { scope } = context;
      const { missing } = scope;
      if (file) scope.missing = posix.resolve(scope.cwd, this.#words(context).text(file));
      const output = this.#node(body, context);
      scope.missing = missing;
      return output;
    };
  }

  #branches(branches: Branch[], context: Context): string {
    const ends = branches.map((branch) => {
      const inner = this.#forked(context);
      return { output: branch(inner), scope: inner.scope };
    });
    const open = ends.map(({ scope }) => scope).filter(({ left }) => !left);
    if (open.some((scope) => scope.differsFrom(context.scope))) this.choices = Math.max(this.choices, open.length);
    Object.assign(context.scope, open[Math.min(this.#choice, open.length - 1)]);
    return ends.map(({ output }) => output).join('');
  }

  #loop(values: string[], { scope }: Context, body: (value: string) => string): string {
    const { left } = scope;
    const output = [...new Set(values.length > 0 ? values : [UNKNOWN])].map(body).join('');
    scope.left = left;
    return output;
  }

  /** A loop that reads its input goes round once for each line that is known; any other, once. */
  #while(node: While, context: Context): string {
    if (spawnsForever(node))
      this.#shell(context, [node.kind]).flag('fork-bomb', 'an endless loop starts background jobs');
    const lines = context.stdin?.split(/[\n\0]/).filter(Boolean) ?? [];
    return this.#loop(lines, context, (stdin) => {
      this.#node(node.clause, { ...context, stdin });
      return this.#node(node.body, { ...context, stdin: undefined });
    });
  }

  #assign({ name, value, append, index }: Assignment, words: Words, scope: Scope): string[] {
    if (index) words.text(index);
    const before = scope.get(name) ?? [];
    if (value.type === 'ArrayValue')
      return [...(append ? before : []), ...value.elements.flatMap((word) => words.fields(word))];
    const text = words.text(value);
    return index ? [...before, text] : [(append ? (before[0] ?? UNKNOWN) : '') + text];
  }

  #simple(node: Command, outer: Context): string {
    const later: Array<[string, ParsedScript | undefined]> = [];
    const expander = this.#words(outer, later);
    const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((arg) => {
      if (arg.type === 'Word') return expander.fields(arg);
      const values = this.#assign(arg, expander, outer.scope);
      if (arg.value.type === 'Word') return [`${arg.name}=${values[0]}`];
      outer.scope.variables.set(arg.name, values);
      return [];
    });
    const assignments = node.prefix.filter((item) => item.type === 'Assignment');
    // `IFS= read line` sets `line` in this shell, so the scope is not forked: the variables are put back afterwards.
    const { scope } = outer;
    const saved = assignments.map(({ name }) => ({
      name,
      value: scope.variables.get(name),
      exported: scope.exported.has(name),
    }));
    const assigned = assignments.map((assignment): [string, string] => {
      const values = this.#assign(assignment, expander, scope);
      scope.variables.set(assignment.name, values);
      if (words.length > 0) scope.exported.add(assignment.name);
      return [assignment.name, values.join(' ')];
    });
    const shell = this.#shell(outer);
    const [program, source, extra] = words;
    const isCopy = program === 'cat' && source !== undefined && extra === undefined;
    const redirects = new Redirects(node.redirects, expander, shell, (path) =>
      isCopy ? waiverForCopy(shell, source, path) : undefined,
    );
    for (const path of clobberedFiles(node).flatMap((word) => expander.fields(word))) redirects.open('>', path);
    const context = { ...outer, stdin: redirects.stdin };
    // `$(< file)` prints the file.
    const printed =
      node.name || assigned.length > 0 ? this.#dispatch(words, context, assigned) : (redirects.stdin ?? '');
    const output = redirects.deliver(printed);
    for (const [path, script] of later)
      this.#substitution(script, { ...outer, stdin: this.#session.contents.get(path) ?? UNKNOWN });
    for (const { name, value, exported } of words.length > 0 ? saved : []) {
      if (value) scope.variables.set(name, value);
      else scope.variables.delete(name);
      if (!exported) scope.exported.delete(name);
    }
    return output;
  }

  #dispatch(words: string[], context: Context, assigned: Array<[string, string]>): string {
    const [name = '', ...args] = words;
    const alias = context.scope.aliases.get(name);
    if (alias !== undefined) {
      const inner = { ...this.#forked(context), depth: context.depth + 1 };
      inner.scope.aliases.delete(name);
      this.script([alias, ...args.map(shellQuote)].join(' '), inner);
    }
    const node = context.scope.functions.get(name);
    if (!node) return this.command(words, context, assigned);
    if (assigned.length > 0) this.command([], context, assigned);
    return this.#running.has(node) ? this.command(words, context) : this.#call(node, args, context);
  }

  #call(node: FunctionNode, args: string[], context: Context): string {
    const { scope } = context;
    const { parameters, left } = scope;
    this.#uncalled.delete(node);
    this.#running.add(node);
    scope.parameters = [UNKNOWN, ...args];
    const output = this.#node(node.body, { ...context, depth: context.depth + 1 });
    Object.assign(scope, { parameters, left });
    this.#running.delete(node);
    return output;
  }
}
