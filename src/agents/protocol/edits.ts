import type { TextChange } from '../../base/text-change.ts';
import type { Fields } from './event.ts';

// `code` and `code_edit` repeat some lines of the file around the new ones, so they are compared with all of it.
const WHOLE_KEYS = ['content', 'contents', 'file_text', 'code', 'code_edit'];
const NEW_KEYS = ['new_string', 'newString', 'new_str', 'newText', 'new_text', 'new_source', 'newCode', 'insert_text'];
const OLD_KEYS = ['old_string', 'oldString', 'old_str', 'oldText', 'old_text'];
const EVERYWHERE_KEYS = ['replace_all', 'replaceAll', 'allow_multiple'];

/** The first of the keys that holds text, which may be empty. A notebook cell may come as a list of lines. */
function textIn(fields: Fields, keys: readonly string[]): string | undefined {
  return keys
    .map((key) => fields[key])
    .map((value) =>
      Array.isArray(value) && value.every((line) => typeof line === 'string') ? value.join('\n') : value,
    )
    .find((value) => typeof value === 'string');
}

/** The text that a file tool's input writes, or one entry in its list of edits. */
export function changesIn(fields: Fields): TextChange[] {
  const [whole, text] = [textIn(fields, WHOLE_KEYS), textIn(fields, NEW_KEYS)];
  if (text === undefined) return whole === undefined ? [] : [{ text: whole }];
  const everywhere = EVERYWHERE_KEYS.some((key) => fields[key] === true);
  return [{ text, replaces: textIn(fields, OLD_KEYS) ?? '', everywhere }];
}
