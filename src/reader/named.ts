// Decides what the code spans of a clause stand for: commands, paths or code. A span counts only if it is the very
// object of a known verb. "Never bump the version in `package.json`" is not about the whole file.

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import { COMMIT_TYPE, KNOWN_LIBRARY } from './code-signs.ts';
import { codeDraft, textDraft } from './code-text.ts';
import { commandDrafts } from './commands.ts';
import { type Draft, limitsAfter, type Subject, toneOf } from './draft.ts';
import { namedImportSign } from './imports.ts';
import { accessOf, LEADS } from './leads.ts';
import { type Limits, TESTS } from './limits.ts';
import { messageSigns } from './messages.ts';
import { isCommand, isFlag, isPath, mayBeCommand } from './names.ts';
import { type ObjectList, objectsOf } from './objects.ts';
import { pathDraft } from './paths.ts';
import { stagingDraft } from './staging.ts';
import { onInstalling } from './topics/dependencies.ts';
import { anyOf } from './vocabulary.ts';

/** A noun that only says what the code is: "`.then()` chains". */
const KIND_NOUN =
  /^ (?:(?!(?:in|inside|within|outside|for|to|on|and|or|with|without|from|as|across|between|at|by|over|after|before) )[a-z]+ )?[a-z]{3,}[^su\W]s(?=$|,| \(| (?:in|unless|or|and|outside|except|when|where|for|to)\b)/;
/** A noun that only says what the path is or holds: "`golden/` snapshots". */
const CONTENTS =
  /^ (?:paths?|names?|values|snapshots|fixtures|baselines|outputs?|bindings|stubs|bundles|sources|templates)\b/;
/** The name of a program only says which kind of thing is meant: "an `npm` dependency". */
const OF_A_PROGRAM =
  /^(?: (?:or|and) (?!any)\w+)? (?:(?:dev)?dependenc|packages?\b|registr|workspaces?\b|tokens?\b|versions?\b|cache|lock ?files?|plugins?|images?\b|extras)/i;
const STANDARD_LIBRARY = /\b(?:asyncio|urllib|unittest|argparse|pickle|tempfile|ioutil)\b/;
const NAMED_IMPORT =
  /^(?:import(?:ing)?|us(?:e|ing)) (?<names>`[^`]+`(?:(?:,?(?: and| or| \/)? |\/)`[^`]+`)*) (?:directly )?from `(?<module>[^`]+)`(?<tail>.*)/i;
const HAS_SUBJECT =
  /(?:\b(?:functions|methods|handlers|commands|components|classes|library code) (?:must |should )?(?:return|raise|throw|use|call)s?|^`_+`(?: \/ `_+`)* [—–-] run by) /i;
const TRAILER = /^[A-Z][a-z]+(?:-[a-z]+)*-by\b|^\[(?:skip ci|ci skip)\]$/i;
/** Most edits of a file leave these as they are. */
const OF_CODE = /\b(?:signatures|APIs?|behaviou?r)\b|^add/i;
/** In "add `a` or write code that …", the limit belongs to the second action. */
const NEXT_ACTION = /^,? or (?:write|add|create|leave) [^`]*\b(?:that|which)\b(?:(?! unless| without).)*/;
const ABOUT_NAMES =
  /\b(?:names?|naming|words?|terms?|ids?|identifiers|abbreviations?|phras\w+|values?|titles?|messages?)\b/i;

