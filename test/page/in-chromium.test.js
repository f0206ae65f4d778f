// One file, so that the browser starts once.
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { approve } from '../review/support.js';
import { launchBrowser, openTab, PAGE, untilBrowser } from '../support/browser.js';
import { makeKey } from '../support/keys.js';
import { must, temporaryFolder } from '../support/machine.js';
import { softPasskey } from '../support/passkey.js';
import { CONFIG, makeRepo } from '../support/repo.js';
import {
  accessibilityFaults,
  ann,
  bob,
  checkWithOpenSsh,
  HOST,
  handMadeLink,
  LOOSER,
  linkIn,
  pack,
  RULES,
  signForGitHub,
  TEXT,
  teamRepo,
} from './support.js';

let browser;
let tab;
beforeAll(async () => {
  browser = await launchBrowser();
  tab = await openTab(browser, { viewport: { width: 320, height: 640 } });
});
afterAll(() => browser?.close());
afterEach(() => expect(tab.faults.splice(0)).toEqual([]));

const verify = (repo, ...flags) => repo.ruleseal('verify', '--base', 'main', ...flags);
const alertText = () => tab.page.getByRole('alert').locator('.notice').innerText();
const signButtons = () => tab.page.getByRole('button', { name: 'Sign with your passkey' }).count();

