// The words that lead up to a code span, and make it the object of a verb.

import type { FileAccess } from '../checks/check.ts';
import { anyOf, CREATE, DELETE, EDIT, FILLER, READ, RUN, USE } from './vocabulary.ts';

const START = `(?:^|(?:,| or| and| nor) )(?:(?:ever|directly|manually|manual|direct|just|also|try to|attempt to|(?:a|any) change) )*`;
const EXAMPLES = String.raw`(?:[\w/'-]+,? ){1,6}?(?:\(?(?:like|such as|e\.g\.,?|including|i\.e\.,?) |\()|(?:[\w-]+ ){0,3}[\w-]+: `;
const FILE_VERBS = `(?:(?:${EDIT}|${CREATE}|${DELETE}|${READ})(?:,? (?:or |and )?|/|: ))+(?:(?<=(?:or|,) )(?:parse|suggest|commit|stage|revert|lint|truncate|copy|share|upload|empty|replace|review|reorder|fix) )?`;
const FILES = String.raw`(?:[\w/-]+ ){0,5}?(?:files?|anything|code|entries|submodules?|lockfiles?|modules|packages|models|definitions|resources|headers|content|docs|documentation|bindings|stubs|snapshots|fixtures|translations|schemas|specs|clients?|pages|artifacts|outputs?|contents?|directories|folders?|sources?|tests|types|assets|libraries|migrations|(?<=generated [\w -]*)\w+s)(?: directly| manually| by hand| (?:that (?:is |are )?)?(?:located|stored|kept|lives?))?:? (?:(?:in|under|inside(?: of)?|(?<=contents? )of|within|from|matching|at|to|into|named|ending (?:in|with)|with) )?(?:the )?(?:legacy )?`;

/** A rule with one of these verbs does not forbid every use of its examples. */
const OTHER_VERB = anyOf(`
  trust assume rely log expose leak share store change remove delete rename confuse document forget skip ignore test
  duplicate commit re-?implement hand-roll break mix modify edit override mutate mock bypass disable guess omit wrap copy force`);

export const LEADS = {
  files: new RegExp(
    String.raw`${START}(?<verbs>${FILE_VERBS})(?:${FILLER}(?:(?:auto-)?generated |existing |vendored |root )?(?:(?:in|under|inside) )?|(?:(?:[\w/-]+ ){0,2}\w+, )+(?:or )?(?:the )?|(?:[\w /-]+, )+or (?:anything|(?:any )?files?) (?:in|under) |\w+ or (?:the )?|generated (?:files|code),? or |(?:the )?(?:translated|compiled|built|bundled|package|per-package|all|frozen) |(?<files>${FILES}|(?:[\w-]+ ){1,3}(?<=s )under (?:the )?)|(?<examples>${EXAMPLES}|(?:[\w-]+ ){0,2}(?:files|code) \((?:[\w-]+,? ){0,8}(?:in|under) ))$`,
    'i',
  ),
  partOfFile: new RegExp(String.raw`${START}(?<verbs>${FILE_VERBS})(?:(?!not )[\w-]+ ){1,4}(?:in|under) $`, 'i'),
  newFiles: new RegExp(
    String.raw`^(?:(?:${CREATE}|us(?:e|ing)|(?:re-?)?introduc(?:e|ing)) )?(?:${FILLER}|(?:any )?new (?!dependenc)(?:[\w-]+ ){1,2}(?:to|in|into|under) (?:the )?)$`,
    'i',
  ),
  commit: new RegExp(
    String.raw`${START}(?:commit(?:ting)?|stag(?:e|ing)|check(?:ing)? in):? (?:(?:any )?changes to |${FILLER}(?:generated )?|${FILES}|${EXAMPLES}|(?:\w+,? ){1,4}or |(?:(?:[\w-]+ ){0,2}[\w-]+, )+)$`,
    'i',
  ),
  run: new RegExp(
    String.raw`${START}${RUN}:? (?:${FILLER}(?:command )?|(?<examples>${EXAMPLES})|(?:[\w-]+ ){0,3}(?:with|via|using) )$`,
    'i',
  ),
  use: new RegExp(
    String.raw`${START}(?:(?:import|use|add|call) or )?(?:${USE}|(?:add(?:ing)? )?(?:new )?import(?:s|ing)? (?:anything |directly )?(?:from|of)|perform|trigger|issue|mention|catch|hard-?code|extend|subclass|read(?: from)?|apply|construct|create|emit|return|bring in|mix in|re-?introduce|rely(?:ing)? on|cast(?:ing)? (?:\w+ )?(?:to|as)|inherit(?:ing)? from|insert|define(?: or assign)?|assign|enable|default to|(?:\w+ ){1,2}that (?:requires?|uses?|calls?)):? (?:${FILLER}|the [\w.-]+ |(?:TypeScript|Next\.js|React|Node|Python|Go|Rust|Java|Django|Rails|Playwright|Jest) |(?<examples>${EXAMPLES}))$`,
    'i',
  ),
  /** Words of unknown meaning stand before the object, and may narrow it. */
  useSome: new RegExp(
    String.raw`^[a-z]+-[a-z]+ $|^(?:${USE}|creat(?:e|ing)|defin(?:e|ing)|${RUN}) (?:(?!(?:in|to|for|from|of|on|with|as|into|inside|under|at|by|when|where|if|that|and|or|before|after|until|without|same|second|duplicate|nested|multiple|empty|non-\w+)\b)[\w.#+/'-]+ ){1,3}$`,
    'i',
  ),
  /** A verb or an adjective that the reader does not know: "branch on", "repo-wide". */
  unknown: new RegExp(
    String.raw`^(?!(?:${OTHER_VERB}|${EDIT}|${DELETE}|${USE}|bump|show|post|ask|repeat|(?:by )?parsing|spawn|separate|combine|fix|let|be|treat|flag|replace|drop|lose|say|claim|touch|expect|worry|hesitate|try|think|look|make|keep|convert|revert|strip|move|test|check|annotate|exceed|hit|mocking|overriding)\b)(?:[\w-]+ ){1,3}(?<!\b(?:in|inside|within|into|from|for|of|to|at|before|after|when|if|that|than|like|without|and|or|its|their|existing|(?:from|of|in|to) (?:an?|the)) )$`,
    'i',
  ),
  means:
    /^(?!forget|hesitat|neglect|fail|confus|mix|combin|compar|replac|interfer|conflict|start|end|prefix|suffix|nam|work|mess|couple|bother|rely|assum|break|wrap|pair|.*\b(?:marked|annotated|tagged|decorated) )(?:[\w-]+ ){1,5}(?:with|via|(?<!by )using) $/i,
  none: new RegExp(
    String.raw`^(?:via |with |(?:by|from|through) an? )?(?:${FILLER}|(?<examples>(?!\w+ing |${OTHER_VERB} )${EXAMPLES}))$`,
    'i',
  ),
};

const VERBS = [EDIT, CREATE, DELETE, READ].map((verb) => new RegExp(String.raw`\b${verb}\b`, 'i'));

/** What the `verbs` of a lead do to a file. */
export function accessOf(verbs: string): FileAccess[] {
  const [edits, creates, deletes, reads] = VERBS.map((verb) => verb.test(verbs));
  const accesses = { edit: edits, create: edits || creates, delete: edits || deletes, read: reads };
  return (Object.keys(accesses) as FileAccess[]).filter((access) => accesses[access]);
}
