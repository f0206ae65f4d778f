// Running tests, builds and servers.

import { RUN } from '../vocabulary.ts';
import { unusedTools } from '../wrappers.ts';
import { onCommand, scripts } from './on-command.ts';
import type { Topic } from './topic.ts';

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
  'pytest tests',
  'pytest tests/',
  'cargo test',
  'cargo test --all-features',
  'cargo test --workspace',
  'cargo test --workspace --all-features',
  'vitest run',
  'swift test',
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
  'xcodebuild',
  'go test',
  'cargo test',
];

export const RUNNING_TOPICS: Topic[] = [
  {
    says: '(?:poll|watch|monitor|wait for|wait on)(?:(?:,| or|, or) (?:poll|watch|monitor|wait for))* (?:the )?(?:CI|GitHub Actions)(?: (?:checks|runs|jobs|status))?',
    drafts: onCommand(['gh run watch', 'gh pr checks --watch'], 'gh pr view', {}, 'whole'),
  },
  {
    says: `${RUN} (?:the |any |an? )?(?:full )?(?:\\w+ or )?(?:integration|e2e|end-to-end|UI|smoke) (?:test suites?|tests?|suites?)`,
    drafts: (limits, subject, words) => {
      const name = /integration|smoke/i.exec(words)?.[0].toLowerCase() ?? (/\bUI\b/.test(words) ? 'uitest' : 'e2e');
      const unless = /\bfull\b/i.test(words) ? ['-run', '-k', '-t', '--tests', '--grep'] : undefined;
      const more = { regex: [`(?i)${name}`], unless, stops: [`npm run test:${name}`] };
      // "Directly" asks for another way to run them.
      const isOtherWay = subject.clause.wanted && !/\bunit\b/i.test(subject.clause.wanted);
      if (isOtherWay || /directly/.test(subject.clause.action)) return [];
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
    says: `${RUN} (?:the |any )?tests`,
    drafts: (limits, subject, words) =>
      limits.byConsent
        ? onCommand([...TEST_RUNNERS, 'vitest', 'jest'], 'npm run lint', {}, 'whole')(limits, subject, words)
        : [],
  },
  {
    says: `${RUN} (?:the |a |any )?(?:full |production )?builds?(?: commands?)?|build the (?:app|application|project)`,
    drafts: onCommand([...scripts('build'), 'next build'], 'npm run lint', {}, 'whole'),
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
    says: `${RUN} the (?:app|application)(?=$| unless| during| yourself)|(?:${RUN}|restart) (?:the |a |any |another |additional |your own )?(?:local |long-running |second |new )?(?:dev|development) servers?|${RUN} (?:any )?commands to (?:serve the (?:site|app)|make the (?:site|app) available(?: via \\S+)?)`,
    drafts: onCommand(
      [
        ...scripts('dev'),
        'npm start',
        'next dev',
        'rails server',
        'php artisan serve',
        'python manage.py runserver',
        'mix phx.server',
      ],
      'npm test',
      { outranks: 'all' },
    ),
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
    says: `(?:${RUN}|apply|use) (?:an? |the |any )?(?:automatic |code |auto-)*(?:formatters?|formatting(?: tools| commands)?)(?=$| unless| without| manually| yourself)`,
    drafts: onCommand(
      [
        'prettier --write',
        'black',
        'ruff format',
        'cargo fmt',
        'gofmt -w',
        'clang-format -i',
        'gradlew spotlessApply',
        ...scripts('format'),
      ],
      'ruff check',
      { unless: ['--check'] },
      'whole',
    ),
  },
  {
    says: `${RUN} (?:maven|gradle)(?: (?:compile|build)(?:/build)?s?| commands)?`,
    drafts: (limits, subject, words) =>
      onCommand(
        /maven/i.test(words) ? ['mvn', 'mvnw'] : ['gradle', 'gradlew'],
        'ls',
        {},
        'whole',
      )(limits, subject, words),
  },
];
