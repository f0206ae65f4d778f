// Ways around a linter, a type checker or a test.

import { codeSpansOf } from '../../boundaries/bullet.ts';
import { textDraft } from '../code-text.ts';
import { LANGUAGES } from '../limits.ts';
import { SKIPPED_TEST } from '../lines.ts';
import { escapeRegex } from '../prose.ts';
import { sign } from './sign-topic.ts';
import type { Topic } from './topic.ts';

const { javascript, ruby } = LANGUAGES;

/** A checker, the text that silences it, and the files of its language. */
const SUPPRESSIONS: Array<[name: RegExp, text: string, files: RegExp]> = [
  [/eslint/i, 'eslint-disable', /\.[jt]sx?$/],
  [/biome/i, 'biome-ignore', /\.[jt]sx?$/],
  [/oxlint/i, 'oxlint-disable', /\.[jt]sx?$/],
  [/clippy/i, '#[allow(', /\.rs$/],
  [/clippy/i, '#![allow(', /\.rs$/],
  [/ruff|flake8/i, '# noqa', /\.py$/],
  [/pylint/i, 'pylint: disable', /\.py$/],
  [/rubocop/i, 'rubocop:disable', /\.rb$/],
  [/swiftlint/i, 'swiftlint:disable', /\.swift$/],
  [/golangci/i, 'nolint', /\.go$/],
  [/analy[sz]er/i, '#pragma warning disable', /\.cs$/],
  [/analy[sz]er/i, 'SuppressMessage', /\.cs$/],
  [/pytest/i, 'pytest.mark.filterwarnings', /\.py$/],
  [/compiler/i, '@SuppressWarnings', /\.java$/],
  [/type|mypy|pyright/i, '@ts-ignore', /\.tsx?$/],
  [/type|mypy|pyright/i, '@ts-nocheck', /\.tsx?$/],
  [/type|mypy|pyright/i, 'type: ignore', /\.py$/],
];
const CHECKER =
  '(?:eslint|biome|oxlint|clippy|ruff|rubocop|swiftlint|pylint|mypy|pyright|typescript|type|analy[sz]er|lint(?:er|ing)?)';

const suppression: Topic = {
  says: `(?:suppress|disabl|silenc)\\w* (?:the |any |an? )?(?:${CHECKER}(?: (?:lints?|rules?|warnings?|errors?|checks?))*|lints|warnings)|(?:(?:add|us)\\w* )?(?:an? |any |other |new |inline )*(?:${CHECKER}[ -](?:suppression directives|suppressions?|(?:disable|ignore)(?:s| comments?| directives?))|(?:warning )?suppressions?(?: comments?)?)`,
  drafts: (limits, subject, words) => {
    const named = SUPPRESSIONS.filter(([name]) => name.test(words));
    const all = named.length > 0 ? named : SUPPRESSIONS.slice(0, -3);
    const own = all.filter(([, , files]) => subject.layout.mayHaveFile(files));
    const text = (own.length > 0 ? own : all).map(([, marker]) => marker);
    if (subject.clause.action.includes('`') && !/\bother\b/.test(words)) return [];
    return textDraft([{ text, inComments: true, stops: `${text[0]} x` }], limits, subject);
  },
};

const mockedModule: Topic = {
  says: 'mock(?:ing)? (?:the )?[@~]?[\\w/.*-]+(?: module)?(?=$|\\)| in | unless| or )',
  drafts: (limits, subject, words) => {
    const name = codeSpansOf(subject.clause.action).find((span) => words.includes(span) && /^[@~a-z]/.test(span));
    if (!name) return [];
    const regex = [String.raw`\b(?:mock|doMock|patch)\(\s*['"]${escapeRegex(name).replace('\\*', '.*')}['"]`];
    return textDraft([{ regex, stops: `vi.mock('${name}')`, passes: "vi.mock('./other')" }], limits, subject);
  },
};

const mocks: Topic = {
  says: `mock(?:ing)?(?: anything)?(?= in | unless|$)|(?:(?:us|writ)(?:e|ing) )?(?:an? |any )?(?:mocks|mock (?:tests|frameworks)|mocking(?: (?:librar(?:y|ies)|frameworks?))?)`,
  drafts: (limits, subject) => {
    // A rule about mocking one thing leaves the other mocks alone.
    if (
      /^for |\b(?:for|on) (?!unit |all |test)/i.test(`${subject.clause.condition} ${subject.clause.action}`.trim()) ||
      /^\w+ (?:\w+ ){2,}(?:of|with) /.test(subject.clause.wanted)
    )
      return [];
    const regex = [
      String.raw`\b(?:unittest\.mock|MagicMock|AsyncMock|mocker\.patch|(?:vi|jest)\.mock|[mM]ockito|io\.mockk\.\w+|gomock|testify/mock)\b`,
    ];
    return textDraft(
      [{ regex, stops: "vi.mock('./db')", passes: 'db = openTestDatabase()' }],
      { ...limits, strength: limits.strength ?? 'remind' },
      subject,
    );
  },
};

export const CHECKER_TOPICS: Topic[] = [
  sign(
    '(?:it|test|describe)?\\.only(?:\\(\\))?|focused tests(?: feature)?',
    [javascript, ruby],
    /\b(?:it|test|describe)\.only\(|^\s*f(?:it|describe|context)[ (]/,
    "it.only('x')",
    "it('x')",
  ),
  sign(
    '(?:it|test|describe)?\\.skip(?:\\(\\))?|(?:skip|disabl)\\w* (?:a |failing |flaky |broken |existing )+tests?|skip tests(?= to | due | because| that)|(?:disabl\\w*|skipped) (?:\\w+ or )?tests',
    undefined,
    SKIPPED_TEST,
    "it.skip('x')",
    "it('x')",
  ),
  sign(
    '(?:fixed|hard-?coded|arbitrary) (?:timeouts|waits|delays)',
    [javascript],
    /\bwaitForTimeout\(/,
    'page.waitForTimeout(9)',
    'page.waitForURL(url)',
  ),
  suppression,
  mocks,
  mockedModule,
];
