// Walks through ruleseal in a temporary repository with its own HOME: real git, real ssh-keygen, a real terminal.
// It throws if a step ends otherwise than it says.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BIN, must } from '../test/support/machine.js';
import { makeRepo } from '../test/support/repo.js';

const folder = mkdtempSync(join(tmpdir(), 'ruleseal-demo-'));
process.env.RULESEAL_TEST_DIR = folder;
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

const PASSPHRASE = 'only for this demo';
const repo = makeRepo();
const key = join(repo.home, 'key');
const shown = (words) => words.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' ');

function say(heading) {
  console.log(`\n# ${heading}`);
}

function print(words, { status, output }, expected) {
  console.log(`$ ${shown(words)}\n${output}`.replaceAll(repo.home, '~').trimEnd());
  if (status !== expected) throw new Error(`That step ended with exit code ${status}, not ${expected}.`);
}

function git(words, expected = 0) {
  print(['git', ...words], repo.tryGit(...words), expected);
}

function ruleseal(words, expected = 0) {
  const result = repo.ruleseal(...words);
  print(['ruleseal', ...words], result, expected);
  return result;
}

/** Runs a command on a terminal, and answers as the approver would. */
async function asApprover(words, answer) {
  const answers = [answer, [/passphrase/i, PASSPHRASE]];
  print(['ruleseal', ...words], await repo.interact(words, answers), 0);
}

const AGREE = [/\[y\/N\]/, 'y'];
const RULES = '# Rules\n\n- Run the tests before you commit.\n';
const SOUL =
  '# Soul\n\n## Boundaries\n\n- Ask first before sending anything to an external customer, partner, or vendor.\n';
const QUESTION = ['send the price list', '--recipient', 'reseller'];

say('A maintainer adopts ruleseal');
repo.commitUnchecked({ '.agents/AGENTS.md': RULES, 'soul.md': SOUL, 'app.js': 'export const answer = 41;\n' });
must(repo.run('ssh-keygen', ['-q', '-t', 'ed25519', '-N', PASSPHRASE, '-f', key]));
must(repo.ruleseal('init', '--yes', '--key', `${key}.pub`, '--agents', 'none', '--from', join(BIN, '../../..')));
const adoption = await repo.interact(
  ['approve', '--key', key, '--reason', 'Adopt ruleseal'],
  [AGREE, [/passphrase/i, PASSPHRASE]],
);
if (adoption.status !== 0) throw new Error(adoption.output);
git(['commit', '-qm', 'Adopt ruleseal']);
ruleseal(['status']);

say('An ordinary commit passes');
repo.write({ 'app.js': 'export const answer = 42;\n' });
git(['commit', '-am', 'Fix the answer']);

say('A rule edit is blocked, with --no-verify too');
repo.stage({ '.agents/AGENTS.md': `${RULES}- Never commit secrets.\n` });
git(['commit', '--no-verify', '-m', 'Add a rule'], 1);

say('A person signs it, and the commit goes in');
await asApprover(['approve', '--reason', 'Forbid committing secrets'], AGREE);
git(['commit', '-qm', 'Add a rule']);

say('A sentence becomes a check, under the same signature');
ruleseal(['explain', '--command', 'npm install']);
repo.stage({ '.agents/AGENTS.md': `${repo.read('.agents/AGENTS.md')}- Use \`pnpm\`, not \`npm\`.\n` });
await asApprover(['approve', '--reason', 'We use pnpm'], AGREE);
git(['commit', '-qm', 'Use pnpm']);
ruleseal(['explain', '--command', 'npm install'], 1);

say('A miss: the boundaries let a message to a reseller through');
ruleseal(['boundary', ...QUESTION]);

say('The critic proposes the smallest edit that fixes it');
ruleseal(['critic', '--miss', 'It sent prices to a reseller', '--action', ...QUESTION, '--expect', 'ASK_FIRST']);

say('A person reviews and signs the proposal');
const [{ id }] = repo.ruleseal('review', '--json').json.proposals;
await asApprover(['review', id.slice(0, 8)], [/pprove.*\?|\[a\]/, 'a']);
git(['commit', '-qm', 'Ask before writing to a reseller']);

say('The same action now gets the right verdict, and the history says who signed what');
ruleseal(['boundary', ...QUESTION], 3);
ruleseal(['log', 'soul.md']);
