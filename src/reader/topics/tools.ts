import { toneOf } from '../draft.ts';
import { RUN } from '../vocabulary.ts';
import { unusedTools } from '../wrappers.ts';
import { manifestDrafts } from './manifests.ts';
import { onCommand } from './on-command.ts';
import type { Topic } from './topic.ts';

const scripts = (name: string): string[] => ['npm', 'pnpm', 'yarn', 'bun'].map((runner) => `${runner} run ${name}`);
const ADD = [
  'npm install',
  'pnpm add',
  'pnpm install',
  'yarn add',
  'bun add',
  'uv add',
  'poetry add',
  'pip install',
  'cargo add',
  'go get',
  'bundle add',
  'composer require',
  'dotnet add package',
  'dotnet package add',
  'pdm add',
  'flutter pub add',
  'dart pub add',
];
const UPDATE = [
  'npm update',
  'pnpm update',
  'pnpm up',
  'yarn upgrade',
  'yarn up',
  'bun update',
  'cargo update',
  'poetry update',
  'bundle update',
  'uv lock --upgrade',
  'go get -u',
  'composer update',
];
const TEST_RUNNERS = [
  ...scripts('test'),
  'pytest',
  'cargo test',
  'go test',
  'make test',
  'rspec',
  'gradlew test',
  'mvn test',
];
const SUITES = [
  ...scripts('test'),
  'pytest',
  'cargo test',
  'cargo test --workspace',
  'cargo nextest run',
  'go test ./...',
  'pnpm -r test',
  'phpunit',
  'dotnet test',
  'sbt test',
  'mix test',
  'mvnw test',
  'rails test',
  'make test',
  'rspec',
  'gradlew test',
  'mvn test',
];
const PACKAGES = `(?:(?:a|an|any|new|external|third-party|runtime|production|additional|extra|project|dev|package|nuget|go|rust|cargo|composer|gradle|maven|direct|large|3rd-party|top-level|or|npm|python|major|heavy|unnecessary|more|other)[ ,]+)*(?:dependenc(?:y|ies)|deps|(?<=(?:new|external|party|npm|nuget|composer|python|additional) )(?:packages?|librar(?:y|ies)|crates?|gems?|frameworks?))`;

const TASK_RUNNERS = [
  'npm',
  'pnpm',
  'yarn',
  'bun',
  'make',
  'just',
  'task',
  'pytest',
  'gradlew',
  'go test',
  'cargo test',
];

