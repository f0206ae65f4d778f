// Which files an agent makes and changes.

import { TESTS } from '../limits.ts';
import { TRANSLATIONS, UNTRANSLATED } from '../paths.ts';
import { DEPENDENCY_LINE } from '../topics/manifests.ts';
import { asking, creating, type Habit, style } from './habit.ts';

const editing = (path: string[], stops: string): Habit['draft'] => ({
  path,
  access: ['edit', 'create'],
  stops: [stops],
  passes: [{ read: stops }],
});

const NEW = 'for (?:all )?new (?:code|files|classes|source|features)';
const newIn = (language: string): RegExp =>
  new RegExp(
    String.raw`\b${language}(?: only)? ${NEW}|\bnew (?:\w+ )?(?:code|files|classes|features|modules) (?:(?:must|should) be |is |are )?(?:written )?(?:in )?${language}\b|(?:^|: )${language}[- ](?:first|only)(?! \w)|(?:^|: )use ${language} for all (?:source )?(?:files|code)\b|\ball (?:source|code)(?: files)? (?:is|are|(?:must|should) be) (?:written in )?${language}\b`,
    'i',
  );

const FILE_NAMES = String.raw`(?:(?:all|new|source|and|typescript|python) )*(?:file ?(?:and \w+ )?nam(?:es|ing)|files)`;
/** A sentence that also asks for another case has it for some kinds of file. */
const namedIn = (letterCase: string): RegExp =>
  new RegExp(
    String.raw`^(?!.*(?:pascal|camel)case)(?:.*\b${letterCase}\W{0,3}(?:for |in )?${FILE_NAMES}\b|\W*${FILE_NAMES}(?:(?:\/| and )\w+)?\W{1,4}(?:(?:always|use|are|in|must|should|be|lowercase) )*\W?${letterCase})`,
    'i',
  );

