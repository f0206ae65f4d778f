// Decides what the code spans of a clause stand for: commands, paths or code. A span counts only if it is the very
// object of a known verb. "Never bump the version in `package.json`" is not about the whole file.

import type { FileAccess } from '../checks/check.ts';
import { codeDraft, messageDraft } from './code-text.ts';
import { commandDrafts } from './commands.ts';
import { type Draft, limitsAfter, type Subject } from './draft.ts';
import { isCommand, isFlag, isPath, mayBeCommand } from './names.ts';
import { type ObjectList, objectsOf } from './objects.ts';
import { pathDraft, stagingDraft } from './paths.ts';
import { CREATE, DELETE, EDIT, FILLER, READ, RUN, USE } from './vocabulary.ts';

const START = `(?:^|(?:,| or| and| nor) )(?:(?:ever|directly|manually|just|also|try to|attempt to|(?:a|any) change) )*`;
const EXAMPLES = String.raw`(?:[\w/'-]+,? ){1,6}?(?:\(?(?:like|such as|e\.g\.,?|including|i\.e\.,?) |\()|(?:[\w-]+ ){0,3}[\w-]+: `;
const FILE_VERBS = `(?:(?:${EDIT}|${CREATE}|${DELETE}|${READ})(?:,? (?:or |and )?|/|: ))+`;
const FILES = String.raw`(?:[\w/-]+ ){0,3}?(?:files?|anything|code|docs|pages|artifacts|outputs?|contents?|directories|folders?|sources?|tests|types|assets|migrations)(?: directly| manually| by hand)?:? (?:(?:in|under|inside|within|from|matching|at) )?(?:the )?`;

const LEADS = {
  files: new RegExp(
    `${START}(?<verbs>${FILE_VERBS})(?:${FILLER}(?:(?:auto-)?generated |existing |vendored |root )?(?:(?:in|under|inside) )?|(?<files>${FILES})|(?<examples>${EXAMPLES}))$`,
    'i',
  ),
  partOfFile: new RegExp(String.raw`${START}(?<verbs>${FILE_VERBS})(?:[\w-]+ ){1,3}(?:in|under) $`, 'i'),
  commit: new RegExp(
    String.raw`${START}(?:commit(?:ting)?|stag(?:e|ing)|check(?:ing)? in) (?:${FILLER}|${FILES}|${EXAMPLES}|(?:\w+,? ){1,4}or )$`,
    'i',
  ),
  run: new RegExp(
    String.raw`${START}${RUN}:? (?:${FILLER}|(?<examples>${EXAMPLES})|(?:[\w-]+ ){0,3}(?:with|via|using) )$`,
    'i',
  ),
  use: new RegExp(`${START}(?:${USE}|mention|catch):? (?:${FILLER}|(?<examples>${EXAMPLES}))$`, 'i'),
  means:
    /^(?!confus|mix|combin|compar|replac|interfer|conflict|start|end|prefix|suffix|nam|mess|couple|bother|rely|assum|break|wrap|pair)(?:[\w-]+ ){1,4}(?:with|via|using) $/i,
  none: new RegExp(String.raw`^(?:via |with |by an? )?(?:${FILLER}|(?<examples>(?!\w+ing )${EXAMPLES}))$`, 'i'),
};
const ABOUT_NAMES =
  /\b(?:names?|naming|words?|terms?|ids?|identifiers|abbreviations?|phras\w+|values?|titles?|messages?)\b/i;

function accessOf(verbs: string): FileAccess[] {
  const has = (verb: string): boolean => new RegExp(String.raw`\b${verb}\b`, 'i').test(verbs);
  const edits = has(EDIT);
  const accesses = { edit: edits, create: edits || has(CREATE), delete: edits || has(DELETE), read: has(READ) };
  return (Object.keys(accesses) as FileAccess[]).filter((access) => accesses[access]);
}

function fileDrafts({ lead, items, tail }: ObjectList, subject: Subject): Draft[] | undefined {
  const isAsked = subject.clause.strength === 'ask';
  const found = (LEADS.files.exec(lead) ?? (isAsked ? LEADS.partOfFile.exec(lead) : null))?.groups;
  const saysFolder = /^ (?:sub)?(?:director|folder|file)/.test(tail) || /(?:under|inside) $/.test(lead);
  const paths = items.filter((item) => isPath(item) || (saysFolder && /^[\w.-]+$/.test(item)));
  if (paths.length === 0) return undefined;
  const limits = limitsAfter(found?.examples ? tail.replace(/^[^)]*\)/, '') : tail, subject);
  if (LEADS.commit.test(lead)) return stagingDraft(paths, limits, subject);
  if (!found) return undefined;
  const access = accessOf(found.verbs ?? '');
  // "Don't add helpers (`utils.ts`)" names no file to leave alone.
  if (found.examples && !access.includes('edit') && !/files/.test(lead)) return [];
  return pathDraft(paths, access, limits, subject);
}

function listDrafts(list: ObjectList, subject: Subject): Draft[] {
  const { items, isFirst } = list;
  // Only a verb of its own makes a later list an object: in "`a` in `b`", `b` is a place.
  const lead = isFirst ? list.lead : `…${list.lead}`;
  const files = fileDrafts({ ...list, lead }, subject);
  if (files) return files;
  const runs = LEADS.run.exec(lead);
  const found = runs ?? LEADS.use.exec(lead) ?? LEADS.means.exec(lead) ?? LEADS.none.exec(lead);
  if (!found || (!runs && ABOUT_NAMES.test(lead))) return [];
  const isExample = found.groups?.examples !== undefined;
  const tail = isExample && lead.includes('(') ? list.tail.replace(/^[^)]*\)/, '') : list.tail;
  const limits = limitsAfter(tail, subject);
  if (limits.messages.length > 0 && !items.some(isFlag)) return messageDraft(items, limits, subject);
  // In "commands that change data (`x`)", the rule covers only some uses of the example.
  if (isExample && /\b(?:that|which|for|in|on|to|when)\b/.test(found[0].replace(/ out to /, ' ')))
    limits.unseen ??= 'place';
  const isImport = /\bimport/i.test(lead + tail.slice(0, 10));
  const isRun = (item: string): boolean =>
    !isImport &&
    (isCommand(item) || isFlag(item) || (mayBeCommand(item) && (runs !== null || / --?[a-z]|^\.\/|\.sh$/.test(item))));
  const code = items.filter((item) => !isRun(item));
  if (isExample) limits.strength ??= code.length > 0 ? 'remind' : undefined;
  return [
    ...commandDrafts(items.filter(isRun), tail, limits, subject),
    ...codeDraft(code, lead + tail, limits, subject),
  ];
}

/** The drafts for what a clause names. `isTaken` says which spans a common rule has covered already. */
export function namedDrafts(subject: Subject, isTaken: (span: string) => boolean): Draft[] {
  const [action = ''] = subject.clause.action.split(/(?<= (?:unless|except|without|other than|outside)\b)/i);
  const count = objectsOf(action).length;
  return objectsOf(subject.clause.action)
    .slice(0, count)
    .flatMap((list) => listDrafts({ ...list, items: list.items.filter((item) => !isTaken(item)) }, subject));
}
