import type { Platform } from '../base/platform.ts';
import type { TextChange } from '../base/text-change.ts';
import type { Finding } from './rule.ts';

/**
 * What is done to a path. A `-tree` access reaches everything below it; `link` makes a symlink there; `restrict` takes
 * permissions away from other users; `create` makes a folder; `name` only mentions the path, as `ls` does.
 */
export type Access =
  'name' | 'read' | 'read-tree' | 'write' | 'create' | 'link' | 'restrict' | 'delete' | 'delete-tree';

/** The language of a command line. `either` is for an agent on Windows that doesn't say which shell it uses. */
export type ShellName = 'sh' | 'powershell' | 'either';

export const isRead = (access: Access): boolean => access === 'read' || access === 'read-tree';

export const isChange = (access: Access): boolean => access !== 'name' && !isRead(access);

/** All that judging a command needs to know about the machine. Paths are absolute, with forward slashes. */
export interface Files {
  readonly platform: Platform;
  readonly home: string;
  readonly workspace: string;
  readonly gitDir: string;
  readonly commonDir: string;
  /** Whether any rule cares about a path that is only named. */
  readonly judgesNames: boolean;
  /**
   * The strictest rule that the access meets, if any, apart from the `waived` one. `unplaced` says that the path's
   * folder is only a guess.
   */
  judge(access: Access, path: string, unplaced?: boolean, waived?: string): Finding | undefined;
  /** The strictest rule that is met by putting this text into the file, if any. */
  judgeText(path: string, changes: readonly TextChange[]): Finding | undefined;
  /** The path with its symlinks followed, as far as it exists. */
  realPath(path: string): string;
  /** Whether a real path is in a temporary folder, and outside the workspace. */
  isTemporary(path: string): boolean;
  /** Whether a real path is in the workspace, another worktree of it, a temporary folder or a cache. */
  isOwnOrDisposable(path: string): boolean;
  kindOf(path: string): 'file' | 'folder' | undefined;
  /** The names in a folder; none if it can't be listed. */
  list(folder: string): readonly string[];
  /** The text of a regular file, unless it is very large. */
  textOf(path: string): string | undefined;
  /** The committed rule files below a folder, relative to it. */
  ruleFilesIn(folder: string): string[];
  /** Follows this symlink from now on, although the command that makes it has not run. */
  assumeLink(path: string, target: string): void;
}

/** One step of the way to a verdict. */
export interface TraceEntry {
  kind: 'command' | Access;
  /** The command as it would run, or the path. */
  text: string;
  /** How many wrappers, substitutions and inner shells it lies within. */
  depth: number;
  finding?: Finding;
}
