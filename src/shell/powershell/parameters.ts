import { textOf, textsOf, type Value } from './values.ts';

/** An argument of a command. Only one that was typed without quotes can name a parameter. */
export interface Argument {
  value: Value;
  isBare: boolean;
}

const COMMON = `whatif|wi confirm|cf verbose|vb debug|db erroraction|ea= warningaction|wa= informationaction|infa=
  progressaction= errorvariable|ev= warningvariable|wv= outvariable|ov= pipelinevariable|pv= credential=`;

export function parameterIn({ value, isBare }: Argument): { name: string; attached?: string } | undefined {
  const [, name, attached] = (isBare && /^-([a-z_?][^:]*)(?::(.*))?$/is.exec(textOf(value))) || [];
  return name === undefined ? undefined : { name: name.toLowerCase(), attached };
}

/** A cmdlet's arguments, bound as PowerShell binds them: by name, alias, prefix or position. */
export class Parameters {
  /** The names that the spec does not have. Each is taken for a switch. */
  readonly unknown: string[] = [];
  /** The values that no parameter took. */
  readonly rest: Value = [];
  readonly #values = new Map<string, Value>();

  /**
   * `spec` lists the parameters in lower case: `force` is a switch, `filter=` takes a value, and `path*` takes one that
   * may also come by position, in the order of the list. `a|b` gives an alias. A prefix means the first that it fits.
   */
  constructor(args: readonly Argument[], spec: string) {
    const known = `${spec} ${COMMON}`.split(/\s+/).map((entry) => ({
      names: entry.replace(/[=*]$/, '').split('|'),
      takesValue: /[=*]$/.test(entry),
      isPositional: entry.endsWith('*'),
    }));
    const loose: Value[] = [];
    for (let index = 0; index < args.length; index++) {
      const arg = args[index] as Argument;
      const { name, attached } = parameterIn(arg) ?? {};
      if (name === undefined) {
        if (!arg.isBare || textOf(arg.value) !== '--') loose.push(arg.value);
        continue;
      }
      const entry =
        known.find(({ names }) => names.includes(name)) ??
        known.find(({ names }) => names.some((full) => full.startsWith(name)));
      const follows = attached === '' || (attached === undefined && entry?.takesValue);
      const value = follows ? (args[++index]?.value ?? []) : [attached ?? 'True'];
      if (entry) this.#values.set(entry.names[0] ?? '', value);
      else this.unknown.push(name);
    }
    for (const {
      names: [name = ''],
      isPositional,
    } of known) {
      const value = isPositional && !this.#values.has(name) && loose.shift();
      if (value) this.#values.set(name, value);
    }
    this.rest.push(...loose.flat());
  }

  /** Whether a switch is on, or a parameter is given. */
  has(name: string): boolean {
    const value = this.#values.get(name);
    return value !== undefined && !/^(?:False|0)$/.test(textOf(value));
  }

  /** Whether a switch is certain to be on. */
  isOn(name: string): boolean {
    return this.text(name) === 'True';
  }

  value(name: string): Value | undefined {
    return this.#values.get(name);
  }

  texts(name: string): string[] {
    return textsOf(this.#values.get(name));
  }

  text(name: string): string | undefined {
    return this.texts(name)[0];
  }
}
