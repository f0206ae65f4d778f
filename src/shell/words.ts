import { posix } from 'node:path';
import { forEachChild, type ParsedScript, type SyntaxNode, type Word, type WordPart } from 'unbash';
import { BRACE, expandBraces } from './braces.ts';
import type { Budget } from './budget.ts';
import { asGlob, STAR, UNKNOWN } from './marks.ts';
import { expandParameter } from './parameters.ts';
import type { Scope } from './scope.ts';
import { GLOB_QUALIFIERS } from './zsh.ts';

// While a word is put together: where it splits, and that it is a word even if it is empty.
const SPLIT = '\uE013';
const QUOTED = '\uE014';

/** Judges the scripts inside words. */
export interface Substitutions {
  /** Returns what the script prints. */
  output(script: ParsedScript | undefined): string;
  /** Returns the path that stands for `<(…)` or `>(…)`. */
  pipe(script: ParsedScript | undefined, operator: '<' | '>'): string;
}

const markBraces = (text: string): string =>
  text.replace(/\\(.)|[{,}]/gs, (mark, escaped) => escaped ?? BRACE[mark as keyof typeof BRACE]);

/** Expands words as the shell would, but leaves globs marked: only a program's model knows if a word is a path. */
export class Words {
  readonly #scope: Scope;
  readonly #budget: Budget;
  readonly #substitutions: Substitutions;

  constructor(scope: Scope, budget: Budget, substitutions: Substitutions) {
    this.#scope = scope;
    this.#budget = budget;
    this.#substitutions = substitutions;
  }

  /** The arguments that a word becomes. */
  fields(word: Word): string[] {
    this.#budget.spendOn(word.text);
    if (!word.parts) return [this.#withHome(word.value, word)];
    return expandBraces(this.#joined(word.parts, true), this.#budget)
      .flatMap((text) => this.#withHome(text, word).split(SPLIT))
      .filter((field) => field !== '')
      .map((field) => field.replaceAll(QUOTED, ''));
  }

  /** The word as one string, as in an assignment. */
  text(word: Word): string {
    return this.#withHome(word.parts ? this.quotedText(word.parts) : word.value, word);
  }

  quotedText(parts: readonly WordPart[]): string {
    return this.#joined(parts, false).replaceAll(SPLIT, ' ').replaceAll(QUOTED, '');
  }

  /** Judges the substitutions within a node whose own value doesn't matter, such as a test or a sum. */
  visit(node: SyntaxNode): void {
    forEachChild(node, (child) => {
      this.#budget.spend(1);
      if (child.type === 'Script') this.#substitutions.output(child);
      else this.visit(child);
    });
  }

  #withHome(text: string, word: Word): string {
    if (!text.includes('~') || !/^(?:\w+=)?[~{]/.test(word.text)) return text;
    return text.replace(/^(\w+=)?~([\w.+-]*)(?=\/|$)/, (_, name = '', user) => {
      const value = (variable: string): string => this.#scope.get(variable)?.[0] ?? UNKNOWN;
      if (user === '+' || user === '-') return name + value(user === '+' ? 'PWD' : 'OLDPWD');
      if (user === '' || user === value('USER')) return name + value('HOME');
      return name + (user === 'root' ? '/root' : posix.join('/home', user));
    });
  }

  #joined(parts: readonly WordPart[], split: boolean): string {
    let text = '';
    for (const part of parts) {
      const piece = this.#part(part, split);
      this.#budget.spendOn(piece);
      text += piece;
    }
    return text;
  }

  #part(part: WordPart, split: boolean): string {
    const expanded = (values: string[]): string =>
      split ? asGlob(values.join(' ')).replace(/\s+/g, SPLIT) : values.join(SPLIT);
    switch (part.type) {
      case 'Literal':
        return part.value;
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return part.value || QUOTED;
      case 'DoubleQuoted':
      case 'LocaleString':
        return this.#joined(part.parts, false) || (part.text.includes('@') ? '' : QUOTED);
      case 'Glob':
        this.visit(part);
        return asGlob(part.value);
      case 'SimpleExpansion': {
        const name = part.text.slice(1);
        const values = this.#scope.get(name) ?? [UNKNOWN];
        return expanded(name === '@' || name === '*' ? values : values.slice(0, 1));
      }
      case 'ParameterExpansion':
        return expanded(expandParameter(part, this.#scope, (word) => this.text(word)));
      case 'CommandExpansion':
        return expanded([this.#substitutions.output(part.script).trimEnd()]);
      case 'ProcessSubstitution':
        return this.#substitutions.pipe(part.script, part.operator);
      case 'ArithmeticExpansion':
        this.visit(part);
        return UNKNOWN;
      case 'ExtendedGlob':
        this.visit(part);
        if (!split) return UNKNOWN;
        return part.operator === '!' || (part.operator === '*' && GLOB_QUALIFIERS.test(part.pattern))
          ? STAR
          : asGlob(markBraces(`{${part.pattern.replaceAll('|', ',')},${UNKNOWN}}`));
      case 'BraceExpansion':
        return this.#braces(part.parts, part.text, split);
    }
  }

  #braces(parts: readonly WordPart[] | undefined, text: string, split: boolean): string {
    if (!split) return parts ? `{${this.#joined(parts, false)}}` : text;
    if (!parts) return asGlob(markBraces(text));
    const inner = parts.map((part) => (part.type === 'Literal' ? markBraces(part.text) : this.#part(part, true)));
    return BRACE['{'] + inner.join('') + BRACE['}'];
  }
}
