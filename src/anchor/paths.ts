import { sep } from 'node:path';
import { bundleDir } from '../base/bundle.ts';

/** What ruleseal keeps in a clone, under the git folder that all of its worktrees share. */
export interface AnchorPaths {
  root: string;
  /** The git settings that the clone's config includes. */
  settings: string;
  /** The hooks that git runs. */
  hooks: string;
  /** The shell scripts that start the current runtime. */
  bin: string;
  /** The one of them that runs the command line. */
  launcher: string;
  /** One line: the id of the current runtime. */
  current: string;
  /** One line: the path of the Node that installed it. */
  node: string;
  /** One line: the path of the key that `approve` last signed with. */
  approverKey: string;
  /** Holds `<runtime id>/`, a copy of the bundled runtime. */
  runtimes: string;
  /** Holds `<runtime id>/`, with whatever that runtime can work out again. */
  caches: string;
  /** Local records, such as the decision log. A sandboxed command can write here, so nothing in it is obeyed. */
  state: string;
  /** What an interrupted command still has to do. */
  journals: string;
  /** Files being prepared, before they are renamed into place. */
  scratch: string;
}

export function anchorPaths(commonDir: string): AnchorPaths {
  const root = `${commonDir}${sep}ruleseal`;
  return {
    root,
    settings: `${root}${sep}gitconfig`,
    hooks: `${root}${sep}hooks`,
    bin: `${root}${sep}bin`,
    launcher: `${root}${sep}bin${sep}ruleseal`,
    current: `${root}${sep}current`,
    node: `${root}${sep}node`,
    approverKey: `${root}${sep}approver-key`,
    runtimes: `${root}${sep}runtime`,
    caches: `${root}${sep}cache`,
    state: `${root}${sep}state`,
    journals: `${root}${sep}journal`,
    scratch: `${root}${sep}scratch`,
  };
}

/** The anchor whose copy of the runtime is running; null for the package's own. */
export function runningAnchor(): string | null {
  return /^(.*[\\/]ruleseal)[\\/]runtime[\\/][0-9a-f]{16}$/.exec(bundleDir)?.[1] ?? null;
}
