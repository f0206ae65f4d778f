import type { Code } from 'mdast';
import { forbids, type Label, labelOf } from './labels.ts';
import { isCommand, isPath } from './names.ts';
import { plainOf } from './prose.ts';

export interface CodeLine {
  text: string;
  plain: string;
  /** From 0, within the block. */
  row: number;
  label?: Label;
  command?: string;
  wrongCode?: string;
  isInExample?: boolean;
}

const SHELL = /^(?:(?:ba|z|fi)?sh|shell|console|terminal|shell-?session|powershell|pwsh)$/i;
const BAD =
  /^(?:[❌🚫⛔✗]|(?:bad|wrong|incorrect|forbidden)\b|(?:never|don't|do not|avoid)(?: (?:do|run|use))?(?: this| these)?\s*(?:$|[:!(—–-]))|\((?:avoid|never|(?:do not|don't) (?:use|run))(?: this)?\)$/iu;
const TREE_ENTRY =
  /^[\s│├└─|`+-]*([\w.*/-]+)\s+(?:[#←—-]+\s*)?(.*\b(?:auto-?generated|generated(?=$|[),]| by| from| code| types| client| bindings)|(?:do not|never|don't) (?:edit|modify|commit))\b.*)$/i;

const strengthOf = (note: string): 'remind' | 'never' => (/\bavoid\b/i.test(note) ? 'remind' : 'never');

/** An entry of a folder listing, as a sentence about its path. */
function readEntry(text: string, row: number): CodeLine[] {
  const [, path = '', note = ''] = TREE_ENTRY.exec(text) ?? [];
  return isPath(path) ? [{ text, plain: `\`${path}\` — ${plainOf(note).replace(/^\((.*)\)$/, '$1')}`, row }] : [];
}

const GOOD = /✅|✓|^(?:good|correct|right|ok|better|do\b(?! not)|instead|prefer|after|use\b)/iu;
/** A comment that states a rule, and does not only explain its code. */
const STATES_RULE =
  /^(?:use|prefer|always) .*(?:, not|\(not| instead of| rather than) |^(?:never|don't|do not) (?:use|import|call) (?!.*\bhere\b)/i;
/** `❌ a.b("x") → ✅ c.d("x")` */
const SWAP = /^❌ ?([\w.:]+(?:\([^`]*\))?) +(?:→|->) ?✅ ?([\w.:]+(?:\([^`]*\))?)/u;
const CHOICE = /^use `[^`]+`, not `[^`]+`$/i;
const MARK = /^(?:[❌🚫⛔✗]|\W|(?:bad|wrong|incorrect|forbidden|avoid|old)\b)+/iu;

/** The rules in the comments of a code example, and the lines that it marks as wrong. */
function linesOfExample(value: string, outer: Label | undefined, maxLength: number): CodeLine[] {
  let isWrong = outer?.kind === 'forbids';
  return value.split('\n').flatMap((line, row): CodeLine[] => {
    const text = line.trim().replace(/\s+/g, ' ');
    if (!text || text.length > maxLength) return [];
    const [, code = '', comment = ''] = /^(.*?)(?:(?:^| )(?:\/\/+|#+) (.*))?$/.exec(text) ?? [];
    const note = plainOf(comment);
    const isMarked = BAD.test(note);
    const swap = isMarked && SWAP.exec(comment);
    if (swap) return [{ text: comment, plain: `Use \`${swap[2]}\`, not \`${swap[1]}\``, row, isInExample: true }];
    if (code && CHOICE.test(note)) return [{ text: comment, plain: note, row, isInExample: true }];
    if (code) {
      const isBad = isMarked || (isWrong && !/(?<!→ )(?:✅|✓)/u.test(note)) || /^use \S+ instead$/i.test(note);
      return isBad ? [{ text, plain: '', row, wrongCode: code }] : [];
    }
    if (isMarked || GOOD.test(note)) isWrong = isMarked;
    const words = isMarked ? note.replace(MARK, '') : note;
    if (STATES_RULE.test(words)) return [{ text: comment, plain: words, row, isInExample: true }];
    return isMarked && /^(?:using|calling|importing) /i.test(words)
      ? [{ text: comment, plain: words, row, label: forbids('remind'), isInExample: true }]
      : [];
  });
}

/** `cp -f a b  # NOT: cp a b` asks for the flag that only the first has. */
function askedFlag(command: string, note: string): string | undefined {
  const [program, ...right] = command.split(' ');
  const [other, ...wrong] = /^not:? `?([^`]+)/i.exec(note)?.[1]?.split(' ') ?? [];
  const flags = right.filter((word) => !wrong.includes(word));
  return program === other && flags.length === 1 && /^-\w$|^--[\w-]+$/.test(flags[0] ?? '')
    ? `Use \`${flags[0]}\` with \`${program}\``
    : undefined;
}

/** The commands and comments of a shell block, the notes of a folder listing, and the rules in other code. */
export function linesOfCode({ lang, value }: Code, outer: Label | undefined, maxLength: number): CodeLine[] {
  const isShell = SHELL.test(lang ?? '');
  if (lang && !isShell && !/^(?:text|txt|plain|plaintext|tree)$/i.test(lang))
    return linesOfExample(value, outer, maxLength);
  let label = outer;
  let [isContinued, inDocument] = [false, ''];
  return value.split('\n').flatMap((line, row): CodeLine[] => {
    const text = line.trim().replace(/\s+/g, ' ');
    const isSkipped = isContinued || inDocument !== '' || text.length > maxLength;
    isContinued = text.endsWith('\\');
    inDocument = inDocument === text ? '' : inDocument || (/<<-?['"]?([A-Z]+)/.exec(text)?.[1] ?? '');
    if (isSkipped || !text) return [];
    const [, code = '', comment = ''] = /^(?:\$ )?(.*?)(?:(?:^| )#+ ?(.*))?$/.exec(text) ?? [];
    const note = plainOf(comment);
    if (!code) {
      const own = BAD.test(note) ? forbids(strengthOf(note)) : labelOf(note.replace(/ \(.*\)$/, ''));
      label = own?.kind === 'forbids' || own?.kind === 'allows' ? own : outer;
      // A step of a checklist that only some changes need.
      if (label?.kind === 'before' && /\b(?:if|when|only|after|not|optional\w*)\b/i.test(note)) label = undefined;
      return isShell ? [{ text: comment, plain: note, row }] : [];
    }
    const command = code.replace(/^[❌✅]\s*| ?\\$/gu, '');
    if (!isCommand(command) && !(isShell && /^[\w./-]+(?: (?!=)|$)/.test(command))) return readEntry(text, row);
    const asked = askedFlag(command, comment);
    if (asked) return [{ text, plain: asked, row }];
    const isBad = BAD.test(note) || code.startsWith('❌');
    const own = isBad ? forbids(strengthOf(note)) : /✅|^(?:good|correct|ok)\b/iu.test(note + code) ? undefined : label;
    const plain = `\`${command.replaceAll('`', '')}\``;
    return [{ text, plain: note && !isBad ? `${plain} — ${note}` : plain, row, label: own, command }];
  });
}
