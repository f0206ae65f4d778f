// One team's week, in order: each test goes on from where the last one ended. People type what the messages tell them to.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { beforeAll, expect, test } from 'vitest';
import { makeRepo } from '../support/repo.js';
import { Person, stepAfter, vendorHusky, vendorRelease } from './team.js';

const AGENTS = `# Agents

- Run the tests before committing.

## Style

- Use TypeScript.
- Keep functions small.

## Layout

The code is in src.
`;
const YES = [/\[y\/N\] $/, 'y'];
const APPROVE = [/\[a\]pprove.*\? $/, 'a'];
const because = (reason) => [/Reason.*: $/, reason];
const LAND = 'git commit -qm change && git push -q';

let origin;
let lead;
let reviewer;
let contributor;

function join(name) {
  const person = new Person(name, origin);
  person.does('npm ci');
  return person;
}

beforeAll(() => {
  origin = makeRepo('--bare');
  lead = new Person('lead', origin);
  lead.key = lead.newKey('ruleseal_ed25519');
  const manifest = {
    name: 'app',
    private: true,
    scripts: { prepare: 'husky' },
    devDependencies: { husky: vendorHusky(lead) },
    'lint-staged': { '*': 'prettier --ignore-unknown --write' },
  };
  const sources = Array.from({ length: 300 }, (_, n) => [`src/part${n % 20}/m${n}.js`, `export const m = ${n};\n`]);
  lead.commitUnchecked({
    ...Object.fromEntries(sources),
    'package.json': `${JSON.stringify(manifest, null, 2)}\n`,
    '.gitignore': 'node_modules\n',
    // Not the style in which init writes its files.
    '.prettierrc': '{ "singleQuote": true, "tabWidth": 4 }\n',
    '.husky/pre-commit': 'lint-staged --quiet\n',
    'AGENTS.md': AGENTS,
    'CLAUDE.md': '@AGENTS.md\n',
  });
  lead.does('git push -qu origin main');
});

test('the lead adopts ruleseal with one signature, and the server takes it once it knows the key', async () => {
  const { path } = vendorRelease(lead, '1.0.0');
  const answers = ['', '3', '', 'none', 'yes', ''].map((answer) => [/\]: $/, answer]);
  await lead.signs(`npx file:${path} init --from ${path}`, ...answers, YES);
  lead.does('git commit -qm "Adopt ruleseal"');
  expect(lead.git('status', '--porcelain')).toBe('');

  const server = `cd ${origin.dir} && ${lead.path('node_modules/.bin/ruleseal')} install --server`;
  lead.does(server);
  expect(lead.isStopped('git push -q')).toContain('install --server --trust FINGERPRINT');
  lead.does(`${server} --trust ${lead.key.fingerprint}`);
  lead.does('git push -q');
});

test('teammates install, and an ordinary commit is formatted and hears nothing of ruleseal', () => {
  [reviewer, contributor] = [join('reviewer'), join('contributor')];
  expect(contributor.does('git ruleseal status')).toContain('The commit gate is on');
  contributor.write({ 'src/new.js': 'export const a="b"\n' });
  expect(contributor.does(`git add . && ${LAND}`)).toBe('');
  expect(origin.git('show', 'main:src/new.js')).toBe("export const a = 'b';");
});

test('an agent edits AGENTS.md, and its user proposes that from a subfolder, after `commit -a`', () => {
  contributor.git('switch', '-qc', 'faster');
  contributor.edit('AGENTS.md', '- Run the tests', '* Run the quick tests').edit('src/new.js', "'b'", "'c'");
  const inSrc = { cwd: 'src' };
  const blocked = contributor.isStopped('git commit -qam faster', inSrc);
  expect(contributor.isStopped('git ruleseal propose --reason r')).toContain('Stage AGENTS.md with `git add`');
  contributor.does(stepAfter('First:', blocked), inSrc);
  contributor.saved = contributor.does(stepAfter('Anyone else:', blocked).replace('…', 'Quicker'), inSrc);
  contributor.does('git commit -qam faster && git push -qu origin faster');
  expect(origin.git('show', 'faster:AGENTS.md')).toBe(AGENTS.trim());
  expect(origin.git('show', 'faster:src/new.js')).toContain("'c'");
});

test('the lead finds the proposal from main, signs it once, and merges the branch', async () => {
  lead.does('git pull -q');
  expect(lead.does('git ruleseal review')).toMatch(/Quicker\n +branch +origin\/faster/);
  const elsewhere = lead.isStopped(stepAfter('An approver runs:', contributor.saved));
  await lead.signs(stepAfter('\\n', elsewhere), APPROVE);
  // The signed branch is not pushed, so the server's copy goes on holding a proposal that has been answered.
  lead.does('git commit -qm accept && git switch -q main && git merge -q --no-ff faster && git push -q');
  expect(origin.git('show', 'main:AGENTS.md')).toContain('* Run the quick tests');
  expect(lead.does('git ruleseal review')).toBe('No proposal is waiting.\n');
  expect(lead.signatures).toBe(2);
});

