// "Always use `just test` to run tests" rules out the tools that the wrapper runs.

import type { Draft, Subject, Surroundings } from './draft.ts';
import { fixedWords, isCommand } from './names.ts';
import type { Passage } from './passages.ts';

const WRAPPER = String.raw`\`(?<wrapper>(?:make|just|task|mage|bazel|pre-commit|mise(?: run)?|tox|nox|nx|turbo|hatch run|cargo (?:lint|xtask|make|x)|\./[\w./-]+|(?:scripts?|bin|tools)/[\w./-]+)(?: [^\`]*)?)\``;
const JOB = String.raw`(?<job>test|lint|format|build)(?:s|ing|ting|ters?|ers?)?\b`;
const FORMS = [
  String.raw`\b(?:always|only|must) use (?:the )?${WRAPPER}(?: \w+)? (?:to run|for (?:running|checking)|for|to) (?:the |all )?${JOB}(?: (?:the )?code| (?:/|and) \w+)?\W*(?:$|[(—;,])`,
  String.raw`\b(?:always|only|must) run (?:the |all )?${JOB} (?:with|via|through|using) ${WRAPPER}`,
  String.raw`(?:^|: )only ${JOB} (?:the \w+ )?(?:with|via|using) ${WRAPPER}`,
  `^${JOB} must (?:always )?be run (?:with|via|through|using) ${WRAPPER}`,
  String.raw`(?:^|: |\balways )use (?:the )?${WRAPPER}(?: \w+)? for (?:all (?:[\w/]+ )?(?:tasks|commands|operations)|development)\b`,
].map((form) => new RegExp(form, 'i'));

/** The tools for each job, by a file that a project of their language has. */
const RAW_TOOLS: Array<[manifest: RegExp, tools: Record<string, string[]>]> = [
  [/pyproject\.toml$|\.py$/, { test: ['pytest'], lint: ['ruff', 'flake8'], format: ['ruff format', 'black'] }],
  [/go\.mod$/, { test: ['go test'], lint: ['golangci-lint'], format: ['gofmt'], build: ['go build'] }],
  [/Cargo\.toml$/, { test: ['cargo test'], lint: ['cargo clippy'], format: ['cargo fmt'] }],
  [/package\.json$/, { test: ['jest', 'vitest'], lint: ['eslint'], format: ['prettier'] }],
  [/Gemfile$/, { test: ['rspec'], lint: ['rubocop'] }],
  [/composer\.json$/, { test: ['phpunit'] }],
  [/CMakeLists\.txt$/, { test: ['ctest'], format: ['clang-format'] }],
  [/\.swift$/, { test: ['swift test'], lint: ['swiftlint'], build: ['xcodebuild', 'swift build'] }],
];

/** The tools for a job, or for any job, that the file never tells the agent to run. */
export const unusedTools = (job: string | undefined, { recommended, layout }: Surroundings): string[] =>
  RAW_TOOLS.filter(([manifest]) => layout.mayHaveFile(manifest))
    .flatMap(([, tools]) => (job === undefined ? Object.values(tools).flat() : (tools[job.toLowerCase()] ?? [])))
    .filter((tool) => !recommended.get(tool.split(' ')[0] ?? '')?.some((words) => words.join(' ').includes(tool)));

function toolDraft(command: string[], wrapper: string): Draft[] {
  if (command.length === 0) return [];
  const own = fixedWords(wrapper).join(' ');
  const instead = `Use \`${wrapper}\`.`;
  return [{ strength: 'remind', command, unless: [own], instead, stops: command.slice(0, 1), passes: [own] }];
}

/** "Tests: use `make test`. Call `go test` only when you need its flags." */
function defaultDraft(sentence: string, { later }: Passage): Draft[] {
  const { wrapper } = new RegExp(`(?:^|: )(?:use|prefer|run) ${WRAPPER}`, 'i').exec(sentence)?.groups ?? {};
  const [, tool] = /^only (?:use|call|run) `([^`]+)`(?: directly)? (?:when|if) /i.exec(later) ?? [];
  if (!wrapper || !tool || !isCommand(tool)) return [];
  return toolDraft([fixedWords(tool).join(' ')], wrapper).map((draft) => ({ ...draft, unless_regex: [' -'] }));
}

export function wrapperDrafts(sentence: string, file: Surroundings, passage: Passage): Draft[] {
  const named = sentence.replace(
    /(?<=\buse )(?:(pre-commit|bazel)|(?:the )?`?(make)file`?(?: targets)?)(?= )/i,
    (_, tool, make) => `\`${(tool ?? make).toLowerCase()}\``,
  );
  const { wrapper, job } = FORMS.map((form) => form.exec(named)).find(Boolean)?.groups ?? {};
  const jobs = job && /\blint\w* and format|\bformat\w* and lint/i.test(sentence) ? ['lint', 'format'] : [job];
  return wrapper
    ? toolDraft(
        jobs.flatMap((one) => unusedTools(one, file)),
        wrapper,
      )
    : defaultDraft(sentence, passage);
}

const RAW =
  /^(?:(?:us|runn?|invok|call|rediscover)(?:e|ing)? )?(?:the )?(?:(?:direct|raw|underlying|bare) (?:[\w/]+ ){0,3}?(?:runners?|tools|tooling|commands|invocations)|(?:`?(?:cargo|go)`? or \w+|tools|tests|linters|formatters) directly)(?: directly)?(?=$| so | \()/i;

/** "Use the `just` recipes instead of the underlying tools." */
export function rawToolDrafts(subject: Subject): Draft[] {
  const { action, wanted, before } = subject.clause;
  const [wrapper] =
    /\b(?:make|just|nx|turbo|mise|tox|nox|bazel|poe)(?=file|\b)/i.exec(
      `${wanted} ${before}`.replace(/\b(?:just|make) (?:use|run|sure)\b/gi, ''),
    ) ?? [];
  if (!wrapper || !RAW.test(action) || /\b(?:git|docker|sql)\b/i.test(action)) return [];
  return toolDraft(unusedTools(/test|lint|format/i.exec(action)?.[0], subject), wrapper.toLowerCase());
}

/** Another toolchain formats the same code in another way. */
export function toolchainDrafts(sentence: string): Draft[] {
  const [, span, toolchain = ''] = /`(cargo (\+[\w.-]+) fmt)\b/.exec(sentence) ?? [];
  if (!span || /\b(?:not|never|if|optional\w*)\b/i.test(sentence.slice(0, sentence.indexOf(span)))) return [];
  const examples = { stops: ['cargo fmt'], passes: [span] };
  return [
    { strength: 'remind', command: ['cargo fmt'], unless: [toolchain], instead: `Use \`${span}\`.`, ...examples },
  ];
}
