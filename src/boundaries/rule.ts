import type { Verdict } from '../base/decision.ts';

/** One rule under `## Boundaries`. It is plain data, so it can be cached as JSON. */
export interface Boundary {
  verdict: Verdict;
  /** The rule on one line, without emphasis. Code keeps its backticks, and an inherited lead-in comes first. */
  text: string;
  /** `soul.md > Boundaries`. */
  source: string;
  file: string;
  /** The first and last lines of its bullet, from 1. */
  line: number;
  endLine: number;
  /** What the rule is about: the text without its lead-in, advice and suffixes. */
  body: string;
  /** The terms of its `(when: …)` suffix. */
  terms: string[];
  /** The terms of its `(except: …)` suffix, and of a later sentence such as "This does not apply to drafts." */
  exceptions: string[];
  /** More objects, from a later sentence such as "This includes backups." */
  includes?: string[];
  /** What a later sentence rules out: "why I am unavailable" in "Say when I am free, not why I am unavailable." */
  alsoStops?: string[];
  /** The code spans that it applies to. Those of its advice ("use `pnpm` instead") and exceptions are left out. */
  codeSpans: string[];
}

/** A bullet that gives no verdict, and so is not enforced. */
export interface Unclassified {
  file: string;
  line: number;
  text: string;
}

export interface Boundaries {
  rules: Boundary[];
  unclassified: Unclassified[];
}

export function sourceOf(file: string): string {
  return `${file} > Boundaries`;
}

export function describeUnclassified({ file, line, text }: Unclassified): string {
  return `${file}:${line}: "${text}" is not enforced. Start it with Never, Ask first or Allow.`;
}