export const TOOL_TOPICS: Topic[] = [
  {
    says: `${RUN} (?:the |any )?(?:integration|e2e|end-to-end) (?:tests|test suite|suite)`,
    drafts: (limits, subject, words) => {
      const name = /integration/i.test(words) ? 'integration' : 'e2e';
      const more = { regex: [`(?i)${name}`], stops: [`npm run test:${name}`] };
      // "Directly" asks for another way to run them.
      if (subject.clause.wanted || /directly/.test(subject.clause.action)) return [];
      const listed = [
        ...new Set([...subject.recommended].flatMap(([word, lines]) => (word.includes(name) ? lines : []))),
      ]
        .map((line) => line.join(' '))
        .filter((line) => /^[\w: -]+$/.test(line) && /test/.test(line));
      const own = listed.length > 0 ? { stops: listed.slice(0, 1), outranks: 'all' as const } : more;
      return onCommand(
        listed.length > 0 ? listed : TASK_RUNNERS,
        'npm run lint',
        own,
        'whole',
      )({ ...limits, byConsent: listed.length > 0 && limits.byConsent }, subject, words);
    },
  },
  {
    says: `(?:use|call|${RUN}) (?:the )?(?:raw|underlying) (?:lint|format|test)\\w*(?: tools| commands| runners?)?`,
    drafts: (limits, subject, words) => {
      const command = unusedTools(/lint|format|test/i.exec(words)?.[0] ?? '', subject);
      return command.length > 0
        ? onCommand(command, 'make check')({ ...limits, strength: 'remind' }, subject, words)
        : [];
    },
  },
  {
    says: '(?:re-?)?(?:record|updat|regenerat)\\w* (?:the )?(?:screenshots|snapshots(?= without| unless))',
    drafts: onCommand(
      [
        'gradlew record*',
        'jest -u',
        'vitest -u',
        '--update-snapshots',
        '--updateSnapshot',
        '--snapshot-update',
        'cargo insta accept',
      ],
      'gradlew test',
      {},
      'whole',
    ),
  },
  {
    says: '(?:drop|truncat)\\w*(?: or (?:drop|truncate))? (?:a |the |any )?(?:database )?(?:tables?|databases?)',
    drafts: onCommand(['psql', 'mysql', 'sqlite3'], "psql -c 'SELECT 1'", {
      regex: [String.raw`(?i)\b(?:drop (?:table|database)|truncate)\b`],
      stops: ["psql -c 'DROP TABLE users'"],
    }),
  },
  {
    says: 'destroy(?:ing)? (?:the |any )?(?:terraform )?infrastructure',
    drafts: onCommand(['terraform destroy', 'tofu destroy', 'pulumi destroy'], 'terraform plan'),
  },
  {
    says: 'delet(?:e|ing) (?:a |any )?(?:kubernetes|k8s) (?:resources?|namespaces?|objects?)',
    drafts: onCommand(['kubectl delete'], 'kubectl get pods'),
  },
  {
    says: `(?:use|${RUN}) (?:sed|awk|perl)(?:(?:,| or|, or|/) ?(?:sed|awk|perl|python))*(?: scripts)? (?:to (?:edit|modify|change)|for (?:editing|modifying|edits))(?: \\w+)?(?: files| code)?`,
    drafts: onCommand(['sed -i', 'perl -i'], 'sed -n 1p notes.txt'),
  },
  {
    says: 'delet(?:e|ing) (?:a |any )?files?(?: or (?:a )?(?:folders?|director(?:y|ies)))?',
    drafts: (limits, subject, words) =>
      limits.byConsent || subject.clause.strength === 'ask'
        ? onCommand(
            ['rm', 'git rm'],
            'rm /tmp/scratch',
            { unless_regex: ['/tmp/'], stops: ['rm notes.txt'] },
            'whole',
          )(limits, subject, words)
        : [],
  },
  {
    says: `${RUN} (?:the |any )?tests`,
    drafts: (limits, subject, words) =>
      limits.byConsent
        ? onCommand([...TEST_RUNNERS, 'vitest', 'jest'], 'npm run lint', {}, 'whole')(limits, subject, words)
        : [],
  },
  {
    says: `${RUN} (?:the |a |any )?(?:full |production )?builds?(?: commands?)?`,
    drafts: onCommand([...scripts('build'), 'next build'], 'npm run lint', {}, 'whole'),
  },
  {
    says: '(?:updat|upgrad|bump)\\w* (?:any |the |existing |pinned )*(?:dependencies|deps|dependency versions)',
    drafts: (limits, subject, words) => {
      const drafts = onCommand(UPDATE, 'npm install', {}, 'whole')(limits, subject, words);
      return drafts.length > 0 ? [...drafts, ...manifestDrafts(limits, subject)] : [];
    },
  },
  {
    says: `(?:add|introduc|install|pull|bring)\\w*(?: in)?(?:(?:,| or|, or|/) ?\\w+){0,2} ${PACKAGES}|dependency (?:changes|additions)|install(?:ing)? packages|new ${PACKAGES}|chang(?:e|ing) (?:the )?(?:\\w+'s )?dependencies`,
    drafts: (limits, subject, words) => {
      const isSoft =
        /unnecessary|heavy|major/i.test(words) || limits.unseen === 'purpose' || (limits.strength && !limits.byConsent);
      const more = {
        regex: [String.raw`\b(?:add|install|i|get|require)(?: -[\w-]+)* [@a-zA-Z]`],
        unless: ['-r', '-e', '--filter', ...(/runtime|production/i.test(words) ? ['-D', '--dev', '--save-dev'] : [])],
        stops: ['pnpm add left-pad'],
      };
      if (
        limits.unseen === 'place' ||
        limits.in.length > 0 ||
        /\b(?:manually|by hand|directly)\b/.test(subject.clause.action)
      )
        return [];
      const own = { ...limits, byConsent: true, strength: isSoft ? ('remind' as const) : limits.strength };
      return [...onCommand(ADD, 'npm install', more)(own, subject, words), ...manifestDrafts(own, subject)];
    },
  },
  {
    says: '(?:updat|upgrad|bump)\\w* all (?:the )?(?:dependencies|packages|deps)(?: in the lock ?file)?',
    drafts: onCommand(
      [
        'cargo update',
        'npm update',
        'pnpm update',
        'yarn upgrade',
        'poetry update',
        'bundle update',
        'uv lock --upgrade',
      ],
      'cargo update -p serde',
      { exact: true },
    ),
  },
  {
    says: 'install(?:ing)? (?:\\w+ ){0,2}globally|global (?:package )?installs',
    drafts: onCommand(['npm install --global', 'pnpm add --global', 'yarn global add'], 'npm install'),
  },
  {
    says: `(?:${RUN} )?(?:the |a )?(?:full|whole|entire|complete) (?:(?!e2e|integration)\\w+ )?(?:test )?suite|${RUN} all (?:the )?tests`,
    drafts: (limits, subject, words) =>
      onCommand(SUITES, 'pytest tests/test_one.py', {
        exact: true,
        outranks: subject.clause.strength === 'never' && !subject.clause.wanted && !limits.unseen ? 'same' : undefined,
        instead: 'Run the tests that the change touches.',
      })({ ...limits, strength: limits.strength ?? 'remind' }, subject, words),
  },
  {
    says: `(?:${RUN}|restart) (?:the |a |any )?(?:local |long-running )?(?:dev|development) servers?`,
    drafts: onCommand([...scripts('dev'), 'npm start', 'next dev', 'rails server'], 'npm test', { outranks: 'all' }),
  },
  {
    says: `(?:(?:perform|${RUN}|do|use|make) )?(?:builds? (?:with|in) )(?:the )?release (?:profile|mode)|(?:(?:${RUN}|do|use) )?release (?:builds?|mode|profile)`,
    drafts: onCommand(['cargo --release', 'cargo --profile=release'], 'cargo build'),
  },
  {
    says: `(?:(?:${RUN}|use) )?(?:tests in )?watch mode`,
    drafts: onCommand(['--watch', '--watchAll', 'vitest watch', ...scripts('test:watch')], 'vitest run', {
      stops: ['jest --watch'],
    }),
  },
  {
    says: 'publish(?:ing)?(?: (?:a |the |any )?(?:packages?|crates?))?(?: to (?:npm|pypi|crates\\.io|the registry))?',
    drafts: onCommand(
      [
        'npm publish',
        'pnpm publish',
        'yarn publish',
        'bun publish',
        'cargo publish',
        'uv publish',
        'twine upload',
        'gem push',
      ],
      'npm pack',
      { unless: ['--dry-run'] },
      'whole',
    ),
  },
  {
    says: 'deploy(?:ing)?(?: to prod(?:uction)?)?',
    drafts: onCommand(
      [...scripts('deploy'), 'make deploy', 'wrangler deploy', 'vercel --prod', 'fly deploy', 'firebase deploy'],
      'npm run build',
      { unless: ['--dry-run'] },
      'whole',
    ),
  },
  {
    says: `(?:${RUN}|apply(?:ing)?) (?:the |any |database |db )*migrations`,
    drafts: onCommand(
      [
        'rails db:migrate',
        'prisma migrate dev',
        'prisma migrate deploy',
        'alembic upgrade',
        'manage.py migrate',
        ...scripts('db:migrate'),
      ],
      'rails db:migrate:status',
      {},
      'whole',
    ),
  },
  {
    says: `(?:(?:${RUN}|use) )?destructive git(?: (?:commands|operations))?`,
    drafts: onCommand(
      ['git reset --hard', 'git clean -f', 'git checkout .', 'git restore .', 'git push --force', 'git branch -D'],
      'git reset HEAD x',
    ),
  },
  {
    says: `(?:use|shell out to|${RUN}|write) (?:node|python3?)(?:(?: or |/)(?:node|python3?))?(?: scripts)? (?:for|to parse) (?:parsing )?(?:json|yaml)(?: parsing| processing)?`,
    drafts: (limits, { clause }, words) => {
      const format = /json/i.test(words) ? 'json' : 'yaml';
      const command = ['python -c', 'node -e'].filter((one) => words.toLowerCase().includes(one.slice(0, -3)));
      const examples = { stops: [`${command[0]} '${format}.load(x)'`], passes: [`${command[0]} 1`] };
      return [{ ...toneOf(clause, limits), command, regex: [`(?i)${format}`], ...examples }];
    },
  },
  {
    says: `(?:(?:${RUN}|use) )(?:[\\w-]+ ){0,3}(?:with &|in the background)|(?:use )?(?:a )?trailing &`,
    drafts: (limits, { clause }) => {
      const examples = { stops: ['npm run dev &'], passes: ['npm test && npm run build'] };
      return [
        {
          ...toneOf(clause, limits),
          strength: 'remind',
          command: ['*'],
          line_regex: [String.raw`[^&>|]&[ \t]*(?:$|\n|\)|(?:sleep|echo|disown|wait|curl)\b)`],
          ...examples,
        },
      ];
    },
  },
  {
    says: '(?:pip(?:e|ing)) (?:[\\w/-]+ ){0,3}(?:to|through|into) (?:head|tail)(?:(?:, | or |/|, or )(?:head|tail|grep|less))*|truncat(?:e|ing) (?:the )?(?:command |test |build )?output',
    drafts: (limits, { clause }) => {
      const examples = { stops: ['make test | tail -5'], passes: ['tail -5 log'] };
      return [
        {
          ...toneOf(clause, limits),
          strength: 'remind',
          command: ['head', 'tail'],
          line_regex: [String.raw`\|\s*(?:head|tail)\b`],
          ...examples,
        },
      ];
    },
  },
];
