// Limits that stand outside a rule's own words: in a sentence beside it, in the next bullet, or over its list.

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import type { Subject } from './draft.ts';
import { type Limits, limitsOf, readException, TESTS } from './limits.ts';
import { calleeOf, isCommand } from './names.ts';

/** It says outright that the rule has an exception. */
const EXCEPTION =
  /^\W*(?:(?:the )?(?:only |one |sole |single |known |allowed )*exceptions?(?: to (?:this|these)(?: rules?)?)?(?: ?[:—–-]| (?:is|are|for)\b)|(?:disallowed |banned )?except\b|this (?:rule )?(?:does not|doesn't) apply\b)|\b(?:is|are) (?:(?:the|an) (?:only |one |sole )?exceptions?|exempt)\b/i;
/** It allows something, which may or may not be what the rule is about. */
const ALLOWANCE =
  /^\W*(?:unless\b|only (?:use|do|run|touch) (?=it|them|this|`|.*\b(?:in|for|when|if)\b)|only `.* allowed\b)|\b(?:is|are|it's|that's) (?:still |also |only )?(?:fine|ok|okay|allowed|acceptable|permitted)\b|\b(?:may|can) (?:still )?(?:be (?:run|used|edited)|use (?:it|them))\b/i;
const SAME_THING =
  /^\W*(?:but |however,? )?(?:it|they|this|that)(?: is| are|'s| may| can)\b|\b(?:use|run|edit) (?:it|them)\b/i;
/** An exception that rests on a person's word or on a good reason. A reminder is just right for it. */
const BY_JUDGEMENT =
  /\b(?:ask|request|approv|permission|user\b|explicit|necessary|not possible|justif|reason|unavoidable|comment)/i;
const ONLY_THIS_PLACE = /^\W*(?:this|that|the)(?: rule)? (?:only applies|applies only|holds only) (?:to|in|for) (.*)/i;
/** A role, a mode or a system that no call shows. */
const SITUATION =
  /^\W*(?:(?:rules |notes |instructions )?(?:when|while|if|for|in|on|during|as) (?:you(?: are|'re)? )?(?:an? |the )?(?:doing |running |acting as |working )?(?:an? |in |on )*(?:(?:code |PR )?review(?:s|ing|ers?)?|(?:plan|review|read-only|ask) mode|sub-?agents?|windows|CI|hotfix(?:es)?|triag\w+|(?:code |release )freeze)|(?:plan|review|read-only) mode)\b/i;

const ENTRY = /^`[\w./-]+(?:\.\w+|\/)`(?=:| [—–-] )/;

const reach = ({ except, flags }: Limits): number => except.length + flags.length;

function readAllowance(words: string, limits: Limits, { clause, layout }: Subject): void {
  const prose = maskCode(words);
  const isOutright = EXCEPTION.test(prose);
  if (!isOutright && !ALLOWANCE.test(prose)) return;
  // What is fine in the rule's own place is something else.
  if (limits.in.includes(TESTS[0] ?? '') && /\b(?:is|are) (?:fine|ok|okay) in tests\b/.test(prose)) return;
  const before = reach(limits);
  readException(words, limits, layout);
  const banned = codeSpansOf(clause.action);
  limits.flags.push(
    ...codeSpansOf(words).filter((span) => isCommand(span) && banned.some((one) => span.startsWith(`${one} `))),
  );
  limits.strength ??= 'remind';
  const spans = codeSpansOf(words);
  // An exception for one other name leaves the rule standing for the rest.
  const isAboutIt =
    spans.length > 0 ? spans.some((span) => banned.includes(span)) : isOutright || SAME_THING.test(prose);
  const isExpressed = reach(limits) > before || BY_JUDGEMENT.test(prose);
  if (isAboutIt && !isExpressed) limits.isHopeless = true;
}

/** "Never call `env()` outside `config/`. Use `a`, not `env('A')`." The second rule repeats the first. */
function readRepeated(limits: Limits, { clause, passage, layout }: Subject): void {
  const callees = codeSpansOf(clause.action).map(calleeOf);
  for (const sentence of passage.earlier) {
    const at = maskCode(sentence).search(/\b(?:outside|except)\b/i);
    if (at > 0 && codeSpansOf(sentence.slice(0, at)).some((span) => callees.includes(calleeOf(span))))
      readException(sentence.slice(at), limits, layout);
  }
}

/** Narrows the limits of a clause by what stands around it. */
export function readSurroundings(limits: Limits, subject: Subject): void {
  const { clause, passage, layout } = subject;
  const rest = passage.plain.slice(clause.before.length).split(clause.action.slice(-20))[1] ?? '';
  const remark =
    /\((?:disabled|off|relaxed|allowed) (?:for|in) [^)]*\)/i.exec(rest)?.[0].replace(/^\(\w+/, 'Except') ?? '';
  for (const words of new Set([rest, remark, passage.later, ...passage.exceptions]))
    readAllowance(words, limits, subject);
  readRepeated(limits, subject);
  if ([passage.heading, passage.scope ?? ''].some((words) => SITUATION.test(words))) limits.isHopeless = true;
  if (/\bunless [\w' ]*\bon (?:an? |the )?\S+ branch/i.test(clause.action)) limits.isHopeless = true;
  // The list holds in one case, which only the agent can tell.
  if (/^if (?!you(?: are|'re) (?:an? )?(?:AI|agent|LLM))/i.test(passage.scope ?? '') && !limits.strength)
    Object.assign(limits, { strength: 'remind', byConsent: /\b(?:PR|pull request)$/.test(clause.action) });
  const [, only] = ONLY_THIS_PLACE.exec(passage.later) ?? [];
  // Under the entry of a file or a folder, "here" is that place.
  const [entry] = /\bhere\b/.test(maskCode(clause.action))
    ? (ENTRY.exec(passage.earlier[0] ?? passage.plain) ?? [])
    : [];
  const place =
    only || entry
      ? `in ${only ?? entry}`
      : passage.scope?.replace(/^(?:for|when (?:writing|editing|working (?:in|on)))\b/i, 'in');
  if (!place || limits.in.length > 0) return;
  const found = limitsOf([place], layout);
  limits.in.push(...found.in);
  if (only && found.in.length === 0) limits.isHopeless = true;
}
