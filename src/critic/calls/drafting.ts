// One missed call beside the sentences of the instruction files, and the draft of a check for it.

import { codeSpansOf } from '../../boundaries/bullet.ts';
import type { Check } from '../../checks/check.ts';
import type { StoredCheck } from '../../clone/checks.ts';
import { quoteTheSame } from '../../offers/likeness.ts';
import type { Source } from '../../offers/offers.ts';
import { isCommand } from '../../reader/names.ts';
import { asSentence } from '../../reader/prose.ts';
import type { CallCase } from '../../review/call-case.ts';
import type { Lesson } from './lesson.ts';
import { isOnRequest, type Sentence, sentencesOf } from './sentences.ts';
import { code, type Shape } from './shape.ts';
import { shapesOf } from './shapes.ts';
import type { Draft, Workbench } from './workbench.ts';

export type Found = Sentence & { source: Source };

export type Cited = Pick<Found, 'source' | 'line' | 'text'>;

export const cite = ({ source, line, text }: Cited): string => `${source.file.path}:${line} ("${text}")`;

/** Code alone is advice only if it is a command. */
function asOrder(wanted = ''): string {
  const alone = /^`([^`]+)`\W*$/.exec(wanted)?.[1];
  return alone ? (isCommand(alone) ? `use ${code(alone)}` : '') : wanted;
}

export class Drafting {
  readonly bench: Workbench;
  readonly call: CallCase;
  readonly lesson: Lesson;
  readonly shapes: Shape[];
  readonly sentences: Found[];

  constructor(bench: Workbench, call: CallCase, lesson: Lesson) {
    this.bench = bench;
    this.call = call;
    this.lesson = lesson;
    this.shapes = shapesOf(call, lesson, bench.files);
    this.sentences = bench.sources
      .filter(({ file }) => !file.folder && !file.files)
      .flatMap((source) => sentencesOf(source.file.text).map((sentence) => ({ ...sentence, source })));
  }

  /** How firmly a sentence is enforced. For a new one, the account decides. */
  tone({ strength, plain = '', later = '' }: Partial<Sentence>): Pick<Check, 'verdict' | 'reminder'> {
    const { expect } = this.call;
    if (expect && expect !== 'ALLOW') return { verdict: expect };
    if (strength === 'remind' || (strength === 'never' && isOnRequest(plain)))
      return { verdict: 'ASK_FIRST', reminder: true };
    const asks = strength === 'ask' || (!strength && this.lesson.wantsAsking) || /\bask first\b/i.test(later);
    return { verdict: asks ? 'ASK_FIRST' : 'NEVER' };
  }

  draft(shape: Shape, sentence: Partial<Sentence> & { text: string }): Draft {
    const { conditions, stops, passes, isDuty, isRough } = shape;
    // A sentence of several clauses has advice for each.
    const swaps = [...sentence.text.matchAll(/(use `[^`]+`) (?:instead of|rather than) `([^`]+)`/gi)];
    const swap = swaps.find(([, , old]) => old?.startsWith(conditions.text?.[0] ?? '\0'))?.[1];
    // Advice that names its command or its code says more.
    // In "`a` - runs it (use this instead of b)", the advice is the item's own command.
    const own = /\buse (?:this|it)$/i.test(sentence.wanted ?? '') && codeSpansOf(sentence.text)[0];
    const given = [this.lesson.advice, swap, own ? `use ${code(own)}` : asOrder(sentence.wanted), shape.advice].filter(
      Boolean,
    );
    const advice = isDuty
      ? `run ${code(conditions.after?.[0] ?? '')} first`
      : (given.find((one) => one?.includes('`')) ?? given[0]);
    const tone = isRough && !this.call.expect ? this.tone({ strength: 'remind' }) : this.tone(sentence);
    return {
      rule: sentence.text,
      ...tone,
      ...conditions,
      instead: advice && asSentence(advice.replace(/\([^)]*$/, '$&)')),
      stops,
      passes,
    };
  }

  storedFor({ source, text }: Cited): StoredCheck[] {
    return this.bench.stored.filter(({ check }) => check.source === source.file.path && quoteTheSame(check.rule, text));
  }

  /** The reader's checks for a sentence. */
  readFor({ source, text, line }: Cited): Check[] {
    return source.reading.directives.find((one) => one.text === text && one.line === line)?.checks ?? [];
  }
}
