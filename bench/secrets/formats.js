// Counts the kinds of made-up secret that ruleseal and gitleaks find: npm run build && node bench/secrets/formats.js
// Each is tried alone, where only its shape can give it away, and after a name, where gitleaks also goes by entropy.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fakeSecrets } from '../../test/support/fake-secrets.js';
import { BIN, run } from '../../test/support/machine.js';
import { installPeer } from '../support/peers.js';

const gitleaks = installPeer('gitleaks', process.env);
const secrets = fakeSecrets(1);
const kindsIn = (paths) => new Set(paths.map((path) => secrets[Number.parseInt(path.split('/').at(-1), 10)][0])).size;
const kinds = new Set(secrets.map(([name]) => name)).size;

for (const [label, line] of [
  ['bare', (secret) => `${secret}\n`],
  ['after API_KEY=', (secret) => `API_KEY="${secret}"\n`],
]) {
  const cwd = mkdtempSync(join(tmpdir(), 'ruleseal-formats-'));
  try {
    for (const [index, [, secret]] of secrets.entries()) writeFileSync(join(cwd, `${index}.txt`), line(secret));
    const options = { cwd, env: process.env };
    const ours = JSON.parse(run(process.execPath, [BIN, 'scan', '.', '--json'], options).stdout).findings;
    run(gitleaks.bin, ['detect', '--no-git', '--no-banner', '--redact', '-r', 'report.json'], options);
    const theirs = JSON.parse(readFileSync(join(cwd, 'report.json'), 'utf8'));
    const [found, peer] = [kindsIn(ours.map(({ path }) => path)), kindsIn(theirs.map(({ File }) => File))];
    console.log(`${label}: of ${kinds} kinds, ruleseal finds ${found}, and gitleaks ${gitleaks.version} ${peer}`);
    if (found <= peer) process.exitCode = 1;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
