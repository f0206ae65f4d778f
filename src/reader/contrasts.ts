// The half of a choice that is ruled out: "Use `a`, not `b`".

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import { type Clause, clauseOf, conditionOf, lastPart, WANTS } from './clause.ts';
import { isModule } from './library-names.ts';
import { findInProse, splitInProse } from './prose.ts';
import { LIBRARY } from './vocabulary.ts';

/** In a run of clauses, a contrast belongs to the last: "avoid `a`, use `b` instead of `c`". */
const NEXT_ADVICE = /,(?: and)? (?=(?:use|prefer|always) )(?<=\b(?:avoid|prefer|never|not|don't)\b.*)/gi;
/** Any verb will do before the means: "format dates with `a`, not `b`". */
const BY_MEANS = /\b(?:with|via|through|using|uses?) (?:the )?`_+`(?:'s)?(?: \w+)?[\s,(]*$/i;

/** A tool that is named only to say that the project has another: "Linting: Biome (not ESLint)". */
const TOOL = new RegExp(
  String.raw`^\`(?!underscore|moment|requests)(?:${LIBRARY}|make|npm|yarn|pnpm|pip|poetry|eslint|prettier|black|webpack|mypy|pyright|flake8|pylint|isort)\`(?:$|[).,:;]| or )`,
);

/** After any order, these words rule some code out: "Mend the cause rather than adding `sleep()`". */
const IN_PLACE_OF_CODE =
  /^(?:rather than|instead of) (?:adding|using|calling|running|editing|modifying|reaching for) (?:\w+ )?`/i;
/** It starts with a verb, as far as its first two words show. */
const IS_ORDER =
  /^(?!(?:the|an?|this|these|it|they|we|each|all|\w+(?:[^s]s|ed|ing)) )[a-z]+ (?!is |are |was |will |can |\w+s (?:an?|the) )/i;

/** It asks for some code, whatever its verb: "Push with `a`", but not "It returns `a`". */
const isOrder = (words: string): boolean =>
  /^(?!for example)(?:[\w-]+ ){0,3}(?:use of|with|via|through|using) `/i.test(words) &&
  !/\b(?:is|are|was|\w+s) (?:with|via|through|using)/.test(words);

/** In "Icons: `a`, not `lucide-react`" and "`safe_open()` not `open()`", one piece of code stands against its like. */
function isOtherCode(before: string, text: string): boolean {
  const [right = '', wrong = ''] = [codeSpansOf(before).at(-1), /^`([^`]+)`/.exec(text)?.[1]];
  const isChoice =
    /^[^`]{0,40}`[^`]+`(?:[^`]{0,30}|(?: \/ `[^`]+`)+ )$/.test(before) && !/\b(?:is|are|was|e\.g)\b/.test(before);
  return (
    isChoice &&
    (isModule(wrong) ||
      [right, wrong].every((span) => /^[\w.]+\(\)$/.test(span)) ||
      /^\S+ [—–-] .*\(use this, $/.test(maskCode(before)))
  );
}

export function contrastClause(word: string, text: string, before: string): Clause | undefined {
  if (/^(?:just|only|merely) (?!plain |bare )/i.test(text)) return undefined;
  // In "Use `a`, not `b` (`a x`, not `b x`)", the verb is that of the first pair.
  const [, paired] =
    /\b(?:use|prefer)\b.*\b(?:not|instead of) .*[,(] ?(?:e\.g\.,? )?(`[^`]+`)[\s,(]*$/i.exec(before) ?? [];
  const verbOfPair = /\bprefer\b/i.test(before) ? 'Prefer' : 'Use';
  const wanted = paired ? `${verbOfPair} ${paired}` : (splitInProse(lastPart(before), NEXT_ADVICE).at(-1) ?? '');
  // "Instead of `a`, use `b`", also without its comma.
  if (!wanted)
    return /instead|rather/i.test(word) ? clauseOf('remind', text.replace(/(?<=^`[^`]+`) (?=`)/, ', use ')) : undefined;
  // "Using `a` instead of `b`" names a mistake as often as a choice.
  if (/^using\b/i.test(wanted)) return undefined;
  const isAsked = WANTS.test(maskCode(wanted));
  const isMeans = BY_MEANS.test(maskCode(wanted)) && /^(?:(?:raw|bare|plain|direct) )?`/.test(text);
  // In "Modern hints (`list[str]`, not `List[str]`)" and "Runner: `a` (not `b`)", the pair says it all.
  const isPair =
    /(?:[(:] ?|^(?:always|must) \w+ (?:from )?)`_+`(?:(?:, | ?\/ ?)`_+`)*[\s,(]*$/i.test(maskCode(before)) &&
    text.startsWith('`') &&
    /^not$/i.test(word);
  const isPlain =
    isAsked || isMeans || isPair || (/^not$/i.test(word) && (TOOL.test(text) || isOtherCode(before, text)));
  if (
    !(isPlain || isOrder(wanted) || (IN_PLACE_OF_CODE.test(`${word} ${text}`) && IS_ORDER.test(wanted))) ||
    /\b(?:never|not|don't|avoid)\b/i.test(maskCode(wanted).replace(/\(not [^)]*$/, ''))
  )
    return undefined;
  // "Name it `loadUser()`, not `load()`" only illustrates.
  if (
    /\b(?:naming|names?|named(?! (?:ex|im)ports| arg| param)|wording)\b/i.test(maskCode(before)) &&
    !/^`@[\w.-]+\//.test(text)
  )
    return undefined;
  const isSoft =
    !isAsked ||
    word.trim() === 'over' ||
    /^(?!always |only |we |must )(?:[\w-]+ ){1,2}uses? |\b(?:prefer\w*|favou?r|consider|try|should|generally|usually)\b/i.test(
      maskCode(wanted),
    );
  const verb =
    /^(?:from|in|to) /.test(text) || /^(?:the )?(?:generated )?`/.test(text)
      ? /(?<!\bto )\b(?:edit|modify|update|run|import)\b/i.exec(maskCode(wanted))?.[0]
      : /^(?:an? )?(?:bare|generic|plain) `/.test(text)
        ? /^(?:raise|throw)\b/i.exec(wanted)?.[0]
        : '';
  // "Use `a` for dates, not `b`" rules out `b` for dates only.
  const limit = findInProse(wanted, /(?<=`)(?: \w+)? (?=(?:for|in|when|to) )(?![^(]*\))/);
  // So does "use `a` (not `b`) for dates".
  const [, later] = before.endsWith('(')
    ? (/^[^()]*(?:\(\)[^()]*)*\) ((?:for|in|inside|within|when) [^;—]*)/.exec(text) ?? [])
    : [];
  const purpose = limit ? wanted.slice(limit.index + limit[0].length) : (later ?? '');
  const condition = conditionOf(before) || (/^for (?:all )?\w+ commands$/i.test(purpose) ? '' : purpose);
  // "Import `a` from `b`, not `c`" leaves the other imports from `c` alone.
  const [, name] = /\b(?:import|obtain|get) (`[^`]+`) from/i.exec(wanted) ?? [];
  const action = name
    ? `import ${name} from ${text.replace(/^(?:importing it )?from /, '')}`
    : `${verb ?? ''} ${text}`.trim();
  return { ...clauseOf(isSoft ? 'remind' : 'never', action, before), wanted, condition, isContrast: true };
}
