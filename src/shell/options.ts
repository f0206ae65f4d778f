/** A program's arguments, read as getopt reads them: bundled letters, attached values and abbreviated long names. */
export class Options {
  readonly operands: string[] = [];
  /** How many operands came before `--`; undefined if there was none. */
  readonly dashesAt: number | undefined;
  readonly given: Array<[name: string, value?: string]> = [];

  /**
   * `spec` lists options, separated by spaces. `-o=` takes a value, `-i?` takes one only if it is attached, and a long
   * name must be listed to be found by its abbreviation. With `inOrder`, the first operand ends the options.
   */
  constructor(args: readonly string[], spec = '', inOrder = false) {
    const known = spec.split(/\s+/);
    for (let index = 0; index < args.length; index++) {
      const arg = args[index] ?? '';
      if (this.dashesAt !== undefined || (inOrder && this.operands.length > 0) || !/^-./s.test(arg)) {
        this.operands.push(arg);
      } else if (arg === '--') {
        this.dashesAt = this.operands.length;
      } else if (arg.startsWith('--') || known.includes(`${arg}=`) || known.includes(arg)) {
        const [typed, attached] = splitAssignment(arg);
        const entry =
          known.find((name) => name === typed || name === `${typed}=`) ??
          known.find((name) => typed.length > 2 && name.startsWith(typed)) ??
          typed;
        this.given.push([entry.replace(/=$/, ''), attached ?? (entry.endsWith('=') ? args[++index] : undefined)]);
      } else if (this.#readLetters(arg, known, args[index + 1])) {
        index++;
      }
    }
  }

  has(...names: string[]): boolean {
    return this.given.some(([name]) => names.includes(name));
  }

  values(...names: string[]): string[] {
    return this.given.flatMap(([name, value]) => (value !== undefined && names.includes(name) ? [value] : []));
  }

  /** The last value given. */
  value(...names: string[]): string | undefined {
    return this.values(...names).at(-1);
  }

  /** Returns whether the next argument was taken as a value. */
  #readLetters(arg: string, known: readonly string[], next: string | undefined): boolean {
    const seen = new Set<string>();
    for (let at = 1; at < arg.length; at++) {
      const name = `-${arg[at]}`;
      if (seen.has(name)) continue;
      seen.add(name);
      const needsValue = known.includes(`${name}=`);
      if (needsValue || known.includes(`${name}?`)) {
        const attached = arg.slice(at + 1);
        this.given.push([name, attached || (needsValue ? next : '')]);
        return needsValue && !attached;
      }
      this.given.push([name]);
    }
    return false;
  }
}

/** `name=value` as its two parts. */
export function splitAssignment(text: string): [name: string, value: string | undefined] {
  const at = text.indexOf('=');
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + 1)];
}
