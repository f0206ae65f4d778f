// The programs that ruleseal is measured beside. Each is installed on first use, under .tools/peers.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { must, PROJECT, run } from '../../test/support/machine.js';

const PEERS_FOLDER = join(PROJECT, '.tools/peers');
const DEBIAN_KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg';

const PEERS = {
  lefthook: { npm: ['lefthook@2.3.3'] },
  prek: { npm: ['@j178/prek@0.5.3'] },
  'lint-staged': { npm: ['lint-staged@16.4'] },
  secretlint: { npm: ['secretlint@12', '@secretlint/secretlint-rule-preset-recommend@12'] },
  'cc-safety-net': { npm: ['cc-safety-net@2.4.5'] },
  gitleaks: { debian: 'trixie' },
  gittuf: { debian: 'trixie' },
  time: { debian: 'bookworm' },
};

function installFromNpm(name, packages, folder, env) {
  writeFileSync(join(folder, 'package.json'), '{"private": true}\n');
  // No install scripts: lefthook's would put its hooks into this repository.
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--no-package-lock'];
  must(run('npm', ['install', ...flags, '--prefix', folder, ...packages], { cwd: folder, env }));
  const manifest = join(folder, 'node_modules', packages[0].replace(/@[^@]+$/, ''), 'package.json');
  return { bin: join('node_modules/.bin', name), version: JSON.parse(readFileSync(manifest, 'utf8')).version };
}

/** Unpacks one package, through an apt that has its own sources and lists: the machine's are left alone. */
function installFromDebian(name, suite, folder, env) {
  const apt = join(PEERS_FOLDER, `apt-${suite}`);
  for (const part of ['lists/partial', 'cache', 'empty']) mkdirSync(join(apt, part), { recursive: true });
  const source = `deb [signed-by=${DEBIAN_KEYRING}] http://deb.debian.org/debian ${suite} main\n`;
  writeFileSync(join(apt, 'sources.list'), source);
  const options = Object.entries({
    'Dir::Etc::SourceList': join(apt, 'sources.list'),
    'Dir::Etc::SourceParts': join(apt, 'empty'),
    'Dir::State::Lists': join(apt, 'lists'),
    'Dir::Cache': join(apt, 'cache'),
    'APT::Sandbox::User': userInfo().username,
    'Acquire::Languages': 'none',
  }).flatMap(([key, value]) => ['-o', `${key}=${value}`]);
  must(run('apt-get', [...options, '-qq', '--error-on=any', 'update'], { env }));
  must(run('apt-get', [...options, '-qq', 'download', name], { cwd: folder, env }));
  const archive = join(
    folder,
    readdirSync(folder).find((file) => file.endsWith('.deb')),
  );
  must(run('dpkg-deb', ['--extract', archive, folder]));
  return { bin: join('usr/bin', name), version: must(run('dpkg-deb', ['--field', archive, 'Version'])) };
}

/** `{bin, folder, version}`. Throws, with the installer's own words, if the peer can't be had. */
export function installPeer(name, env) {
  const peer = PEERS[name];
  if (!peer) throw new Error(`no such peer; there are ${Object.keys(PEERS).join(', ')}`);
  const folder = join(PEERS_FOLDER, name);
  const receipt = join(folder, 'receipt.json');
  const wanted = JSON.stringify(peer);
  if (!existsSync(receipt) || JSON.parse(readFileSync(receipt, 'utf8')).wanted !== wanted) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    const installed = peer.npm
      ? installFromNpm(name, peer.npm, folder, env)
      : installFromDebian(name, peer.debian, folder, env);
    writeFileSync(receipt, JSON.stringify({ wanted, ...installed }));
  }
  const { bin, version } = JSON.parse(readFileSync(receipt, 'utf8'));
  return { bin: join(folder, bin), folder, version };
}
