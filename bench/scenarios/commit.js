import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fakeSecret } from '../../test/support/fake-secrets.js';
import { must } from '../../test/support/machine.js';
import { NO_HOOKS } from '../../test/support/repo.js';
import { added, ratio } from '../support/bench.js';
import { realSource } from '../support/corpus.js';
import { assertRefused, committing, makeProject, RULE_FILE, settle, sourcePath } from '../support/project.js';

export const about = 'an ordinary 10-file commit, secret check included, beside other hook runners';

const BARE = 'no hooks';
const LEFTHOOK = 'lefthook, running true';
const LEAK = { [sourcePath(0)]: `const token = '${fakeSecret('github-token')}';\n` };

function nodeHook(repo, peer, command) {
  mkdirSync(repo.path('.git/info'), { recursive: true });
  symlinkSync(join(peer.folder, 'node_modules'), repo.path('node_modules'));
  repo.write({ '.git/info/exclude': 'node_modules\n', '.git/hooks/pre-commit': `#!/bin/sh\n${command}\n` });
}

/** How each tool is set up. `output` shows that it ran its job; `prove` that it would have refused. */
const TOOLS = {
  [BARE]: { install() {} },
  ruleseal: {
    install: (repo) => must(repo.ruleseal('install')),
    prove(repo) {
      assertRefused(repo, LEAK, /github-token/);
      assertRefused(repo, { [RULE_FILE]: 'Anything goes.\n' }, /AGENTS\.md/);
    },
  },
  [LEFTHOOK]: {
    peer: 'lefthook',
    files: { 'lefthook.yml': 'pre-commit:\n  commands:\n    nothing:\n      run: "true"\n' },
    install: (repo, peer) => must(repo.run(peer.bin, ['install'])),
    output: /(?:✔️|✓) +nothing/,
  },
  'prek, running true': {
    peer: 'prek',
    files: {
      '.pre-commit-config.yaml':
        'repos:\n- repo: local\n  hooks:\n  - {id: nothing, name: nothing, entry: "true", language: system}\n',
    },
    install: (repo, peer) => must(repo.run(peer.bin, ['install'])),
    output: /nothing\.+Passed/,
  },
  'lint-staged, running true': {
    peer: 'lint-staged',
    files: { '.lintstagedrc.json': '{"*.js": "true"}\n' },
    install: (repo, peer) => nodeHook(repo, peer, 'node_modules/.bin/lint-staged'),
    output: /COMPLETED\] true/,
  },
  secretlint: {
    peer: 'secretlint',
    files: { '.secretlintrc.json': '{"rules": [{"id": "@secretlint/secretlint-rule-preset-recommend"}]}\n' },
    install: (repo, peer) => nodeHook(repo, peer, 'node_modules/.bin/secretlint $(git diff --cached --name-only)'),
    prove: (repo) => assertRefused(repo, LEAK, /GITHUB_TOKEN/),
  },
};

/** Forty lines of real source for each file of each round. */
function makeEdits(amount) {
  const edits = [];
  for (const { extension, content } of realSource()) {
    const lines = content.toString().split('\n', 40);
    if (extension !== '.js' || lines.length < 40 || lines.some((line) => line.length > 200)) continue;
    if (edits.push(`${lines.join('\n')}\n`) === amount) return edits;
  }
}

async function measure(bench, { size, names, rounds, atMost }) {
  const edits = makeEdits((rounds + 2) * 10);
  const [contestants, repos] = [{}, {}];
  for (const name of names) {
    const { peer: peerName, files, install, output } = TOOLS[name];
    const peer = peerName && bench.peer(peerName);
    if (peer === null) continue;
    const repo = makeProject(size);
    if (files) repo.commitUnchecked(files);
    install(repo, peer);
    const stage = (round) => {
      const changed = Array.from({ length: 10 }, (_, index) => round * 10 + index);
      const contents = Object.fromEntries(changed.map((edit) => [sourcePath((edit * 197) % size), edits[edit]]));
      repo.write(contents).git(...NO_HOOKS, 'add', ...Object.keys(contents));
    };
    repos[name] = repo;
    contestants[name] = committing(repo, { stage, files: 10, output });
  }
  await settle(Object.values(repos));
  const title = `${size.toLocaleString('en')} files`;
  const times = await bench.compare(title, contestants, { rounds, baseline: BARE });
  for (const [name, repo] of Object.entries(repos)) TOOLS[name].prove?.(repo);

  const label = `commit, ${title}: added time, over lefthook's`;
  if (!times[LEFTHOOK]) return bench.unmeasured(label, 'lefthook is not available');
  bench.target(label, ratio(added(times.ruleseal, times[BARE]), added(times[LEFTHOOK], times[BARE])), { atMost });
}

export async function run(bench) {
  const pair = [BARE, 'ruleseal', LEFTHOOK];
  await measure(bench, {
    size: 2000,
    names: bench.size(Object.keys(TOOLS), pair),
    rounds: bench.size(40, 10),
    atMost: 0.5,
  });
  await measure(bench, { size: bench.size(100_000, 10_000), names: pair, rounds: bench.size(30, 5), atMost: 0.25 });
}
