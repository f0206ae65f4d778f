// Files that a sentence calls generated, and files that a later sentence points back to: "Don't edit it by hand."

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import { clausesOf } from './clauses.ts';
import { type Draft, limitsAfter, type Subject, type Surroundings } from './draft.ts';
import { isKeepable } from './kept-files.ts';
import { isPath } from './names.ts';
import { type ObjectList, objectsOf } from './objects.ts';
import type { Passage } from './passages.ts';
import { onPaths, pathDraft, regenerationIn } from './paths.ts';
import { findInProse, splitInProse } from './prose.ts';
import { EDIT, SOURCE_EXTENSION } from './vocabulary.ts';

const BOTS = 'release-please|changesets|semantic-release|crowdin|weblate|transifex|renovate|a bot|CI';
const GENERATED = String.raw`(?:(?:auto-?|automatically |machine-|code-)?(?:re)?generated|(?:auto-|automatically )(?:updated|managed|maintained|synced)|(?:updated|managed|maintained|synced) (?:automatically|by (?:${BOTS})))\b`;
const SAYS_GENERATED = new RegExp(
  String.raw`^\)?(?: (?:files?|director(?:y|ies)|folder))?(?: (?:is|are) (?:all |fully |entirely |an? )?|:? [—–-] |: | (?:in \w+ )?\(| contains? |(?::| [—–-]) [\w ,/-]{1,50} \((?=(?:auto-?)?generated(?:[),]| by| from)))${GENERATED}(?! (?:at runtime|on (?:first|start)|when|if|per|for each|once))`,
  'i',
);
const POINTS_BACK = new RegExp(
  String.raw`^(?:be )?(?:${EDIT}|hand-edited|edited|manual (?:edits|changes)|replace(?= or))(?: or \w+)?(?: (?:its contents|it|them|artifacts|(?:these|those|this|that|such)(?! branch)(?: [\w-]+){0,2}?|the (?:[\w-]+ )?(?:files?|director(?:y|ies)|folders?|outputs?|code|contents?)|(?:the )?generated \w+|files here))?(?= (?:by hand|manually|directly|unless|without|except|for|yourself|as part of)|$)`,
  'i',
);
/** The path after these words holds what is generated, or what belongs to another repository. */
const GENERATED_THERE =
  /\b(?:(?:is|are) (?:auto-?)?generated (?:[\w' ]{1,50} )?(?:into|to|under)|(?:^|[:;—] )(?:auto-?)?generated (?:[\w-]+ ){1,3}(?:(?:lives?|is|are) )?(?:in|under)|(?:re-?generates?|rebuilds|overwrites)(?: the)?) $/i;
const FILES_IN = /(?:^|[:;—] )(?:[\w-]+ ){0,3}files (?:in|under|matching) $/i;
const ONLY_SOME = /\b(?:most|many|some|several) (?:of the )?\w+ (?:in|under|below|inside) $/i;
const ARE_GENERATED = new RegExp(`^[^.;:]{0,40} are (?:all )?${GENERATED}`, 'i');
const SUBMODULE = /\bsubmodules?\b/i;
const ELSEWHERE =
  /\b(?:respective|home|own|separate|upstream) repo|\bread-only\b|\b(?:not|never|n't)(?: by)? (?:edit|modify)/i;
/** A path after one of these makes the file, and is not the file. */
const MAKER =
  /\b(?:by|via|from|with|using|(?:C|sources?|inputs?) lives? in|(?:pinned|defined|declared|configured) in|runs?|running|see|edit|modify|update|change|in place of|source(?: of truth)?(?: is|:)?)(?: [\w-]+)? \(?$/i;
const EXCEPTED = /\b(?:other than|except(?: for)?|apart from|besides|but) (?:the )?$/i;
const HAND_WRITTEN =
  /\bhand-(?:authored|written|maintained|tuned)|\bplus (?:\w+ )?source|\balso holds?\b|\bmix of\b|\bmay be edited\b|\bpartly|\bpartially|\bsections?\b|\bblocks?\b|\bbetween\b/i;

/** It says what a linter skips, or names the script that generates. */
const ABOUT_TOOLS = /\b(?:excluded from|ignored by) (?:the )?(?:lint|format|coverage)|^`[^`]+\.sh`(?::| [—–-]) /i;

/** Files that a tool only starts, and all the files of a language. */
const MOSTLY_BY_HAND = new RegExp(
  String.raw`(?:^|/)(?:\.gitignore|\.env|(?:AGENTS|CLAUDE)\.md)$|^\*?\.${SOURCE_EXTENSION}$`,
);
/** With no folder, such a name does not say which file is meant. */
const IN_EVERY_FOLDER = /^(?:index|main|mod|__init__)\.\w+$/;
/** An entry in a list of folders, with no slash to show it. */
const ABOUT_FOLDER = /^`([a-z][\w-]*\*?)`(?::| [—–-]) (?:derived|(?:auto-?)?generated|vendored|built|compiled) /i;

/** The paths that a sentence is about. */
function topicPaths(sentence: string): string[] {
  const [, folder] = ABOUT_FOLDER.exec(sentence) ?? [];
  if (folder) return [folder.endsWith('*') ? folder : `./${folder}`];
  const lists = objectsOf(sentence).filter(({ lead, items }) => items.some(isPath) && !ONLY_SOME.test(lead));
  const sources = lists.flatMap(({ lead, items, tail }) =>
    MAKER.test(lead) || /^ (?:re)?generates|^ is the source|^ (?:→|->) `/.test(tail) ? items : [],
  );
  const own = lists.filter(({ lead, items }) => !EXCEPTED.test(lead) && !items.some((item) => sources.includes(item)));
  // In "`a/` is the source; `b/` is generated", the first is the one to edit.
  if (own[0]?.lead === '' && own.slice(1).some(({ tail }) => /^ (?:is|are) generated\b/.test(tail))) return [];
  // "`shared/`: Generated types (`shared/types.ts`)" means the paths in brackets.
  const named =
    own.find(({ lead }) => /generate[sd]\b/i.test(lead)) ??
    (own.length === 1 || /^(?:the \w+ )?$/i.test(own[0]?.lead ?? '') || FILES_IN.test(own[0]?.lead ?? '')
      ? own[0]
      : undefined);
  return named?.items.filter((item) => isPath(item) && !IN_EVERY_FOLDER.test(item)) ?? [];
}

/** Where no one list is the subject, "them" is most likely every path of the last sentence that calls something generated. */
function guessedDrafts(subject: Subject, tail: string): Draft[] {
  const { clause, passage } = subject;
  const about = [clause.before, ...passage.earlier.toReversed()].find((words) => /generated\b/i.test(maskCode(words)));
  if (!about || HAND_WRITTEN.test(maskCode(about))) return [];
  const paths = objectsOf(about)
    .filter(({ lead }) => /(?:\(|generated:|generated file) ?$/i.test(lead) && !MAKER.test(lead.replace(/ ?\($/, ' ')))
    .flatMap(({ items }) => items)
    .filter((item) => isKeepable(item) && !MOSTLY_BY_HAND.test(item));
  return pathDraft(paths, ['edit', 'create'], { ...limitsAfter(tail, subject), strength: 'remind' }, subject);
}

export function pointingDrafts(subject: Subject): Draft[] {
  const { clause, passage } = subject;
  const found = POINTS_BACK.exec(maskCode(clause.action));
  if (!found) return [];
  // A choice has its object in its first half, and that is the one to take.
  if (clause.isContrast && /^\w+ing$/.test(clause.action)) return [];
  // "Archives are generated: don't edit" has a subject of its own.
  const hasSubject = /^(?!it\b|they\b|th[eio]se?\b|both\b|all\b|the (?:file|folder|director))[^:—]+ (?:is|are) /i.test(
    clause.before,
  );
  const sentences = [
    clause.before,
    ...(hasSubject || codeSpansOf(clause.before).some(isPath)
      ? []
      : [...passage.earlier.toReversed(), passage.heading]),
  ];
  const about = sentences.find((sentence) => topicPaths(sentence).length > 0) ?? '';
  const paths = topicPaths(about);
  if (paths.length === 0) return guessedDrafts(subject, clause.action.slice(found[0].length));
  // "Them" is not the one file that the sentence before happens to name.
  if (/ them$/.test(found[0]) && /^[^*<{,]*\w\.\w+$/.test(paths.join()) && !/` files/.test(about)) return [];
  if (
    HAND_WRITTEN.test(maskCode(about)) ||
    (/generated/i.test(found[0]) && /\b(?:sources?|inputs)\b/i.test(about) && !/generated/i.test(about))
  )
    return [];
  // "The usage text in `README.md` is generated" is about a part of the file.
  if (/^(?!.*\b(?:files|code|everything)\b)[\w ]+ in `[^`]+\.md` (?:is|are) /i.test(about)) return [];
  const limits = limitsAfter(clause.action.slice(found[0].length), subject);
  // Some files of that language may well be written by hand.
  if (paths.some((path) => MOSTLY_BY_HAND.test(path))) limits.strength ??= 'remind';
  return pathDraft(paths, ['edit', 'create', 'delete'], limits, subject);
}

/** "`ui/` is a submodule: change it in its own repository." */
export function submoduleDrafts({ plain, later }: Passage, { layout }: Surroundings): Draft[] {
  if (!SUBMODULE.test(maskCode(plain)) || !ELSEWHERE.test(`${plain} ${later}`)) return [];
  const list = objectsOf(plain).find(
    ({ lead, tail }) => /submodules?:? \(?$/i.test(lead) || /^ (?:is|are) (?:an? )?(?:git )?submodule/i.test(tail),
  );
  const paths = (list?.items ?? [])
    .filter((item) => /^[\w./-]+$/.test(item))
    .flatMap((item) => layout.patternOf(`./${item}`) ?? []);
  if (paths.length === 0) return [];
  return [{ strength: 'remind', instead: 'Change it in its own repository.', ...onPaths(paths, ['edit', 'create']) }];
}

const isCalledGenerated = ({ lead, items, tail }: ObjectList, sentence: string): boolean =>
  ((/^regenerate /i.test(sentence) ||
    /\b(?:produces|generates|writes|emits) (?:[\w-]+ ){0,4}(?:in|into|to) $/.test(lead)) &&
    items.every((item) => /(?:^|\/)generated\/./.test(item))) ||
  (/\bcommit the (?:re)?generated $/i.test(lead) &&
    items.every((item) => /^[^*]+\w\.\w+$/.test(item) && isKeepable(item))) ||
  (/^(?:note: )?$/i.test(lead) &&
    /^(?:,? and (?:many|some|most) [^.;]{0,40} are| are [\w-]+ (?:since|because) they(?:'re| are)) generated by /.test(
      tail,
    )) ||
  (GENERATED_THERE.test(lead) && !/^ (?:schema|section|table)/.test(tail)) ||
  (FILES_IN.test(lead) && ARE_GENERATED.test(tail)) ||
  (SAYS_GENERATED.test(tail) && !MAKER.test(lead) && !EXCEPTED.test(lead) && !/\b(?:if|when|in) $/i.test(lead));

const adviceIn = (words: string): string => regenerationIn(words) ?? 'Change its source, and generate it again.';

/** The words before a list of generated files, and the list. */
const GENERATED_LIST =
  /^(?<lead>[^:(]*\b(?:generated (?:[\w-]+ )?(?:files?|code|artifacts|outputs)|files generated by|(?:CI|codegen|`_+`) regenerates)\b[^:(]{0,60})(?::| \() ?(?<list>[^—;]*)/di;

/** "Generated files: `a` (from `b`), the charts in `c/`". The paths in the remarks are not among them. */
export function listedDrafts({ plain, later }: Passage, isBanned: boolean, { layout }: Surroundings): Draft[] {
  const { lead, list } = findInProse(plain, GENERATED_LIST)?.indices?.groups ?? {};
  if (!lead || !list || HAND_WRITTEN.test(maskCode(plain)) || ABOUT_TOOLS.test(plain)) return [];
  if (
    /\b(?:commit\w*|ignor\w+|except|may|can|if|when|source|exclud\w+|skip|review\w*)\b/i.test(
      maskCode(plain.slice(...lead)),
    )
  )
    return [];
  const items = splitInProse(plain.slice(...list).replace(/ \((?:`[^`]*`|[^()`])*\)/g, ''), /,? and |, /g);
  const paths = items
    .flatMap((item) => (/^(?:[\w-]+ ){0,4}`[^`]+`/.test(item) ? objectsOf(item).slice(0, 1) : []))
    .flatMap(({ lead, items }) => (MAKER.test(lead) || /generat|\b(?:not|never)\b/i.test(lead) ? [] : items))
    .filter((item) => (isPath(item) || /^\w[\w-]+\.[a-z]+$/.test(item)) && !MOSTLY_BY_HAND.test(item))
    .flatMap((path) => layout.patternOf(path) ?? []);
  if (paths.length < (isBanned ? 1 : 2)) return [];
  return [{ strength: 'remind', instead: adviceIn(`${plain} ${later}`), ...onPaths(paths, ['edit', 'create']) }];
}

/** A file that is only said to be generated gets a reminder. */
export function generatedDrafts({ plain, label, later, command }: Passage, { layout }: Surroundings): Draft[] {
  const isListed = label?.kind === 'generated';
  const forbidsEdits = (words: string): boolean =>
    clausesOf(words).some(({ action, before }) => POINTS_BACK.test(action) && !before.includes('`'));
  if (command || HAND_WRITTEN.test(maskCode(plain)) || ABOUT_TOOLS.test(plain) || forbidsEdits(later)) return [];
  const lists = objectsOf(plain);
  const subject = lists.find(({ lead, items, tail, isFirst }) =>
    isListed && isFirst && /^(?:(?:[\w/-]+ ){1,5}(?:in |under |\())?$/.test(lead)
      ? !/^ (?:re)?generates|^ may |^(?!.*generated (?:by|from)).*source/.test(tail)
      : !ONLY_SOME.test(lead) && isCalledGenerated({ lead, items, tail, isFirst }, plain),
  );
  // "`shared/`: Generated types and schemas" may hold more than generated files.
  if (!subject || (!isListed && /^\S* ?[—–:-] generated [^,.]*\band\b/i.test(subject.tail))) return [];
  // Where the items of a list have remarks of their own, the last remark is about the last item.
  const isOwnRemark =
    !isListed && subject.tail.startsWith(' (') && plain.slice(0, -subject.tail.length).includes('` (');
  const paths = subject.items
    .slice(isOwnRemark ? -1 : 0)
    .filter((item) => isPath(item) || (isListed && /^[\w.-]+\.[a-z]+$|^[A-Z]{4,}$/.test(item)))
    .filter((item) => !MOSTLY_BY_HAND.test(item) && !IN_EVERY_FOLDER.test(item))
    .flatMap((path) => layout.patternOf(path) ?? []);
  if (paths.length === 0) return [];
  const isFirm = isListed && label.isFirm;
  return [
    {
      strength: isFirm ? 'never' : 'remind',
      instead: adviceIn(`${plain} ${later}`),
      ...onPaths(paths, ['edit', 'create']),
    },
  ];
}
