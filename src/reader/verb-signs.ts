// What a line looks like when the verb says which use of a name is ruled out: "throw `Error`", "hardcode `port`".

import { escapeRegex } from './prose.ts';
import type { Sign } from './sign.ts';

const ERROR = /^\\?\w*(?:Error|Exception)$/;

/** `words` are those around the name in its clause. */
export function verbSign(name: string, words: string): Sign | undefined {
  const own = escapeRegex(name.replace('\\', ''));
  if (/\bcatch/i.test(words) && ERROR.test(name) && !/^(?:Base|Runtime|Standard)?(?:Error|Exception)$/.test(name))
    return {
      regex: [String.raw`\b(?:except|rescue|catch)\b.*\b${own}\b`],
      stops: `except ${name}:`,
      passes: `raise ${name}()`,
    };
  if (/\b(?:throw|rais)/i.test(words) && ERROR.test(name))
    return {
      regex: [String.raw`\b(?:throw(?: new)?|raise) \\?${own}\b`],
      stops: `throw new ${name}()`,
      passes: `catch (${name} e)`,
    };
  if (/\bhard-?cod/i.test(words) && /^[a-z]\w*$/.test(name))
    return {
      regex: [String.raw`\b${own}["']? ?[=:] ?["'\d]`],
      isLoose: true,
      stops: `${name} = 1`,
      passes: `${name} = config.${name}`,
    };
  return undefined;
}
