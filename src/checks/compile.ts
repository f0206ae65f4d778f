import { globsOf } from '../core/policy/patterns.ts';
import type { Check, CheckKind, Conditions } from './check.ts';
import { kindOf } from './check.ts';
import { type Needles, needlesOf } from './needles.ts';

export interface Pattern {
  regex: string;
  needles: Needles;
}

type PatternKey = 'regex' | 'line_regex' | 'name_regex' | 'header_regex' | 'unless_regex';

/** A check as the guard runs it, in plain JSON. Its paths start at the root of the repository. */
export interface CompiledCheck
  extends Omit<Check, PatternKey | 'stops' | 'passes'>,
    Partial<Record<PatternKey, Pattern[]>> {
  name: string;
  kind: CheckKind;
  /** Every path that `path` covers holds one of these texts, once it is folded. */
  pathNeedles?: string[];
}

const patternsOf = (regexes: string[] | undefined): Pattern[] | undefined =>
  regexes?.map((regex) => ({ regex, needles: needlesOf(regex) }));

/** The longest plain part of a glob. */
function needleOf(glob: string): string {
  const pieces = glob.replace(/\[.*\]/s, '*').split(/[*?/~]/);
  return pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest), '');
}

function fromRoot({ folder }: Conditions, patterns: string[] | undefined): string[] | undefined {
  return patterns?.map((pattern) => (folder && !/^~?\//.test(pattern) ? `${folder}/${pattern}` : pattern));
}

export function compileCheck(name: string, { stops, passes, ...check }: Check): CompiledCheck {
  const path = fromRoot(check, check.path);
  return {
    ...check,
    name,
    kind: kindOf(check),
    path,
    // A link may stand anywhere in a path of the machine, so nothing is known of where such a pattern leads.
    pathNeedles: path?.flatMap((pattern) => (/^~?\//.test(pattern) ? [''] : globsOf(pattern).map(needleOf))),
    in: fromRoot(check, check.in),
    except: fromRoot(check, check.except),
    regex: patternsOf(check.regex),
    line_regex: patternsOf(check.line_regex),
    name_regex: patternsOf(check.name_regex),
    header_regex: patternsOf(check.header_regex),
    unless_regex: patternsOf(check.unless_regex),
  };
}
