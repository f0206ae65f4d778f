import type { Verdict } from '../base/decision.ts';

/** What a boundary's code span stands for. */
export type Span =
  | {
      kind: 'command';
      text: string;
      /** One of these must be among its arguments. */
      targets: string[];
      /** Arguments or runners with which the boundary allows it. */
      unless?: string[];
    }
  | { kind: 'path'; pattern: string; reads: boolean; writes: boolean; removals: boolean };

/** A boundary that names a command or a path, as the tool guard runs it. `reader/boundaries.ts` makes it. */
export interface SpecRule {
  verdict: Verdict;
  text: string;
  /** The text without its lead-in and advice. A condition in it is for a person to judge. */
  body: string;
  source: string;
  spans: readonly Span[];
  /** Patterns of the paths that it leaves out. */
  excepted?: readonly string[];
}
