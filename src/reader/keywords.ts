// Keywords and operators. Their bare text is everywhere, so each has the pattern of its use.

import { LANGUAGES } from './limits.ts';
import { ANY_TYPE, UNSAFE_RUST } from './lines.ts';
import type { Sign } from './sign.ts';

const { typescript, javascript, python, java, kotlin, swift, ruby, c, csharp, php, rust } = LANGUAGES;

/** The span, the pattern of a line that uses it, such a line, and the languages if not all. */
const KEYWORDS: Array<[span: RegExp, use: RegExp, stops: string, files?: string[]]> = [
  [/^==$/, /[^=!<>]==[^=]/, 'a == b', [javascript, php]],
  [/^!=$/, /!=[^=]/, 'a != b', [javascript, php]],
  [/^interface$/, /^\s*(?:export )?interface \w/, 'interface User {', [typescript]],
  [/^any$/, ANY_TYPE, 'let x: any;', [typescript]],
  [/^unsafe$/, UNSAFE_RUST, 'unsafe { read() }', [rust]],
  [/^goto$/, /\bgoto \w/, 'goto end;'],
  [/^typedef$/, /^\s*typedef /, 'typedef int Count;', [c]],
  [/^new$/, /[=(,] ?new \w|\breturn new \w/, 'p = new Node();', [c]],
  [/^delete$/, /^\s*delete(?:\[\])? \w/, 'delete node;', [c, javascript]],
  [/^auto$/, /\bauto[ &*]+\w/, 'auto x = 1;', [c]],
  [/^long$/, /\blong +\w/, 'long count;', [c]],
  [/^unsigned$/, /\bunsigned +\w/, 'unsigned count;', [c]],
  [/^dynamic$/, /[(<\s]dynamic[ >?]+\w|^dynamic /, 'dynamic x = 1;', [csharp, '**/*.dart']],
  [/^lateinit(?: var)?$/, /\blateinit /, 'lateinit var x: A', [kotlin]],
  [/^\.only$/, /\.only[.(`]/, 'it.only(name, run)'],
  [/^unowned$/, /\bunowned \w/, '[unowned self]', [swift]],
  [/^private$/, /^\s*private /, 'private int count;', [php, typescript, csharp]],
  [/^public$/, /^\s*public \w/, 'public size() {', [typescript]],
  [/^null$/, /(?:\breturn|[^=!]=|\|) null\b/, 'return null;', [typescript]],
  [/^async fn$/, /\basync fn /, 'async fn read() {', [rust]],
  [/^const$/, /^\s*(?:export )?const \w+ =/, 'const a = 1', [javascript]],
  [/^#ifdef\b/, /^#\s*ifdef /, '#ifdef A', [c]],
  [/^assert false$/, /\bassert false\b/, 'assert false'],
  [/^instanceof$/, /\binstanceof \w/, 'e instanceof Error'],
  [/^foreach$/, /\bforeach ?\(/, 'foreach (var a in b)'],
  [/^ref(?: mut)?$/, /[({,] ?ref \w/, 'Some(ref a) => a,', [rust]],
  [/^for[- .]+of$/, /\bfor \((?:const|let) .* of /, 'for (const a of b) {', [javascript]],
  [/^Optional$/, /\bOptional(?:<|\[|\.(?:of|empty))/, 'Optional<A> a;', [java, python]],
  [/^readonly$/, /^\s*(?:(?:private|public|protected) )?readonly \w/, 'readonly name: string', [typescript]],
  [/^puts$/, /(?:^|[{|;])\s*puts\b/, 'puts x', [ruby]],
  [/^assert$/, /^\s*assert[ (]/, 'assert x'],
  [/^global$/, /^\s*global \$?\w|\bglobal\.\w/, 'global x', [python, php, javascript]],
  [/^(?:object|Object|Function|unknown|never)$/, /(?::|\bas) NAME\s*(?:[,;)=>[{]|$)/, 'let x: NAME;', [typescript]],
  [/^as$/, /[\w)\]] as [A-Z]/, 'data as User', [typescript]],
  [/^namespace$/, /^\s*(?:export )?namespace \w/, 'namespace A {', [typescript]],
  [/^function$/, /^\s*(?:export )?(?:async )?function\b/, 'function f() {', [javascript]],
  [/^(?:as|try)!$/, /\bNAME /, 'x = NAME y', [swift]],
  [/^\.format\((?:\.\.\.)?\)$|^str\.format(?:\(\))?$/, /['"]\.format\(/, '"{}".format(x)', [python]],
  [/^should$/, /\.should\b/, 'x.should eq(1)', [ruby, javascript]],
  [
    /^(?:Exception|BaseException|Throwable|RuntimeException|StandardError)$/,
    /\b(?:except|raise|rescue|throw new|catch ?\((?:\w+: |final )?) ?\\?NAME\b/,
    'except NAME:',
    [python, java, csharp, php, ruby],
  ],
];

export function keywordSign(code: string): Sign | undefined {
  const [, use, stops = '', files] = KEYWORDS.find(([span]) => span.test(code)) ?? [];
  if (!use) return undefined;
  return {
    regex: [use.source.replace('NAME', code)],
    in: files,
    unless_regex: code === 'as' ? [String.raw`^\s*(?:import|export)\b`] : undefined,
    isCommon: !/^(?:goto|puts|\.only)$/.test(code),
    stops: stops.replace('NAME', code),
  };
}
