import type { Verdict } from '../base/decision.ts';

export const MAX_CHECKS = 500;
export const MAX_CHECK_BYTES = 16 * 1024;

export const FILE_ACCESSES = ['edit', 'create', 'delete', 'read'] as const;
export type FileAccess = (typeof FILE_ACCESSES)[number];
export const DEFAULT_ACCESS: readonly FileAccess[] = ['edit', 'create', 'delete'];

export const COMMAND_PARTS = ['subject', 'new_branch', 'base'] as const;
/** A message's first line or a title, the name that a branch is given, and the branch that a pull request targets. */
export type CommandPart = (typeof COMMAND_PARTS)[number];

/**
 * A call that a check must stop or pass. Plain text is a command, a path or an added line, as the check's kind has it.
 * An object has one of `command`, `edit`, `create`, `delete` and `read`; `text` is what an edit or a new file adds.
 */
export type Example = string | Partial<Record<FileAccess | 'command' | 'text', string>>;

/** What a check stops. `docs/checks.md` explains each key. A list holds alternatives. */
export interface Conditions {
  /** The folder of a nested instruction file. The check holds only there, and its paths start there. */
  folder?: string;
  command?: string[];
  exact?: boolean;
  argument?: string[];
  branch?: string[];
  part?: CommandPart;
  after?: string[];
  path?: string[];
  access?: FileAccess[];
  name_regex?: string[];
  committed?: boolean;
  header_regex?: string[];
  text?: string[];
  regex?: string[];
  line_regex?: string[];
  skip_comments?: boolean;
  in?: string[];
  except?: string[];
  unless?: string[];
  unless_regex?: string[];
}

/** The content of one file of `.ruleseal/checks`. */
export interface Check extends Conditions {
  /** The sentence that it enforces, as its source has it. */
  rule: string;
  /** The path of the instruction file. */
  source: string;
  verdict: Exclude<Verdict, 'ALLOW'>;
  /** It stops a call once, and passes the same call when that is repeated. Its verdict is ASK_FIRST. */
  reminder?: boolean;
  /** What to do instead, as a sentence. */
  instead?: string;
  stops: Example[];
  passes: Example[];
}

export type CheckKind = 'command' | 'order' | 'path' | 'text';

export function kindOf({ command, after, path }: Conditions): CheckKind {
  if (command) return after ? 'order' : 'command';
  return path ? 'path' : 'text';
}

/** It opens the advice of an item that has its "never" from a heading, and reads as an order without it. */
export const LISTED = 'The file lists this among the things not to do.';

/** The sentence of a check, in a form that stands by itself. */
export const ruleOf = ({ rule, instead }: Pick<Check, 'rule' | 'instead'>): string =>
  instead?.startsWith(LISTED) ? `Don't: ${rule}` : rule;
