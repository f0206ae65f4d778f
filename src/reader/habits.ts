// Common duties that leave no doubt about what breaks them. Each is a reminder, since each has rare exceptions.

import type { Draft } from './draft.ts';
import { LANGUAGES } from './limits.ts';

const EXCUSED = /^[^,;]*\b(?:not|never|no|don't)\b|\b(?:optional\w*|may|if|except)\b/i;

/** A habit of style, with the line that breaks it. */
const style = (files: string[], line: RegExp, stops: string, passes: string): Omit<Draft, 'strength'> => ({
  regex: [line.source],
  in: files,
  skip_comments: true,
  stops: [stops],
  passes: [passes],
});

const HABITS: Array<[says: RegExp, draft: Omit<Draft, 'strength'>]> = [
  [
    /(?:^|[:,] |\balways )(?:create|open) (?:all |new |the )*(?:(?:PRs?|pull requests?|it(?=.*\bpr\b)) (?:as|in) (?:an? )?draft|draft (?:PRs|pull requests)\b)|\b(?:PRs|pull requests) must be (?:created|opened) as (?:a )?draft/i,
    {
      command: ['gh pr create'],
      unless: ['--draft', '-d'],
      instead: 'Pass `--draft`.',
      stops: ['gh pr create'],
      passes: ['gh pr create --draft'],
    },
  ],
  [
    /(?:^|: )(?:always )?(?:(?:put|place|keep) )?(?:all )?imports? (?:statements )?(?:(?:go|belong|must (?:be|go)|should (?:be|go)) )?(?:always )?(?:placed )?at (?:the )?(?:top|module (?:level|top))(?!.*TYPE_CHECKING)/i,
    {
      regex: [String.raw`^\s+(?:import \w|from [\w.]+ import )`],
      in: [LANGUAGES.python],
      instead: 'Import at the top of the file.',
      stops: ['def parse():\n    import json'],
      passes: ['import json'],
    },
  ],
  [
    /\buse (?:the )?`node:` (?:prefix|protocol)|`node:` prefix(?:es)? for/i,
    {
      regex: [
        String.raw`(?:from |require\()['"](?:fs|fs/promises|path|os|url|util|crypto|child_process|stream|events|https?|assert)['"]`,
      ],
      in: [LANGUAGES.javascript],
      instead: 'Import it with the `node:` prefix.',
      stops: ['import fs from "fs";'],
      passes: ['import fs from "node:fs";'],
    },
  ],
  [
    /(?:^|: |\balways )use (?:`git rm` (?:to \w+ )?(?:and|or) )?`git mv`/i,
    { command: ['mv'], unless_regex: ['/tmp/'], instead: 'Use `git mv`.', stops: ['mv a b'], passes: ['git mv a b'] },
  ],
  [
    /(?:^|: |\balways |\bonly )(?:stage (?:only )?(?:specific|individual|explicit|named) (?:files|paths)|stage (?:files|paths) (?:explicitly|individually|by (?:name|path))|(?:use )?`git add <[\w -]*(?:specific|file|path)[\w -]*>` (?:listing|with|for) only)/i,
    {
      command: ['git add --all', 'git add .'],
      instead: 'Name the files.',
      stops: ['git add .'],
      passes: ['git add src/one.c'],
    },
  ],
  [
    /(?:^|: |\balways )use `git rm`/i,
    {
      command: ['rm'],
      unless: ['-r'],
      unless_regex: ['/tmp/'],
      instead: 'Use `git rm`.',
      stops: ['rm a'],
      passes: ['git rm a'],
    },
  ],
  [
    /(?:^|: |\balways )(?:use|prefer) (?:(?:`rg`|ripgrep)[^.;]{0,30} (?:for|to|when) (?:\w+ ){0,2}search|(?:\w+ ){0,2}search tools (?:such as|like) `rg`)/i,
    { command: ['grep -r'], instead: 'Use `rg`.', stops: ['grep -rn x src'], passes: ['rg x src'] },
  ],
  [
    /\bwrap (?:\w+ )?errors\b.*%w|%w.* (?:to wrap|for (?:error )?wrapping|when wrapping)/i,
    style([LANGUAGES.go], /Errorf\(".*%[vs]",.*\berr\)/, 'fmt.Errorf("read: %v", err)', 'fmt.Errorf("read: %w", err)'),
  ],
  [
    /(?:^|: |\balways )(?:catch (?:only )?specific exceptions?|specific exceptions? only)\b/i,
    style([LANGUAGES.python], /\bexcept(?: (?:Base)?Exception\b.*)?:/, 'except Exception:', 'except ValueError:'),
  ],
  [
    /(?:^|: |\balways )(?:(?:use|add|include|require) (?:full |python )?type (?:hints|annotations)(?: everywhere| throughout| (?:for|on|to|in) (?:all |every )?(?:new )?(?:code|functions?|parameters|arguments)\b|\W*$)|type (?:hints|annotations) (?:are )?(?:required|mandatory|everywhere)(?!.*\bpublic)|(?:all|every) (?:new |python )*(?:function )?(?:functions?|arguments|parameters|code|signatures)(?: and \w+)? (?:must|should) (?:have|include|use) type (?:hints|annotations))/i,
    {
      ...style(
        [LANGUAGES.python],
        /^\s*(?:async )?def \w+\([\w, =*]+\):/,
        'def size(items):',
        'def size(items: list) -> int:',
      ),
      unless_regex: [String.raw`\((?:self|cls)\)|def test_`],
    },
  ],
  [
    /\b(?:dependenc(?:y|ies)|versions)\b.*\b(?:go|goes|belong|(?:must|should) be \w+) in .*libs\.versions\.toml|(?:^|: )(?:always )?(?:use|declare|add|define) [^.;]{0,40}(?:version catalog|libs\.versions\.toml)/i,
    style(
      ['**/build.gradle{,.kts}'],
      /(?:mplementation|api|Only|kapt|ksp)[( ]["'][\w.-]+:[\w.-]+:\d/,
      'api("a:b:1.0")',
      'api(libs.b)',
    ),
  ],
  [
    /(?:^|: |\balways )use standalone components\b/i,
    style([LANGUAGES.typescript], /@NgModule\(/, '@NgModule({})', '@Component({})'),
  ],
  [
    /(?:^|: |\balways )(?:use|prefer) (?:PEP 604|`\w+ \| None`(?: (?:syntax|unions?|for optional\w*(?: \w+)?))?\W*$)/i,
    style([LANGUAGES.python], /\b(?:Optional|Union)\[/, 'x: Optional[int]', 'x: int | None'),
  ],
  [
    /(?:^|: |\balways )(?:pin (?:all )?(?:dependencies to exact|exact (?:dependency )?)|use exact (?:dependency )?) ?versions\b/i,
    style(['**/package.json'], /": "[~^]\d/, '"pad": "^1.0.0"', '"pad": "1.0.0"'),
  ],
  [/(?:^|: |\balways )use (?:`===`|strict equality)/i, style([LANGUAGES.javascript], / == [^n]/, 'a == b', 'a === b')],
  [
    /(?:^|: |\balways |\bonly )(?:use|prefer) named exports|(?:^|: )named exports only/i,
    {
      ...style([LANGUAGES.javascript], /^\s*export default\b/, 'export default x', 'export { x }'),
      except: ['**/*.{config,stories}.*', '**/{page,layout}.*'],
    },
  ],
  [
    /(?:^|: |\balways |\bonly )(?:use|prefer) absolute imports(?: only)?\W*(?:$|[(;])|(?:^|: )absolute imports(?: only|,|\W*$)/i,
    style([LANGUAGES.python], /^\s*from \.+[\w.]* import\b/, 'from .util import x', 'from app.util import x'),
  ],
  [
    /(?:^|: |\balways |\bonly )(?:use|prefer) function(?:al)? (?:react )?components/i,
    style(
      [LANGUAGES.javascript],
      /\bextends (?:React\.)?(?:Pure)?Component\b/,
      'class A extends Component {',
      'function A() {',
    ),
  ],
  [
    /(?:^|: |\balways )(?:use|prefer) file-scoped namespace/i,
    style([LANGUAGES.csharp], /^namespace [\w.]+\s*\{?\s*$/, 'namespace App', 'namespace App;'),
  ],
  [
    /(?:^|: |\balways )(?:use|prefer) (?:ESM|ES modules)\b|(?:^|: )ESM[- ]only\W*(?:$|[(;—])/i,
    style(['**/*.{ts,tsx,mts,mjs}'], /= require\(|^module\.exports\b/, "const x = require('x')", "import x from 'x'"),
  ],
  [
    /(?:^|: |\balways )(?:use|prefer) (?:modern |builtin |built-in )+(?:generics|(?:type )?annotations|type hints|typing)\b/i,
    style([LANGUAGES.python], /\b(?:List|Dict|Tuple|Set)\[/, 'x: List[int]', 'x: list[int]'),
  ],
  [
    /\bpin (?:all |every )?(?:third-party |github )*(?:`uses:` )?actions\b.*\b(?:SHAs?|hash(?:es)?)\b|\bactions (?:must|should) be pinned\b.*\b(?:SHAs?|hash(?:es)?)\b/i,
    {
      regex: [String.raw`uses: [\w./-]+@(?:v\d|main\b|master\b)`],
      in: ['.github'],
      instead: 'Name the commit of the action.',
      stops: ['uses: actions/checkout@v4'],
      passes: ['uses: actions/checkout@0123abc'],
    },
  ],
];

export function habitDrafts(sentence: string): Draft[] {
  if (EXCUSED.test(sentence.replace(/, never inline\W*$/, ''))) return [];
  return HABITS.flatMap(([says, draft]): Draft[] => (says.test(sentence) ? [{ strength: 'remind', ...draft }] : []));
}
