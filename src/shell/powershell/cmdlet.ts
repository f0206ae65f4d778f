import type { Call } from '../call.ts';
import { asGlob, STAR } from '../marks.ts';
import type { Parameters } from './parameters.ts';
import { type Host, textsOf, type Value } from './values.ts';

/** One use of a cmdlet. */
export interface Use {
  call: Call;
  given: Parameters;
  /** Undefined when nothing is piped in. */
  input: Value | undefined;
  host: Host;
}

/** The spec of a cmdlet's `Parameters`, and a model that reports what it would do and returns its output. */
// biome-ignore lint/suspicious/noConfusingVoidType: most models have no output
export type Cmdlet = [spec: string, model: (use: Use) => Value | undefined | void];

/** Cmdlets by name. A key lists a cmdlet and its aliases, in lower case and separated by spaces. */
export type Cmdlets = Record<string, Cmdlet>;

export const PATHS = 'path* literalpath|lp|pspath= include= exclude=';

/** A path in a provider other than the file system, such as `Env:CI` or `HKLM:\Software`. */
export const PROVIDER_PATH = /^(?:env|variable|function|alias|cert|wsman|hk[a-z]{2,3}|registry:):/i;

/** PowerShell expands `~` in any path, quoted or not. */
export function located(call: Call, path: string): string {
  return path
    .replace(/^(?:Microsoft\.PowerShell\.Core\\)?FileSystem::/i, '')
    .replace(/^~(?=[\\/]|$)/, () => call.files.home)
    .replaceAll('\\', '/')
    .replace(/^\/\/\?\//, '//./');
}

/** A path with wildcards. On Windows a `*` also matches a name that starts with a dot. */
export function patternsFor(call: Call, path: string): string[] {
  const glob = asGlob(located(call, path));
  const dotted = glob.replace(/(?<=^|\/)(?=\uE004[^/]+$)/, '.');
  return dotted === glob || glob.endsWith(`.${STAR}`) ? [glob] : [glob, dotted];
}

/** Every path that a cmdlet is given, as it was typed. With none, those that are piped in. */
export function namedPaths({ given, input }: Use, isPiped = true): string[] {
  const named = [...given.texts('path'), ...given.texts('literalpath')];
  return named.length === 0 && isPiped ? textsOf(input) : named;
}

/** The files among them. */
export function filesOf(use: Use, isPiped = true): string[] {
  const isLiteral = use.given.has('literalpath');
  return namedPaths(use, isPiped)
    .filter((path) => path !== '' && !PROVIDER_PATH.test(path))
    .flatMap((path) => (isLiteral ? [located(use.call, path)] : patternsFor(use.call, path)));
}
