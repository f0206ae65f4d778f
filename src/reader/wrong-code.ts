// What an example that is marked as wrong shows, and the file never shows as right.

import type { Draft } from './draft.ts';
import { namedImportSign } from './imports.ts';
import { DOCS } from './limits.ts';
import type { Passage } from './passages.ts';
import type { Sign } from './sign.ts';

/** Most names in an example are made up. These belong to a language, and so turn up in real code. */
const STANDARD_CALL =
  /\b(?:fmt\.Print\w*|log\.(?:Print|Fatal)\w*|Console\.Write\w*|System\.(?:out|err)\.print\w*|os\.system|process\.exit|(?:time|Thread)\.[sS]leep|Task\.Run|datetime\.utcnow|unwrap|(?:List|Map|Set)\.of|Assertions\.assert\w+|GetAwaiter|waitForTimeout)\(|\bas any\b/g;
const NAMED_IMPORT = /^import (?:type )?\{ ?([\w, ]+?) ?\} from ['"]([@\w][^'"]*)['"]/;

function signsOf(code: string, isShownAsRight: (text: string) => boolean): Sign[] {
  const [, names = '', module] = NAMED_IMPORT.exec(code) ?? [];
  if (module) {
    const isUsed = isShownAsRight(`'${module}'`) || isShownAsRight(`"${module}"`);
    return isUsed ? [] : [namedImportSign(names.split(/, ?/), module) ?? []].flat();
  }
  const [, family] = /^import ((?:[a-z]\w*\.){2,})\*/.exec(code) ?? [];
  if (family) return isShownAsRight(`import ${family}`) ? [] : [{ text: [`import ${family}`], stops: code }];
  return (code.match(STANDARD_CALL) ?? [])
    .filter((call) => !isShownAsRight(call.replace('(', '')))
    .map((call) => ({ text: [call], stops: code }));
}

/** Makes the reader of a file's wrong examples. What the file also has elsewhere, it leaves to the sentence there. */
export function wrongCodeReader(text: string, passages: readonly Passage[]): (code: string) => Draft[] {
  const wrong = new Set(passages.flatMap(({ wrongCode, text }) => (wrongCode ? text : [])));
  const rest =
    wrong.size === 0
      ? ''
      : text
          .split('\n')
          .filter((line) => !wrong.has(line.trim().replace(/\s+/g, ' ')))
          .join('\n');
  return (code) =>
    signsOf(code, (one) => rest.includes(one)).map(({ text, regex, stops, passes }) => ({
      strength: 'remind',
      text,
      regex,
      skip_comments: true,
      except: [DOCS],
      stops: [stops],
      passes: [passes ?? { edit: 'notes.md', text: stops }],
    }));
}
