import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkWithOpenSsh, LOOSER, linkIn, RULES, TEXT } from '../page/support.js';
import { launchBrowser, openTab } from '../support/browser.js';
import { makeKey } from '../support/keys.js';
import { must, temporaryFolder } from '../support/machine.js';
import { adoptedRepo, makeRepo, Repo } from '../support/repo.js';
import { startGitea } from './gitea.js';

let gitea;
let browser;
let site;
beforeAll(async () => {
  const file = join(temporaryFolder(), 'index.html');
  must(makeRepo().ruleseal('page', file));
  site = createServer((_, response) => response.setHeader('content-type', 'text/html').end(readFileSync(file)));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  browser = await launchBrowser();
  gitea = await startGitea();
});
afterAll(async () => {
  await Promise.all([browser?.close(), gitea?.stop()]);
  site?.close();
});

test("an unsigned branch is refused, signed through the link and Gitea's own form, and merged", async () => {
  const [tab, page] = [await openTab(browser), `http://localhost:${site.address().port}/`];
  await tab.follow(page);
  await tab.page.getByLabel('Your email address').fill('ann@example.com');
  await tab.press('Make a passkey');
  const line = await tab.page.getByLabel('Your public line').inputValue();

  const repo = adoptedRepo({
    version: 2,
    rules: { [RULES]: TEXT },
    config: `review_page: {url: "${page}", repository: "${gitea.url}/acme/shop", forge: gitea}\n`,
    keys: [makeKey('lead@example.com')],
    listed: [{ line }],
  });
  expect((await gitea.api('POST', '/user/repos', { name: 'shop', default_branch: 'main' })).status).toBe(201);
  must(new Repo(gitea.gitFolder('shop')).ruleseal('install', '--server', '--trust', repo.key.fingerprint));
  repo.git('remote', 'add', 'origin', gitea.remote('shop'));
  repo.git('push', '-q', 'origin', 'main');

  repo.git('switch', '-qc', 'topic/fridays');
  repo.commitUnchecked({ [RULES]: LOOSER });
  const pushed = repo.tryGit('push', 'origin', 'topic/fridays');
  expect(pushed).toMatchObject({ status: 0, stderr: expect.stringContaining('cannot be merged as it is') });
  const opened = { head: 'topic/fridays', base: 'main', title: 'Fridays' };
  await expect
    .poll(async () => (await gitea.api('POST', '/repos/acme/shop/pulls', opened)).status, { timeout: 30_000 })
    .toBe(201);

  // Gitea answers 405 while it is still working out whether a pull request can be merged.
  const merge = () => gitea.api('POST', '/repos/acme/shop/pulls/1/merge', { Do: 'merge' });
  const settled = { timeout: 60_000, interval: 500 };
  let refusal;
  await expect
    .poll(async () => {
      refusal = await merge();
      return refusal.status;
    }, settled)
    .not.toBe(405);
  expect(refusal).toMatchObject({ status: 409, text: expect.stringContaining('1 rule file changed without approval') });
  expect(linkIn(pushed.stderr)).toBeDefined();

  await tab.page.goto(`${gitea.url}/user/login`);
  await tab.page.locator('#user_name').fill(gitea.user);
  await tab.page.locator('#password').fill(gitea.password);
  await tab.press('Sign In');
  await tab.page.waitForURL(`${gitea.url}/`);

  await tab.follow(linkIn(refusal.text));
  expect(await tab.text()).toContain('except on Fridays');
  await tab.press('Sign with your passkey');
  const name = await tab.page.getByText('name the file').locator('code').innerText();
  const [form] = await Promise.all([
    tab.page.context().waitForEvent('page'),
    tab.page.getByRole('link', { name: /^Commit it on/ }).click(),
  ]);
  await form.locator('.monaco-editor').first().waitFor();
  await form.locator('#file-name').pressSequentially(name);
  await form.getByRole('button', { name: 'Commit Changes' }).click();
  await form.waitForURL(/\/src\/branch\/topic\/fridays\/\.ruleseal\/approvals\//);

  await expect.poll(async () => (await merge()).status, settled).toBe(200);
  repo.git('switch', '-q', 'main');
  repo.git('pull', '-q', 'origin', 'main');
  expect(repo.read(RULES)).toBe(LOOSER);
  must(repo.ruleseal('verify', '--all', '--trust', repo.key.fingerprint));
  const file = repo.git('ls-files', `.ruleseal/approvals/*/${name}`);
  expect(checkWithOpenSsh(repo, 'ann@example.com', repo.read(file))).toContain('Good "ruleseal" signature');
});
