// Rules of style for JavaScript, TypeScript and CSS.

import { textDraft } from '../code-text.ts';
import { LANGUAGES } from '../limits.ts';
import { ANY_TYPE } from '../lines.ts';
import type { Sign } from '../sign.ts';
import { FILLER, USE } from '../vocabulary.ts';
import { sign, silentIf } from './sign-topic.ts';
import type { Topic } from './topic.ts';

const { typescript, javascript, python, kotlin, swift, css, csharp } = LANGUAGES;
const LOGGERS = '**/{log,logger,logging}{,.*}';

const anyType: Topic = {
  says: `(?:(?:${USE}|cast(?:ing)? (?:to|as)|typ(?:e|ing) \\w+ as) )?${FILLER}(?:typing\\.)?(?:["']any["']|(?<!introducing |adding )any(?= types?\\b|$|[,)]| /| (?:in|unless|or|and|as|allowed|without|except|when|where|to|for|if)\\b| \\())(?: types?)?`,
  drafts: (limits, subject, words) => {
    // "Fix the warnings, and never introduce any" is about warnings.
    if (/^(?:introduce|add) any$/i.test(subject.clause.action) && /s\b/.test(subject.clause.before)) return [];
    const found: Sign = /Any\W*(?: types?)?$/.test(words)
      ? {
          regex: [
            String.raw`(?::|->)\s*(?:\w+\.)?Any\b`,
            ...(/\bAny\]/.test(subject.clause.action) ? [String.raw`\bAny\]`] : []),
          ],
          in: [python, swift],
          stops: 'def parse(text: Any):',
          passes: 'def parse(text: str):',
        }
      : {
          regex: [ANY_TYPE.source],
          in: [typescript],
          stops: 'function parse(input: any) {',
          passes: 'function parse(input: unknown) {',
        };
    return textDraft([found], limits, subject);
  },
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
      : /\bexplicit\w* typ|\b(?:write|spell) (?:out )?the type/i.test(plain)
        ? ['**/*.java', csharp]
        : [javascript];
    return varIn(files).drafts(limits, subject, words);
  },
};

/** A choice between functions and classes is mostly one for components, or for tests. */
const classes = silentIf(
  ({ before }) => /\bcomponents\b|test/i.test(before),
  sign(
    'classes(?=$| unless)',
    [javascript],
    /^\s*(?:export )?(?:default )?(?:abstract )?class\s+\w/,
    'class Parser {',
    'function parser() {',
  ),
);

export const WEB_TOPICS: Topic[] = [
  sign('as any', [typescript], /\bas any\b/, 'x as any', 'x as unknown'),
  anyType,
  sign('console\\.log(?:\\(\\))?s?', [javascript], /\bconsole\.log\(/, 'console.log(x)', 'logger.info(x)', {
    except: [LOGGERS, '**/scripts'],
  }),
  sign(
    'console(?:\\.\\*| (?:logs?|logging|statements|methods|calls)|$|(?= outside| in ))',
    [javascript],
    /\bconsole\.\w+\(/,
    'console.debug(x)',
    'logger.debug(x)',
    { except: [LOGGERS, '**/scripts'] },
  ),
  sign(
    'dynamic import(?:s|\\(\\))?',
    [javascript],
    /(?:^|[^\w.])import\(/,
    "await import('./x.js')",
    "import x from './x.js'",
  ),
  sign('default exports?|export default', [javascript], /^\s*export default\b/, 'export default x', 'export { x }', {
    except: ['**/*.{config,stories}.*', '**/{page,layout}.*'],
  }),
  sign(
    'barrel (?:files?|exports?)(?! \\(export \\*)|re-exports?(?: patterns)?(?=$)',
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
  classes,
  sign('non-null assertions?(?: operators?)?', [typescript], /[\w)\]]!(?:[.[;,)]|$)/, 'user!.name', 'user?.name'),
  sign(
    'inline (?:styles?(?:=)?|css)',
    ['**/*.{jsx,tsx,vue,svelte,html,erb}'],
    /\bstyle=["{]/,
    '<p style={{ top: 0 }}>',
    '<p className="top">',
  ),
  sign(
    '(?:inline |(?<=raw ))svgs?(?: markup| code)?',
    ['**/*.{jsx,tsx,vue,svelte,html,erb}'],
    /<svg[\s>]/,
    '<svg viewBox="0 0 9 9">',
    '<img src="a.svg">',
  ),
  sign(`\\W?use client\\W? directives?(?=$)`, [javascript], /^['"]use client['"]/, "'use client';", 'useClient();'),
  sign('!important(?: in styled-components)?', [css, '**/*.styles.*'], /!important/, 'top: 0 !important;', 'top: 0;'),
  sign(
    '(?:hard-?coded?|raw) (?:hex )?(?:colou?rs?|hex)(?: values| codes)?',
    ['**/*.{jsx,tsx,vue,svelte}'],
    /['"[ ]#(?:[0-9a-fA-F]{6}|fff|000)\b/,
    "color: '#ff0000'",
    'color: theme.danger',
  ),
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
    '(?:type (?:assertions?|casts?|casting)(?: (?:with|using|via) as)?|as (?:type )?(?:casts?|casting|assertions?))',
    [typescript],
    /[\w)\]] as [A-Z]/,
    'const user = data as User;',
    'list as const',
    { unless_regex: [String.raw`^\s*(?:import|export)\b|^\s*\w+ as \w+,?$`] },
  ),
  sign('namespace imports?', [javascript], /^import \* as\b/, "import * as x from 'x'", "import { x } from 'x'"),
  sign('react\\.fc', [typescript], /\bReact\.FC\b|: FC\b/, 'const A: React.FC = () => null', 'function A() {'),
  sign(
    '(?:typescript )?interfaces?(?=$| unless| declarations| keyword)|interfaces? for (?:type definitions|types)',
    [typescript],
    /^\s*(?:export )?interface\s+\w/,
    'interface User {',
    'type User = {',
  ),
  sign(
    'try(?:/|-| ?\\.\\.\\. ?)catch(?: blocks?)?(?=$| unless| where| when possible)',
    [javascript],
    /^\s*try \{/,
    'try {',
    'retry()',
  ),
  sign(
    'let(?: statements?| declarations?| bindings)?(?=$| unless| where| or var)',
    [javascript],
    /^\s*let\s+[\w{[]/,
    'let x = 1',
    'const x = 1',
  ),
  sign('semicolons(?=$)', [javascript], /;$/, 'run();', 'run()'),
  sign(
    'prefix(?:ing)? interfaces?(?: names)? with I|I prefix (?:on|for) interfaces',
    [typescript],
    /\binterface I[A-Z][a-z]/,
    'interface IUser {',
    'interface Item {',
  ),
  sign('typescript namespaces', [typescript], /^\s*(?:export )?namespace \w/, 'namespace A {', 'const namespace = 1'),
  sign('(?:typescript )?const enums?', [typescript], /\bconst enum\s/, 'const enum A {', 'enum A {'),
  sign('scoped (?:css|styles)', ['**/*.vue'], /<style[^>]* scoped/, '<style scoped>', '<template>'),
  sign(
    '(?:synchronous|sync|blocking) (?:file(?: ?system)?|fs) (?:operations|calls|APIs|I/O|methods)',
    [javascript],
    /\b(?:readFile|writeFile|readdir|mkdir)Sync\(/,
    'readFileSync(path)',
    'await readFile(path)',
  ),
];