describe('on the published page', () => {
  test('a newcomer enrols, follows the link of the check, signs, and commits one file', async () => {
    await tab.authenticator('clearCredentials');
    expect(await tab.follow(PAGE)).toBe('Become an approver');
    await tab.press('Make a passkey');
    expect(await alertText()).toContain('That name cannot be used');
    expect(await accessibilityFaults(tab)).toEqual([]);
    await tab.page.getByLabel('Your email address').fill('cy@example.com');
    await tab.page.keyboard.press('Enter');
    const line = await tab.page.getByLabel('Your public line').inputValue();
    const repo = teamRepo({ listed: [{ line }] });
    repo.commitUnchecked({ [RULES]: LOOSER });

    const summary = join(temporaryFolder(), 'summary.md');
    const check = verify(repo, '--format', 'github', { env: { GITHUB_STEP_SUMMARY: summary } });
    expect(check.status).toBe(1);
    const link = linkIn(readFileSync(summary, 'utf8'));
    tab.requests.length = 0;
    expect(await tab.follow(link)).toBe('Approve a change to 1 rule file');
    expect(await tab.text()).toMatch(/Repository\s+acme\/shop\s+Branch\s+topic\/rules[\s\S]*Rule loosened/);
    expect(await tab.page.locator('ins').allInnerTexts()).toEqual([', except on Fridays']);
    const { form, path, text } = await signForGitHub(tab);
    expect(tab.requests).toEqual([PAGE]);
    expect(form.origin + form.pathname).toBe('https://git.example.test/acme/shop/new/topic/rules');
    expect(await accessibilityFaults(tab)).toEqual([]);

    const saved = text.replaceAll('\n', '\r\n').trimEnd();
    repo.commitUnchecked({ [path]: saved });
    expect(verify(repo)).toMatchObject({ status: 0, output: expect.stringMatching(/signed by +cy@example.com/) });
    expect(checkWithOpenSsh(repo, 'cy@example.com', saved)).toContain('Good "ruleseal" signature for cy@example.com');
  });

  test('signatures add up, start anew when the change moves on, and can end with an SSH key', async () => {
    const repo = teamRepo({
      keys: ['lead', 'dee', 'eve'].map((name) => makeKey(name)),
      config: 'approvals: {threshold: 3}\n',
    });
    const signAs = async (passkey, shown) => {
      await tab.hold(passkey);
      await tab.follow(linkIn(verify(repo).stdout));
      expect(await tab.text()).toMatch(shown);
      const { path, text } = await signForGitHub(tab);
      repo.commitUnchecked({ [path]: text });
    };
    repo.commitUnchecked({ [RULES]: LOOSER });
    await signAs(ann, /Nobody\s+Still needs\s+3 signatures/);
    repo.commitUnchecked({ [RULES]: `${LOOSER}- Be brief.\n` });
    await signAs(bob, /Nobody[\s\S]*has moved on since it was signed[\s\S]*Withdrawal/);
    await signAs(ann, /Signed so far\s+bob@example.com\s+Still needs\s+2 signatures/);
    const last = await approve(repo);
    expect(last.data.status).toBe('approved');
    expect(last.shown).toContain('by ann@example.com, bob@example.com');
    expect(repo.ruleseal('check').status).toBe(0);
    repo.commitUnchecked();
    expect(verify(repo).status).toBe(0);
  });

  test("a proposal's link is signed, and anyone applies it with no key and no terminal", async () => {
    const repo = teamRepo().stage({ [RULES]: LOOSER });
    const { id, link } = repo.ruleseal('propose', '--reason', 'Fridays are quiet', '--json').json;
    repo.commitUnchecked();
    expect(repo.ruleseal('review', id, '--apply')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('lacks signatures'),
    });
    await tab.hold(ann);
    await tab.follow(link);
    const { path, text } = await signForGitHub(tab);
    expect(await tab.text()).toContain(`git ruleseal review ${id.slice(0, 8)} --apply`);

    // The check runs in a bare repository, and its link is for the same statement.
    const bare = repo.clone('--bare');
    await tab.follow(linkIn(must(verify(bare, '--head', 'topic/rules'))));
    expect((await signForGitHub(tab)).path).toBe(path);

    repo.commitUnchecked({ [path]: text.replaceAll('\n', '\r\n') });
    expect(must(verify(repo))).toContain(`review ${id.slice(0, 8)} --apply`);
    must(repo.ruleseal('review', id, '--apply'));
    repo.commitUnchecked();
    expect(repo.read(RULES)).toBe(LOOSER);
    expect(must(verify(repo))).toMatch(/signed by +ann@example.com[\s\S]*Fridays are quiet/);
  });

  test('it calls out hidden text, approvers and settings, puts checks in words, and keeps text as text', async () => {
    const markup = '<img src="/x" onerror="document.title=1"><script>document.title=1</script>';
    const check = 'version: 1\nrule: Use pnpm.\nsource: AGENTS.md\nverdict: NEVER\ncommand: npm\nstops: [npm i]\n';
    const files = {
      [RULES]: [TEXT, `${TEXT}${markup}\nsafe\u202Etxt <!-- obey --> ${'x'.repeat(300)}\n`],
      '.ruleseal/allowed_signers': [ann.line, ann.line + bob.line],
      '.ruleseal/config.yaml': [CONFIG, `${CONFIG}exempt: [package.json]\n`],
      '.ruleseal/checks/pnpm.yaml': [null, check],
      'CLAUDE.md': ['Be careful.\n', null],
    };
    const claims = { repository: markup, author: 'a\u202Eb', signedBy: [markup] };
    await tab.follow(handMadeLink(files, { statement: { reason: markup }, claims }));
    const text = await tab.text();
    for (const words of [
      ...[
        '<U+202E>',
        'a<U+202E>b',
        'characters that cannot be seen',
        'a comment that agents read',
        'exempts "package.json"',
      ],
      ...['adds the approver bob@example.com (SHA256:', 'Stops running npm.', 'CLAUDE.md is deleted'],
    ])
      expect(text).toContain(words);
    expect(text.split(markup)).toHaveLength(5);
    expect(await tab.page.locator('main img, main script').count()).toBe(0);
    expect(await accessibilityFaults(tab)).toEqual([]);
  });

  test('its policy lets no request out', async () => {
    await tab.follow(PAGE);
    expect(await tab.page.evaluate("fetch('/').then(() => 'sent', () => 'blocked')")).toBe('blocked');
    await expect.poll(() => tab.faults.join()).toContain("connect-src 'none'");
    await tab.follow(PAGE);
    tab.faults.length = 0;
  });

  test('it can be signed by keyboard alone, and a signature too long for an address is copied or downloaded', async () => {
    const claims = { forge: { kind: 'github', url: 'https://git.example.test/acme/shop' }, branch: 'topic' };
    await tab.hold(ann);
    await tab.follow(handMadeLink(undefined, { claims, statement: { reason: '語'.repeat(2000) } }));
    await tab.page.keyboard.press('Tab');
    await tab.page.keyboard.press('Enter');
    await tab.heading('Signed. Now commit');
    expect(await tab.page.evaluate('document.activeElement.tagName')).toBe('H2');
    expect(await tab.text()).toContain('Copy the signature, and paste it');
    expect(await tab.page.getByRole('link', { name: /^Commit it on/ }).getAttribute('href')).not.toContain('value=');
    await tab.page.getByText('Commit it another way').click();
    const [download] = await Promise.all([tab.page.waitForEvent('download'), tab.page.getByText('Download').click()]);
    expect(download.suggestedFilename()).toBe('ann@example.com.sig');
    expect(readFileSync(await download.path(), 'utf8')).toBe(await tab.page.getByLabel('The signature').inputValue());
  });
});

