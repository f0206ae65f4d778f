// A sample of code stands for every line of its shape: `text.substring(0, n)` for `name.substring(0, 8)`.

import { RE2JS } from 're2js';
import { escapeRegex } from './prose.ts';
import type { Sign } from './sign.ts';
import { anyOf } from './vocabulary.ts';

const TOKEN = /\.\.\.|…|(["'])[^"']*\1|(?<=\w)\(\)(?=\.to[A-Z])|[\w$]+|[=!+<]?=[=>]*|\s+|./g;
const GAP = /\.\.\.|…/;
/** Names that a writer makes up for a sample. */
const MADE_UP = new RegExp(
  `^${anyOf('[a-z] obj arr array list slice val value foo bar expr item text msg param arg result expected actual')}$`,
);
const ANY_NAME = /^(?:[sS]ome[A-Z]\w*|(?:Type|Class)Name|Foo)$/;
/** Two names that are joined by code, or a name that is no English word. Less would fit lines of every kind. */
const TELLING =
  /[a-zA-Z]{3}(?:\(\))?(?:\.|::|->|[(<=])[a-zA-Z]{3}|[a-z][A-Z_][a-z]|[a-z]{6}\(\d|^(?:await|typeof) |^new \w+<|::new\(/;
const STATEMENT = /^(?:\/\/|#|(?:if|for|while|import|from|let|const) |[A-Z_]+=)|[{}|/]/;
/** A longer sample shows one case, and no habit. */
const MAX_TOKENS = 16;

function isMadeUp(tokens: readonly string[], at: number): boolean {
  const [before = '', token = '', after = ''] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if (ANY_NAME.test(token) || (token === 'T' && before === '<')) return true;
  return MADE_UP.test(token) && !/^[.:>@#&\\]$/.test(before) && !/^[(=!]$/.test(after);
}

function patternOf(tokens: readonly string[], at: number): string {
  const [before = '', token = '', after = ''] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if (isMadeUp(tokens, at)) return at === 0 ? String.raw`[\w)\]]` : '.+';
  if (token === '()') return String.raw`\(.*\)`;
  // Only between two words must there be a space.
  if (/^\s/.test(token)) return /\w$/.test(before) && /^\w/.test(after) ? ' ' : ' ?';
  if (token === '=' && /\S/.test(before)) return ' ?= ?';
  const isString = /^["']./.test(token);
  const text = (isString ? token.slice(1, -1) : token).split(GAP).map(escapeRegex).join('.*');
  return isString ? `["']${text}["']` : text;
}

/** Undefined if the sample says too little, or if its shape fits the code that is `wanted` in its place. */
export function shapeSign(code: string, wanted: readonly string[]): Sign | undefined {
  // A call that ends the sample stands for any call, whatever it is given.
  const start = code.replace(/(?:(?<=\()| ?(?:\.\.\.|…))\)+;?$/, '');
  const tokens = start.match(TOKEN) ?? [];
  const known = tokens.filter((token, at) => !isMadeUp(tokens, at) && !/^["']./.test(token)).join('');
  if (tokens.length > MAX_TOKENS || !TELLING.test(known) || STATEMENT.test(code)) return undefined;
  const body = tokens.map((_, at) => patternOf(tokens, at)).join('');
  const regex = `${/^\w/.test(body) ? '\\b' : ''}${body}${/\w$/.test(body) ? '\\b' : ''}`;
  const shape = RE2JS.compile(regex);
  if (wanted.some((other) => shape.test(other)) || !shape.test(code)) return undefined;
  if (body === escapeRegex(start)) return { text: [start], stops: code };
  return { regex: [regex], isLoose: tokens.some((_, at) => isMadeUp(tokens, at)), stops: code };
}
