import { codeSpansOf } from '../../boundaries/bullet.ts';
import type { FileAccess } from '../../checks/check.ts';
import type { Subject } from '../draft.ts';
import { toneOf } from '../draft.ts';
import { TESTS } from '../limits.ts';
import { isPath } from '../names.ts';
import { isAboutHistory, OCCASION, onPaths, regenerationIn, TRANSLATIONS, UNTRANSLATED } from '../paths.ts';
import { CREATE, DELETE, EDIT } from '../vocabulary.ts';
import type { Topic } from './topic.ts';

const CHANGE = `(?:${EDIT}(?:(?:,| or|, or) (?:${EDIT}|${DELETE}|commit))*) (?:the |any |all |an? |other (?=generated))?`;
const ADD_ENTRY = '(?:add|includ|writ)(?:e|ing)? (?:(?:an? |new )*entr(?:y|ies) )?(?:(?:to|in) )?(?:the |an? )?';
const USUAL_FOLDER = '(?:vendor|dist|build|generated|third[_-]party|node_modules|migrations|legacy|locales|target|out)';
const NOTE = '(?:summary|plan(?:ning)?|report|explanation|design|decision|analysis|notes?|progress|status)';
const WRITES: FileAccess[] = ['edit', 'create'];

function onFiles(patterns: string[], access: FileAccess[], except: string[] = []): Topic['drafts'] {
  return (limits, { clause, passage }) => {
    // A sentence that names its files means those.
    const [named = ''] = clause.action.split(
      /\b(?:except|unless|other than)\b|(?<=files|code|system|scripts),? or (?=`)/,
    );
    const isPartial = limits.unseen === 'place' && !OCCASION.test(clause.action);
    if (isPartial || limits.in.length > 0 || codeSpansOf(named).some(isPath)) return [];
    const tone = toneOf(clause, limits);
    return [
      {
        ...tone,
        instead: tone.instead ?? regenerationIn(passage.plain),
        ...onPaths(patterns, access, [...limits.except, ...except]),
      },
    ];
  };
}

/** For a kind of file that every project draws differently. */
const onUsualFiles =
  (patterns: string[], access: FileAccess = 'edit'): Topic['drafts'] =>
  (limits, subject, words) =>
    onFiles(patterns, [access])({ ...limits, strength: limits.strength ?? 'remind' }, subject, words);

const BUILD_FILES = [
  '**/{Makefile,CMakeLists.txt,build.gradle,build.gradle.kts,build.rs,build.sh,meson.build}',
  '**/{webpack,vite,rollup,tsup,tsdown,esbuild}.config.*',
];
const LINT_FILES = [
  '**/{.eslintrc,.prettierrc,.golangci,.rubocop,.swiftlint}{,.*}',
  '**/{eslint.config,prettier.config,biome,ruff,.ruff,clippy,rustfmt}.*',
];
const LOCKFILES = ['**/{package-lock.json,pnpm-lock.yaml,bun.lockb,go.sum}', '**/*.lock'];
const GENERATED = [
  '**/{generated,generated.*,generated-*,_generated,__generated__,gen}',
  '**/*{.gen,.generated,_generated,.pb,_pb2,.g,.freezed}.*',
  '**/zz_generated*',
];

/** Flyway and Alembic name the folder otherwise. */
const migrationsIn = ({ layout }: Subject): string[] => [
  '**/{migrations,migrate}',
  ...['db/migration', 'alembic/versions']
    .filter((name) => layout.mayHaveFile(new RegExp(`^${name}$`)))
    .map((name) => `**/${name}`),
];
const MOCKS = ['**/{mock_*,*_mock}.go', '**/mocks/*.go'];

const BUMPS = {
  command: ['npm version', 'pnpm version', 'yarn version', 'poetry version', 'cargo set-version'],
  regex: [String.raw` (?:--)?(?:major|minor|patch|\d)`],
  stops: ['npm version patch'],
  passes: ['npm version'],
};

export const FILE_TOPICS: Topic[] = [
  {
    // A name like `v1alpha1` is no English word, so it means the folder that the repository has of that name.
    says: `${EDIT} (?:the )?[a-z]+[\\d_-][\\w-]*(?: or [a-z]+[\\d_-][\\w-]*)?(?= unless| without|$| (?:package|crate|module|folder|directory))`,
    drafts: (limits, subject, words) => {
      const folders = (words.match(/[a-z]+[\d_-][\w-]*(?= or |$)/gi) ?? []).flatMap((name) =>
        subject.layout.foldersLike(name),
      );
      return folders.length > 0
        ? onFiles(folders, WRITES)({ ...limits, strength: limits.strength ?? 'remind' }, subject, words)
        : [];
    },
  },
  {
    says: `${CHANGE}(?:(?:other(?! string)|non-english(?! string)|translated) (?:locale|translation|language|string)s?(?: files?)?|(?:locale|translation|language) files?(?= (?:other than|except) \\S*\\ben))`,
    drafts: onFiles(TRANSLATIONS, WRITES, UNTRANSLATED),
  },
  {
    says: '(?:machine-)?translate (?:the )?other (?:languages|locales)',
    drafts: onFiles(TRANSLATIONS, WRITES, UNTRANSLATED),
  },
  {
    says: `(?:add|${EDIT}) (?:the )?translations?(?: strings| files)? (?:manually|by hand|directly)`,
    drafts: (limits, subject, words) =>
      onFiles(TRANSLATIONS, WRITES, /extract/i.test(subject.passage.plain) ? [] : UNTRANSLATED)(limits, subject, words),
  },
  {
    says: `(?:${CREATE}|push|drop|dump) (?:new |any )?(?:files|scripts|docs|documentation files) (?:in|into|at|to) (?:the )?(?:repo(?:sitory)? |project )?root(?: directory| folder)?`,
    drafts: (limits, subject, words) =>
      onFiles([/doc/i.test(words) ? '*.md' : '*.*'], ['create'])({ ...limits, strength: 'remind' }, subject, words),
  },
  {
    says: `${CHANGE}(?:core |base |generated )?shadcn(?:/ui)? (?:components|primitives)`,
    drafts: onUsualFiles(['**/components/ui']),
  },
  { says: `${CHANGE}(?:generated )?lock ?files?`, drafts: onFiles(LOCKFILES, WRITES) },
  {
    says: `${CHANGE}(?:CI(?:/CD)?|GitHub(?: Actions)?|release)[ /](?:workflows?|config(?:uration)?s?|pipelines?)(?: files)?|${CHANGE}(?:(?:\\w+, )+or )?(?:CI(?:/CD)?|workflow files|GitHub Actions)|(?:CI(?:/CD)?|workflow) (?:config\\w* |pipeline |workflow )?changes`,
    drafts: onFiles(['.github/workflows', '**/*.gitlab-ci.yml', '.circleci'], ['edit', 'create', 'delete']),
  },
  {
    says: `${CHANGE}(?:auto-?)?generated(?: [\\w-]+){0,2} (?:files?|code|outputs?|artifacts|sources?|types|bindings|clients?|stubs|mocks|models|classes|proto(?:buf)?s?|content)`,
    drafts: (limits, subject, words) =>
      subject.passage.isHeading || subject.passage.plain.endsWith(':')
        ? []
        : onFiles([...GENERATED, ...(/\bmocks\b/.test(subject.clause.action) ? MOCKS : [])], WRITES)(
            limits,
            subject,
            words,
          ),
  },
  {
    says: '(?:rais|bump|increas|chang)\\w* (?:the )?(?:MSRV|minimum (?:supported )?rust version)',
    drafts: (limits, { clause }) => {
      const examples = { stops: ['rust-version = "1.90"'], passes: ['edition = "2024"'] };
      return [
        { ...toneOf(clause, limits), strength: 'remind', text: ['rust-version ='], in: ['**/Cargo.toml'], ...examples },
      ];
    },
  },
  {
    says: `${CHANGE}build (?:scripts?|config(?:uration)?s?|files|system|settings)(?: files)?`,
    drafts: onUsualFiles(BUILD_FILES),
  },
  {
    says: `${CHANGE}(?:lint(?:er|ing)?|golangci-lint|clippy|rubocop|eslint|formatter|formatting|prettier|biome|ruff)(?: (?:or|and) \\w+)? (?:config(?:uration)?s?|settings)(?: files)?`,
    drafts: onUsualFiles(LINT_FILES),
  },
  {
    says: `${CHANGE}(?:vendor(?:ed)?|third-party)(?: third-party)? (?:code|files|dependencies|sources?|libraries)`,
    drafts: onFiles(['**/{vendor,vendored,third_party,third-party}'], ['edit', 'create', 'delete']),
  },
  {
    says: `${CHANGE}(?:golden(?: snapshots?)?|snapshots?)(?: files?)?`,
    drafts: onFiles(['**/*.{snap,golden}', '**/__snapshots__'], WRITES),
  },
  {
    says: '(?:delet|remov)\\w* (?:any |existing |failing |flaky )*(?:tests(?: or test files)?|test files)(?: from the tests? (?:directory|folder))?',
    // A test also goes with the code that it tests, so a rule about one motive gives no check.
    drafts: (limits, subject, words) =>
      limits.unseen ? [] : onUsualFiles([...TESTS.slice(1), '**/*{Test,Tests}.*'], 'delete')(limits, subject, words),
  },
  {
    says: `(?:${CHANGE}|${ADD_ENTRY})changelogs?(?: entr(?:y|ies))?`,
    drafts: onFiles(['**/CHANGELOG.md'], WRITES),
  },
  {
    says: `(?:${CHANGE}|${ADD_ENTRY})release[- ]notes(?: for (?:the|a|your) PR)?`,
    drafts: onFiles(['**/{release-notes,release_notes,releasenotes,RELEASE_NOTES,RELEASE-NOTES}{,.*}'], WRITES),
  },
  {
    says: `${CHANGE}(?:pull request|PR|issue) templates?`,
    drafts: (limits, subject, words) =>
      onFiles(
        [/issue/i.test(words) ? '.github/ISSUE_TEMPLATE' : '.github/{pull_request_template,PULL_REQUEST_TEMPLATE}*'],
        WRITES,
      )(limits, subject, words),
  },
  { says: `${CHANGE}licen[cs]e(?: files?)?(?! header)`, drafts: onFiles(['LICEN{S,C}E{,.*,-*}'], ['edit', 'delete']) },
  {
    says: `${CHANGE}(?:(?:files|anything|code) (?:in|under|inside) (?:the )?)?${USUAL_FOLDER} (?:director(?:y|ies)|folders?)`,
    drafts: (limits, subject, words) => onFiles([`**/${words.split(' ').at(-2)}`], WRITES)(limits, subject, words),
  },
  {
    says: `(?:${CREATE} )?new (?:java|javascript|objective-c|css) (?:files|classes|code)`,
    drafts: (limits, subject, words) => {
      const extension = /javascript/i.test(words) ? '{js,jsx}' : (/java|css/i.exec(words)?.[0].toLowerCase() ?? 'm');
      return onFiles([`**/*.${extension}`], ['create'])(limits, subject, words);
    },
  },
  {
    says: `(?:manually )?delete (?:\\w+ )?migrations?(?: files)?|${CHANGE}(?:(?:existing|applied|merged|released|published|old|previous|earlier|committed|already[- ]\\w+|past|shipped|database) )+migrations?(?: files?)?|${CHANGE}migrations?(?: files?)?(?= by hand| manually)`,
    drafts: (limits, subject, words) =>
      onFiles(
        migrationsIn(subject),
        /delete/i.test(words) && !/edit|modif|chang/i.test(subject.clause.action) ? ['delete'] : ['edit', 'delete'],
      )(limits, subject, words).map((draft) => ({
        ...draft,
        committed: isAboutHistory(subject.clause.action) || undefined,
      })),
  },
  {
    says: `(?:${CREATE}|hand-write) (?:new |database )*migrations?(?: files?)? (?:by hand|manually)|(?:manually (?:create|write)|hand-write) migrations?(?: files?)?|${CREATE} (?:new |database |django )*migration(?:s| files)(?= unless| without)`,
    drafts: (limits, subject, words) => onFiles(migrationsIn(subject), ['create'])(limits, subject, words),
  },
  {
    says: `${CREATE} (?:(?:an?|new|any|extra|additional|unnecessary|random|ad-hoc|standalone|root-level|separate|other|summary) )*(?:${NOTE}(?:,? or |,? and |, |/| ))*(?:(?:${NOTE}|documentation|markdown|\\.md|\\*\\.md|README)(?: or \\w+| \\(\\*?\\.md\\))? (?:files?|documents?|docs)(?: \\(\\*?\\.md\\))?|READMEs|(?<=(?:new|level) )docs|documentation(?= unless| without))`,
    drafts: (limits, subject) => {
      if (limits.unseen === 'place' || limits.in.length > 0) return [];
      const tone = toneOf(subject.clause, limits);
      // Design notes and plans have places of their own, and other pages of the manual are wanted.
      if (/^\w+ (?:design|plan)\w* doc/i.test(subject.clause.action))
        return [
          { ...tone, strength: 'remind', ...onPaths(['**/{plans,design}/*.md', '**/*{plan,design}*.md'], ['create']) },
        ];
      const readmes = /README/.test(subject.clause.action) ? ['*/**/README.md'] : [];
      const conditions = onPaths(
        ['*.md', '{doc,docs}/*.md', 'packages/*/*.md', ...readmes],
        ['create'],
        [
          ...limits.except,
          '{README,CHANGELOG}.md',
          ...(readmes.length > 0 ? [] : ['packages/*/{README,CHANGELOG}.md']),
        ],
      );
      return [{ ...tone, strength: tone.strength === 'ask' ? 'ask' : 'remind', ...conditions }];
    },
  },
  {
    says: `(?:${CHANGE}|${EDIT}(?:,| or) \\w+ )(?:\\w+ )?(?:protobuf|proto) (?:definitions|files|schemas?)|a change requires modifying protobuf definitions`,
    drafts: (limits, subject, words) =>
      /generated/i.test(words) ? [] : onFiles(['**/*.proto'], WRITES)(limits, subject, words),
  },
  {
    says: `${CHANGE}(?:database|db) schemas?|(?:database|db) schema changes`,
    drafts: (limits, subject, words) =>
      limits.byConsent || subject.clause.strength === 'ask'
        ? onFiles(['**/{schema.prisma,schema.sql,schema.rb,migrations}'], WRITES)(limits, subject, words)
        : [],
  },
  {
    says: '(?:bump|chang|modif|updat|edit)\\w* (?:the |a |any )?(?:(?:root |internal )?(?:package|workspace|crate) )?version(?:s| numbers?)?(?: in package\\.json)?|(?:modify|change|edit) (?:the )?package\\.(?:json )?version|(?:hand-)?edit (?:the )?version fields?',
    drafts: (limits, { clause }, words) => {
      if (limits.unseen === 'place' || words.endsWith('VERSION')) return [];
      const examples = { stops: ['"version": "2.0.0",'], passes: ['"left-pad": "2.0.0",'] };
      const files = limits.in.some((place) => !place.endsWith('.lock'))
        ? limits.in
        : ['**/{package.json,pyproject.toml,Cargo.toml,pubspec.yaml}'];
      // A new package needs a version too, so this only reminds.
      return [
        {
          ...toneOf(clause, limits),
          strength: 'remind',
          regex: [String.raw`^\s*"?version"?\s*[:=]\s*"\d|^version: \d|<Version>`],
          in: files,
          ...examples,
        },
        ...(limits.in.some((place) => !place.endsWith('package.json')) || limits.unseen
          ? []
          : [{ ...toneOf(clause, limits), ...BUMPS }]),
      ];
    },
  },
];
