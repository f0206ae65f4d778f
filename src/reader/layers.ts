// Rules about which part of a project may import which: "`core/` can import from `util/`, but not from `ui/`".

import type { Draft, Surroundings } from './draft.ts';
import { partImportSign } from './imports.ts';
import { DOCS, TESTS } from './limits.ts';
import { splitInProse } from './prose.ts';

const NOUN = '(?: (?:layer|package|module|crate|code|director(?:y|ie)|folder|target|project)s?)?';
const PART = String.raw`(?:the |any )?(?:\`[@\w][\w/.*-]*\`|[a-z][\w-]+)${NOUN}`;
const USES = '(?:(?:directly )?(?:import(?: from)?|depend (?:directly )?on|reference))';
const CANNOT = "(?:(?:must|should|may|can) ?(?:not|never)|can't|never|do(?:es)? not)";
const OTHERS = String.raw`(?<others>${PART}(?:(?:,? (?:and|or|nor) |, | / )${PART})*)(?: directly)?(?:\W*$| ?[;—–(]| - )`;
const OWN = String.raw`(?:^|[:;] )(?:(?:code|files|packages|modules) (?:in|under) )?(?<own>${PART})(?: \([^)]*\))?(?: →|:)?`;
const FORMS = [
  String.raw`${OWN} (?:can|may) ${USES} [^;]*?[,;]? \(?but (?:not (?:from |on )?|${CANNOT} ${USES} )${OTHERS}`,
  `${OWN} ${CANNOT} (?:${USES}|imports(?: from)?|depends on) ${OTHERS}`,
  `(?:^|[:;] )nothing (?:in|under) (?<own>${PART}) (?:may|should|can|must) ${USES} ${OTHERS}`,
  `(?:^|[:;] )(?<others>${PART}) (?:can |may )?(?:depends? on|imports?(?: from)?) (?<own>${PART})[,;( —–-]+(?:but |and )?(?:never|not) (?:the (?:reverse|other way)|vice versa)`,
].map((form) => new RegExp(form, 'i'));
const NO_PART =
  /^(?:it|they|this|these|you|we|each|other|another|any|anything|code|tests?|internal|external|and|but|that|which)$/i;

const nameOf = (part: string): string =>
  (/`([^`]+)`/.exec(part)?.[1] ?? part.replace(/^(?:the|any) /i, '').split(' ')[0] ?? '').replace(/\/\**$/, '');

export function layerDrafts(sentence: string, { layout }: Surroundings): Draft[] {
  const { own, others = '' } = FORMS.map((form) => form.exec(sentence)).find(Boolean)?.groups ?? {};
  if (!own || NO_PART.test(nameOf(own))) return [];
  const home = nameOf(own).replace(/^@[\w-]+\//, '');
  const isPlain = !own.includes('`');
  const known = home.includes('/') ? [layout.patternOf(home) ?? []].flat() : layout.foldersLike(home);
  // A plain word is a folder only if the repository has it, or the sentence calls it a part.
  const isLikely = !isPlain || (own.includes(' ') && layout.mayHaveFolder(home.toLowerCase(), true));
  const folders = known.length > 0 ? known : isLikely ? [`**/${home.toLowerCase()}`] : [];
  const names = splitInProse(others, /,? (?:and|or|nor) |, | \/ /g)
    .filter((part) => part.includes('`') || !NO_PART.test(nameOf(part)))
    .map((part) => nameOf(part).replace(/.*\//, ''))
    .filter((name) => /^[\w-]+$/.test(name) && name.toLowerCase() !== home.toLowerCase().replace(/.*\//, ''));
  if (folders.length === 0 || names.length === 0) return [];
  const { regex, stops } = partImportSign(names);
  return [
    {
      strength: 'remind',
      regex,
      skip_comments: true,
      in: folders,
      except: [...TESTS, DOCS],
      stops: [stops],
      passes: ["import x from './x'"],
    },
  ];
}
