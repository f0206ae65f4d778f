/** The arguments that a Windows program makes of its command line. */
export function splitCommandLine(line: string): string[] {
  const words = line.match(/(?:"(?:\\"(?=[^"]*")|[^"])*"?|[^\s"])+/g) ?? [];
  return words.map((word) => word.replace(/\\"(?!$)|"/g, (quote) => (quote === '"' ? '' : '"')));
}

/** The switches and the other arguments of a program that writes its switches as `/s /q`, or `/s/q`. */
export function switchesOf(args: readonly string[]): { has(...names: string[]): boolean; operands: string[] } {
  // Git Bash turns a word that starts with one slash into a path, so people type two.
  const isSwitch = (arg: string): boolean => /^(?:\/\/?-?[a-z?]{1,9}\d?(?::[^/]*)?)$|^(?:\/[a-z]){2,}$/i.test(arg);
  const given = args.filter(isSwitch).flatMap((arg) => arg.toLowerCase().replace(/:.*/, '').split('/'));
  return {
    has: (...names) => names.some((name) => given.includes(name)),
    operands: args.filter((arg) => !isSwitch(arg)),
  };
}
