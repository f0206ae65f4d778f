import { textDraft } from '../code-text.ts';
import { LANGUAGES, NOT_SHIPPED, TESTS } from '../limits.ts';
import type { Sign } from '../sign.ts';
import { FILLER, USE } from '../vocabulary.ts';
import type { Topic } from './topic.ts';

const { typescript, javascript, python, rust, go, java, kotlin, swift, css, ruby, c, csharp, php } = LANGUAGES;
const LOGGERS = '**/{log,logger,logging}{,.*}';

/** A topic whose words are the object of "use", or stand alone as in "No wildcard imports". */
function sign(
  words: string,
  files: string[] | undefined,
  // The build escapes other characters than ASCII in a way that RE2 cannot read, so such a pattern is a string.
  regex: RegExp | string,
  stops: string,
  passes: string,
  more: Partial<Sign> = {},
): Topic {
  return {
    says: `(?:(?:${USE}|creat(?:e|ing)|defin(?:e|ing)|commit(?:ting)?) )?${FILLER}(?:${words})`,
    drafts: (limits, subject) =>
      textDraft(
        [{ regex: [typeof regex === 'string' ? regex : regex.source], in: files, stops, passes, ...more }],
        // "Unsafe negation" is something else than "unsafe".
        /^(?!(?:or|and|nor|on) )\w|^or \w+ as /.test(limits.rest) ? { ...limits, isNarrow: true } : limits,
        subject,
      ),
  };
}

const SUPPRESSIONS: Array<[name: RegExp, text: string]> = [
  [/eslint/i, 'eslint-disable'],
  [/biome/i, 'biome-ignore'],
  [/oxlint/i, 'oxlint-disable'],
  [/clippy/i, '#[allow('],
  [/ruff|flake8/i, '# noqa'],
  [/pylint/i, 'pylint: disable'],
  [/rubocop/i, 'rubocop:disable'],
  [/swiftlint/i, 'swiftlint:disable'],
  [/golangci/i, 'nolint'],
  [/type|mypy|pyright/i, '@ts-ignore'],
  [/type|mypy|pyright/i, '@ts-nocheck'],
  [/type|mypy|pyright/i, 'type: ignore'],
];
const CHECKER =
  '(?:eslint|biome|oxlint|clippy|ruff|rubocop|swiftlint|pylint|mypy|pyright|typescript|type|lint(?:er|ing)?)';

const suppression: Topic = {
  says: `(?:suppress|disabl|silenc)\\w* (?:the |any |an? )?(?:${CHECKER}(?: (?:lints?|rules?|warnings?|errors?|checks?))*|lints)|(?:(?:add|us)\\w* )?${CHECKER} (?:suppressions?|disable comments?|ignore comments?)`,
  drafts: (limits, subject, words) => {
    const named = SUPPRESSIONS.filter(([name]) => name.test(words));
    const text = (named.length > 0 ? named : SUPPRESSIONS.slice(0, -3)).map(([, marker]) => marker);
    if (subject.clause.action.includes('`')) return [];
    return textDraft([{ text, inComments: true, stops: `${text[0]} x` }], limits, subject);
  },
};

const mocks: Topic = {
  says: `mock(?:ing)?(?: anything)?(?= in | unless|$)|(?:us(?:e|ing) )?(?:an? |any )?(?:mocks|mocking(?: (?:librar(?:y|ies)|frameworks?))?)`,
  drafts: (limits, subject) => {
    const regex = [
      String.raw`\b(?:unittest\.mock|MagicMock|AsyncMock|mocker\.patch|(?:vi|jest)\.mock|[mM]ockito|gomock)\b`,
    ];
    return textDraft(
      [{ regex, stops: "vi.mock('./db')", passes: 'db = openTestDatabase()' }],
      { ...limits, strength: limits.strength ?? 'remind' },
      subject,
    );
  },
};

const anyType: Topic = {
  says: `(?:(?:${USE}|cast(?:ing)? (?:to|as)) )?${FILLER}(?:typing\\.)?(?:["']any["']|any(?= types?\\b|$|[,)]| (?:in|unless|or|and|as|without|except|when|where|to|for|if)\\b| \\())(?: types?)?`,
  drafts: (limits, subject, words) => {
    const found: Sign = /Any\W*(?: types?)?$/.test(words)
      ? {
          regex: [String.raw`(?::|->)\s*(?:\w+\.)?Any\b`],
          in: [python],
          stops: 'def parse(text: Any):',
          passes: 'def parse(text: str):',
        }
      : {
          regex: [/(?:[:<|=,]|\bas)\s*any\s*(?:[,;)>=|[\]{}]|$)/.source],
          in: [typescript],
          stops: 'function parse(input: any) {',
          passes: 'function parse(input: unknown) {',
        };
    return textDraft([found], limits, subject);
  },
};

