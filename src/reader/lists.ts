// Takes an action with a list in it apart: "add or upgrade packages", "create commits or branches".

import { findInProse, splitInProse } from './prose.ts';
import { anyOf, CREATE, DELETE, EDIT, RUN, USE } from './vocabulary.ts';

/** Where the words start that limit an action. */
export const LIMIT = / (?:unless|except|without|when|if|that|which|for|to|in|before|after|until|by)\b/i;

const MAX_ITEMS = 8;
const VERB = new RegExp(
  `^(?:${EDIT}|${CREATE}|${DELETE}|${RUN}|${USE}|${anyOf(`
    commit(?:ting)? push(?:ing)? stag(?:e|ing) amend(?:ing)? rebas(?:e|ing) squash(?:ing)? merg(?:e|ing) open(?:ing)?
    clos(?:e|ing) approv(?:e|ing) mak(?:e|ing) install(?:ing)? (?:up|down)grad(?:e|ing) bump(?:ing)? skip(?:ping)?
    disabl(?:e|ing) bypass(?:ing)? suppress(?:ing)? silenc(?:e|ing) weaken(?:ing)? publish(?:ing)? deploy(?:ing)?
    restart(?:ing)? stop(?:ping)? kill(?:ing)? switch(?:ing)? tag(?:ging)?`)})(?= |$)`,
  'i',
);

/** Each item of the list as an action of its own, with the verb, the object and the limits that it shares. */
export function singleActions(action: string): string[] {
  const end =
    findInProse(
      action,
      new RegExp(String.raw`${LIMIT.source}| (?:while|during|on|with|as|from|inside|outside|under) | \(`, 'i'),
    )?.index ?? action.length;
  const items = splitInProse(action.slice(0, end), /,? (?:or|nor|and\/or) |, (?:and )?|(?<=[a-z])\/(?=[a-z])/g).map(
    (item) => {
      const [verb = ''] = VERB.exec(item) ?? [];
      return { verb, object: item.slice(verb.length).trim() };
    },
  );
  if (items.length < 2 || items.length > MAX_ITEMS || !items[0]?.verb) return [];
  const allHaveVerbs = items.every(({ verb }) => verb);
  return items.flatMap((item, index) => {
    const verb = items.slice(0, index + 1).findLast((one) => one.verb)?.verb ?? '';
    const object = items.slice(index).find((one) => one.object);
    // In "commit files or logs holding secrets", the last words narrow every item.
    if (/^(?:commit|push|stag)/i.test(verb) && !allHaveVerbs) return [];
    // In "deploy or otherwise expose keys", the object stands behind a verb that is not known.
    if (!item.object && object && !object.verb) return [];
    return `${verb} ${object?.object ?? ''}`.trim() + action.slice(end);
  });
}
