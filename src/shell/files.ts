import type { Finding } from './rule.ts';

/**
 * What is done to a path. A `-tree` access reaches everything below it; `link` makes a symlink there; `restrict` takes
 * permissions away from other users; `create` makes a folder.
 */
export type Access = 'read' | 'read-tree' | 'write' | 'create' | 'link' | 'restrict' | 'delete' | 'delete-tree';

export const isRead = (access: Access): boolean => access === 'read' || access === 'read-tree';

/** All that judging a command needs to know about the machine. Paths are absolute, with forward slashes. */
export interface Files {
  readonly home: string;
  readonly workspace: string;
  readonly gitDir: string;
  readonly commonDir: string;
  /** The strictest rule that the access meets, if any. */
  judge(access: Access, path: string): Finding | undefined;
  /** The path with its symlinks followed, as far as it exists. */
  realPath(path: string): string;
  kindOf(path: string): 'file' | 'folder' | undefined;
  /** The names in a folder; none if it can't be listed. */
  list(folder: string): readonly string[];
  /** The committed rule files below a folder, relative to it. */
  ruleFilesIn(folder: string): string[];
  /** Follows this symlink from now on, although the command that makes it has not run. */
  assumeLink(path: string, target: string): void;
}

/** One step of the way to a verdict. */
export interface Step {
  kind: 'command' | Access;
  /** The command as it would run, or the path. */
  text: string;
  /** How many wrappers, substitutions and inner shells it lies within. */
  depth: number;
  finding?: Finding;
}
