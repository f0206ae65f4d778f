import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { PROJECT, temporaryFolder } from './machine.js';

/** Where the tests publish the page. The browser is handed the file, and looks no name up. */
export const PAGE = 'https://rules.example.test/';

// Each window would render its address bar's pop-ups, which takes a second. This list replaces Playwright's own.
const FEATURES_OFF = [
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'AimEnabled', 'PreconnectToSearch', 'LensOverlay', 'MediaRouter'],
  ...['PaintHolding', 'HttpsUpgrades', 'HttpsFirstBalancedModeAutoEnable', 'DestroyProfileOnBrowserClose'],
  ...['OptimizationHints', 'NetworkTimeServiceQuerying'],
];

/** Chromium from `CHROMIUM` or from PATH, able to reach loopback and nothing else. */
export function launchBrowser() {
  const found = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? found.find(existsSync);
  if (!executablePath) throw new Error('There is no chromium on PATH: run .ci/install-tools, or set CHROMIUM.');
  const args = [
    ...['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking'],
    ...['--disable-component-update', '--disable-sync', '--no-proxy-server'],
    `--disable-features=${FEATURES_OFF.join()}`,
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
  ];
  return chromium.launch({ executablePath, args });
}

/**
 * A tab with a virtual authenticator. `hold` leaves that with just the given software passkey, `requests` lists what the
 * browser asked for, and `faults` what the page threw or its policy blocked.
 */
export async function openTab(browser, options = {}) {
  const context = await browser.newContext(options);
  await context.route(`${PAGE}**`, (route) => route.fulfill({ path: join(PROJECT, 'dist/runtime/review.html') }));
  const page = await context.newPage();
  const [requests, faults] = [[], []];
  page.on('request', (request) => requests.push(request.url()));
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  const devtools = await context.newCDPSession(page);
  await devtools.send('WebAuthn.enable');
  const { authenticatorId } = await devtools.send('WebAuthn.addVirtualAuthenticator', {
    options: {
      protocol: 'ctap2',
      transport: 'internal',
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
  const authenticator = (method, parameters) => devtools.send(`WebAuthn.${method}`, { authenticatorId, ...parameters });
  const id = () => randomBytes(16).toString('base64');
  return {
    ...{ page, requests, faults, authenticator },
    async hold({ host, pkcs8 }) {
      await authenticator('clearCredentials');
      const credential = { credentialId: id(), userHandle: id(), isResidentCredential: true, signCount: 0 };
      await authenticator('addCredential', { credential: { ...credential, rpId: host, privateKey: pkcs8 } });
    },
    /** Follows a link as a new visit, and returns the page's title once it has drawn itself. */
    async follow(link) {
      await page.goto('about:blank');
      await page.goto(link, { waitUntil: 'commit' });
      return page.locator('h1').textContent();
    },
    press: (name) => page.getByRole('button', { name }).click(),
    heading: (name) => page.getByRole('heading', { name }).waitFor(),
    text: () => page.locator('main').innerText(),
  };
}

/** Runs a command on a terminal until it opens a browser. Returns the link that it opens, and the command's result to come. */
export async function untilBrowser(repo, args, answers = []) {
  const folder = temporaryFolder();
  const [program, file] = [join(folder, 'browser'), join(folder, 'links')];
  writeFileSync(program, `#!/bin/sh\nprintf '%s\\n' "$1" >>'${file}'\n`, { mode: 0o755 });
  let ended;
  const result = repo.interact(args, answers, { BROWSER: program }).then((outcome) => {
    ended = outcome;
    return outcome;
  });
  let taken = 0;
  async function nextLink() {
    for (; !ended; await sleep(20)) {
      const links = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
      if (links[taken]) return links[taken++];
    }
    throw new Error(`The command opened no browser:\n${ended.output}`);
  }
  return { link: await nextLink(), nextLink, result };
}
