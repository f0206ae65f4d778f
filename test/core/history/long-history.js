import { createHash } from 'node:crypto';
import { must } from '../../support/machine.js';
import { memoryKey } from '../../support/memory-keys.js';
import { adoptedRepo, REPO_ID } from '../../support/repo.js';

const RULES = '.agents/AGENTS.md';
const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
const file = (path, text) => `M 100644 inline ${path}\n${data(text)}`;
const rulesAt = (edition) => `# Rules\n\nEdition ${edition}.\n${'Never do that.\n'.repeat(40)}`;
const sourcePath = (index) => `src/area-${index % 10}/part-${index % 100}/file-${index}.js`;

function approval(key, edition, isMerged) {
  const [from, to] = [edition - 1, edition].map((number) => `100644 ${sha256(rulesAt(number))}`);
  const line = (number) => [{ under: '# Rules\n', text: `Edition ${number}.` }];
  const edits = [{ above: [], remove: line(edition - 1), add: line(edition), below: [] }];
  const merged = { from: `100644 ${sha256('another version')}`, body: { front: '', newline: null, edits } };
  const statement = JSON.stringify({
    type: `ruleseal-approval/${isMerged ? 2 : 1}`,
    repo: REPO_ID,
    created: new Date(Date.UTC(2027, 0, 1, edition)).toISOString(),
    nonce: sha256(String(edition)),
    reason: `Edition ${edition}`,
    supersedes: [],
    changes: [{ path: RULES, from, to, ...(isMerged && merged) }],
  });
  const folder = `.ruleseal/approvals/${sha256(statement).slice(0, 32)}`;
  return [
    file(RULES, rulesAt(edition)),
    file(`${folder}/statement.json`, statement),
    file(`${folder}/${key.name}.sig`, key.sign(statement)),
  ].join('');
}

/**
 * A packed repository of `files` source files. Main has `commits` after the adoption, each of which edits two files,
 * with `approvals` signed rule changes spread among them. The branch `topic` is one behind, and has one more approval.
 * The first commit appends the texts in `unsigned` to their files. With `isMerged`, each approval was signed for
 * another version of its file, and has to be placed.
 */
export function longHistory({ commits, approvals, files = 2000, unsigned = {}, isMerged = false }) {
  const key = memoryKey('signer@example.com');
  const repo = adoptedRepo({ rules: { [RULES]: rulesAt(0) }, listed: [key], version: isMerged ? 2 : 1 });
  const commit = (branch, number, from) =>
    `commit refs/heads/${branch}\nmark :${number}\ncommitter Dev <dev@example.com> ${1_800_000_000 + number} +0000\n` +
    `${data(`Change ${number}`)}${from ? `from ${from}\n` : ''}`;
  const stream = [commit('main', 1, 'refs/heads/main^0')];
  for (let index = 0; index < files; index++) stream.push(file(sourcePath(index), `// ${index}\n`));
  for (const [path, more] of Object.entries(unsigned)) stream.push(file(path, repo.read(path) + more));
  let edition = 0;
  for (let number = 2; number <= commits; number++) {
    stream.push(commit('main', number));
    for (const prime of [7919, 104_729]) stream.push(file(sourcePath((number * prime) % files), `// ${number}\n`));
    if (edition < Math.floor(((number + 1) * approvals) / commits)) stream.push(approval(key, ++edition, isMerged));
  }
  stream.push(commit('topic', commits + 1, `:${commits - 1}`), approval(key, edition + 1, isMerged));
  must(repo.run('git', ['fast-import', '--quiet'], { input: stream.join('') }));
  return repo;
}