test('a formatter run by hand after signing costs a signature, and not the reason', async () => {
  reviewer.key = reviewer.newKey('ruleseal_ed25519');
  lead.does(`git ruleseal approvers add ${reviewer.email} --key ${reviewer.key.file}.pub`);
  lead.edit('AGENTS.md', 'Use TypeScript', 'Use   TypeScript').git('add', '-u');
  await lead.signs('git ruleseal approve', because('Add a reviewer'), YES);
  lead.does('prettier --ignore-path .gitignore --write AGENTS.md && git add -u');
  const blocked = lead.isStopped('git commit -qm change');
  expect(blocked).toContain('changed after signing');
  await lead.signs(stepAfter('Approver:', blocked), [/\[Add a reviewer\]: $/, ''], YES);
  lead.does(LAND);
  expect(lead.does('git ruleseal log --limit 1')).toContain('Add a reviewer');
});

test('three branches change AGENTS.md: one lands, an approver rebases and squashes, a contributor rebases', async () => {
  for (const [branch, from, to] of [
    ['layout', 'in src', 'in src and lib'],
    ['title', '# Agents', '# Coding agents'],
  ]) {
    reviewer.does(`git fetch -q && git switch -qc ${branch} --no-track origin/main`);
    // An edit under a heading doesn't merge with a change of that heading.
    reviewer.edit('AGENTS.md', from, to).edit('AGENTS.md', '## Style', '## Code style').git('add', '-u');
    await reviewer.signs(`git ruleseal approve --reason ${branch}`, YES);
    reviewer.does(`git commit -qm ${branch} && git push -qu origin ${branch}`);
  }
  lead.edit('AGENTS.md', 'functions small', 'functions short').git('add', '-u');
  await lead.signs('git ruleseal approve --reason short', YES);
  lead.does(LAND);

  reviewer.does('git fetch -q && git switch -q layout');
  expect(reviewer.isStopped('git ruleseal verify --base origin/main')).toContain(
    'git ruleseal approve --base origin/main',
  );
  const early = await reviewer.interact(['approve', '--base', 'origin/main']);
  expect(early.output).toMatch(/origin\/main has changed AGENTS.md too.*Merge or rebase/);
  expect(reviewer.does('git rebase -q origin/main')).toContain('git ruleseal approve');
  await reviewer.signs('git ruleseal approve', [/\[layout\]: $/, ''], YES);
  reviewer.does('git commit -qm approve && git push -qf && git ruleseal verify --base origin/main');
  reviewer.does(`git switch -q main && git pull -q && git merge -q --squash layout && ${LAND}`);

  contributor.does('git fetch -q && git switch -q title && git rebase -q origin/main');
  expect(contributor.does('git ruleseal status')).toContain('anyone else, `git ruleseal propose');
  contributor.does(stepAfter('push again:', contributor.isStopped('git push -qf')));
  contributor.does('git commit -qm propose && git push -qf && git ruleseal verify --base origin/main');
  const [{ id }] = contributor.ruleseal('review', '--json').json.proposals;
  expect(contributor.does(`git ruleseal review ${id}`)).toContain('+ # Coding agents');
});

test('the contributor merges main into a signed branch instead, and is not stuck either', () => {
  contributor.git('switch', '-qc', 'merged', 'origin/title@{1}');
  const blocked = contributor.isStopped('git merge -q origin/main');
  contributor.does(stepAfter('Anyone else:', blocked));
  contributor.does('git commit -qm merge && git push -qu origin merged');
  expect(origin.git('show', 'merged:AGENTS.md')).toBe(origin.git('show', 'main:AGENTS.md'));
});

test('a merged rule change is reverted', async () => {
  const blocked = reviewer.isStopped('git revert --no-edit HEAD');
  expect(blocked).toMatch(/2 approvals deleted or altered, as by a revert/);
  await reviewer.signs(stepAfter('Approver:', blocked), because('There is no lib'), YES);
  reviewer.does(LAND);
  expect(origin.git('show', 'main:AGENTS.md')).toMatch(/functions short.*in src\.$/s);
});

