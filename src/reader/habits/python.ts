import { LANGUAGES } from '../limits.ts';
import { asking, type Habit, style } from './habit.ts';

const python = (...rest: [line: RegExp, stops: string, passes: string, more?: Partial<Habit['draft']>]) =>
  style([LANGUAGES.python], ...rest);

export const PYTHON_HABITS: Habit[] = [
  {
    asks: /(?:^|: )(?:always )?(?:(?:put|place|keep) )?(?:all )?(?:`?python`? )?imports? (?:statements )?(?:(?:go|belong|must (?:be|go)|should (?:be|go)) )?(?:always )?(?:placed |done )?at (?:the )?(?:top|module (?:level|top))(?!.*TYPE_CHECKING)|(?:^|: |use )(?:top|module)-level imports(?: only)?\W*(?:$|[,;(])/i,
    bans: /\b(?:function|method)[\w/-]*-level imports|\bimports? (?:\w+ )?(?:inside|within|in) (?:an? )?(?:functions?|methods?)(?: bodies| scope)?/i,
    draft: python(/^\s+(?:import \w|from [\w.]+ import )/, 'def parse():\n    import json', 'import json', {
      instead: 'Import at the top of the file.',
    }),
  },
  {
    asks: /(?:^|: |\balways )(?:catch (?:only )?specific exceptions?|specific exceptions? only)\b/i,
    bans: /\b(?:broad|generic|blanket|overly broad) (?:exception|except)\b/i,
    draft: python(/\bexcept(?: (?:Base)?Exception\b.*)?:/, 'except Exception:', 'except ValueError:'),
  },
  {
    bans: /^raise (?:an? )?(?:bare|generic|plain) Exception\b/i,
    draft: python(/\braise Exception\b/, 'raise Exception()', 'raise ValueError()'),
  },
  { bans: /\bbare except\b/i, draft: python(/\bexcept\s*:/, 'except:', 'except ValueError:') },
  {
    asks: /(?:^|: |\balways )(?:(?:use|add|include|require) (?:full |python )?type (?:hints|annotations)(?: everywhere| throughout| (?:for|on|to|in) (?:all |every )?(?:new |python )*(?:code|functions?|parameters|arguments)\b|\W*$)|type (?:hints|annotations) (?:are )?(?:required|mandatory|everywhere)(?!.*\bpublic)|(?:all|every) (?:new |python )*(?:function )?(?:functions?|arguments|parameters|code|signatures)(?: and \w+)? (?:must|should) (?:have|include|use) type (?:hints|annotations))/i,
    bans: /^(?:skip|omit) type (?:hints|annotations)/i,
    draft: python(/^\s*(?:async )?def \w+\([\w, =*]*\):/, 'def size(items):', 'def size(items: list) -> int:', {
      unless_regex: [String.raw`\((?:self|cls)\)|def test_`],
    }),
  },
  {
    asks: /(?:^|: |\balways )(?:use|prefer) (?:PEP 604|`\w+ \| None`(?: (?:syntax|unions?|for optional\w*(?: \w+)?))?\W*$|`\|` (?:syntax )?for unions?)/i,
    draft: python(/\b(?:Optional|Union)\[/, 'x: Optional[int]', 'x: int | None'),
  },
  {
    bans: /\bimplicit optionals?\b/i,
    draft: python(
      /: (?:int|str|float|bool|list|dict|[A-Z][a-z]\w+) = None\b/,
      'x: int = None',
      'x: int | None = None',
      {
        unless_regex: [': Any = '],
      },
    ),
  },
  {
    asks: /(?:^|: |\balways )(?:use|prefer) (?:modern |builtin |built-in )+(?:generics|(?:type )?annotations|type hints|typing)\b|\bmodern (?:\w+ )?syntax\W+`(?:list|dict)\[/i,
    bans: /\b(?:Dict|List)\b.*\b(?:Dict|List|Tuple)\b/,
    draft: python(/\b(?:List|Dict|Tuple|Set)\[/, 'x: List[int]', 'x: list[int]'),
  },
  {
    asks: /(?:^|: |\balways |\bonly )(?:use|prefer) absolute imports(?: only)?\W*(?:$|[(;])|(?:^|: )absolute imports(?: only|,|\W*$)/i,
    draft: python(/^\s*from \.+[\w.]* import\b/, 'from .util import x', 'from app.util import x'),
  },
  {
    asks: /\b(?:tests?|test suites|test functions)\b.{0,20}\b(?:flat|at module level|as (?:plain |standalone |top-level )?functions)\b|\b(?:function-(?:based|style)|plain function) tests\b/i,
    bans: /\bwrap+\w* (?:\w+ )?in (?:a )?class(?:es)?|\b(?:test ?\*?|TestCase) classes|^(?:use )?classes\b/i,
    about: /\btest/i,
    draft: python(/^class Test/, 'class TestParser:', 'def test_parser():'),
  },
  {
    asks: /\b(?:%s?`?|lazy|percent)[ -](?:style )?(?:string )?(?:interpolation|formatting|placeholders)/i,
    bans: /\bf-strings?\b/i,
    about: /\blog/i,
    draft: python(/\blog\w*\.\w+\(f['"]/, 'logger.info(f"{x}")', 'logger.info("%s", x)'),
  },
  {
    bans: /\bf-string.* in (?:the )?(?:raise|exception)/i,
    draft: python(/\braise [\w.]+\(f['"]/, 'raise ValueError(f"{x}")', 'raise ValueError(message)'),
  },
  {
    asks: /(?:^|: |\balways )(?:use|prefer) f-strings(?: for (?:string )?(?:formatting|interpolation))?\W*$/i,
    draft: python(/['"]\.format\(|['"] % [\w(]/, '"{}".format(x)', 'f"{x}"'),
  },
  {
    asks: /(?:^|: |\balways )(?:use|prefer) `?pathlib(?:\.Path)?`?(?: for (?:\w+ ){0,2}(?:paths|operations|handling))?\W*$/i,
    draft: python(/\bos\.path\.\w/, 'os.path.join(a, b)', 'Path(a) / b'),
  },
  {
    asks: asking(/(?:google|numpy)[- ]style docstrings|docstrings?(?: \w+){0,2}:? (?:google|numpy)\b/),
    draft: python(/^\s*:(?:param|returns?|rtype|raises)\b/, ':param x: A count.', 'x: A count.'),
  },
  {
    asks: /\bsnake_case`?(?: for|:) (?:\w+(?:,| and|\/) ?){0,2}functions|\bfunctions(?:(?:,| and|\/) ?\w+){0,2}(?::| (?:are|use|in)) `?snake_case/i,
    draft: style([LANGUAGES.python, LANGUAGES.rust], /\b(?:def|fn) [a-z]+[A-Z]/, 'def readAll():', 'def read_all():', {
      unless_regex: ['def (?:setUp|tearDown)|extern "'],
    }),
  },
  {
    asks: /(?:^|: |\balways )use parameteri[sz]ed (?:SQL )?queries/i,
    bans: /\b(?:format|concatenat|interpolat)\w*.* (?:in|into) (?:raw )?SQL\b/i,
    draft: python(/execute\w*\(f["'].*\{/, 'db.execute(f"select {a}")', 'db.execute("select ?", [a])'),
  },
];
