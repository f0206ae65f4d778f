// The files that an instruction file tells the agent to write. No check of the same file may keep it from them.

import { maskCode } from '../boundaries/bullet.ts';
import { DEFAULT_ACCESS } from '../checks/check.ts';
import { PathPatterns } from '../core/policy/patterns.ts';
import type { Clause } from './clause.ts';
import type { Draft } from './draft.ts';
import type { Layout } from './layout.ts';
import { isPath } from './names.ts';
import { objectsOf } from './objects.ts';
import type { Passage } from './passages.ts';
import { onPaths, sampleOf } from './paths.ts';

export interface OpenPath {
  pattern: string;
  /** Only new files are asked for. */
  isNew: boolean;
  passage: Passage;
}

const PLACE = '(?:(?:[\\w-]+ ){1,4}(?:in|under|into|to) )?(?:the )?$';
const TELLS = new RegExp(
  String.raw`(?:^|[:;,—] ?|\b(?:only|always|instead) )(?:(?<edit>edit|modify)|add(?: or update)?|put|place|write|create) (?:only )?${PLACE}|\b(?<made>edits|changes) (?:should|must) (?:be made|go) (?:to|in) (?:the )?$`,
  'i',
);
/** Each check is tried on each of these paths, so their number has a limit. */
export const MAX_OPEN_PATHS = 100;

export function openPathsOf(passage: Passage, clauses: readonly Clause[], layout: Layout): OpenPath[] {
  const { plain, label, command } = passage;
  if (command || label?.kind === 'forbids' || label?.kind === 'generated') return [];
  const isRuledOut = (span: string): boolean => clauses.some(({ action }) => action.includes(`\`${span}\``));
  return objectsOf(plain).flatMap(({ lead, items, tail, isFirst }) => {
    const found = TELLS.exec(isFirst ? lead : `…${lead}`);
    if (!found || /^[^.;]{0,20}\b(?:by|via|with|using|through|only (?:when|if)|unless)\b/.test(maskCode(tail)))
      return [];
    const isNew = !(found.groups?.edit ?? found.groups?.made);
    return items
      .filter((item) => isPath(item) && !isRuledOut(item))
      .flatMap((item) => layout.patternOf(item) ?? [])
      .map((pattern) => ({ pattern, isNew, passage }));
  });
}

const coversAny = (patterns: PathPatterns, others: readonly string[]): boolean =>
  others.some((other) => patterns.find(sampleOf(other)));

/** The draft of a passage, without what the file leaves open. */
export function besideOpenPaths(draft: Draft, passage: Passage, open: readonly OpenPath[]): Draft[] {
  const { path, access = DEFAULT_ACCESS, except = [] } = draft;
  if (!path || draft.header_regex || draft.name_regex || !access.some((one) => one === 'edit' || one === 'create'))
    return [draft];
  // The same path further off may be for another occasion, such as a release.
  const same = open.filter((one) => one.passage === passage && path.includes(one.pattern));
  const kept = path.filter((pattern) => !same.some((one) => one.pattern === pattern && !one.isNew));
  const accesses = access.filter((one) => one !== 'create' || !same.some(({ isNew }) => isNew));
  if (kept.length === 0 || accesses.length === 0) return [];
  const patterns = new PathPatterns(kept);
  const inside = open
    .filter(({ isNew }) => !isNew || accesses.includes('create'))
    .map(({ pattern }) => pattern)
    .filter((pattern) => !pattern.startsWith('**') && !except.includes(pattern) && patterns.find(sampleOf(pattern)))
    .filter((pattern) => !coversAny(new PathPatterns([pattern]), kept));
  const isSame = inside.length === 0 && same.length === 0;
  return [isSame ? draft : { ...draft, ...onPaths(kept, accesses, [...except, ...inside]) }];
}