function fileDrafts({ lead, items, tail }: ObjectList, subject: Subject): Draft[] | undefined {
  const { strength, action } = subject.clause;
  // What needs asking for in a folder is mostly all that the folder holds.
  const isAsked = strength === 'ask' || (/ unless asked$/.test(action) && items.every((item) => item.endsWith('/')));
  // In "edit translation `.po` files", the word only says what they are.
  const plain =
    /^ files\b/.test(tail) && items.every((item) => /^\*?\./.test(item)) ? lead.replace(/(?<= )[a-z]+ $/, '') : lead;
  const found = (
    LEADS.files.exec(lead) ??
    LEADS.files.exec(plain) ??
    (isAsked && !OF_CODE.test(lead) ? LEADS.partOfFile.exec(lead) : null)
  )?.groups;
  const saysFolder = /^ (?:sub)?(?:director|folder|file)/.test(tail) || /(?:under|inside) $/.test(lead);
  // What is edited and has an extension is a file, even of a kind that the reader has never heard of.
  const isEdited = /edit|modif|touch|overwrit/i.test(found?.verbs ?? '');
  const isFile = (item: string): boolean =>
    ((saysFolder || (isEdited && items.some(isPath))) && /^[\w.-]+$/.test(item)) ||
    (isEdited &&
      (subject.layout.has(item) ||
        subject.layout.mayHaveFolder(item, /^__\w+s__$/.test(item)) ||
        /^[\w-]*_\w+\.?\*$|^\.[a-z]+\.[a-z]+$/.test(item) ||
        /^(?:(?!os\.|process\.|sys\.|self\.|this\.)[A-Z*][\w*-]*|[\w.]+-[\w.-]+)?\.[a-z]{1,12}$/.test(item)));
  const paths = items.filter((item) => isPath(item) || isFile(item));
  if (paths.length === 0) return undefined;
  if (/\bbranch(?:es)? /i.test(lead)) return [];
  // "The generated `.cpp` files" are some of those files.
  if (/generated $/i.test(lead) && paths.every((path) => /^\*?\.[a-z]+$/.test(path))) return [];
  // "The entire `a.log`" leaves a part to be read, and "files not in `.ignore`" are others.
  if (/^read the (?:entire|whole|full) $|\bnot in $/i.test(lead)) return [];
  // So are "the mirrored files in `test/`".
  if (/\w+ed files (?:in|under) $/i.test(lead) && paths.every((path) => /^(?:src|lib|tests?)\/?$/.test(path)))
    return [];
  // What follows a comma and names a path of its own is a further item, and no limit.
  const own = /^, [^`]*\w `[^`]+`/.test(tail) && lead.endsWith(': ') ? '' : tail.replace(CONTENTS, '');
  const limits = limitsAfter(found?.examples ? own.replace(/^[^)]*\)/, '') : own, subject);
  if (LEADS.commit.test(lead)) {
    // "Don't edit or commit `a`" is two rules.
    const edits = isEdited ? pathDraft(paths, accessOf(found?.verbs ?? ''), limits, subject) : [];
    return [...edits, ...stagingDraft(paths, limits, subject)];
  }
  // "No `mod.rs` files", "Don't add new helpers to `utils/`": nothing new goes there.
  const isNew = found
    ? false
    : LEADS.newFiles.test(lead) &&
      (/^ (?:\w+ )?(?:files?|barrels)\b/.test(tail) ||
        (/^use $/i.test(lead) &&
          tail === '' &&
          paths.every((path) => /^\w+\/$/.test(path) && !subject.layout.mayHaveFolder(path.slice(0, -1), false))) ||
        paths.every((path) => /^\*[._]\w+\.\w+$/.test(path)) ||
        (/introduc/i.test(lead) && /^(?:$|,| or )/.test(tail) && paths.every((path) => /\w\.\w+$/.test(path))) ||
        (lead.includes('new') && !paths.some((path) => /\.\w+$/.test(path))));
  if (isNew) return pathDraft(paths, ['create'], { ...limits, strength: limits.strength ?? 'remind' }, subject);
  if (!found) return undefined;
  const access = accessOf(found.verbs ?? '');
  // "Don't add helpers (`utils.ts`)" names no file to leave alone.
  if (found.examples && !access.includes('edit') && !/files/.test(lead)) return [];
  // "Don't put tests in `src/`" leaves room for other new files, and "`package.json` scripts" are a part of the file.
  if (
    !access.includes('edit') &&
    !(access.join() === 'delete' && / files (?:in|under) $/.test(lead)) &&
    found.files &&
    !/^(?:(?:new|any|more) )*(?:files?|anything|code)\b/i.test(found.files)
  )
    return [];
  if (
    /^(?:scripts|sections?|types|imports|rules|comments|options|variables|functions|api|exports)\b/i.test(limits.rest)
  )
    return [];
  // "The licence files in `setup.py`" are a setting in it.
  if (
    found.files &&
    / (?:files|TOCs?|tables|sections) in $/.test(lead) &&
    paths.every((path) => /^[\w/-]+\.\w+$/.test(path))
  )
    return [];
  const isSuffix = /ending (?:in|with) $/.test(lead) || /^ (?:suffix|extension)/.test(tail);
  if (/ with (?:the )?$/.test(lead) && !isSuffix && !/^ (?:path|name)/.test(tail)) return [];
  return pathDraft(isSuffix ? paths.map((path) => path.replace(/^\*?/, '*')) : paths, access, limits, subject);
}

