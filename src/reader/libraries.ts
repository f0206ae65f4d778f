// Libraries that a sentence names in words: "not Flax", "Use zod for all validation".

import { textDraft } from './code-text.ts';
import { type Draft, limitsAfter, type Subject, type Surroundings } from './draft.ts';
import { MODULES, RIVALS } from './library-names.ts';
import { DOCS } from './limits.ts';
import { escapeRegex, withoutTicks } from './prose.ts';
import type { Sign } from './sign.ts';

/** These are English words too, so they count only with a capital letter, after "use". */
const ALSO_ENGLISH =
  /^(?:express|requests|moment|click|zap|emotion|recoil|glide|coil|bootstrap|torch|retrofit|react|combine)$/i;
const NAME = `(?:${[...MODULES.keys()]
  .sort((one, other) => other.length - one.length)
  .map(escapeRegex)
  .join('|')})(?![\\w-]|\\.\\w)`;
const NAMES = new RegExp(`\\b${NAME}`, 'gi');
const LIST = String.raw`${NAME}(?:(?:,? or |,? and |, ?|/)(?:[\w-]+, (?:or )?)?${NAME})*`;
const BANNED = new RegExp(
  String.raw`^(?:(?:us(?:e|ing)|import(?:ing)?|add(?:ing)?|(?:re-?)?introduc(?:e|ing)) )?(?:kotlin |(?:[\w-]+ ){1,5}(?:such as|like) )?(?<list>${LIST})(?! annotations)(?: (?:components|imports))?(?<tail>.*)`,
  'i',
);
const CHOSEN = new RegExp(
  String.raw`(?:^|: )(?:always )?use (?:only )?(?<name>${NAME})(?: exclusively| only)?(?: for (?:all )?(?:[\w/-]+ ?){1,4})?\W*$`,
  'i',
);

function signFor(modules: readonly string[]): Sign {
  const module = `(?:${modules.map(escapeRegex).join('|')})`;
  return {
    regex: [
      String.raw`\b(?:from|import|require|include)[\s(]*['"<]${module}[/'">]`,
      String.raw`(?i)^\s*(?:import|from|use|using) (?:static )?(?:(?:com|org|io|androidx)\.(?:\w+\.)*)?${module}(?:[.:;]| import | as |$)`,
      String.raw`^\s*(?:import )?(?:[\w.]+ )?"\w+\.[\w.]+/(?:\S+/)?${module}(?:/\S+)?"$`,
    ],
    stops: `import x from '${modules[0]}'`,
  };
}

/** The reader knows some names of a list, and has put only those in code spans. */
const withoutFirstTicks = (action: string): string =>
  action.replace(/^([^`]*)`([\w-]+)`(?=(?:,| or) (?:or )?[A-Za-z])/, '$1$2');

/** The libraries that a clause rules out. Those in code spans are read as code. */
export function libraryDrafts(subject: Subject): Draft[] {
  const { action } = subject.clause;
  const { list, tail = '' } = BANNED.exec(withoutFirstTicks(action))?.groups ?? {};
  const modules = (list?.match(NAMES) ?? [])
    .filter((name) => !ALSO_ENGLISH.test(name) || (/^[A-Z]/.test(name) && /^(?:us|import)/i.test(action)))
    .flatMap((name) => MODULES.get(name.toLowerCase()) ?? []);
  // "Vitest mocking" is a part of the library.
  if (modules.length === 0 || /^ (?!(?:directly|in|for|unless|outside|or|and|as|to)\b)\w/.test(tail)) return [];
  const limits = limitsAfter(tail, subject);
  return textDraft([signFor([...new Set(modules)])], { ...limits, strength: limits.strength ?? 'remind' }, subject);
}

/** A library that is chosen for a job rules out its rivals, unless the file names them too. */
export function rivalDrafts(sentence: string, { words }: Surroundings): Draft[] {
  const chosen = CHOSEN.exec(withoutTicks(sentence))?.groups?.name ?? '';
  const row = RIVALS.find((entries) => entries.some(([name]) => name === chosen.toLowerCase())) ?? [];
  const named = row.filter(([name]) => words.has(name.replace(/ .*/, ''))).map(([, module]) => module);
  const rivals = row.map(([, module]) => module).filter((module) => !named.includes(module));
  if (rivals.length === 0) return [];
  const { regex, stops } = signFor([...new Set(rivals)]);
  const examples = { stops: [stops], passes: ["import x from './x'"] };
  return [{ strength: 'remind', regex, except: [DOCS], instead: `Use ${chosen}.`, ...examples }];
}
