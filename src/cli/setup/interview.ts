// The questions of an interactive `init`. A flag answers its question, and Enter takes the default.
import { existsSync } from 'node:fs';
import { messageOf, RulesealError } from '../../base/errors.ts';
import type { Terminal } from '../../base/terminal.ts';
import { visible, visibleLines } from '../../base/text.ts';
import { RUNTIMES, type Runtime } from '../../core/policy/config/guardrails.ts';
import type { Forge } from '../../setup/ci/forge.ts';
import { checkName } from '../../setup/policy-files.ts';
import { createKey, defaultKeyFile, findKeys, isProtected, readKey, type UserKey } from '../../signing/keys.ts';
import { hasBrowser } from '../review/browser.ts';

export function cancelled(): RulesealError {
  return new RulesealError('refused', 'Stopped. Nothing in the repository was changed.');
}

/** Asks until `accept` takes the answer. */
function ask<Value>(terminal: Terminal, question: string, usual: string, accept: (answer: string) => Value): Value {
  for (;;) {
    const answer = terminal.ask(usual ? `${question} [${visible(usual)}]:` : `${question}:`);
    if (answer === null) throw cancelled();
    try {
      return accept(answer || usual);
    } catch (error) {
      if (!(error instanceof RulesealError) || error.code === 'program') throw error;
      terminal.say(`  ${visibleLines(messageOf(error))}`);
    }
  }
}

function oneOf<Choice extends string>(word: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === word.toLowerCase());
  if (choice) return choice;
  throw new RulesealError('usage', `"${word}" is not one of: ${choices.join(', ')}.`);
}

export function parseAgents(words: readonly string[]): Runtime[] {
  const names = words.map((word) => oneOf(word, [...RUNTIMES, 'none'] as const));
  if (names.includes('none') && names.length > 1) throw new RulesealError('usage', '"none" cannot go with an agent.');
  return names.filter((name) => name !== 'none');
}

export function askName(terminal: Terminal, usual: string | null): string {
  return ask(terminal, 'Who signs rule changes? Name or email', usual ?? '', (name) => {
    checkName(name);
    return name;
  });
}

/** The default is never a key that the user has: a keychain or an ssh-agent may unlock that for any program. */
export function askKey(terminal: Terminal, name: string, offersPasskey: boolean): UserKey | 'passkey' {
  const fresh = existsSync(defaultKeyFile()) ? `${defaultKeyFile()}_${Date.now()}` : defaultKeyFile();
  const choices: Array<[label: string, choose: () => UserKey | 'passkey']> = [
    [`make a new SSH key with a passphrase, ${fresh}`, () => createKey(name, fresh)],
    ...findKeys()
      .filter(isProtected)
      .map((key): [string, () => UserKey] => [
        `${key.file}  (${key.protection === 'passphrase' ? 'has a passphrase' : 'FIDO2'})`,
        () => key,
      ]),
  ];
  if (offersPasskey)
    choices.unshift(['make a passkey in your browser: it signs with your fingerprint, face or PIN', () => 'passkey']);
  terminal.say('\nApprovals are signed with a key that an agent cannot use.');
  terminal.say(choices.map(([label], index) => `  ${index + 1}  ${visible(label)}`).join('\n'));
  return ask(terminal, 'Which key? A number or a path', offersPasskey && !hasBrowser() ? '2' : '1', (answer) => {
    if (!/^\d+$/.test(answer)) return readKey(answer);
    const [, choose] = choices[Number(answer) - 1] ?? [];
    if (choose) return choose();
    throw new RulesealError('usage', `There is no key ${answer}.`);
  });
}

export function askAgents(terminal: Terminal, usual: readonly Runtime[]): Runtime[] {
  terminal.say(`\nThe tool guard stops a rule edit before it happens. It works in: ${RUNTIMES.join(', ')}.`);
  return ask(terminal, 'Which agents?', usual.join(',') || 'none', (answer) => parseAgents(answer.split(/[\s,]+/)));
}

export function askForge(terminal: Terminal, usual: Forge | null): Forge | 'none' {
  terminal.say('\nA CI job refuses unsigned rule changes whatever happens on a laptop.');
  return ask(terminal, 'Write it for github, gitlab or none?', usual ?? 'none', (answer) =>
    oneOf(answer, ['github', 'gitlab', 'none']),
  );
}

export function askReview(terminal: Terminal): 'proposals' | 'branches' {
  terminal.say(
    '\nWith that check required, a pull request can show the real diff of AGENTS.md, and stay red until it is signed.\n' +
      'An agent on that branch reads the unsigned text. Otherwise such an edit is committed only as a proposal.',
  );
  return askYesOrNo(terminal, 'Allow unsigned instructions on branches?', 'no') ? 'branches' : 'proposals';
}

export function askTarball(terminal: Terminal, file: string): boolean {
  terminal.say(`\nruleseal comes from ${visible(file)}, which teammates and CI don't have.`);
  return askYesOrNo(terminal, 'Commit a copy under .ruleseal/?', 'yes');
}

export function askYesOrNo(terminal: Terminal, question: string, usual: 'yes' | 'no'): boolean {
  return ask(terminal, `\n${question}`, usual, (answer) => oneOf(answer, ['yes', 'y', 'no', 'n']).startsWith('y'));
}
