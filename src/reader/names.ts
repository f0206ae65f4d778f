// What a code span is, going by its shape.

import { EXTENSION, PROGRAM } from './vocabulary.ts';

const KNOWN = new RegExp(
  String.raw`^(?:\$ )?(?:[A-Z_]+=\S+ )*(?:(?:[\w.]+/)*${PROGRAM}(?: |$)|\./[\w./-]+ |[\w./-]+\.sh |(?:\./)?(?:script|bin)/[\w-]+(?: |$))`,
);
const FILE = new RegExp(
  String.raw`\.${EXTENSION}$|^\*\.\w+$|\.config\.\*$|^\.(?:env|git|npm|nvm|editor|prettier|eslint)[\w.*-]*$|^(?:[A-Z]\w*file\*?|LICENSE|NOTICE|CODEOWNERS|CHANGELOG|README|VERSION|BUILD|AUTHORS|CONTRIBUTORS|NEWS|CHANGES|OWNERS|node_modules)$`,
);

export const isFlag = (text: string): boolean => /^--?[a-zA-Z][\w-]*(?:[= ][\w.*-]+)?$/.test(text);

/** A flag, a runner or a variable: what can make a command right. */
export const isExcuse = (text: string): boolean => isFlag(text) || /^\w+ (?:run|exec)$|^[A-Z_]+=\S+$/.test(text);

/** It starts with a well-known program, or with a script and its arguments. */
export const isCommand = (text: string): boolean =>
  KNOWN.test(text) && !/^\w+ (?:[=({]|func\b)|^(?:origin|upstream)\//.test(text);

/** It would do for a command, if a verb such as "run" says that it is one. */
export const mayBeCommand = (text: string): boolean => /^(?:\$ )?[a-z./][\w./:-]*(?: [^{};()]*)?$/.test(text);

export function isPath(text: string): boolean {
  if (
    !/^(?:~\/)?[\w.*/{},<>[\]&+-]+$/.test(text) ||
    /^-|^(?:origin|upstream)\/\w+$|^os\/exec$|^\w+\/promises$|^(?:process|import\.meta|os|console|window)\.(?!json$)|^(?:\w+\.)+(?:com|org|io|sh|dev|land)\/|\.[A-Z][a-z]\w+$/.test(
      text,
    )
  )
    return false;
  return FILE.test(text) || (text.includes('/') && /\w/.test(text));
}

export const calleeOf = (code: string): string => code.replace(/\(.*/, '');

/** The words of a command up to its first placeholder: `git tag` for `git tag vX.Y.Z`. */
export function fixedWords(command: string): string[] {
  const words = command.replace(/^\$ /, '').split(' ');
  const end = words.findIndex((word) => /^[<[{$"']|(?<!\/)\.\.\.|…|path\/to|X\.Y|^(?!HEAD)[A-Z_]{3,}$/.test(word));
  return words
    .slice(0, end < 0 ? undefined : end)
    .map((word) => word.replace(/<[^>]*>|(?<=:)[A-Z_]{3,}$|\*\/$|(?<=bin\/)\.\.\.$/g, '*'));
}

/** A command with `x` for each placeholder, so that a shell can read it. */
export const withoutPlaceholders = (command: string): string =>
  command
    .replace(/^\$ /, '')
    .replace(/ \[[^\]]*\](?:\.\.\.)?| (?:\.\.\.|…)/g, '')
    .replace(/<[\w .|/:-]+>/g, 'x');
