import { cpSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { JOB_PATHS } from '../../src/setup/ci/forge.ts';
import { planCiJob } from '../../src/setup/ci/job.ts';
import { parseSource } from '../../src/setup/source.ts';
import { onBranch, RULES } from '../core/history/support.js';
import { must, PROJECT, run, temporaryFolder } from '../support/machine.js';
import { adoptedRepo } from '../support/repo.js';

let repo;
beforeAll(() => {
  const folder = temporaryFolder();
  const tarball = join(folder, 'ruleseal.tgz');
  cpSync(join(PROJECT, 'dist/runtime'), join(folder, 'package/dist/runtime'), { recursive: true });
  must(run('tar', ['-czf', tarball, '-C', folder, 'package']));
  const job = { source: parseSource(tarball, '/project'), root: '/project', defaultBranch: 'main' };
  const [{ content }] = planCiJob('github', job, () => null).files;
  repo = adoptedRepo({ rules: { [JOB_PATHS.github]: content, [RULES]: 'x\n' } });
  onBranch(repo, 'signed', () => repo.commitSigned({ [RULES]: 'y\n' }));
  onBranch(repo, 'unsigned', () => repo.commitUnchecked({ [RULES]: 'y\n' }));
});

/** Runs the workflow on this machine, with no network. The repository's own folder stands in for GitHub. */
function act(name, event) {
  const payload = join(temporaryFolder(), 'event.json');
  writeFileSync(payload, JSON.stringify(event));
  const variables = [
    `GITHUB_SERVER_URL=file://${dirname(repo.dir)}`,
    `GITHUB_REPOSITORY=${basename(repo.dir)}`,
    'GITHUB_API_URL=file:///none',
  ];
  const options = ['--platform=ubuntu-latest=-self-hosted', '--no-cache-server', '--secret=GITHUB_TOKEN=a-token'];
  const command = [join(PROJECT, '.tools/bin/act'), name, '--eventpath', payload, ...options];
  const addresses = ['--artifact-server-addr=127.0.0.1', '--cache-server-addr=127.0.0.1'];
  return repo.run('unshare', ['-rn', ...command, ...addresses, ...variables.flatMap((pair) => ['--env', pair])], {
    env: { ACT_DISABLE_VERSION_CHECK: '1' },
  });
}

const sha = (branch) => repo.git('rev-parse', branch);
const EVENTS = {
  pull_request_target: (branch) => ({ pull_request: { head: { sha: sha(branch) }, base: { ref: 'main' } } }),
  push: (branch) => ({
    ref: 'refs/heads/main',
    before: sha('main'),
    after: sha(branch),
    created: false,
    deleted: false,
  }),
};

test.each(Object.keys(EVENTS))('under act, %s passes a signed change and refuses an unsigned one', (name) => {
  expect(act(name, EVENTS[name]('signed'))).toMatchObject({
    status: 0,
    output: expect.stringContaining('Verified: 1 rule change'),
  });
  expect(act(name, EVENTS[name]('unsigned'))).toMatchObject({
    status: 1,
    output: expect.stringContaining('without approval'),
  });
});
