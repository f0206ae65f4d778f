import { LANGUAGES, TESTS } from '../limits.ts';
import { asking, type Habit, IN_COMMENTS, style } from './habit.ts';

const { javascript, typescript } = LANGUAGES;
const MARKUP = '**/*.{jsx,tsx,vue,svelte}';
const OF_JAVASCRIPT = /^(?!.*\b(?:when|python|ruff|black|ruby|rubocop|php|go|rust|yaml|shell|bash|sql|dart)\b)/i;

export const JAVASCRIPT_HABITS: Habit[] = [
  {
    asks: /\buse (?:the )?`node:` (?:prefix|protocol)|`node:` (?:prefix(?:es)?|protocol) for/i,
    draft: style(
      [javascript],
      /(?:from |require\()['"](?:fs|fs\/promises|path|os|url|util|crypto|child_process|stream|events|https?|assert)['"]/,
      'import fs from "fs";',
      'import fs from "node:fs";',
      { instead: 'Import it with the `node:` prefix.' },
    ),
  },
  {
    asks: /^(?:write|format) (?:[\w/]+ )?without semicolons/i,
    bans: /^(?:(?:use|add|trailing) )*semicolons(?=$|,)/i,
    about: OF_JAVASCRIPT,
    draft: style([javascript], /^\s*(?:import|const|let|return) .*;$/, 'let a = 1;', 'let a = 1'),
  },
  {
    bans: /^(?:use )?typescript enumerations/i,
    draft: style([typescript], /\benum [A-Z]/, 'enum Size {', "type Size = 'small'"),
  },
  {
    asks: /(?:^|: |\balways )use standalone components\b/i,
    bans: /\bNgModules?\b/,
    draft: style([typescript], /@NgModule\(/, '@NgModule({})', '@Component({})'),
  },
  {
    asks: /(?:^|: |\balways )use (?:`===`|strict equality)/i,
    draft: style([javascript], / == [^n]/, 'a == b', 'a === b'),
  },
  {
    asks: /(?:^|: |\balways |\bonly )(?:use|prefer) named exports|(?:^|: )named exports only|\bnamed exports(?:, not| over| instead of) default/i,
    draft: style([javascript], /^\s*export default\b/, 'export default x', 'export { x }', {
      except: ['**/*.{config,stories}.*', '**/{page,layout}.*'],
    }),
  },
  {
    asks: /(?:^|: |\balways |\bonly )(?:use|prefer) function(?:al)? (?:react )?components|(?:^|: )function(?:al)? components(?: only| with hooks|, hooks)/i,
    draft: style(
      [javascript],
      /\bextends (?:React\.)?(?:Pure)?Component\b/,
      'class A extends Component {',
      'function A() {',
    ),
  },
  {
    asks: /(?:^|: |\balways )(?:use|prefer) (?:ESM|ES modules)\b|(?:^|: )ESM[- ]only\W*(?:$|[(;—])/i,
    bans: /\brequire\(\)|\bcommonjs\b/i,
    draft: style(
      ['**/*.{ts,tsx,mts,mjs}'],
      /= require\(|^module\.exports\b/,
      "const x = require('x')",
      "import x from 'x'",
    ),
  },
  {
    bans: /\bbarrel\b(?: exports \(.*)?|\bwildcard (?:re-)?exports/i,
    draft: style([javascript], /^export \* from\b/, "export * from './x'", 'export const x = 1'),
  },
  {
    asks: /\b(?:use|include|with|need|require)s? (?:explicit |the )?`\.js` (?:(?:file )?extensions?|(?:import )?specifiers)\b|\bimports (?:must )?(?:include|end (?:in|with)) `\.js`|\bES modules with explicit (?:file )?extensions|\b(?:include|use) (?:explicit )?file extensions in (?:\w+ )?imports/i,
    about: /\bimport/i,
    draft: style([javascript], /\bfrom ['"](?:\.\.?\/)+[\w/-]*\w['"]/, "import x from './x'", "import x from './x.js'"),
  },
  {
    asks: /(?:\b(?:use|include|with|need|require)s? |^)(?:explicit |the )?`\.ts` (?:file )?extensions?\b/i,
    about: /\bimport/i,
    draft: style(
      [typescript],
      /\bfrom ['"]\.\.?\/[\w/-]*\w(?:\.js)?['"]/,
      "import x from './x'",
      "import x from './x.ts'",
    ),
  },
  {
    asks: /(?:^|: |\balways )(?:use|prefer) (?:the )?(?:`[@~#]\/\*?` )?(?:path|import) alias(?:es)?\b(?!.*\b(?:only|specific)\b)|(?:^|: )use (?:`[$@~]\w*\/?\*?`,? )+aliases\b|(?:^|: )use (?:alias `[@~]\/\*?`|absolute imports with `[@~])/i,
    bans: /\b(?:deep|long|cross-package) relative (?:imports|paths)|^\.\.\/\.\.\/|^relative paths$/i,
    about: /\bimport|\balias|\.\.\//i,
    draft: style([javascript], /\bfrom ['"]\.\.\/\.\.\//, "import x from '../../x'", "import x from '@/x'"),
  },
  {
    asks: /\balways (?:use (?:curly )?braces|brace)\b|\b(?:curly )?braces (?:are )?(?:always )?required\b/i,
    bans: /\b(?:one|single|1)-line (?:bodies|ifs?\b)|\bomit (?:curly )?braces/i,
    draft: style(
      [javascript, '**/*.{java,cs,php,c,cc,cpp}'],
      /^\s*(?:if|for|while) \(.*\) (?:return|throw|continue|break|[\w.]+ ?[=(])[^{]*$/,
      'if (a) return b;',
      'if (a) {',
    ),
  },
  {
    asks: asking(/single[- ]quote[sd]\b(?! (?:in|for) (?:jsx|json|html|sql|shell))/),
    about: OF_JAVASCRIPT,
    draft: style([javascript], /(?:\bfrom| =|\breturn) "[^"']*"[;,]?$/, 'const a = "b";', "const a = 'b';"),
  },
  {
    asks: asking(/double[- ]quote[sd]\b(?! (?:in|for) (?:jsx|json|html|sql|shell))/),
    about: OF_JAVASCRIPT,
    draft: style([javascript], /(?:\bfrom| =|\breturn) '[^"']*'[;,]?$/, "const a = 'b';", 'const a = "b";'),
  },
  {
    asks: asking(/tabs (?:for|as) indent|tab[- ]indent|indent(?:ation)?(?::| with| using) tabs/),
    about: OF_JAVASCRIPT,
    draft: style([javascript, LANGUAGES.csharp], /^ {2,}[^\s*]/, 'if (a) {\n  b();', 'if (a) {\n\tb();'),
  },
  {
    bans: /\b(?:accessibility|access|visibility) modifiers\b|^(?:the )?private (?:keyword|modifier)/i,
    about: /\bTS\b|typescript|#private|`#/i,
    draft: style([typescript], /^\s*(?:private|protected|public) \w/, 'private count = 0;', '#count = 0;'),
  },
  {
    asks: /(?:^|: |\balways )(?:use|prefer) `?async(?:\/|` ?\/ ?`)await`?(?=\W*$| for )/i,
    bans: /\b(?:promise|then\S*) chain(?:s|ing)\b|^(?:raw )?promises$/i,
    draft: style([javascript], /\.then\(/, 'read().then(show)', 'show(await read())'),
  },
  {
    asks: /\b(?:blocks|rejects|forbids) raw [\w ]*\bhex\b/i,
    bans: /\bhard-?cod\w* (?!ansi)(?:[\w-]+,? ){0,3}colou?rs?\b|\b(?:raw|literal|arbitrary) (?:hex|colou?r)|^hex (?:codes|colou?rs|values)/i,
    draft: style(
      [MARKUP, '**/res/layout'],
      /['"[ ]#(?:[0-9a-fA-F]{6}|[0-9a-fA-F]{8}|fff|000)\b/,
      "color: '#ff0000'",
      'color: theme.danger',
    ),
  },
  {
    bans: /\bhard-?cod\w* (?:[\w-]+,? ){0,3}(?:strings?|text|copy|labels)\b/i,
    about: /i18n|translat|locali[sz]|resources?\b|user-(?:facing|visible)|\bUI\b/i,
    draft: style(
      [MARKUP, '**/res/layout', '**/*.kt'],
      /android:(?:text|hint)="[A-Z]|\bText\((?:text = )?"[A-Z]|<\w[^<>]*>[A-Z][a-z]+[\w .,!?']*<\//,
      '<p>Save it</p>',
      "<p>{t('save')}</p>",
      { except: ['**/*{.test,.spec,.stories,Test}.*'] },
    ),
  },
  {
    bans: /\b(?:browser|native) (?:dialogs|alerts)/i,
    draft: style([javascript], /\bwindow\.(?:alert|confirm|prompt)\(/, 'window.confirm(text)', 'dialog.confirm(text)'),
  },
  {
    bans: /\b(?:chai|sinon)\b.*\b(?:matchers?|chains?|spies|assertions)/i,
    draft: style(
      [javascript],
      /\)\.to\.(?:not\.)?(?:equal|be|have|deep)\b|from ['"]sinon/,
      'expect(a).to.equal(1)',
      'expect(a).toBe(1)',
    ),
  },
  {
    bans: /^(?:use )?(?:types?|type aliases)(?= for |$)/i,
    about: /\binterfaces?\b/i,
    draft: style([typescript], /^\s*(?:export )?type \w+ = \{/, 'type User = {', 'interface User {'),
  },
  {
    asks: /^always use arrow functions\W*$/i,
    bans: /^(?:use )?(?:the )?function (?:declarations|keyword|statements)/i,
    about: /\barrow\b/i,
    draft: style([javascript], /^\s*(?:export )?(?:async )?function \w/, 'function a() {', 'const a = () => {'),
  },
  {
    asks: /^(?:always )?use function declarations(?: vs| for| over|\W*$)/i,
    bans: /^(?:use )?arrow functions?(?= for (?:top|export|component|named)|$)/i,
    draft: style([javascript], /^(?:export )?const \w+ = (?:async )?\(.*=>/, 'const a = () => {', 'function a() {'),
  },
  {
    asks: /\buse `?Boolean\S* (?:over|instead of) `?!!/i,
    bans: /^(?:us(?:e|ing) )?(?:!!\w*|double negation)/i,
    about: /Boolean/,
    draft: style([javascript], /[ (]!![\w(]/, 'a = !!b', 'a = Boolean(b)'),
  },
  {
    bans: /\.js (?:(?:file )?extensions?|suffix)\b/i,
    about: /\bimport/i,
    draft: style([typescript], /\bfrom ['"]\.[^'"]*\.js['"]/, "import x from './x.js'", "import x from './x'"),
  },
  {
    bans: /^\.ts (?:file )?extensions?$/i,
    about: /\bimport/i,
    draft: style([typescript], /\bfrom ['"]\.[^'"]*\.tsx?['"]/, "import x from './x.ts'", "import x from './x'"),
  },
  {
    bans: /\binline (?:event )?handlers\b/i,
    draft: style(
      ['**/*.{html,erb,twig,blade.php}'],
      /\bon(?:click|load|submit|change)="/,
      '<a onclick="go()">',
      '<a id="go">',
    ),
  },
  {
    bans: /^(?:(?:use|add|write|contain|include) )?jsdoc(?: (?:blocks|comments|syntax))?$/i,
    draft: style([javascript], /^\s*\/\*\*/, '/** Reads it. */', '// Reads it.', IN_COMMENTS),
  },
  {
    bans: /^inline (?:style=|styles?\b)/i,
    draft: style([MARKUP], /\bstyle=\{\{/, '<p style={{ top: 0 }}>', '<p className="top">'),
  },
  {
    bans: /\bnode(?:\.js)?(?:-only)? (?:APIs?|built-?ins|modules)\b/i,
    about: /`[\w./-]+\/`|\brenderer\b|\bbrowser\b/i,
    draft: style(
      ['**/{renderer,browser}'],
      /(?:from |require\()['"](?:node:\w|(?:fs|path|os|child_process)['"/])/,
      "import fs from 'node:fs';",
      "import x from './fs';",
    ),
  },
  {
    bans: /\b(?:raw|default|hard-?coded) tailwind (?:palette|colou?rs?)\b/i,
    draft: style(
      [MARKUP],
      /\b(?:bg|text|border)-(?:red|orange|amber|yellow|green|emerald|teal|sky|blue|indigo|purple|pink|gray|slate|zinc)-\d00?\b/,
      '<p class="bg-red-500">',
      '<p class="bg-danger">',
    ),
  },
  {
    bans: /^(?:use )?radix(?: UI)?$/i,
    draft: style([javascript], /from ['"]@?radix-ui/, "import x from '@radix-ui/x'", "import x from './x'"),
  },
  {
    asks: /(?:^|: |\b[aA]lways )[uU]se (?:the |our )?(?:custom )?`?[A-Z]\w+Error`?(?: class)? (?:when throwing|for (?:all )?(?:thrown )?errors)/,
    draft: style([javascript], /\bthrow new Error\(/, "throw new Error('x');", "throw new AppError('x');", {
      except: TESTS,
    }),
  },
  {
    asks: /(?:^|: |\balways )use `catalog:`/i,
    bans: /^(?:pin|add|hard-?code) (?:a )?version(?:s| numbers?) (?:directly )?(?:in|to) .*package\.json/i,
    about: /catalog/i,
    draft: style(['*/**/package.json'], /": "[~^]\d/, '"pad": "^1.0.0"', '"pad": "catalog:"'),
  },
  {
    bans: /^mock(?:ing)? the file ?system/i,
    draft: style(TESTS, /\.mock\(['"](?:[^'"]*[:/])?fs\b|\b(?:memfs|mock-fs)\b/, "vi.mock('fs')", "vi.mock('./api')"),
  },
  {
    bans: /^(?:(?:us|add|writ)(?:e|ing)? )?snapshot test(?:s|ing)\b/i,
    draft: style([javascript], /\.toMatch(?:Inline)?Snapshot\(/, 'expect(a).toMatchSnapshot()', 'expect(a).toBe(1)'),
  },
  {
    asks: /\b(?:use|with) (?:the )?(?:composition api|`<script setup)/i,
    bans: /\boptions api\b/i,
    about: /^(?!.*\b(?:pinia|stores?|or options api)\b)/i,
    draft: style(['**/*.vue'], /^export default (?:defineComponent\()?\{/, 'export default {', 'defineProps({})'),
  },
  {
    asks: /\b(?:all )?functions (?:must|should) have explicit return types|(?:^|: |\balways )(?:use|add|declare) explicit return types(?: for (?:all )?(?:exported )?functions)?\W*$/i,
    draft: style(
      [typescript],
      /^export (?:async )?function \w+\([^()]*\) \{/,
      'export function a() {',
      'export function a(): void {',
    ),
  },
  {
    asks: /^classes (?:only for errors|for errors only)\b/i,
    draft: style([javascript], /^(?:export )?class \w+ \{/, 'class Reader {', 'class A extends Error {'),
  },
  {
    bans: /\bparameter[- ]propert/i,
    draft: style(
      [typescript],
      /\bconstructor\((?:private|public|protected|readonly) /,
      'constructor(private a) {}',
      'constructor(a) {}',
    ),
  },
];
