import type { Check } from '../checks/check.ts';

/** A file that agents read as their standing instructions. */
export interface InstructionFile {
  /** Where its text is, behind any link. */
  path: string;
  text: string;
  /** The folder that it holds for; empty for the whole repository. An imported file has its importer's. */
  folder: string;
  /** The files that its front matter limits it to, as patterns from `folder`. */
  files?: string[];
}

/** What a reader may know of the repository. */
export interface Project {
  /** Every tracked file, from the root. */
  paths: readonly string[];
}

/** A sentence that tells the agent what to do, or what not to do. */
export interface Directive {
  /** As the file has it, on one line. It is the `rule` of each of its checks. */
  text: string;
  line: number;
  /** None for a matter of judgement. They have not been tested yet: `offers/vet.ts` does that. */
  checks: Check[];
}

export interface Reading {
  directives: Directive[];
  /** Command lines that the file tells the agent to run. No check from this file may stop one. */
  recommended: string[];
}
