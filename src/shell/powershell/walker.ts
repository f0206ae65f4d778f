import type { Call } from '../call.ts';
import { UNKNOWN } from '../marks.ts';
import { located } from './cmdlet.ts';
import { SyntaxFault } from './cursor.ts';
import { callMethod, propertyOf } from './dotnet.ts';
import { cast, combinations, operate } from './operators.ts';
import type { Argument } from './parameters.ts';
import { parsePowerShell } from './parser.ts';
import { Shell } from './shell.ts';
import type { Block, Node } from './syntax.ts';
import { textOf, textsOf, type Value } from './values.ts';

type Of<Type> = Extract<Node, { type: Type }>;

/** Goes through a PowerShell script once, and judges every command in every branch. */
class Walker extends Shell {
  #branchDepth = 0;

  line(code: string): string {
    const output = this.runText(this.call, code);
    for (const block of this.waiting) this.#maybe(() => this.runBlock(block));
    return `${textOf(output, '\n')}\n`;
  }

  protected runScript(code: string): Value {
    this.call.spendOn(code);
    const body = parsed(code);
    if (Array.isArray(body)) return this.#all(body);
    this.call.flag('unparsed', `it is not valid PowerShell: ${body.message}`);
    return [UNKNOWN];
  }

  protected runBody({ body }: Block): Value {
    return this.#all(body);
  }

  #all(nodes: readonly Node[]): Value {
    return nodes.flatMap((node) => this.#value(node));
  }

  /** After code that may not run, variables and the folder may have their old values or their new ones. */
  #maybe(run: () => Value): Value {
    const before = this.folders;
    this.#branchDepth++;
    const output = run();
    this.#branchDepth--;
    this.mayBeIn([...before, ...this.folders]);
    return output;
  }

  #value(node: Node, input?: Value): Value {
    const value = this.#evaluate(node, input);
    this.call.spendOn(textOf(value), value.length);
    return value;
  }

  #evaluate(node: Node, input: Value | undefined): Value {
    switch (node.type) {
      case 'text':
        return combinations(node.parts.map((part) => (typeof part === 'string' ? [part] : textsOf(this.#value(part)))));
      case 'variable':
        return this.get(node.name) ?? [UNKNOWN];
      case 'group':
        return this.#all(node.body);
      case 'list':
        return this.#all(node.items);
      case 'block':
        this.waiting.add(node);
        return [node];
      case 'table':
        return [new Map(node.entries.map(([key, value]) => [this.#name(key), this.#value(value)]))];
      case 'type':
        return node.operand ? cast(node.name, this.#value(node.operand)) : [UNKNOWN];
      case 'member':
        return this.#member(node);
      case 'index': {
        const [target, index] = [this.#value(node.target), this.#name(node.index)];
        return target.flatMap((item) => (item instanceof Map ? (item.get(index) ?? [UNKNOWN]) : [item]));
      }
      case 'operation':
        return operate(node.operator, node.left && this.#value(node.left), this.#value(node.right));
      case 'assignment':
        return this.#assign(node);
      case 'command':
        return this.invoke(
          this.#value(node.name),
          node.args.flatMap((arg) => this.#arguments(arg)),
          input,
        );
      case 'redirected':
        return this.#redirected(node, input);
      case 'pipeline':
        return node.stages.reduce<Value | undefined>((piped, stage) => this.#value(stage, piped), undefined) ?? [];
      case 'branches':
        this.#all(node.conditions);
        return node.bodies.flatMap((body) => this.#maybe(() => this.#value(body)));
      case 'foreach': {
        const items = this.#value(node.values);
        return (items.length > 0 ? items : [UNKNOWN]).flatMap((item) => {
          this.set(node.name, [item]);
          return this.#value(node.body);
        });
      }
      case 'function':
        // `param(…)` is a function with no name, whose body sets the defaults.
        if (node.name === '') return this.#all(node.body.body);
        this.functions.set(node.name, node.body);
        this.waiting.add(node.body);
        return [];
    }
  }

  #name(node: Node): string {
    return textOf(this.#value(node)).toLowerCase();
  }

  #member({ target, name, args }: Of<'member'>): Value {
    const type = target.type === 'type' && !target.operand ? target.name : '';
    const [object, member] = [type ? [] : this.#value(target), this.#name(name)];
    if (args)
      return callMethod(
        this,
        type,
        member,
        object,
        args.map((arg) => this.#value(arg)),
      );
    // A static property is most often a member of an enumeration.
    return type ? [/folder$|access$/.test(type) ? member : UNKNOWN] : propertyOf(object, member);
  }

  #assign({ target, operator, value }: Of<'assignment'>): Value {
    const fresh = this.#value(value);
    let place = target;
    while (place.type === 'type' && place.operand) place = place.operand;
    if (place.type === 'list') for (const item of place.items) if (item.type === 'variable') this.set(item.name, fresh);
    if (place.type === 'member' || place.type === 'index') {
      const key = this.#name(place.type === 'member' ? place.name : place.index);
      for (const item of this.#value(place.target)) if (item instanceof Map) item.set(key, fresh);
    }
    if (place.type !== 'variable') return [];
    const old = this.get(place.name);
    const isEnvironment = place.name.startsWith('env:');
    if (operator === '??=') this.set(place.name, old ?? fresh);
    else if (operator === '+=')
      this.set(place.name, [...(isEnvironment ? [] : fresh), ...operate('+', old ?? [UNKNOWN], fresh)]);
    else if (operator !== '=') this.set(place.name, [UNKNOWN]);
    else
      this.set(place.name, this.#branchDepth > 0 && !isEnvironment ? [...new Set([...(old ?? []), ...fresh])] : fresh);
    return [];
  }

  /** `@name` spreads a hash table as named parameters, or a list as arguments. */
  #arguments(node: Node): Argument[] {
    const value = this.#value(node);
    if (node.type !== 'variable' || !node.isSplat) return [{ value, isBare: node.type === 'text' && node.isBare }];
    return value.flatMap((item): Argument[] =>
      item instanceof Map
        ? [...item].flatMap(([key, given]) => [
            { value: [`-${key}:`], isBare: true },
            { value: given, isBare: false },
          ])
        : [{ value: [item], isBare: true }],
    );
  }

  #redirected({ node, redirects }: Of<'redirected'>, input: Value | undefined): Value {
    const output = this.#value(node, input);
    const isOutput = (operator: string): boolean => /^[1*]?>/.test(operator);
    for (const { operator, target } of redirects) {
      const content = isOutput(operator) ? `${textOf(output, '\n')}\n` : UNKNOWN;
      for (const path of textsOf(this.#value(target)).filter((name) => !/^nul:?$/i.test(name)))
        for (const cwd of this.folders)
          this.call.within({ cwd }).write(located(this.call, path), content, operator.endsWith('>>'));
    }
    return redirects.some(({ operator }) => isOutput(operator)) ? [] : output;
  }
}

function parsed(code: string): Node[] | SyntaxFault {
  try {
    return parsePowerShell(code);
  } catch (error) {
    if (error instanceof SyntaxFault) return error;
    throw error;
  }
}

export const isPowerShell = (code: string): boolean => Array.isArray(parsed(code));

/** Judges a script in the shell that `call` stands for, and returns what is known of its output. */
export function runPowerShell(call: Call, code: string): string {
  call.scope.readsWindowsPaths = true;
  return new Walker(call).line(code);
}
