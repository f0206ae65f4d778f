import type { ParameterExpansionPart, Word } from 'unbash';
import { derivedFrom, isGlob, isKnown, shown, UNKNOWN } from './marks.ts';
import type { Scope } from './scope.ts';
import { fits } from './wildcard.ts';

const MAX_TRIMMED = 300;

function trimmed(value: string, operator: string, pattern: string): string {
  if (value.length > MAX_TRIMMED || pattern.length > MAX_TRIMMED || !isKnown(pattern)) return derivedFrom(value);
  const lengths = Array.from({ length: value.length + 1 }, (_, length) => length);
  if (operator.length === 2) lengths.reverse();
  const fromStart = operator.startsWith('#');
  const cut = lengths.find((length) =>
    fits(pattern, fromStart ? value.slice(0, length) : value.slice(value.length - length)),
  );
  // What a wildcard in the value stands for may hold the match.
  if (cut === undefined) return isGlob(value) && !pattern.includes('/') ? UNKNOWN : value;
  return fromStart ? value.slice(cut) : value.slice(0, value.length - cut);
}

/** The elements that `${…}` stands for. `text` expands a word within it, and judges the commands in that. */
export function expandParameter(part: ParameterExpansionPart, scope: Scope, text: (word: Word) => string): string[] {
  const { operation, prefix, parameter } = part;
  const index = part.index ? text(part.index) : undefined;
  const all = scope.get(prefix === '!' ? (scope.get(parameter)?.[0] ?? '') : parameter);
  const whole = /^[@*]$/.test(shown(index ?? parameter)) || !/^\d*$/.test(index ?? '');
  const known = prefix === '#' ? undefined : whole ? all : all?.slice(Number(index ?? 0), Number(index ?? 0) + 1);
  const values = known ?? [UNKNOWN];
  switch (operation?.type) {
    case undefined:
      return values;
    case 'Default': {
      const operand = text(operation.operand);
      const empty = known !== undefined && known.join('') === '';
      if (operation.operator.endsWith('?')) return empty ? [UNKNOWN] : values;
      if (operation.operator.endsWith('+')) return empty ? [] : [operand];
      // An agent's shell is most likely to lack a variable that the command gives a default.
      if (known !== undefined && !empty && known[0] !== UNKNOWN) return values;
      if (operation.operator.endsWith('=')) scope.set(parameter, operand);
      return [operand || (empty ? '' : UNKNOWN)];
    }
    case 'Remove': {
      const pattern = text(operation.operand);
      return values.map((value) => trimmed(value, operation.operator, pattern));
    }
    case 'Replace': {
      const [pattern, replacement] = [text(operation.pattern), text(operation.replacement)];
      const plain = pattern !== '' && !isGlob(pattern) && !/[#%]/.test(operation.operator);
      return values.map((value) => {
        if (!plain || isGlob(value) || value.length > MAX_TRIMMED) return derivedFrom(value);
        return operation.operator === '//'
          ? value.split(pattern).join(replacement)
          : value.replace(pattern, () => replacement);
      });
    }
    case 'Slice':
      for (const word of [operation.offset, operation.length]) if (word) text(word);
      return [derivedFrom(...values)];
    case 'CaseModification':
      if (operation.operand) text(operation.operand);
      return operation.operator === ',,' ? values.map((value) => value.toLowerCase()) : [derivedFrom(...values)];
    default:
      return [derivedFrom(...values)];
  }
}
