import { MAX_DEPTH, TooComplex } from '../budget.ts';
import type { Call } from '../call.ts';
import { ENCODED, REMOTE, UNKNOWN } from '../marks.ts';
import { setVariable, variableOf } from '../windows/environment.ts';
import { located } from './cmdlet.ts';
import { cmdletNamed } from './cmdlets.ts';
import { type Argument, Parameters, parameterIn } from './parameters.ts';
import type { Block } from './syntax.ts';
import { type Host, isBlock, linesOf, textOf, textsOf, type Value } from './values.ts';

/** Aliases on Windows, and programs of their own elsewhere. */
const ALSO_PROGRAMS = /^(?:rm|rmdir|cp|mv|ls|cat|tee|sort|kill|ps|mkdir|curl|wget)$/;
const MAX_FOLDERS = 4;

/** The state of one PowerShell, and the commands that run in it. */
export abstract class Shell implements Host {
  /** Stands for the shell itself. */
  protected readonly call: Call;
  protected readonly functions = new Map<string, Block>();
  /** Blocks that have not run yet. The shell may live on, so they are judged at the end. */
  protected readonly waiting = new Set<Block>();
  /** Where the shell may be. There are several after a branch that changes folder. */
  protected folders: string[];
  readonly #variables = new Map<string, Value>();
  readonly #aliases = new Map<string, string>();
  readonly #running = new Set<Block>();
  #depth = 0;

  constructor(call: Call) {
    this.call = call;
    this.folders = [call.scope.cwd];
    const profile = `${call.files.home}/Documents/PowerShell/Microsoft.PowerShell_profile.ps1`;
    const known = { home: [call.files.home], profile: [profile], null: [], true: ['True'], false: ['False'] };
    for (const [name, value] of Object.entries(known)) this.#variables.set(name, value);
  }

  protected abstract runBody(block: Block): Value;
  protected abstract runScript(code: string): Value;

  get(name: string): Value | undefined {
    if (name === 'pwd') return this.folders;
    if (!name.startsWith('env:')) return this.#variables.get(plainName(name));
    const value = variableOf(this.call, name.slice(4));
    return value === undefined ? undefined : [value];
  }

  set(name: string, value: Value): void {
    this.call.spendOn(textOf(value));
    if (name.startsWith('env:')) setVariable(this.call, name.slice(4), textOf(value));
    // These are read-only. Assigning to one fails, and the script goes on with the real value.
    else if (!/^(?:null|home|true|false)$/.test(name)) this.#variables.set(plainName(name), value);
  }

  setAlias(name: string, command: string): void {
    this.#aliases.set(name, command);
  }

  perform(words: string[], model?: (call: Call) => Value | undefined, input?: Value): Value {
    const result: Value = [];
    const stdin = input && `${textOf(input, '\n')}\n`;
    const ends = this.folders.flatMap((folder, _, starts) => {
      this.call.scope.cwd = folder;
      this.folders = [folder];
      const output = this.call.perform(words, stdin, model && ((call) => void result.push(...(model(call) ?? []))));
      if (!model) result.push(...linesOf(output));
      const moved = this.call.scope.cwd === folder ? this.folders : [this.call.scope.cwd];
      this.folders = starts;
      return moved;
    });
    this.mayBeIn(ends);
    return [...new Set(result)];
  }

  protected mayBeIn(folders: readonly string[]): void {
    this.folders = [...new Set(folders)].slice(-MAX_FOLDERS);
    this.call.scope.cwd = this.folders.at(-1) ?? this.call.scope.cwd;
  }

  runBlock(block: Block, items: Value = []): Value {
    const outer = this.get('_');
    const output = (items.length > 0 ? items : [UNKNOWN]).flatMap((item) => {
      this.set('_', [item]);
      return this.#enter(block);
    });
    this.set('_', outer ?? [UNKNOWN]);
    return output;
  }

