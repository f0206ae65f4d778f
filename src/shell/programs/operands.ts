import type { Call } from '../call.ts';
import { splitAssignment } from '../options.ts';

const OUTPUT_OPTION = /^(?:-o|--out(?:put|file|-file|put-file)?|-out|-keyout)$/;
const KEY_OPTION =
  /^-(?:[iIkK]|-?[\w-]*(?:key|identity|config|cred|cert|netrc|auth|token|secret|file|volume|mount)[\w-]*|v)$/;

const couldBePath = (word: string): boolean => !/^-|^[a-z][\w+.-]*:\/\/|\n/i.test(word);

/** For a program that looks at paths without opening them. */
export function nameOperands(call: Call, words: readonly string[] = call.args): void {
  for (const word of words) {
    const path = word.startsWith('-') ? splitAssignment(word)[1] : word;
    if (path && couldBePath(path)) call.touch('name', path);
  }
}

/**
 * For a program with no model. It is taken to read its operands, and to write what `-o`, `--output` or `--in-place`
 * names. A key
 * that is handed to an option such as `--key` is used, not shown.
 */
export function readOperands(call: Call): void {
  const inPlace = call.args.some((word) => /^--(?:write|in-?place|fix)$/.test(word));
  call.args.forEach((word, index) => {
    const [option, path] = word.startsWith('-') ? splitAssignment(word) : [call.args[index - 1] ?? '', word];
    if (!path || !couldBePath(path)) return;
    // `-o json` names a format.
    if (OUTPUT_OPTION.test(option) && /[./]/.test(path) && !/[={]/.test(path)) call.write(path);
    else if (inPlace && !/^-(?:c|-.*(?:config|ignore|exclude).*)$/.test(option.slice(0, 60))) call.write(path);
    else
      call.touch(
        KEY_OPTION.test(option.slice(0, 60)) || /^\w+=/.test(path) ? 'name' : 'read',
        path.replace(/^(?:\w+=)?@/, ''),
      );
  });
}
