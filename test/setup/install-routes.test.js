// The package as people get it: installed outside this checkout, by npm. install-routes.long.js has the other ways.
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { must, PROJECT, run } from '../support/machine.js';
import { adopt, joinTeam, packProject, source, testTarballRoute } from './routes.js';

beforeAll(packProject);

test('the package holds only what it needs, and passes publint', () => {
  const files = must(run('tar', ['-tzf', source.tarball])).split('\n');
  expect(files.filter((file) => !/^package\/(?:dist\/|package\.json$|README\.md$|LICENSE$)/.test(file))).toEqual([]);
  must(run(join(PROJECT, 'node_modules/.bin/publint'), ['run', '--strict', source.tarball]));
});

testTarballRoute(() => undefined);

test('with no package.json, a teammate attaches the gate with the command in the config', async () => {
  const repo = await adopt({ spec: `file:${source.tarball}` });
  const [command] = /npx .* install/.exec(repo.read('.ruleseal/config.yaml'));
  joinTeam(repo, undefined, ['sh', '-c', command.replace('npx', 'npx --yes')]);
});
