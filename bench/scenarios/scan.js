import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { noise } from '../../test/support/fake-secrets.js';
import { BIN, temporaryFolder } from '../../test/support/machine.js';
import { Repo } from '../../test/support/repo.js';
import { median, ratio } from '../support/bench.js';
import { realSource } from '../support/corpus.js';

export const about = 'secret scanning of real source, beside gitleaks';

/** A folder of source, with a token at the end of every hundredth file, which each scanner has to find. */
function plantCorpus(megabytes) {
  const folder = new Repo(temporaryFolder());
  const corpus = { folder, planted: [], files: 0, bytes: 0 };
  for (const { extension, content } of realSource()) {
    const path = `src/${corpus.files >> 6}/${corpus.files}${extension}`;
    const token = corpus.files++ % 100 === 0 ? `\nghp_${noise(path, 36)}\n` : '';
    if (token) corpus.planted.push(path);
    folder.write({ [path]: Buffer.concat([content, Buffer.from(token)]) });
    corpus.bytes += content.length + token.length;
    if (corpus.bytes >= megabytes * 1e6) return corpus;
  }
}

export async function run(bench) {
  const gitleaks = bench.peer('gitleaks');
  const { folder, planted, files, bytes } = plantCorpus(bench.size(50, 5));
  const report = join(temporaryFolder(), 'report.json');
  const scanArguments = [BIN, 'scan', 'src', '--json'];
  const foundAll = (paths) =>
    assert.deepEqual(
      planted.filter((path) => !paths.includes(path)),
      [],
    );
  const checkScan = ({ status, json }) => {
    assert.deepEqual([status, json.files, json.bytes], [1, files, bytes]);
    foundAll(json.findings.map(({ path }) => path));
  };

  const times = await bench.compare(
    `${(bytes / 1e6).toFixed(1)} MB in ${files} files, ${planted.length} planted tokens`,
    {
      ruleseal: { run: () => folder.run(process.execPath, scanArguments), check: checkScan },
      gitleaks: gitleaks && {
        run: () =>
          folder.run(gitleaks.bin, ['detect', '--no-git', '--no-banner', '--redact', '-s', 'src', '-r', report]),
        check({ status }) {
          assert.equal(status, 1);
          foundAll(JSON.parse(readFileSync(report, 'utf8')).map(({ File }) => File));
        },
      },
    },
    // The files were just written, so they are in the page cache for both.
    { rounds: bench.size(5, 3), warmups: 0 },
  );
  const rates = Object.entries(times).map(([name, each]) => `${name} ${(bytes / 1e3 / median(each)).toFixed(1)} MB/s`);
  bench.note(`start-up included: ${rates.join(', ')}`);
  const label = "scan: throughput, over gitleaks'";
  if (gitleaks) bench.target(label, ratio(times.gitleaks, times.ruleseal), { atLeast: 20 });
  else bench.unmeasured(label, 'gitleaks is not available');

  const options = { cwd: folder.dir, env: folder.env };
  const peak = bench.peakMemory(process.execPath, scanArguments, options);
  if (!peak) return bench.unmeasured('scan: peak memory', 'GNU time is not available');
  checkScan(peak);
  bench.target('scan: peak memory', peak.megabytes, { atMost: 150, unit: ' MB' });

  folder.write({ line: `${'const a = b(c); '.repeat(bytes / 16)}ghp_${noise(0, 36)}` });
  const line = bench.peakMemory(process.execPath, [BIN, 'scan', 'line'], options);
  assert.match(line.stdout, /line:1 +github-token/);
  bench.target('scan: peak memory, as much on one line', line.megabytes, { atMost: 150, unit: ' MB' });
}
