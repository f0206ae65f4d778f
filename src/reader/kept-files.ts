// Files that a sentence keeps from the agent without "don't edit `path`": by what they hold, or by who maintains them.

import { maskCode } from '../boundaries/bullet.ts';
import { type Draft, limitsAfter, type Subject, type Surroundings } from './draft.ts';
import { isPath } from './names.ts';
import { objectsOf } from './objects.ts';
import type { Passage } from './passages.ts';
import { onPaths, pathDraft, regenerationIn } from './paths.ts';
import { EDIT } from './vocabulary.ts';

/** So much stands in these that a rule about one of their parts says nothing of the next edit. */
const HOLDS_MUCH =
  /(?:^|\/)(?:package\.json|pyproject\.toml|Cargo\.toml|setup\.(?:py|cfg)|go\.mod|pom\.xml|[\w.]*gradle[\w.]*|README\.md|Makefile|pubspec\.yaml|composer\.json|\.gitignore)$|^(?:index|main|mod|__init__)\.\w+$|^(?:\.\/)?(?:src|lib|app|apps|tests?|spec|packages|crates|pkg|internal|docs?)\/?$/;
const CHANGES = String.raw`(?:(?:add|delete|remove|create|bump) or )?(?:${EDIT}|bump|refactor|add(?: (?:new |any )?(?:entries|exceptions|code|anything))? to)(?: or \w+)?`;
/** "Don't change the checklist in `a.md`", "Don't add to `b.ts`". */
const ITS_CONTENT = new RegExp(String.raw`^${CHANGES} (?:(?:[\w-]+,? ){1,7}(?:in|under|inside) )?(?:the )?$`, 'i');
/** "`a` — don't change the ownership rules", "Versions in `a` are set by CI. Don't change them." */
const UNNAMED = new RegExp(
  String.raw`^${CHANGES}(?: (?:them|it|(?:the |an? |any )?(?:[\w-]+ )?(?:rules|entries|files?|values)))?(?= (?:by hand|manually|directly|unless|without)\b|$)`,
  'i',
);

const ADDS_TO = /^add(?:ing)? (?:new |any )?(?:cases|code|(?:\w+ )?logic|methods|anything) to $/i;

export const isKeepable = (path: string): boolean => isPath(path) && !HOLDS_MUCH.test(path);

/** A rule about what a file holds. Other edits of the file may be right, so it only reminds. */
export function contentDrafts(subject: Subject): Draft[] {
  const { clause, passage } = subject;
  const [first] = objectsOf(clause.action);
  const [unnamed] = (!first && UNNAMED.exec(clause.action)) || [];
  const about = /`/.test(clause.before) ? clause.before : (passage.earlier.at(-1) ?? '');
  // In "`a` (copied to `b` — don't edit)", the rule is about what the bracket names.
  const own = objectsOf(about.replace(/^.*\((?=[^)]*$)/, '').replace(/^\w+ed to (?=`)/, '')).filter(
    ({ lead, items }) => items.every(isPath) && /^$|(?:\bin|under|\() ?$/.test(lead),
  );
  if (first && ADDS_TO.test(first.lead)) {
    // A class stands for the file of its name.
    const files = first.items.flatMap((item) => (isKeepable(item) ? item : subject.layout.filesOf(item)));
    return pathDraft(files, ['edit'], { ...limitsAfter(first.tail, subject), strength: 'remind' }, subject);
  }
  const paths =
    unnamed && own.length === 1 && !/` (?:is|are) generated/.test(about)
      ? own[0]?.items
      : first && ITS_CONTENT.test(first.lead)
        ? first.items
        : [];
  if (!paths?.length || !paths.every(isKeepable)) return [];
  const tail = unnamed ? clause.action.slice(unnamed.length) : (first?.tail ?? '');
  const limits = limitsAfter(tail.replace(/^ (?:\w+ )?lists?\b.*/, ''), subject);
  return pathDraft(paths, ['edit'], { ...limits, strength: 'remind' }, subject);
}

const ELSEWHERE = String.raw`(?:frozen|legacy and|vendored|(?:a )?(?:mirror|copy) of|(?:synced|mirrored|copied|pulled|vendored|imported) (?:automatically )?(?:with|from|by)|(?:maintainer|bot|CI)-(?:curated|managed|owned|maintained)|(?:updated|managed|maintained|refreshed|produced|written|created) (?:only |exclusively |automatically )?(?:via|by|with|through|using) (?:\`|the release|CI\b|a script|running)|edited (?:in|on) \w+, not here|(?:build|generated) (?:artifacts?|outputs?)|auto-?generated)`;
const IS_KEPT = new RegExp(
  String.raw`^(?: (?:text|files?|dir|director(?:y|ies)|folder|and other \w+ files))?,? (?:is|are) (?:an? )?${ELSEWHERE}`,
  'i',
);
const NEEDS_APPROVAL =
  /^changes (?:here|to (?:it|them|this \w+)) [^.;]{0,60}\brequire (?:\w+ ){0,2}(?:approval|sign-off|permission)/i;

/** "`help/` is edited in Gitbook, not here." A file that is only said to be maintained elsewhere gets a reminder. */
export function maintainedDrafts({ plain, later, command }: Passage, { layout }: Surroundings): Draft[] {
  const [list] = command ? [] : objectsOf(plain);
  if (!list) return [];
  const { lead, items, tail } = list;
  const isSubject =
    /^(?:[\w-]+ ){0,2}(?:(?:everything|files|all) (?:in|under) )?$/i.test(lead) && !/^(?:if|when)/i.test(lead);
  if (!(isSubject && IS_KEPT.test(tail)) && !NEEDS_APPROVAL.test(later)) return [];
  const paths = items
    .filter((item) => isKeepable(item) || /^\.[a-z]{3,}$/.test(item))
    .flatMap((item) => layout.patternOf(/^ dir/.test(tail) ? `**/${item}` : item) ?? []);
  if (paths.length === 0 || /\b(?:hand-(?:written|edited|authored)|may|can)\b/i.test(maskCode(`${plain} ${later}`)))
    return [];
  return [{ strength: 'remind', instead: regenerationIn(plain), ...onPaths(paths, ['edit', 'create']) }];
}
