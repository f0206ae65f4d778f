// The text with which git is pointed at the anchor. `install` writes it, and each tool call checks that it is whole.

/** The file that the clone's config includes, from the git folder. */
export const INCLUDED = 'ruleseal/gitconfig';

export const SETTINGS_START = '# Written by `ruleseal install`; `ruleseal uninstall` takes it out.\n';
export const SETTINGS_END = '# end of ruleseal\n';

/** A file in the anchor's `places/`: a comment with the git folder's path, and the hooks path that holds there. */
export const PLACE = /^# (.+)\n\[core\]\n\thooksPath = ".+"\n$/;

/** Whether nothing after the last include of the anchor's settings could set another core.hooksPath. */
export function includeComesLast(config: string): boolean {
  const at = config.lastIndexOf(INCLUDED);
  return at >= 0 && !/hookspath\s*=|^\s*\[include/im.test(config.slice(at));
}
