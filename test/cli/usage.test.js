import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseArguments } from '../../src/cli/arguments.ts';
import { COMMANDS } from '../../src/cli/commands.ts';
import { commandHelp } from '../../src/cli/help.ts';
import { BIN, must, PROJECT, run, temporaryFolder } from '../support/machine.js';
import { makeRepo } from '../support/repo.js';

const repo = makeRepo();
const parse = (name, ...words) =>
  parseArguments(
    COMMANDS.find((command) => command.name === name),
    words,
  );

test.each(COMMANDS)('$name has help with an example', (command) => {
  expect(commandHelp(command)).toMatch(new RegExp(`Examples:\\n.*ruleseal ${command.name}\\b`));
});

test.each([
  [['aprove'], 'There is no command "aprove". Did you mean "approve"?'],
  [['approve', '--reasn', 'x'], 'Did you mean "--reason"?'],
  [
    ['init', '--ci', 'gitlub', '--help'],
    '--ci cannot be "gitlub". Did you mean "github"? Accepted: github, gitlab, none.',
  ],
  [['check', '\x1b[2J'], 'did not expect "<U+001B>[2J"'],
])('%j is wrong usage', (words, message) => {
  expect(repo.ruleseal(...words)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('flags are read strictly', () => {
  expect(parse('init', '--agents=claude,pi', '--agents', 'codex').flags).toMatchObject({
    agents: ['claude', 'pi', 'codex'],
    yes: false,
  });
  expect(parse('approve', '--reason', '- a list').flags.reason).toBe('- a list');
  expect(parse('run', 'ls', '--help').operands).toEqual(['ls', '--help']);
  expect(() => parse('approve', '--yes')).toThrow('has no flag --yes');
  expect(() => parse('approve', '--reason', '--json')).toThrow('--reason needs a value');
  expect(() => parse('approve', '--key', 'a', '--key', 'b')).toThrow('only once');
  expect(() => parse('init', '--yes=no')).toThrow('takes no value');
});

test('with --json, an error is one document too', () => {
  expect(repo.ruleseal('check', '--json', '--nope').json).toEqual({
    error: { code: 'usage', message: expect.any(String), next: expect.any(String) },
    warnings: [],
  });
});

test('colour is for terminals, and NO_COLOR turns it off', async () => {
  expect((await repo.interact(['check'], [], { NO_COLOR: '' })).output).toContain('\x1b[32m');
  expect((await repo.interact(['check'], [], { NO_COLOR: '1' })).output).not.toContain('\x1b');
  expect(repo.ruleseal('check').output).not.toContain('\x1b');
});

describe('completions, in the real shells', () => {
  const drivers = {
    bash: (file, words) => [
      '-c',
      `. ${file}; COMP_WORDS=(${words}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _ruleseal; echo "\${COMPREPLY[@]}"`,
    ],
    zsh: (file, words) => [
      '-fc',
      `compdef() { :; }; compadd() { print -- \${(M)@:#$words[-1]*}; }; . ${file}; words=(${words}); CURRENT=$#words; _ruleseal`,
    ],
    fish: (file, words) => ['--no-config', '-c', `source ${file}; complete -C '${words}' | cut -f1`],
  };

  test.each(Object.keys(drivers))('%s', (shell) => {
    const file = join(temporaryFolder(), 'completions');
    writeFileSync(file, must(run(process.execPath, [BIN, 'completions', shell])));
    const offered = (words) => must(repo.run(shell, drivers[shell](file, words))).split(/\s+/);
    expect(offered('ruleseal unin')).toEqual(['uninstall']);
    expect(offered('ruleseal init --ci git')).toEqual(['github', 'gitlab']);
    expect(offered('ruleseal approve --rea')).toEqual(['--reason']);
  });
});

test('the JSON Schema has what the validator has', () => {
  const schema = JSON.parse(readFileSync(join(PROJECT, 'dist/runtime/config.schema.json'), 'utf8'));
  expect(schema).toMatchObject({ required: ['version', 'repo'], additionalProperties: false });
  expect(schema.properties.protect).toMatchObject({
    type: 'array',
    items: { type: 'string' },
    description: expect.any(String),
  });
  expect(schema.properties.agents.properties.claude.properties.max_turns_chat.anyOf[0]).toMatchObject({
    type: 'integer',
    minimum: 1,
    maximum: 500,
  });
  expect(schema.properties.boundaries.properties.unmatched.enum).toEqual(['ALLOW', 'ASK_FIRST']);
});
