import assert from 'node:assert/strict';
import { must } from '../../test/support/machine.js';
import { adoptedRepo } from '../../test/support/repo.js';
import { ratio } from '../support/bench.js';

export const about = "one history of signed rule changes, verified by ruleseal and by gittuf's rule for the same files";

const RULES = '.agents/AGENTS.md';
const COMMITS_PER_APPROVAL = 50;

/** gittuf's policy asks that commits to .agents are signed by the key. It also keeps a signed log of pushes. */
function protectWithGittuf(repo, gittuf) {
  const { file, fingerprint } = repo.key;
  repo.git('config', 'gpg.format', 'ssh');
  repo.git('config', 'user.signingKey', file);
  gittuf('trust', 'init', '-k', file);
  gittuf('trust', 'add-policy-key', '-k', file, '--policy-key', `${file}.pub`);
  gittuf('policy', 'init', '-k', file);
  gittuf('policy', 'add-key', '-k', file, '--public-key', `${file}.pub`);
  const rule = ['--rule-name', 'rules', '--rule-pattern', 'file:.agents/*', '--authorize', fingerprint];
  gittuf('policy', 'add-rule', '-k', file, ...rule);
  gittuf('policy', 'apply');
}

export async function run(bench) {
  const peer = bench.peer('gittuf');
  if (!peer) return bench.unmeasured('verify --all beside gittuf', 'gittuf could not be installed');
  const commits = bench.size(1000, 100);
  const repo = adoptedRepo();
  const gittuf = (...args) => must(repo.run(peer.bin, args));
  const signCommit = () => repo.git('commit', '-q', '--amend', '--no-edit', '-S');
  protectWithGittuf(repo, gittuf);
  signCommit();
  for (let number = 1; number <= commits; number++) {
    if (number % COMMITS_PER_APPROVAL > 0) {
      repo.commitUnchecked({ [`src/part-${number % 10}/file-${number % 200}.js`]: `// ${number}\n` });
      continue;
    }
    repo.commitSigned({ [RULES]: `Edition ${number}.\n` });
    signCommit();
    gittuf('rsl', 'record', 'main');
  }

  const contestants = {
    ruleseal: { run: () => repo.ruleseal('verify', '--all', '--trust', repo.key.fingerprint), check: must },
    gittuf: { run: () => repo.run(peer.bin, ['verify-ref', 'main']), check: must },
  };
  const title = `${commits} commits, with a push and a rule change in every ${COMMITS_PER_APPROVAL}`;
  const times = await bench.compare(title, contestants, { rounds: bench.size(5, 2), warmups: 1 });
  bench.note(`gittuf takes ${ratio(times.gittuf, times.ruleseal).value.toFixed(1)} times as long`);

  repo.commitUnchecked({ [RULES]: 'Signed by nobody.\n' });
  gittuf('rsl', 'record', 'main');
  for (const [name, { run }] of Object.entries(contestants)) assert.equal(run().status, 1, `${name} must refuse this`);
}
