import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeHome, must, PROJECT, run, temporaryFolder } from '../support/machine.js';

const GITEA = join(PROJECT, '.tools/bin/gitea');

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** On loopback, with everything off that would reach another host. */
const settings = (folder, port) => `
WORK_PATH = ${folder}
; It is a scratch server, and CI runs as root.
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = ${folder}/gitea.db
[repository]
ROOT = ${folder}/repositories
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[openid]
ENABLE_OPENID_SIGNIN = false
[actions]
ENABLED = false
[mirror]
ENABLED = false
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
MODE = file
`;

/** Starts Gitea with one user, `acme`. */
export async function startGitea() {
  const [folder, port, { env }] = [temporaryFolder(), await freePort(), makeHome()];
  const config = ['--config', join(folder, 'app.ini')];
  const [url, user, password] = [`http://127.0.0.1:${port}`, 'acme', randomBytes(12).toString('hex')];
  writeFileSync(config[1], settings(folder, port));
  must(run(GITEA, [...config, 'migrate'], { env }));
  const account = ['--username', user, '--password', password, '--email', 'acme@example.com'];
  must(run(GITEA, [...config, 'admin', 'user', 'create', ...account, '--must-change-password=false'], { env }));
  const server = spawn(GITEA, [...config, 'web'], { env, stdio: 'ignore' });
  const ended = once(server, 'exit');
  while (!(await fetch(`${url}/api/healthz`).catch(() => null))?.ok) {
    if (server.exitCode !== null) throw new Error(`Gitea did not start: see ${folder}/log`);
    await sleep(200);
  }
  return {
    ...{ url, user, password },
    gitFolder: (name) => join(folder, 'repositories', user, `${name}.git`),
    remote: (name) => `http://${user}:${password}@127.0.0.1:${port}/${user}/${name}.git`,
    async api(method, path, body) {
      const headers = { authorization: `Basic ${btoa(`${user}:${password}`)}`, 'content-type': 'application/json' };
      const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: body && JSON.stringify(body) });
      return { status: response.status, text: await response.text() };
    },
    async stop() {
      server.kill();
      await ended;
    },
  };
}