export const FILE_HABITS: Habit[] = [
  {
    asks: namedIn('kebab-case'),
    draft: {
      ...creating(['**/*.{ts,tsx,js,jsx,vue,svelte,md,mdx,yaml}'], 'myFile.ts', 'my-file.ts'),
      name_regex: ['^[a-z-]+[A-Z]|^[A-Z][a-z]+_?[A-Z]'],
    },
  },
  {
    asks: namedIn('snake_case'),
    draft: { ...creating(['**/*.{py,rs,go,rb,dart}'], 'myFile.py', 'my_file.py'), name_regex: ['[a-z][A-Z-]'] },
  },
  {
    asks: newIn('kotlin'),
    bans: /^java(?= for new|$)/i,
    about: /kotlin/i,
    draft: creating(['**/*.java'], 'src/A.java', 'src/A.kt'),
  },
  {
    asks: newIn('typescript'),
    bans: /^(?:(?:use|write|add|create) )?(?:plain |new )?javascript(?: files)?(?= for new| unless|$)/i,
    about: /typescript/i,
    draft: creating(['**/{src,app}/**/*.{js,jsx}'], 'src/a.js', 'src/a.ts'),
  },
  { asks: newIn('swift'), draft: creating(['**/*.m'], 'Sources/A.m', 'Sources/A.swift') },
  {
    bans: /\bmarkdown (?:todo|task)s?\b|\btodo (?:lists?|files?)\b/i,
    draft: creating(['**/{todo,todos,tasks}.md', 'plan.md'], 'TODO.md', 'README.md'),
  },
  {
    bans: /^(?:add|writ|creat|generat)(?:e|ing)? (?:new |any |unit )*(?:tests|specs)\b(?! (?:with)?in| inside)/i,
    needsConsent: true,
    draft: creating(TESTS, 'tests/a.py', 'src/a.py'),
  },
  {
    bans: /\b(?:edit|modify|write|change|update)\w* (?:them|it)? ?(?:manually|by hand|directly)|\bhand-edit/i,
    about: /\bsnapshots\b|\.snap\b/i,
    draft: editing(['**/*.{snap,ambr}', '**/__snapshots__'], 'a.snap'),
  },
  {
    bans: /^(?:the )?generated (?:output|files?|code)(?=$| directly)/i,
    about: /\b(?:edit|change|modify|fix|update)\b/i,
    draft: editing(
      ['**/{generated,generated.*,_generated,__generated__}', '**/*{.gen,.generated,_generated,.pb}.*'],
      'generated/a',
    ),
  },
  {
    bans: /\bmigrations?(?: files?)? (?:manually|by hand)|^(?:manual|hand-written) migrations/i,
    about: /\b(?:creat|writ|generat|makemigrations)/i,
    draft: creating(['**/{migrations,migrate}'], 'migrations/2.py', 'models.py'),
  },
  {
    asks: /(?:^|: )always (?:use|select) [`"]?patch[`"]?(?: changesets| bumps)?(?:\W*$|;| as the)/i,
    bans: /\bminor\W{0,2}(?:or |\/)\W?major\b|\bmajor\W{0,2}(?:or |\/)\W?minor\b/i,
    about: /changeset/i,
    draft: style(['.changeset'], /^\S+: ['"]?(?:minor|major)\W*$/, '"a": minor', '"a": patch'),
  },
  {
    bans: /^(?:select|use|add|create|choose|pick|mark) (?:an? )?\W?major\b(?!\W+or)/i,
    about: /changeset|bump|\bpatch\b/i,
    draft: style(['.changeset'], /^\S+: ['"]?major\W*$/, '"a": major', '"a": patch'),
  },
  {
    asks: /\b(?:dependenc(?:y|ies)|versions)\b.*\b(?:go|goes|belong|(?:(?:must|should) be|are) \w+) in .*libs\.versions\.toml|(?:^|: )(?:always )?(?:use|declare|add|define) [^.;]{0,40}(?:version catalog|libs\.versions\.toml)/i,
    bans: /\b(?:declare|hard-?code|put|inline)\w* (?:dependency )?version(?:s| strings) (?:(?:inline |directly )?in .*build\.gradle|outside .*libs\.versions\.toml)/i,
    draft: style(
      ['**/build.gradle{,.kts}'],
      /(?:mplementation|compile|api|Only|kapt|ksp)[( ]["'][\w.-]+:[\w.-]+:\d/,
      'api("a:b:1.0")',
      'api(libs.b)',
    ),
  },
  {
    asks: /(?:^|: |\balways )(?:pin (?:all )?(?:dependencies to exact|exact (?:dependency )?)|use (?:only )?exact (?:dependency )?) ?version(?:s| numbers)\b/i,
    bans: /\b(?:caret|tilde|version) ranges\b/i,
    about: /^(?!.*(?:Cargo|pyproject)\.toml)/,
    draft: style(['**/package.json'], /": "[~^]\d/, '"pad": "^1.0.0"', '"pad": "1.0.0"'),
  },
  {
    asks: asking(/workspace dependencies\b|`[\w.]*workspace = true`/),
    about: /^(?!.*workspace:)/,
    draft: style(['*/**/Cargo.toml'], /^[\w-]+ = (?:"\d|\{.*\bversion\b)/, 'zip = "2"', 'zip.workspace = true', {
      unless_regex: ['^(?:version|edition|rust-version|resolver) '],
    }),
  },
  {
    bans: /^(?:update|bump|change|raise) the go version in go\.mod/i,
    draft: style(['**/go.mod'], /^(?:go|toolchain) \w+\./, 'go 1.30', 'require a v1.0.0'),
  },
  {
    asks: /\b(?:use|run) `[^`]+` to (?:re)?generate the generated\b|\bchecked-in generated\b/i,
    draft: editing(['**/{generated,_generated,__generated__}'], 'generated/a'),
  },
  {
    bans: /\bgit dependenc/i,
    draft: style(['**/Cargo.toml'], /\bgit = "/, 'zip = { git = "a" }', 'zip = "2"'),
  },
  {
    asks: /\bcentral(?:ized)? package (?:version )?management\b|\bversions\b.*(?: in|: update) `(?:src\/)?Directory\.Packages\.props`/i,
    draft: style(
      ['**/*.csproj'],
      /<PackageReference .*Version=/,
      '<PackageReference Include="A" Version="1" />',
      '<PackageReference Include="A" />',
    ),
  },
  {
    bans: /^add (?:new |any )?(?:android |manifest )?permissions\b/i,
    draft: style(['**/AndroidManifest.xml'], /<uses-permission/, '<uses-permission />', '<activity />'),
  },
  {
    bans: /\b(?:duplicate|versioned|backup|parallel|new) (?:\w+ )?(?:files|copies|versions)\b.*(?:_v2|-v2|_new|_old|suffix)/i,
    draft: creating(
      ['**/*{_,-}{v2,new,old,backup,fixed,improved,enhanced}.*', '**/*v2.{ts,tsx,js,py}'],
      'a_v2.py',
      'a.py',
    ),
  },
  {
    bans: /^(?:(?:save|put|store|write|create|leave|place) [\w ,/-]{0,45})?(?:in|to|at) the (?:repo\w* |project )?root(?: directory| folder)?$/i,
    about: /\b(?:temporary|temp|scratch|working|test|debug) (?:files|scripts)/i,
    draft: creating(['*.{txt,md,log,py,sh,js,mjs}'], 'notes.txt', 'tmp/notes.txt', [
      '{README,CHANGELOG}.md',
      '*.config.*',
    ]),
  },
  {
    bans: /^(?:use )?(?:scss|sass)(?: files)?$/i,
    draft: creating(['**/*.{scss,sass}'], 'a.scss', 'a.css'),
  },
  ...Object.entries({ test: 'spec', spec: 'test' }).map(([right, wrong]) => ({
    asks: new RegExp(
      String.raw`\b(?:(?:named?|naming|suffix|pattern)\b[^;]*|(?:are|as)\b[^;]{0,70})(?<!\*\.\w+)\.${right}\.[jt]sx?\b|\.${right}\.[jt]sx?\W? (?:suffix|extension|naming)`,
      'i',
    ),
    about: new RegExp(String.raw`^(?!.*(?:\.${wrong}\.|e2e|playwright|integration|browser)).*\btests?\b`, 'i'),
    draft: creating([`**/*.${wrong}.{ts,tsx,js,jsx}`], `a.${wrong}.ts`, `a.${right}.ts`, [
      '**/*{e2e,playwright,cypress,integration}*',
    ]),
  })),
  {
    bans: /^(?:create|add|write) (?:an? )?\.?changesets?(?: files?)?(?= manually| by hand|$)/i,
    draft: creating(['.changeset/*.md'], '.changeset/a.md', 'docs/a.md'),
  },
  {
    bans: /\b(?:hand-edit|edit|modify)\b.*\bcassettes?\b/i,
    draft: editing(['**/*cassettes'], 'cassettes/a.yml'),
  },
  {
    asks: /(?:^|: )only (?:add|edit|update|modify)\b.*\ben(?:[-_]\w\w)?\.(?:json|ya?ml|ts|po|arb)`|^(?:add|edit|update)\b.*\ben(?:[-_]\w\w)?\.(?:json|ya?ml|ts|po|arb)` only\b|^only add translations (?:for|in|to) (?:the )?english/i,
    draft: { ...editing(TRANSLATIONS, 'locales/fr.json'), except: UNTRANSLATED },
  },
  {
    bans: /\b(?:utils?|helpers?)(?:\.\w+|["”])?(?:(?:\/|,? or |, )["“]?[\w.]+["”]?)* (?:files|packages|modules)\b/i,
    about: /^(?!.*\b(?:duplicat|existing))/i,
    draft: creating(['**/{util,utils,helpers}.*', '**/{util,utils}/*.go'], 'src/utils.go', 'src/dates.go'),
  },
  {
    asks: /\bfile ?names\W+(?:use )?underscores\b|\blowercase file ?names\b/i,
    draft: { ...creating(['**/*.{py,rs,go,rb}'], 'my-file.rs', 'my_file.rs'), name_regex: ['[a-z][A-Z-]'] },
  },
  {
    asks: /\bcomponents?(?: files?)?(?::| use| are| in) `?PascalCase\b.*\b[A-Z]\w+\.(?:vue|tsx|jsx|svelte)\b/,
    draft: {
      ...creating(['**/components/*.{vue,tsx,jsx,svelte}'], 'components/my-card.vue', 'components/MyCard.vue'),
      name_regex: ['^[a-z]+-'],
    },
  },
  {
    asks: /\buse (?:the )?`workspace:\*`/i,
    draft: style(['*/**/package.json'], /": "(?:file|link):\.\./, '"a": "file:../a"', '"a": "workspace:*"'),
  },
  {
    bans: /\b(?:edit|modify|add|writ)\w* (?:[\w-]+ ){0,3}(?:package\.json|pyproject\.toml|Cargo\.toml|go\.mod)\b/i,
    about:
      /\b(?:dependenc|packages?\b(?!\.)).*\b(?:by hand|manually|directly)|\b(?:by hand|manually|directly)\b.*\bdependenc/i,
    draft: DEPENDENCY_LINE,
  },
  {
    bans: /^(?:create|write|add|leave) (?:an? |any )?(?:[\w-]+ )?(?:throwaway|one-off|ad[- ]hoc|temporary|scratch|verification|demo) (?:\w+ )?(?:scripts?|files)\b/i,
    draft: creating(
      ['{test,verify,check,debug,demo,tmp,temp,repro}[_-]*.{py,js,mjs,ts,sh,php,rb}'],
      'verify_fix.py',
      'tests/test_fix.py',
    ),
  },
  {
    bans: /^(?:write|add|create) (?:[\w-]+ ){0,4}tests for (?:(?:front-?end|react|UI) components|\.tsx files)/i,
    draft: creating(['**/*.test.{tsx,jsx}'], 'a.test.tsx', 'a.test.ts'),
  },
];
