import { Minimatch } from 'minimatch';
import { encodePath } from '../../git/names.ts';

/** A `.gitattributes` file on the way from the root to a path. */
export interface AttributesFile {
  path: string;
  /** Its folder, with the last slash; empty at the root. */
  prefix: string;
  isProtected: boolean;
  lines: Line[];
}

interface Line {
  pattern: string;
  /** In the order written: the attribute's name, and whether the line turns it on. */
  settings: Array<[name: string, on: boolean]>;
  /** True if git is sure to read the line as ruleseal does. Only such a line is believed to turn something off. */
  plain: boolean;
  globs?: [exact: Minimatch, caseless: Minimatch];
}

/** These make the checked-out file differ from the blob that was signed. */
const REWRITING = ['filter', 'ident', 'working-tree-encoding'];
const MACRO = '[attr]';
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

// Git matches bytes, so paths and patterns are both held with one character for each byte.
const asBytes = (path: string): string => encodePath(path).toString('latin1');

function unquote(quoted: string): string {
  return quoted.replace(/\\([0-7]{3}|.)/g, (_, code: string) => {
    return code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code);
  });
}

export function parseAttributes(bytes: Buffer): Line[] {
  const lines = bytes
    .toString('latin1')
    .replace(/^\xef\xbb\xbf/, '')
    .split('\n');
  return lines.flatMap((text) => {
    const [, quoted, bare, rest = ''] =
      /^[ \t\r]*(?:"((?:[^"\\]|\\.)*)"|([^ \t\r#][^ \t\r]*))(.*)$/s.exec(text.split('\0')[0] ?? '') ?? [];
    const pattern = quoted === undefined ? bare : unquote(quoted);
    if (pattern === undefined) return [];
    const words = rest.split(/[ \t\r]+/).filter(Boolean);
    const settings = words.map((word): [string, boolean] => [word.replace(/^[-!]|=.*/g, ''), !/^[-!]/.test(word)]);
    const plain =
      text.length < 2000 &&
      !bytes.includes(0) &&
      !/[[\\]|\/\/|\/$|(^|\/)\.\.?(\/|$)/.test(pattern) &&
      settings.every(([name]) => /^(?!builtin_)[\w.][\w.-]*$/.test(name));
    return [{ pattern, settings, plain }];
  });
}

function lineMatches(line: Line, relative: string, caseless: boolean): boolean {
  const anchored = line.pattern.includes('/');
  const compile = (nocase: boolean): Minimatch => {
    const options = {
      dot: true,
      nobrace: true,
      noext: true,
      nonegate: true,
      nocomment: true,
      nocase,
      platform: 'linux',
    } as const;
    return new Minimatch(line.pattern.replace(/^\//, ''), options);
  };
  line.globs ??= [compile(false), compile(true)];
  return line.globs[caseless ? 1 : 0].match(anchored ? relative : relative.slice(relative.lastIndexOf('/') + 1));
}

/** The rewriting attributes that a macro turns on, through any other macros. */
function expand(
  name: string,
  files: readonly AttributesFile[],
  seen = new Set<string>(),
): Array<[string, AttributesFile]> {
  if (seen.size === seen.add(name).size) return [];
  return files.flatMap((file) =>
    file.lines
      .filter((line) => line.pattern === MACRO + name)
      .flatMap((line) => line.settings.filter(([, on]) => on))
      .flatMap(
        ([inner]): Array<[string, AttributesFile]> => [
          ...(REWRITING.includes(inner) ? [[inner, file] as [string, AttributesFile]] : []),
          ...expand(inner, files, seen),
        ],
      ),
  );
}

function unprotectedSetters(path: string, files: readonly AttributesFile[], caseless: boolean): Map<string, string> {
  const setters = new Map<string, string>();
  const macros = new Set(
    files.flatMap((file) =>
      file.lines.flatMap(({ pattern }) => (pattern.startsWith(MACRO) ? [pattern.slice(MACRO.length)] : [])),
    ),
  );
  for (const file of files) {
    const relative = asBytes(path.slice(file.prefix.length));
    for (const line of file.lines) {
      const settings = line.settings.filter(([name]) => REWRITING.includes(name) || macros.has(name));
      if (settings.length === 0 || line.pattern.startsWith(MACRO) || !lineMatches(line, relative, caseless)) continue;
      for (const [name, on] of settings) {
        if (REWRITING.includes(name)) {
          if (on && !file.isProtected) setters.set(name, file.path);
          else if (line.plain) setters.delete(name);
        }
        for (const [inner, definer] of on ? expand(name, files) : []) {
          if (!file.isProtected || !definer.isProtected)
            setters.set(inner, file.isProtected ? definer.path : file.path);
        }
      }
    }
  }
  return setters;
}

/** Each rewriting attribute that an unprotected file leaves on the path, with that file. `files` run from the root down. */
export function rewritingAttributes(path: string, files: readonly AttributesFile[]): Map<string, string> {
  // Git ignores case here only on a file system that does, so both readings must be clean.
  return new Map([...unprotectedSetters(path, files, false), ...unprotectedSetters(path, files, true)]);
}
