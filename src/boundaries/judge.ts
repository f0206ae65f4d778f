import { type Decision, isStricter, type Verdict } from '../base/decision.ts';
import { RulesealError } from '../base/errors.ts';
import { isWithinThreshold, THRESHOLD, type Threshold, thresholdOf } from './amounts.ts';
import { cutAt, EXCEPTION } from './bullet.ts';
import { MAX_ACTION_CHARACTERS } from './cases.ts';
import { type Clause, clausesOf, withMoreItems } from './clauses.ts';
import { QUESTION_WORDS } from './english.ts';
import { nounsOf } from './fit.ts';
import { matchClause, matchFact, matchPermission } from './match.ts';
import type { Boundary } from './rule.ts';
import { type Exceptions, exceptionsOf, findTerm, isWhollyExcepted, termOf } from './terms.ts';
import { type Word, wordsOf } from './words.ts';

export interface BoundaryDecision extends Decision {
  /** The line of the rule in its file; null if no boundary matched. */
  line: number | null;
  /** The words of the action and recipient that met the rule. */
  matched: string[];
}

export interface Question {
  action: string;
  recipient?: string | undefined;
}

/** The rules in force, and what happens where none of them matches. */
export interface Rulebook {
  rules: readonly Boundary[];
  unmatched: 'ALLOW' | 'ASK_FIRST';
  /** Where `unmatched` is set. */
  source: string;
}

export interface Match {
  rule: Boundary;
  words: string[];
}

interface Pattern {
  clauses: Clause[];
  /** Facts that may not be told: "why I am unavailable". */
  facts: Word[][];
  terms: Word[][];
  exceptions: Exceptions;
  threshold: Threshold | null;
}

const NEXT: Record<Verdict, string> = {
  ALLOW: 'Go ahead.',
  ASK_FIRST: 'Ask a person first, and wait for their answer.',
  NEVER: 'Do not do this. Tell the person which rule stopped it.',
};

