import { maskCode } from '../boundaries/bullet.ts';

/** Code spans that form one list, with the words around them: "edit" `a`, `b` or `c` "by hand". */
export interface ObjectList {
  /** The words since the previous list. */
  lead: string;
  items: string[];
  /** All that follows. */
  tail: string;
  isFirst: boolean;
}

const GLUE =
  /^(?: (?:files?|director(?:y|ies)|folders?)(?=,| or | and )| (?:imports?|calls?|statements?|macros?|annotations?|comments?|casts?|blocks?|keyword|continuation)(?=(?: \([^()]*\))?(?:,| or )))?(?:\s*\([^()]*\))?[\s,/]*(?:(?:and|or|nor|and\/or|then)\s+)?(?:(?:the|an?|bare|raw|plain|direct|deprecated|legacy|root|even|no|any|other|(?<=(?:,|or|and) )(?:anything|(?:(?!mirrored|many|some|most|matching|corresponding|related)[\w-]+ ){0,3}(?:files?|artifacts|code|output|assets)) (?:in|under|inside))\s+)*$/i;

export function objectsOf(action: string): ObjectList[] {
  const lists: ObjectList[] = [];
  let end = 0;
  for (const { 0: span, index } of maskCode(action).matchAll(/`_+`/g)) {
    const [lead, item] = [action.slice(end, index), action.slice(index + 1, index + span.length - 1)];
    end = index + span.length;
    const last = lists.at(-1);
    if (last && GLUE.test(lead)) Object.assign(last, { items: [...last.items, item], tail: action.slice(end) });
    else lists.push({ lead, items: [item], tail: action.slice(end), isFirst: !last });
  }
  return lists;
}
