import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import axe from 'axe-core';
import { PAGE } from '../support/browser.js';
import { makeKey } from '../support/keys.js';
import { PROJECT, temporaryFolder } from '../support/machine.js';
import { softPasskey } from '../support/passkey.js';
import { adoptedRepo, REPO_ID } from '../support/repo.js';

export const HOST = new URL(PAGE).hostname;
export const RULES = 'AGENTS.md';
export const TEXT = '# Rules\n\n- Never push to main.\n- Use pnpm.\n';
export const LOOSER = TEXT.replace('main.', 'main, except on Fridays.');
export const [ann, bob] = [softPasskey('ann@example.com', HOST), softPasskey('bob@example.com', HOST)];

/** A repository that names the published page, on a new branch. Its first approver has an SSH key. */
export function teamRepo({ listed = [ann, bob], config = '', keys = [makeKey('lead@example.com')] } = {}) {
  const page = `review_page: {url: "${PAGE}", repository: "https://git.example.test/acme/shop"}\n`;
  const repo = adoptedRepo({ version: 2, rules: { [RULES]: TEXT }, config: page + config, keys, listed });
  repo.git('switch', '-qc', 'topic/rules');
  return repo;
}

export const linkIn = (text) => /https?:\/\/[^\s(]+#v1\.[\w-]+/.exec(text)?.[0];
export const pack = (json) => `${PAGE}#v1.${gzipSync(json).toString('base64url')}`;

const latin1 = (text) => Buffer.from(text).toString('latin1');
const stateOf = (text) => (text === null ? null : `100644 ${createHash('sha256').update(text).digest('hex')}`);

/** A link that was not made by ruleseal, for `{path: [before, after]}`. The options replace parts of it. */
export function handMadeLink(files = { [RULES]: [TEXT, LOOSER] }, { statement, change, claims, job } = {}) {
  const changes = Object.entries(files).map(([path, [from, to]]) => ({
    path,
    from: stateOf(from),
    to: stateOf(to),
    ...change,
  }));
  const fields = {
    type: 'ruleseal-approval/2',
    repo: REPO_ID,
    created: new Date().toISOString(),
    nonce: '0'.repeat(16),
  };
  return pack(
    JSON.stringify({
      kind: 'sign',
      statement: latin1(JSON.stringify({ ...fields, reason: 'A test', supersedes: [], changes, ...statement })),
      contents: [...new Set(Object.values(files).flat())].filter((text) => text !== null).map(latin1),
      claims: {
        ...{
          passkeys: [{ name: ann.name, key: ann.publicKey }],
          signedBy: [],
          needs: [{ more: 1 }],
          hasMovedOn: false,
        },
        ...claims,
      },
      ...job,
    }),
  );
}

/** Signs what the tab shows, and returns the file that GitHub's form would be filled in with. */
export async function signForGitHub(tab) {
  await tab.press('Sign with your passkey');
  const form = new URL(await tab.page.getByRole('link', { name: /^Commit it on/ }).getAttribute('href'));
  return { form, path: form.searchParams.get('filename'), text: form.searchParams.get('value') };
}

/** Runs the OpenSSH commands of docs/formats.md on a signature file. */
export function checkWithOpenSsh(repo, name, text) {
  const folder = temporaryFolder();
  const script = /```sh\n(tr -d [^`]+)```/.exec(readFileSync(join(PROJECT, 'docs/formats.md'), 'utf8'))[1];
  writeFileSync(join(folder, 'a.sig'), text);
  const moved = script.replace('lead@example.com', name).replace('.ruleseal/', `${repo.dir}/.ruleseal/`);
  return repo.run('sh', ['-ec', `cd "$0"\n${moved}`, folder], { env: { file: 'a.sig' } }).output;
}

/** What axe-core finds in light and in dark, and whether the page is wider than the window. */
export async function accessibilityFaults({ page }) {
  await page.evaluate(axe.source);
  const faults = [];
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })");
    faults.push(...violations.map(({ id, nodes }) => `${colorScheme}: ${id} at ${nodes[0].html}`));
  }
  const isTooWide = await page.evaluate('document.documentElement.scrollWidth > innerWidth');
  return isTooWide ? [...faults, 'it scrolls sideways'] : faults;
}