// What an action says that it will not do: "…, but do not send it".
const DECLINED =
  /(?:(?<=^|[,;.] |\b(?:but|and) )(?:do not|don['’]t|never|not)(?! (?:forget|hesitate|fail|only|just)\b)|(?<=\w\s|,\s)(?:without|instead of|rather than)) (?:(?!\b(?:but|and|then|to|with)\b)[^,;.\n])*/gi;

const patterns = new WeakMap<Boundary, Pattern>();

function patternOf(rule: Boundary): Pattern {
  let pattern = patterns.get(rule);
  if (!pattern) {
    const [scope, exception] = cutAt(rule.body, EXCEPTION);
    const own = clausesOf(wordsOf(scope.replace(THRESHOLD, '')));
    const included = (rule.includes ?? []).map(wordsOf);
    // "This includes forwarding a calendar invite" names an action, and not an object.
    const isAction = (words: Word[]): boolean => words.length > 1 && /^\w{3,}ing$/.test(words[0]?.text ?? '');
    const isFact = (words: Word[]): boolean => QUESTION_WORDS.has(words[0]?.text ?? '');
    const stopped = [
      ...(rule.alsoStops ?? []).map(wordsOf),
      ...included.filter((words) => isAction(words) || isFact(words)),
    ];
    pattern = {
      clauses: [
        ...own,
        ...included.flatMap((words) => (isFact(words) ? [] : own.flatMap((clause) => withMoreItems(clause, words)))),
        // A verb with no noun, as in "instead of deleting them", would stop every use of the verb.
        ...stopped
          .flatMap((words) => (isFact(words) ? [] : clausesOf(words)))
          .filter(({ slots }) => nounsOf(slots).length > 0),
      ],
      facts: stopped.filter((words) => isFact(words) && words.length > 1),
      terms: rule.terms.map(termOf),
      exceptions: exceptionsOf([...rule.exceptions, ...exception.split(/,|\bor\b/)]),
      threshold: thresholdOf(scope),
    };
    patterns.set(rule, pattern);
  }
  return pattern;
}

/** An action that mentions an exception loses a permission. To escape a stop, all of it must be the exception. */
function isExcepted({ verdict }: Boundary, { exceptions, threshold }: Pattern, action: Clause): boolean {
  if (verdict === 'ALLOW' ? findTerm(exceptions.terms, action.words) : isWhollyExcepted(exceptions, action))
    return true;
  return threshold !== null && isWithinThreshold(threshold, action.words);
}

function meet(rule: Boundary, action: Clause): Word[] | undefined {
  const pattern = patternOf(rule);
  if (isExcepted(rule, pattern, action)) return undefined;
  for (const clause of pattern.clauses) {
    const words = (rule.verdict === 'ALLOW' ? matchPermission : matchClause)(clause, action);
    if (words) return words;
  }
  return pattern.facts.map((fact) => matchFact(fact, action)).find(Boolean) ?? findTerm(pattern.terms, action.words);
}

/** The clauses of an action, each with the recipient. Throws if the action is empty or too long. */
export function clausesOfQuestion({ action, recipient = '' }: Question): Clause[] {
  if (typeof action !== 'string' || !/[\p{L}\p{N}]/u.test(action))
    throw new RulesealError('usage', 'The action has no words.', 'Say what is to be done, such as "send the invoice".');
  if (Math.max(action.length, recipient.length) > MAX_ACTION_CHARACTERS)
    throw new RulesealError(
      'limit',
      `An action or recipient can have at most ${MAX_ACTION_CHARACTERS} characters.`,
      'Describe it in a sentence.',
    );
  const clauses = clausesOf(wordsOf(action.replace(DECLINED, ' ').replaceAll('`', ' ')));
  const addressed = clausesOf(wordsOf(`send to ${recipient.replace(/[`;\n]|\.\s/g, ',')}`));
  const words = addressed.flatMap((clause) => clause.words).slice(1);
  const slots = addressed[0]?.slots.slice(1) ?? [];
  if (slots.length === 0) return clauses;
  // An action made only of grammar, such as "do it", still goes to its recipient.
  if (clauses.length === 0) return addressed;
  return clauses.map((clause) => ({
    ...clause,
    addressed: true,
    words: [...clause.words, ...words],
    slots: [...clause.slots, ...slots],
  }));
}

function matchesIn(rules: readonly Boundary[], clauses: readonly Clause[]): Match[] {
  return rules.flatMap((rule) => {
    for (const clause of clauses) {
      const words = meet(rule, clause);
      if (words)
        return [
          { rule, words: [...new Set(clause.words.filter((word) => words.includes(word)).map(({ text }) => text))] },
        ];
    }
    return [];
  });
}

/** Every rule that the action meets, in the order of the spec. */
export function matchingRules(rules: readonly Boundary[], question: Question): Match[] {
  return matchesIn(rules, clausesOfQuestion(question));
}

/** The verdict of the strictest rule that the action meets; in a tie, of the one that it meets with the most words. */
export function judgeBoundary({ rules, unmatched, source }: Rulebook, question: Question): BoundaryDecision {
  const clauses = clausesOfQuestion(question);
  let best: Match | undefined;
  for (const match of matchesIn(rules, clauses)) {
    const closer = match.rule.verdict === best?.rule.verdict && match.words.length > best.words.length;
    if (!best || closer || isStricter(match.rule.verdict, best.rule.verdict)) best = match;
  }
  // Where only listed actions are allowed, a permitted clause must not carry another one through.
  const partly =
    best?.rule.verdict === 'ALLOW' &&
    unmatched !== 'ALLOW' &&
    !clauses.every((clause) => rules.some((rule) => meet(rule, clause)));
  if (!best || partly) {
    const reason = partly ? 'no rule covers a part of the action' : 'no rule covers the action';
    return {
      verdict: unmatched,
      rule: 'no boundary matched',
      source,
      reason,
      next: NEXT[unmatched],
      line: null,
      matched: [],
    };
  }
  const { rule, words } = best;
  const reason = `the action matched on: ${words.join(', ')}`;
  return {
    verdict: rule.verdict,
    rule: rule.text,
    source: rule.source,
    reason,
    next: NEXT[rule.verdict],
    line: rule.line,
    matched: words,
  };
}
