import { sep } from 'node:path';

/** What ruleseal keeps in a clone, under the git folder that all of its worktrees share. */
export interface AnchorPaths {
  root: string;
  /** The hooks that git runs. */
  hooks: string;
  /** A shell script that runs the current runtime's command line. */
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
  /** Local records, such as the decision log. */
  state: string;
  /** Files being prepared, before they are renamed into place. */
  scratch: string;
}

export function anchorPaths(commonDir: string): AnchorPaths {
  const root = `${commonDir}${sep}ruleseal`;
  return {
    root,
    hooks: `${root}${sep}hooks`,
    launcher: `${root}${sep}bin${sep}ruleseal`,
    current: `${root}${sep}current`,
    node: `${root}${sep}node`,
    approverKey: `${root}${sep}approver-key`,
    runtimes: `${root}${sep}runtime`,
    caches: `${root}${sep}cache`,
    state: `${root}${sep}state`,
    scratch: `${root}${sep}scratch`,
  };
}
