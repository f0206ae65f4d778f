// Samples in which a made-up name stands for any name. Their own text is in no real file.

import { escapeRegex } from './prose.ts';
import type { Sign } from './sign.ts';

const SKETCH =
  /^(?:func ?\(\)$|<Component\b|Enum\.Value|[xy]\.)|[ (](?:fn|bool|Component|Enum)\b(?!\))|= (?:[xy]|\{value\})$|\w \{ \}$|\\\||^operator\W|^\/\* \*\/$|^\w+#\{|TypeName|Foo\b|\bpackage\.(?:module|name)\b|^std::\w+\/\w|^from [a-zA-Z] import |^if (?:\([xy]\) |[=!]= )|^\w\w\.\*$/;

/** Nothing tells what the real lines look like. */
export const isSketch = (code: string): boolean => SKETCH.test(code);

/** The pattern of the real lines, where the sample shows it. */
export function sampleSign(code: string): Sign | undefined {
  const name = /(?<=^|^(?:len|if ?)\()(?:[a-z]|param|arg)(?= as [A-Z]\w+$|\) [<>=!]| [=!]= null\) \w)/;
  const [start, end] = code.split(name);
  if (start !== undefined && end !== undefined)
    return { regex: [String.raw`${escapeRegex(start)}[\w.]+${escapeRegex(end)}`], stops: code };
  const [, prefix] = /^([a-z]{2,}_?)(?:X{3,}|N{3,})$/.exec(code) ?? [];
  return prefix ? { regex: [String.raw`\b${prefix}\d`], stops: `${prefix}001` } : undefined;
}
