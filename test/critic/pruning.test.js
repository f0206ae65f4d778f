import { expect, test } from 'vitest';
import { adoptedRepo } from '../support/repo.js';

const GOES = [
  '- `lib/old/`: a parser',
  '- Run `npm run bundle` to ship.',
  '| `make docs` | Build the site |',
  './scripts/seed.sh --all',
];
const AGENTS = `# Shop

${GOES[0]}
- \`lib/moved.js\`: helpers
- \`lib/kept.js\` and \`lib/old/\` parse.
- \`dist/app.js\`: the bundle
- \`src/your-feature/\`: a feature
- Never bring \`lib/old/\` back.
${GOES[1]}
- Run \`npm run lint\` to lint.
- Always write a test for a fix.

| Command | Does |
|---|---|
${GOES[2]}
| \`make all\` | Build |

\`\`\`sh
make all
${GOES[3]}
\`\`\`

## Tests

- Always write a test for a *fix*
`;

test('--prune offers what is gone, moved or repeated, and nothing else', () => {
  const gone = { 'lib/old/a.js': 'a', 'lib/moved.js': 'helpers', 'dist/app.js': 'b', 'scripts/seed.sh': 'c' };
  const files = {
    ...gone,
    'lib/kept.js': 'd',
    Makefile: 'all:\ndocs:\n',
    'package.json': '{"scripts": {"lint": "a", "bundle": "b"}}',
  };
  const repo = adoptedRepo({ rules: { 'AGENTS.md': AGENTS }, files });
  repo.commitUnchecked({
    ...Object.fromEntries(Object.keys(gone).map((path) => [path, null])),
    'lib/old': null,
    'core/moved.js': 'helpers',
    '.gitignore': 'dist/\n',
    Makefile: 'all:\n',
    'package.json': '{"scripts": {"lint": "a"}}',
  });
  const { suggestions } = repo.ruleseal('critic', '--prune', '--json').json;
  expect(suggestions.map(({ patch }) => patch.match(/^[-+](?!--|\+\+).+/gm))).toEqual([
    ['-- `lib/old/`: a parser'],
    ['-- `lib/moved.js`: helpers', '+- `core/moved.js`: helpers'],
    ...GOES.slice(1).map((line) => [`-${line}`]),
    ['-- Always write a test for a *fix*'],
  ]);
  expect(repo.ruleseal('critic', '--prune', '--propose', suggestions[0].id, '--json').json.status).toBe('saved');
  expect(repo.read('AGENTS.md')).toBe(AGENTS);
});
