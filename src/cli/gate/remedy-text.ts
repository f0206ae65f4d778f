import type { Colours } from '../../base/colour.ts';
import { shellQuote, visible } from '../../base/text.ts';
import type { Remedy } from '../../review/remedy.ts';
import { approveOrPropose, MAX_ROWS } from './step-text.ts';

/** The paths as git's arguments, which work from whatever folder the commit was started in. */
function pathspecs(paths: readonly string[], isAtTop: boolean): string {
  const isPlain = (path: string): boolean => isAtTop && /^[\w.][\w./ -]*$/.test(path);
  return visible(paths.map((path) => shellQuote(isPlain(path) ? path : `:(top,literal)${path}`)).join(' '));
}

function gitCommands({ add, restore, unstage, areCommitted }: Remedy, isAtTop: boolean): string[] {
  const named = (paths: readonly string[]): string => pathspecs(paths, isAtTop);
  const adding = add.length > MAX_ROWS ? `git add -u && git add ${named(['.ruleseal'])}` : `git add ${named(add)}`;
  const removing = `git rm -rq${areCommitted ? '' : ' --cached'} --force --ignore-unmatch ${named(unstage)}`;
  return [
    ...(add.length > 0 ? [adding] : []),
    ...(restore ? [`git restore --source=${restore.commit} --staged --worktree ${named(restore.paths)}`] : []),
    ...(unstage.length > 0 ? [removing] : []),
  ];
}

/** The steps from a refusal to a commit, in order. `command` is how ruleseal is run here. */
export function remedyRows(remedy: Remedy, command: string, isAtTop: boolean, colours: Colours): string[] {
  const { bold } = colours;
  const first = gitCommands(remedy, isAtTop).join(' && ');
  const note = remedy.isPartial ? 'with no paths, so that all that is staged goes in' : 'no new signature is needed';
  return [
    ...(first ? [`  First:        ${bold(first)}`] : []),
    ...(remedy.passes ? [] : approveOrPropose(command, 'the rest can be committed', colours)),
    ...(remedy.passes || remedy.isPartial ? [`  Then:         ${bold('git commit')}   (${note})`] : []),
  ];
}
