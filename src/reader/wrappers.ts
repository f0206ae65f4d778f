// "Always use `just test` to run tests" rules out the tools that the wrapper runs.

import type { Draft, Surroundings } from './draft.ts';
import { fixedWords } from './names.ts';

const WRAPPER = String.raw`\`(?<wrapper>(?:make|just|task|mage|mise run|tox|nox|hatch run|\./[\w./-]+|(?:scripts?|bin|tools)/[\w./-]+)(?: [^\`]*)?)\``;
const JOB = String.raw`(?<job>test|lint|format)(?:s|ing|ting|ters?|ers?)?\b`;
const FORMS = [
  String.raw`\b(?:always|only|must) use (?:the )?${WRAPPER}(?: \w+)? (?:to run|for running|for|to) (?:the |all )?${JOB}(?: (?:the )?code)?\W*(?:$|[(—;,])`,
  String.raw`\b(?:always|only|must) run (?:the |all )?${JOB} (?:with|via|through|using) ${WRAPPER}`,
  `^${JOB} must (?:always )?be run (?:with|via|through|using) ${WRAPPER}`,
].map((form) => new RegExp(form, 'i'));

const RAW_TOOLS: Record<string, string[]> = {
  test: ['pytest', 'go test', 'cargo test', 'jest', 'vitest', 'rspec', 'phpunit', 'ctest'],
  lint: ['ruff', 'eslint', 'flake8', 'golangci-lint', 'cargo clippy', 'rubocop'],
  format: ['ruff format', 'black', 'prettier', 'gofmt', 'cargo fmt', 'clang-format'],
};

/** The tools for a job that the file never tells the agent to run. */
export const unusedTools = (job: string, { recommended }: Surroundings): string[] =>
  (RAW_TOOLS[job.toLowerCase()] ?? []).filter(
    (tool) => !recommended.get(tool.split(' ')[0] ?? '')?.some((words) => words.join(' ').includes(tool)),
  );

export function wrapperDrafts(sentence: string, file: Surroundings): Draft[] {
  const { wrapper = '', job = '' } = FORMS.map((form) => form.exec(sentence)).find(Boolean)?.groups ?? {};
  const command = unusedTools(job, file);
  if (command.length === 0) return [];
  const own = fixedWords(wrapper).join(' ');
  return [{ strength: 'remind', command, instead: `Use \`${wrapper}\`.`, stops: command.slice(0, 1), passes: [own] }];
}
