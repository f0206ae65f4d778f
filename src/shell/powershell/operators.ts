import { TooComplex } from '../budget.ts';
import { derivedFrom, ENCODED, isKnown, UNKNOWN } from '../marks.ts';
import { derived, isKnownValue, textOf, textsOf, type Value } from './values.ts';

const MAX_COMBINATIONS = 200;

/** Every way to take one text from each part, joined. A variable that a branch set has several values. */
export function combinations(parts: readonly string[][]): string[] {
  let texts = [''];
  for (const part of parts) {
    const choices = part.length > 1 ? [...new Set([...part, part.join(' ')])] : [part[0] ?? ''];
    texts = texts.flatMap((text) => choices.map((choice) => text + choice));
    if (texts.length > MAX_COMBINATIONS) throw new TooComplex('it expands to too much to follow');
  }
  return texts;
}

/** `-replace` and `.Replace()`. In text that is not known, the new text is taken to be somewhere. */
export function replaced(value: Value, old: string, fresh: string, isPattern: boolean): Value {
  const isPlain = !isPattern || /^(?:[\w /:-]|\\\W)+$/.test(old);
  const plain = isPattern ? old.replace(/\\(\W)/g, '$1') : old;
  return textsOf(value).map((text) => {
    if (!isKnown(text)) return `${derivedFrom(text)}${fresh}${UNKNOWN}`;
    if (text.length * fresh.length > 10_000_000) throw new TooComplex('it expands to too much to follow');
    return isPlain && plain ? text.split(plain).join(fresh) : ENCODED;
  });
}

export function operate(operator: string, left: Value | undefined, right: Value): Value {
  const [first = '', second = ''] = textsOf(right);
  if (operator === '-join') return [left ? textOf(left, first) : textOf(right, '')];
  if (!left) return operator === ',' ? right : derived(right);
  switch (operator.replace(/^-[ci](?=replace|split)/, '-')) {
    case '+':
      return left.length === 1 ? combinations([textsOf(left), textsOf(right)]) : [...left, ...right];
    case '-f':
      return [textOf(left).replace(/\{(\d+)[^{}]{0,40}\}/g, (_, index) => textsOf(right)[Number(index)] ?? UNKNOWN)];
    case '-replace':
      return replaced(left, first, second, true);
    case '-split':
      return isKnownValue(left) && /^[ ,;]$/.test(first)
        ? textsOf(left).flatMap((text) => text.split(first))
        : derived(left);
    case '?':
      return right;
    case ':':
    case '??':
      return [...left, ...right];
    default:
      return derived(left, right);
  }
}

export function cast(type: string, value: Value): Value {
  if (type === 'void') return [];
  if (!/^(?:system\.)?char(?:\[\])?$/.test(type)) return value;
  return textsOf(value).map((text) => (/^(?:0x[\da-f]+|\d+)$/i.test(text) ? String.fromCharCode(Number(text)) : text));
}