const KEYWORD = new RegExp(
  `\\b${anyOf(`import from export default as any new const let var async await return throw raise using use pub public private
  protected static final unsafe extern type enum class struct impl fn def func void if else for in while try catch except with
  not is assert namespace function inline unsigned long int dyn mut match select delete drop go defer yield global require`)}\\b`,
);

/** It starts with a program that the file's own shell blocks run, or is plain words that are no keywords. */
function isOwnCommand(item: string, { recommended }: Subject): boolean {
  const [program = ''] = item.split(' ');
  const isListed = recommended.get(program)?.some(([first]) => first === program) ?? false;
  return (
    (/^[a-z][\w-]* [a-z-]/.test(item) && isListed) ||
    (/^(?!(?:the|this|an?|we|it) )[a-z][a-z-]+(?: [a-z][a-z:-]+){1,2}$/.test(item) && !KEYWORD.test(item))
  );
}

/** A library that the project must not use is not to be installed either. */
function installDraft(items: readonly string[], lead: string, limits: Limits, { clause, passage }: Subject): Draft[] {
  const isAdded = /^(?:install|depend on) $/i.test(lead);
  const isListOfThem = isAdded || items.some((item) => KNOWN_LIBRARY.test(item));
  const argument = items.filter((item) => KNOWN_LIBRARY.test(item) || (isListOfThem && /^[@a-z][\w/-]+$/.test(item)));
  if (argument.length === 0 || limits.unseen || limits.in.length + limits.except.length > 0) return [];
  const isWholeRule =
    !STANDARD_LIBRARY.test(items.join(' ')) &&
    /^\W*(?:no|(?:never|do not|don't) use) `[^;:]*`\W*$/i.test(passage.plain);
  if (clause.isContrast || !(isWholeRule || /^(?:add|install|introduce|depend on|bring in) /i.test(lead))) return [];
  return [{ ...toneOf(clause, limits), ...onInstalling(argument) }];
}

function listDrafts(list: ObjectList, subject: Subject): Draft[] {
  const { items, isFirst } = list;
  // Only a verb of its own makes a later list an object: in "`a` in `b`", `b` is a place.
  const own = isFirst ? list.lead : `…${list.lead}`;
  // A call that must not be committed is one that must not be written.
  const lead = items.every((item) =>
    /\w(?:!|!?\(\))$|\.only$|^(?:console|binding|pdb)\.\w+$|^(?:debugger|byebug)$/.test(item),
  )
    ? own.replace(/^commit /i, 'use ')
    : own;
  const files = fileDrafts({ ...list, lead }, subject);
  if (files) return files;
  const runs = LEADS.run.exec(lead);
  const sure = runs ?? LEADS.use.exec(lead) ?? LEADS.means.exec(lead) ?? LEADS.none.exec(lead);
  const likely = sure ?? LEADS.useSome.exec(lead);
  const found = likely ?? (items.some((item) => isCommand(item) || isFlag(item)) ? null : LEADS.unknown.exec(lead));
  if (!found || (!runs && ABOUT_NAMES.test(lead)) || /\b(?:unnecessary|redundant|excessive) $/i.test(lead)) return [];
  const isExample = found.groups?.examples !== undefined;
  // "Unsafe code (`#![forbid(unsafe_code)]`)" names what enforces the rule.
  if (items.some((item) => /^#!?\[(?:forbid|deny)\(/.test(item)) && isExample) return [];
  // "No tabs (`UseTab: Never`)" names it too, and "No UI: `make core`" says how to do without.
  if (
    isExample &&
    items.some(
      (item) =>
        /^\w+: \w+$/.test(item) ||
        (/(?:: |\()$/.test(lead) &&
          items.length === 1 &&
          !runs &&
          isCommand(item) &&
          /^no /i.test(subject.passage.plain)),
    )
  )
    return [];
  // In "built-in helpers over custom ones (e.g. `a`)", the examples are of the first.
  if (isExample && subject.clause.isContrast && /^(?:custom|own|hand-\w+) /i.test(lead)) return [];
  // "(`@Inject` on fields)" is only some of its uses.
  if (isExample && lead.endsWith('(') && /^ (?:on|in|with|for) /.test(list.tail)) return [];
  // "Deleting or renaming public names (`core.*`)" is not about their use.
  if (isExample && /^(?:delet|remov|renam)\w*ing /i.test(subject.clause.action)) return [];
  const tail = (isExample && lead.includes('(') ? list.tail.replace(/^[^)]*\)/, '') : list.tail).replace(
    NEXT_ACTION,
    '',
  );
  const limits = limitsAfter(
    items.some(isCommand) ? tail.replace(/^ alone\b/, '') : tail.replace(KIND_NOUN, ''),
    subject,
  );
  if (!likely || /\brely/i.test(lead)) limits.unseen = 'place';
  // "`a`-style" is a likeness, and "`a` + `b`" a pair.
  if (/^(?:-\w| \+ )/.test(list.tail) && items.length === 1) return [];
  // "`a` → `b` casts" is a pair too.
  if (/^→ `[^`]+` (?:cast|conversion)/.test(subject.clause.wanted)) return [];
  // "`testify` mocks" are one part of the library, and "`readonly` classes" one use of the keyword.
  if (/^ mocks\b/.test(list.tail) || (/^ classes\b/.test(list.tail) && items[0] === 'readonly')) return [];
  if (/ via $/.test(lead) && items.every(isFlag)) return [];
  if (OF_A_PROGRAM.test(list.tail) && items.every((item) => isCommand(item) && !item.includes(' '))) return [];
  // A parameter of PowerShell stands in a script as often as on the command line.
  if (/^-[A-Z]\w+$/.test(items[0] ?? '') && list.tail.startsWith(' parameter'))
    return textDraft(
      [{ text: [...items], in: ['**/*.{ps1,psm1}'], stops: `It ${items[0]}` }],
      { ...limits, unseen: undefined },
      subject,
    );
  // In "Handlers must return `a`, never `b`", the rule is for handlers.
  const isForSome = /^(?:bare |plain |raw )?$/.test(lead) && HAS_SUBJECT.test(maskCode(subject.clause.before));
  if (!sure || isForSome) limits.strength ??= 'remind';
  // "No `feat:` prefixes" is about messages. "`test:`, never `fix:`" is about some of them.
  const isPrefix =
    (list.tail.startsWith(' prefix') || /prefixes (?:like|such as) $/.test(lead)) &&
    items.every((item) => COMMIT_TYPE.test(item));
  if (isPrefix && limits.messages.length === 0)
    limits.messages.push(/\btitles?\b/i.test(subject.passage.plain) ? 'pr' : 'commit');
  if ((items.every((item) => TRAILER.test(item)) || /^ commits?\b/.test(list.tail)) && limits.messages.length === 0)
    limits.messages.push('commit');
  if (runs || items.every((item) => isCommand(item) && item.includes(' '))) limits.messages = [];
  if (limits.messages.length > 0 && !items.some(isFlag)) return textDraft(messageSigns(items), limits, subject);
  // In "commands that change data (`x`)", the rule covers only some uses of the example.
  if (isExample && / in tests /.test(found[0])) limits.in.push(...TESTS);
  const kind = found[0].replace(/ (?:out to|in tests|that (?:can |may )?(?:panic|throw|block)) /, ' ');
  if (isExample && /\b(?:that|which|for|in|on|to|when|by)\b/.test(kind)) limits.unseen ??= 'place';
  const isImport = /\bimport|\bmention/i.test(lead + tail.slice(0, 10));
  const isRun = (item: string): boolean =>
    !isImport &&
    !item.endsWith('/') &&
    (isCommand(item) ||
      isFlag(item) ||
      isOwnCommand(item, subject) ||
      (/^[a-z][\w-]+$/.test(item) && /^ (?:tool|binary|executable|CLI|command)\b/.test(tail)) ||
      // A plain word in a list of programs is a program.
      (/^[a-z]{3,}$/.test(item) &&
        items.some((other) => isCommand(other) && /^[a-z]+$/.test(other)) &&
        /\bbare /.test(subject.clause.action)) ||
      (mayBeCommand(item) && (runs !== null || / --?[a-z]|^\.\/(?![\w/-]+\.[cm]?[jt]sx?$)|\.sh$/.test(item))));
  const code = runs && !/\b(?:invok|call)/i.test(lead) ? [] : items.filter((item) => !isRun(item));
  if (isExample && limits.unseen && !subject.clause.wanted) limits.isNarrow = true;
  if (isExample) limits.strength ??= code.length > 0 ? 'remind' : undefined;
  return [
    ...installDraft(items, lead, limits, subject),
    ...commandDrafts(/\brely/i.test(lead) ? [] : items.filter(isRun), tail, limits, subject),
    ...codeDraft(
      code,
      `${lead.replace(/^depend on/i, 'import')} ${/^(?: [\w-]+){0,3}/.exec(tail)?.[0].replace(/ (?:in|inside|within|outside|for|to|from) .*/, '')}`,
      limits,
      subject,
    ),
  ];
}

/** The drafts for what a clause names. `isTaken` says which spans a common rule has covered already. */
export function namedDrafts(subject: Subject, isTaken: (span: string) => boolean): Draft[] {
  const own = subject.clause.action;
  const imported = NAMED_IMPORT.exec(
    own.replace(/(?<=` from )(?:Vitest|React|Zod)\b/, (name) => `\`${name.toLowerCase()}\``),
  )?.groups;
  // In "Never import `@app/db` from `packages/ui`", the second name is the importer.
  if (imported && codeSpansOf(imported.names ?? '').every((name) => /^\w+$/.test(name))) {
    const sign = namedImportSign(codeSpansOf(imported.names ?? ''), imported.module ?? '');
    return textDraft(sign ? [sign] : [], limitsAfter(imported.tail ?? '', subject), subject);
  }
  // The words of a message are often in quotes.
  const whole =
    /\b(?:in|to) (?:\w+ )?(?:commit|PR|pull request)/i.test(own) && !own.includes('`')
      ? own.replace(/["“]([^"”]+)["”]/g, '`$1`')
      : own;
  const [action = ''] = whole.split(/(?<= (?:unless|except|without|other than|outside)\b)/i);
  const count = objectsOf(action).length;
  // In "old `Formatter` classes such as `A` or `B`", the examples are the object.
  const plain = whole.replace(/^([^`]*)`(\w+)`(?= \w+ (?:such as|like) `)/, '$1$2');
  return objectsOf(plain)
    .slice(0, count)
    .flatMap((list) => listDrafts({ ...list, items: list.items.filter((item) => !isTaken(item)) }, subject));
}