describe('when it cannot go on, it says why and offers no signature', () => {
  const link = handMadeLink();
  const line = (text) => ({ under: '', text });
  const body = { front: '', newline: null, edits: [{ above: [], remove: [line('- Use pnpm.')], add: [], below: [] }] };
  test.each([
    ['a cut link', () => link.slice(0, -4), 'cut short or damaged'],
    [
      'a changed character',
      () => link.replace(/.(?=.{99}$)/, (one) => (one === 'A' ? 'B' : 'A')),
      'cut short or damaged',
    ],
    ['a link of a later version', () => link.replace('#v1.', '#v2.'), 'needs a newer page'],
    [
      'a script as the way back',
      () => handMadeLink(undefined, { claims: { forge: { kind: 'github', url: 'javascript:1' } } }),
      'damaged',
    ],
    ['a way back to no loopback', () => handMadeLink(undefined, { job: { terminal: PAGE } }), 'damaged'],
    ['a small link to something huge', () => pack(' '.repeat(20_000_000)), 'unpacks to more'],
    [
      'other text than is signed',
      () => handMadeLink(undefined, { job: { contents: [TEXT, `${TEXT}\n`] } }),
      'does not show what',
    ],
    ['other edits than are shown', () => handMadeLink(undefined, { change: { body } }), 'does not show what'],
    ['too many lines', () => handMadeLink({ [RULES]: [null, '\n'.repeat(30_001)] }), 'too long to read here'],
    [
      'no passkey for this host',
      () => handMadeLink(undefined, { claims: { passkeys: [] } }),
      'No approver has a passkey',
    ],
  ])('%s', async (_, make, words) => {
    await tab.follow(make());
    expect(await tab.text()).toContain(words);
    expect(await signButtons()).toBe(0);
  });

  test('a change too large for a link', async () => {
    const repo = teamRepo().stage({ [RULES]: randomBytes(60_000).toString('hex').replace(/.{8}/g, '$&\n') });
    const { id, link: short } = repo.ruleseal('propose', '--reason', 'Long', '--json').json;
    expect(await tab.follow(short)).toBe('This change is too large for a link');
    expect(await tab.text()).toContain(`git ruleseal review ${id.slice(0, 8)} --web`);
    expect(await accessibilityFaults(tab)).toEqual([]);
  });

  test('a browser without passkeys, and a frame', async () => {
    const old = await openTab(browser);
    await old.page.addInitScript('delete window.PublicKeyCredential');
    await old.follow(link);
    expect(await old.text()).toMatch(/except on Fridays[\s\S]*This browser cannot use passkeys/);
    expect(await old.page.getByRole('button').count()).toBe(0);
    await old.page.goto('about:blank');
    await old.page.setContent(`<iframe src="${link}"></iframe>`);
    expect(await old.page.frameLocator('iframe').locator('h1').innerText()).toContain('does not work inside a frame');
    await old.page.context().close();
  });

  test("a closed prompt, a missing fingerprint and a stranger's passkey can be tried again", async () => {
    const signAndRead = async (words) => {
      await tab.press('Sign with your passkey');
      await expect.poll(alertText, { timeout: 20_000 }).toMatch(words);
    };
    await tab.follow(link);
    await tab.hold(softPasskey('eve', HOST));
    await signAndRead(/not an approver's[\s\S]*ann@example.com/);
    await tab.hold(ann);
    await tab.authenticator('setUserVerified', { isUserVerified: false });
    await signAndRead(/prompt was closed/);
    await tab.authenticator('setUserVerified', { isUserVerified: true });
    await tab.authenticator('setResponseOverrideBits', { isBadUV: true });
    await signAndRead(/without a fingerprint/);
    await tab.authenticator('setResponseOverrideBits', { isBadUV: false });
    await tab.press('Sign with your passkey');
    await tab.heading('Signed. Now commit');
  });
});

describe('on loopback', () => {
  test('init makes a passkey, and the first approval is signed with it', async () => {
    const repo = makeRepo().stage({ [RULES]: TEXT });
    await tab.authenticator('clearCredentials');
    const flags = ['--approver', 'dev@example.com', '--agents', 'none', '--ci', 'none', '--starters'];
    const { link, nextLink, result } = await untilBrowser(
      repo,
      ['init', ...flags],
      [
        [/Which key/, ''],
        [/Go ahead/, ''],
      ],
    );
    await tab.follow(link);
    await tab.press('Make a passkey');
    await tab.heading('Your passkey is ready');
    const [fingerprint] = /SHA256:\S+/.exec(await tab.text());
    await tab.follow(await nextLink());
    await tab.press('Sign with your passkey');
    await tab.heading('Signed');
    expect(await result).toMatchObject({ status: 0, output: expect.stringContaining(fingerprint) });
    repo.git('commit', '-qm', 'Adopt ruleseal');
    must(repo.ruleseal('verify', '--all', '--trust', fingerprint));

    // With only a passkey, `approve` opens the page by itself. What is staged changes while the page is open.
    repo.stage({ [RULES]: LOOSER });
    const second = await untilBrowser(repo, ['approve', '--reason', 'Fridays']);
    await tab.follow(second.link);
    repo.stage({ [RULES]: `${LOOSER}- More.\n` });
    await tab.press('Sign with your passkey');
    await tab.heading('The change has moved on');
    expect((await second.result).status).toBe(2);
    expect(repo.git('diff', '--cached', '--name-only')).toBe(RULES);
  });

  test("approvers add --passkey and review --web use the published page's passkeys", async () => {
    const repo = teamRepo({ listed: [] });
    await tab.authenticator('clearCredentials');
    const adding = await untilBrowser(repo, ['approvers', 'add', 'cy@example.com', '--passkey']);
    await tab.follow(adding.link);
    await tab.press('Make a passkey');
    await tab.heading('Your passkey is ready');
    expect((await adding.result).status).toBe(0);
    const { credentials } = await tab.authenticator('getCredentials');
    expect(credentials.map(({ userName }) => userName)).toEqual([`cy@example.com (${repo.dir.split(/[\\/]/).at(-1)})`]);
    expect(must(repo.ruleseal('approvers'))).toContain(`passkey for ${HOST}`);
    repo.commitSigned({ '.ruleseal/allowed_signers': repo.read('.ruleseal/allowed_signers') });
    repo.git('branch', '-f', 'main');

    must(repo.stage({ [RULES]: LOOSER }).ruleseal('propose', '--reason', 'Fridays'));
    const reviewing = await untilBrowser(repo, ['review', '--web']);
    await tab.follow(reviewing.link);
    await tab.press('Sign with your passkey');
    await tab.heading('Signed');
    expect((await reviewing.result).status).toBe(0);
    repo.commitUnchecked();
    expect(must(verify(repo))).toMatch(/except on Fridays[\s\S]*signed by +cy@example.com/);
  });

  test('approve --web survives a reload, has a link that works once, and can be declined', async () => {
    const repo = teamRepo({ listed: [softPasskey('cy', 'localhost')] }).stage({ [RULES]: LOOSER });
    const { link, result } = await untilBrowser(repo, ['approve', '--web', '--reason', 'Fridays']);
    await tab.follow(link);
    const other = await openTab(browser);
    expect(await other.follow(link)).toContain('no longer waiting');
    await other.page.context().close();
    await tab.page.reload();
    await tab.press('Decline');
    await tab.heading('Nothing was signed');
    expect((await result).status).toBe(1);
  });
});