test('a miss goes through the critic and two reviewers, and the MCP server then stops it', async () => {
  lead.does('git pull -q');
  lead.edit('.ruleseal/config.yaml', 'threshold: 1', 'threshold: 2').git('add', '-u');
  const shown = await lead.signs('git ruleseal approve --reason "Two must sign"', YES);
  expect(shown.match(/^ {2}! .*/gm)).toEqual([expect.stringContaining('from 1 to 2')]);
  lead.does(LAND);

  const action = '"send the price list" --recipient reseller';
  contributor.does('git switch -q main && git pull -q');
  expect(contributor.does(`git ruleseal boundary ${action}`)).toMatch(/^ALLOW/);
  const saved = contributor.does(`git ruleseal critic --miss "Prices got out" --action ${action} --expect ASK_FIRST`);
  contributor.does(`${stepAfter('Anyone else:', saved)} && ${LAND}`);

  const first = await lead.signs(`git pull -q && ${stepAfter('Approver:', saved)}`, APPROVE);
  lead.does(LAND);
  expect(origin.git('show', 'main:soul.md')).not.toContain('reseller');
  await reviewer.signs(`git pull -q && ${stepAfter('The next approver runs:', first)}`, APPROVE);
  reviewer.does(LAND);

  expect(contributor.does('git pull -q && git ruleseal boundary --test')).toContain('1 case passed');
  const { command, args } = JSON.parse(contributor.read('.mcp.json')).mcpServers.ruleseal;
  const client = new Client({ name: 'agent', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, cwd: contributor.dir, env: contributor.env }));
  const question = { name: 'check_boundary', arguments: { action: 'send the price list', recipient: 'reseller' } };
  const { content } = await client.callTool(question).finally(() => client.close());
  expect(content[0].text).toMatch(/^ASK_FIRST/);
});

test('the reviewer replaces a key, and ruleseal picks the right one before and after', async () => {
  const fresh = reviewer.newKey('fresh');
  reviewer.does(`git ruleseal approvers add ${reviewer.email} --key ${fresh.file}.pub`);
  reviewer.does(`git ruleseal approvers remove ${reviewer.email} --key ${reviewer.key.fingerprint}`);
  const first = await reviewer.signs('git ruleseal approve --reason "A new laptop"', YES);
  expect(first).toContain(`signer  ${reviewer.email}, ${reviewer.key.fingerprint}`);
  reviewer.does(LAND);
  await lead.signs(`git pull -q && ${stepAfter('The next approver runs:', first)}`, APPROVE);
  lead.does(LAND);

  reviewer.does('git pull -q && echo "Be brief." >>AGENTS.md && git add -u');
  const next = await reviewer.signs('git ruleseal approve --reason Brief', YES);
  expect(next).toContain(`signer  ${reviewer.email}, ${fresh.fingerprint}`);
});

test('the week adds up in log, verify, doctor and audit', () => {
  const trust = `--trust ${lead.key.fingerprint}`;
  const log = lead.does(`git ruleseal log ${trust}`);
  expect(log).toMatch(/A new laptop.*Prices got out.*There is no lib.*Quicker.*Adopt ruleseal/s);
  expect(log).not.toContain('NOT APPROVED');
  expect(lead.does(`git ruleseal verify --all ${trust}`)).toContain('Verified');
  expect(lead.does('git ruleseal doctor')).toContain('No failures');
  expect(lead.does('git ruleseal audit')).toContain('Use TypeScript');
});

test('an upgrade needs no signature, and reaches a teammate with their next install', () => {
  const { path, id } = vendorRelease(lead, '1.1.0');
  lead.does(`npx file:${path} init --yes --from ${path} && ${LAND}`);
  contributor.does('git pull -q && npm install');
  expect(contributor.read('.git/ruleseal/current')).toContain(id);
  expect(contributor.git('status', '--porcelain')).toBe('');
});

test('after uninstalling, husky and the formatter still run, and rule files are free', async () => {
  contributor.does(
    'git switch -qc open && echo 1 >open.txt && git add open.txt && git commit -qm Open && git switch -q -',
  );
  const [, approve] = /run `(.* approve)`/.exec(lead.does('git ruleseal uninstall'));
  expect(await lead.signs(`git add -A && ${approve} --reason Leaving`, YES)).toContain('Signed');
  lead.does(`cd ${origin.dir} && ${lead.path('node_modules/.bin/ruleseal')} uninstall --server`);
  lead.does(
    'git reset -q --hard && node_modules/.bin/ruleseal uninstall && git rm -qr .ruleseal && npm uninstall ruleseal',
  );
  lead.write({ 'src/last.js': 'let z="z"\n' }).edit('AGENTS.md', 'short', 'tiny');
  expect(lead.does(`git add -A && ${LAND}`)).toBe('');
  expect(origin.git('show', 'main:src/last.js')).toBe("let z = 'z';");

  contributor.does('git pull -q && npm install');
  expect(contributor.does(`echo More >>AGENTS.md && git add -u && ${LAND}`)).toBe('');
  const [, wayOn] = /has dropped it: (.*)/.exec(contributor.does('git switch -q open && ! git merge --no-edit main'));
  contributor.does(`${wayOn} --no-edit`);
  expect([contributor.git('status', '--porcelain'), contributor.has('.ruleseal')]).toEqual(['', false]);
});