const printSign = sign(
  'print(?:\\(\\)| statements?| calls?| debugging|(?=$| for | in |,| or ))',
  [python, swift],
  /(?:^|[^\w.])print\(/,
  'print(x)',
  'logger.info(x)',
  { except: NOT_SHIPPED.slice(-1) },
);
/** In "Never print or log a token", print is a verb. */
const printCall: Topic = {
  ...printSign,
  drafts: (limits, subject, words) =>
    /`print|print (?:statement|call|debug)|print\(|us(?:e|ing) print/i.test(subject.clause.action)
      ? printSign.drafts(limits, subject, words)
      : [],
};

const varIn = (files: string[]): Topic =>
  sign('var(?=$|,| in | or | decl| keyword)', files, /^\s*(?:export )?var\s+[\w{[]/, 'var x = 1', 'const x = 1');
/** What replaces `var` tells the language. */
const varKeyword: Topic = {
  ...varIn([]),
  drafts: (limits, subject, words) => {
    const { plain } = subject.passage;
    const files = /\bval\b/.test(plain)
      ? [kotlin]
      : /\bexplicit\w* typ/i.test(plain)
        ? ['**/*.java', csharp]
        : [javascript];
    return varIn(files).drafts(limits, subject, words);
  },
};

export const CODE_TOPICS: Topic[] = [
  sign('as any', [typescript], /\bas any\b/, 'x as any', 'x as unknown'),
  anyType,
  sign('\\.?unwrap(?:\\(\\))?', [rust], /\.unwrap\(\)/, 'read().unwrap()', 'read().unwrap_or(0)'),
  sign(
    '\\.expect(?:\\(\\))?|expect\\(\\)|(?<=unwrap\\S* or |unwrap\\S*, |unwrap\\S*/)expect',
    [rust],
    /\.expect\(/,
    'read().expect("x")',
    'read()?',
  ),
  sign('panic(?:s|!(?:\\(\\))?|\\(\\))?', [rust, go], /\bpanic!?\(/, 'panic("x")', 'return err', { except: TESTS }),
  sign(
    'unsafe(?: (?:code|blocks?|rust))?(?! [a-z]{4,}s\\b)',
    [rust],
    /\bunsafe\s*(?:\{|fn\b|impl\b)/,
    'unsafe { read() }',
    '#![forbid(unsafe_code)]',
  ),
  sign('console\\.log(?:\\(\\))?s?', [javascript], /\bconsole\.log\(/, 'console.log(x)', 'logger.info(x)', {
    except: [LOGGERS, '**/scripts'],
  }),
  sign(
    'console(?:\\.\\*| (?:logs?|logging|statements|methods|calls)|$)',
    [javascript],
    /\bconsole\.\w+\(/,
    'console.warn(x)',
    'logger.warn(x)',
    { except: [LOGGERS, '**/scripts'] },
  ),
  printCall,
  sign(
    '(?<=bare )excepts?:?(?: clauses?| blocks?)?|except:',
    [python],
    /\bexcept\s*:/,
    'except:',
    'except ValueError:',
  ),
  sign(
    '(?:wildcard|star|glob) imports?|(?:from \\w+ )?import \\*',
    [python, java, rust],
    /\bimport \*(?:$|\s*#)|^import .*\.\*;?$|\buse .*::\*;/,
    'from os import *',
    'from os import path',
    { unless_regex: [String.raw`super::\*|prelude::\*`] },
  ),
  sign(
    'relative (?:imports?|import paths)',
    [python, javascript],
    /^\s*from \.+\w* ?[\w.]* ?import\b|\bfrom ['"]\.\.\//,
    'from ..util import x',
    'from app.util import x',
  ),
  sign(
    '(?:dynamic|inline) imports?',
    [javascript],
    /(?:^|[^\w.])import\(/,
    "await import('./x.js')",
    "import x from './x.js'",
  ),
  sign(
    '(?:inline|in-line|local|deferred|lazy|function-(?:level|scoped)|nested) imports?|imports? (?:inside|within) (?:functions|methods)',
    [python],
    /^\s+(?:import \w|from [\w.]+ import )/,
    'def f():\n    import os',
    'import os',
  ),
  sign('default exports?|export default', [javascript], /^\s*export default\b/, 'export default x', 'export { x }', {
    except: ['**/*.{config,stories}.*', '**/{page,layout}.*'],
  }),
  sign(
    'barrel (?:files?|exports?)|re-exports?(?: patterns)?(?=$)',
    [javascript],
    /^export (?:\*|\{.*\}) from\b/,
    "export * from './x'",
    'export const x = 1',
  ),
  sign(
    'file extensions (?:to|in|on) imports',
    [typescript],
    /\bfrom ['"]\.[^'"]*\.[jt]sx?['"]/,
    "import x from './x.js'",
    "import x from './x'",
  ),
  sign(
    'require(?:\\(\\))?(?=$|,| in | calls| statements| or )|commonjs(?: \\(?require\\)?)?',
    [javascript],
    /(?:^|[^\w.])require\(|\bmodule\.exports\b/,
    "const x = require('x')",
    "import x from 'x'",
    { except: ['**/*.cjs'] },
  ),
  varKeyword,
  sign(
    '(?:typescript |ts )?enums?(?=$|,| in | or | unless| \\()',
    [typescript],
    /^\s*(?:export )?(?:declare )?(?:const )?enum\s+\w/,
    'enum Colour {',
    "type Colour = 'red'",
  ),
  sign(
    'class(?:-based)? components',
    [javascript],
    /\bextends (?:React\.)?(?:Pure)?Component\b/,
    'class A extends Component {',
    'function A() {',
  ),
  sign(
    'test(?: prefixed|-prefixed)? classes|class-based tests',
    [python],
    /^class Test\w*/,
    'class TestParser:',
    'def test_parser():',
  ),
  sign(
    'classes(?=$| unless)',
    [javascript],
    /^\s*(?:export )?(?:default )?(?:abstract )?class\s+\w/,
    'class Parser {',
    'function parser() {',
  ),
  sign('non-null assertions?(?: operators?)?', [typescript], /[\w)\]]!(?:[.[;,)]|$)/, 'user!.name', 'user?.name'),
  sign('force[- ]unwrap(?:s|ping)?', [swift], /[\w)\]]!(?:[.,)]|$)/, 'user!.name', 'user?.name', {
    except: [...TESTS, '**/*Tests'],
  }),
  sign('eval(?:\\(\\))?(?=$|,| or | in )', undefined, /(?:^|[^\w.])eval\(/, 'eval(x)', 'model.eval()'),
  sign(
    '(?:time\\.)?sleep(?:s|\\(\\))?(?: calls)?(?=$| in | for | to |,| or )',
    undefined,
    /\b[sS]leep[( ]\s*[\w(]/,
    'sleep(1)',
    'await ready',
  ),
  sign(
    'inline (?:styles?|css)',
    ['**/*.{jsx,tsx,vue,svelte,html,erb}'],
    /\bstyle=["{]/,
    '<p style={{ top: 0 }}>',
    '<p className="top">',
  ),
  sign('!important', [css], /!important/, 'top: 0 !important;', 'top: 0;'),
  sign(
    '(?:hard-?coded?|raw) (?:hex )?(?:colou?rs?|hex)(?: values| codes)?',
    ['**/*.{jsx,tsx,vue,svelte}'],
    /['"[ ]#(?:[0-9a-fA-F]{6}|fff|000)\b/,
    "color: '#ff0000'",
    'color: theme.danger',
  ),
  sign(
    '(?:it|test|describe)?\\.only(?:\\(\\))?|focused tests',
    [javascript],
    /\b(?:it|test|describe)\.only\(/,
    "it.only('x')",
    "it('x')",
  ),
  sign(
    '(?:it|test|describe)?\\.skip(?:\\(\\))?|(?:skip|disabl)\\w* (?:a |failing |flaky )+tests?|(?:disabl\\w*|skipped) (?:\\w+ or )?tests',
    undefined,
    /\b(?:it|test|describe)\.skip\(|@pytest\.mark\.skip\b|#\[ignore\]|@Disabled\b/,
    "it.skip('x')",
    "it('x')",
  ),
  sign('todo(?:s(?=$| in )| comments?)', undefined, /(?:\/\/|#)\s*TODO\b/, '// TODO: later', 'todos.push(x)', {
    inComments: true,
  }),
  sign('em[- ]?dash(?:es)?', undefined, '—', 'one — two', 'one, two', { inComments: true }),
  sign('emojis?(?: characters)?(?=$| in | unless|,| or | anywhere)', undefined, '[🌀-🫶✅❌✨]', 'Done 🎉', 'Done', {
    inComments: true,
  }),
  sign(
    'debugger(?: statements?)?(?=$|[,)]| in | or )',
    [javascript],
    /^\s*debugger\b/,
    'debugger;',
    'attach(debugger1)',
  ),
  sign(
    'for(?:-|\\.\\.\\.?| )in(?: loops?)?(?=$|,| \\(| or )',
    [javascript],
    /\bfor \((?:const|let|var) \w+ in /,
    'for (const key in map) {',
    'for (const key of keys) {',
  ),
  sign(
    '(?:sphinx-style |rst-style )?double[- ]backticks',
    [python],
    /(?:^|[^`])``[^`]+``/,
    'Returns ``None``.',
    'Returns `None`.',
    { inComments: true },
  ),
  sign(
    '(?:type (?:assertions?|casts?|casting)|as (?:type )?(?:casts?|assertions?))',
    [typescript],
    /[\w)\]] as [A-Z]/,
    'const user = data as User;',
    'list as const',
    { unless_regex: [String.raw`^\s*(?:import|export)\b|^\s*\w+ as \w+,?$`] },
  ),
  sign(
    '(?:(?:catch(?:ing)? )(?:a |the )?(?:generic |bare |broad )?|(?<=bare ))exception(?=$|,| or )|(?:broad|blanket|catch-all) except(?:ions?)?(?: clauses| handlers)?',
    [python, java],
    /\bexcept (?:Base)?Exception\b|\bcatch \((?:final )?Exception\b/,
    'except Exception:',
    'except ValueError:',
  ),
  sign('jackson annotations', [java], /@Json[A-Z]/, '@JsonProperty("id")', 'JsonNode node;'),
  sign(
    'fully[- ]qualified (?:class |type )?names',
    [java],
    /\b(?:java|org|com)\.(?:[a-z]\w*\.)+[A-Z]/,
    'java.util.List<String> names;',
    'import java.util.List;',
    { unless_regex: [String.raw`^\s*(?:import|package)\b|"`] },
  ),
  sign('namespace imports?', [javascript], /^import \* as\b/, "import * as x from 'x'", "import { x } from 'x'"),
  sign(
    'f-strings (?:in|for) (?:log(?:ging|ger|s)?)(?: calls| messages| statements)?',
    [python],
    /\blog\w*\.\w+\(f['"]/,
    'logger.info(f"{x}")',
    'logger.info("%s", x)',
  ),
  sign('react\\.fc', [typescript], /\bReact\.FC\b|: FC\b/, 'const A: React.FC = () => null', 'function A() {'),
  sign(
    'interfaces?(?=$| unless| declarations| keyword)',
    [typescript],
    /^\s*(?:export )?interface\s+\w/,
    'interface User {',
    'type User = {',
  ),
  sign(
    'else(?: (?:statements?|blocks?|branches))?(?=$|,| unless| where| when)',
    undefined,
    /^\s*(?:\}\s*)?else\b/,
    '} else {',
    'return;',
  ),
  sign(
    'try(?:/|-| ?\\.\\.\\. ?)catch(?: blocks?)?(?=$| unless| where| when possible)',
    [javascript],
    /^\s*try \{/,
    'try {',
    'retry()',
  ),
  sign(
    'let(?: statements?| declarations?| bindings)?(?=$| unless| where)',
    [javascript],
    /^\s*let\s+[\w{[]/,
    'let x = 1',
    'const x = 1',
  ),
  sign(
    'assert(?: statements?)?(?= in (?:production|library|runtime|non-test)| outside)',
    [python],
    /^\s*assert\s/,
    'assert x',
    'raise ValueError(x)',
  ),
  sign('!!(?: operator)?', [kotlin], /[\w)\]]!!/, 'user!!.name', 'user?.name'),
  sign(
    'junit(?: \\d)? assert(?:ions|s)?',
    [java],
    /\borg\.junit\.(?:jupiter\.api\.Assertions|Assert)\b/,
    'import org.junit.Assert;',
    'import org.junit.Test;',
  ),
  sign('trailing (?:whitespace|spaces)', undefined, /\S[ \t]+$/, 'x = 1 \ny = 2', 'x = 1', { inComments: true }),
  sign(
    'tabs(?: for indentation)?(?=$)',
    [python, javascript, java, rust, ruby, c, csharp, php, swift],
    /^\t/,
    'if x:\n\ty()',
    'y()',
  ),
  sign('semicolons(?=$)', [javascript], /;$/, 'run();', 'run()'),
  sign('(?:non-ascii|unicode) (?:characters|symbols|punctuation)', undefined, '[^[:ascii:]]', 'a → b', 'a -> b', {
    inComments: true,
  }),
  sign(
    '(?:copyright|license) headers?(?=$| to| in)',
    undefined,
    /^\W*(?:Copyright\b|SPDX-License)/,
    '// Copyright A',
    'x = 1',
    { inComments: true },
  ),
  sign(
    '(?:decorative |section |banner )+(?:separators?|dividers?|banners?)(?: comments?)?|(?:banner|divider|separator) comments?',
    undefined,
    /^\s*(?:\/\/|#|\/\*) ?[-=*]{3}/,
    '// ------',
    '// Helpers',
    { inComments: true },
  ),
  sign(
    '(?:\\W{0,3}(?:or |and )?\\W?(?:arrange|act|assert)){3}\\W? comments',
    undefined,
    /(?:\/\/|#) ?(?:Arrange|Act|Assert)\b/,
    '// Arrange',
    '// Actors',
    { inComments: true },
  ),
  sign(
    'prefix(?:ing)? tests?(?: names| functions)? with test_',
    [rust],
    /\bfn test_/,
    'fn test_empty() {',
    'fn empty() {',
  ),
  sign(
    'prefix(?:ing)? interfaces?(?: names)? with I|I prefix (?:on|for) interfaces',
    [typescript],
    /\binterface I[A-Z][a-z]/,
    'interface IUser {',
    'interface Item {',
  ),
  sign('c\\+\\+ exceptions', [c], /\bthrow \w|^\s*try \{/, 'throw Error();', 'return Error();'),
  sign('typescript namespaces', [typescript], /^\s*(?:export )?namespace \w/, 'namespace A {', 'const namespace = 1'),
  sign('(?:typescript )?const enums?', [typescript], /\bconst enum\s/, 'const enum A {', 'enum A {'),
  sign('junit ?4', [java], /\borg\.junit\.[A-Z]/, 'import org.junit.Test;', 'import org.junit.jupiter.api.Test;'),
  sign(
    'c-style casts?',
    [c],
    /[=(,] ?\((?:unsigned |const )?(?:int|char|float|double|long|void|\w+_t) ?\**\) ?\w/,
    'n = (int)x;',
    'n = static_cast<int>(x);',
  ),
  sign(
    'nested ternar(?:y|ies)(?: operators| expressions)?',
    [javascript, php],
    / \? [^:]+ : [^?;]+ \? /,
    'a ? b : c ? d : e',
    'a ? b : c',
  ),
  sign(
    'mutable default (?:arguments|values|parameters)',
    [python],
    /\bdef .*= ?(?:\[\]|\{\})/,
    'def f(x=[]):',
    'def f(x=None):',
  ),
  sign(
    'empty catch(?: blocks?)?',
    undefined,
    /\bcatch ?(?:\([^)]*\))? ?\{ ?\}/,
    'catch (e) {}',
    'catch (e) { log(e) }',
  ),
  sign(
    '(?:fixed|hard-?coded|arbitrary) (?:timeouts|waits|delays)',
    [javascript],
    /\bwaitForTimeout\(/,
    'page.waitForTimeout(9)',
    'page.waitForURL(url)',
  ),
  sign(
    '(?:discard|ignor)\\w* (?:an? |the )?(?:returned )?errors?(?: returns?| values?)? (?:with|using|via) _',
    [go],
    /^\s*_ = .*\(|, _ :?= [\w.]+\(/,
    '_ = file.Close()',
    'err = file.Close()',
  ),
  suppression,
  mocks,
];