  runText(call: Call, code: string): Value {
    if (code.trimStart().startsWith(REMOTE))
      call.flag('remote-code', 'PowerShell runs text that comes from the network');
    else if (code.includes(ENCODED)) call.flag('hidden-code', 'PowerShell runs text that was rewritten on the way');
    else if (code !== UNKNOWN) return this.#deeper(() => this.runScript(code));
    return [UNKNOWN];
  }

  /** Runs a command: a block, a function, a cmdlet or a program, in PowerShell's order. */
  protected invoke(target: Value, args: Argument[], input: Value | undefined): Value {
    return target.flatMap((item) => {
      if (isBlock(item)) return this.#callFunction(item, args, input);
      const typed = textOf([item]);
      const name = this.#aliases.get(typed.toLowerCase()) ?? typed;
      const own = this.functions.get(name.toLowerCase());
      if (own && !this.#running.has(own)) return this.#callFunction(own, args, input);
      const words = args.flatMap(({ value }) => textsOf(value));
      const program = (): Value => this.#program(name, args, input);
      const cmdlet = cmdletNamed(name.toLowerCase());
      if (!cmdlet) return program();
      const [spec, model] = cmdlet;
      const given = new Parameters(args, spec);
      // `rm -rf` and `curl -o` are meant for the programs. `rm -r` may be either.
      const isShort = args.every((arg) => (parameterIn(arg)?.name.length ?? 0) < 3);
      const isForeign = given.unknown.length > 0 || words.some((word) => /^--./.test(word));
      const mayBeProgram = ALSO_PROGRAMS.test(name);
      if (mayBeProgram && (isForeign || (isShort && /^(?:curl|wget)$/.test(name)))) return program();
      if (mayBeProgram && isShort && args.some(parameterIn)) program();
      const output = this.perform(
        [name, ...words],
        (call) => (given.isOn('whatif') ? [] : (model({ call, given, input, host: this }) ?? [])),
        input,
      );
      for (const block of args.flatMap(({ value }) => value).filter(isBlock))
        if (this.waiting.has(block)) output.push(...this.runBlock(block, input));
      return output;
    });
  }

  #program(name: string, args: Argument[], input: Value | undefined): Value {
    const words = args.flatMap(({ value, isBare }) => {
      for (const block of value.filter(isBlock)) this.waiting.delete(block);
      return textsOf(value).map((word) => (isBare ? word.replace(/^~(?=[\\/]|$)/, () => this.call.files.home) : word));
    });
    const path = located(this.call, name);
    if (!/\.ps1$/i.test(path)) return this.perform([path, ...words], undefined, input);
    return this.perform([path, ...words], (call) => {
      const code = call.written(path) ?? UNKNOWN;
      if (!code.startsWith(REMOTE)) return this.runText(call, code);
      call.flag('downloaded-script', 'PowerShell runs text that comes from the network');
      return [UNKNOWN];
    });
  }

  #callFunction(block: Block, args: Argument[], input: Value | undefined): Value {
    const given = new Parameters(args, block.parameters.map((name) => `${name}*`).join(' '));
    for (const name of block.parameters) {
      const value = given.value(name);
      if (value) this.set(name, value);
      else this.#variables.delete(name);
    }
    this.set('args', block.parameters.length > 0 ? given.rest : args.flatMap(({ value }) => value));
    if (input) for (const name of ['_', 'input']) this.set(name, input);
    return this.#enter(block);
  }

  #enter(block: Block): Value {
    if (this.#running.has(block)) return [UNKNOWN];
    this.waiting.delete(block);
    this.#running.add(block);
    const output = this.#deeper(() => this.runBody(block));
    this.#running.delete(block);
    return output;
  }

  #deeper(run: () => Value): Value {
    if (++this.#depth > MAX_DEPTH) throw new TooComplex('it is nested too deeply to follow');
    const output = run();
    this.#depth--;
    return output;
  }
}

const plainName = (name: string): string =>
  name === 'psitem' ? '_' : name.replace(/^(?:script|global|local|private|using):/, '');
