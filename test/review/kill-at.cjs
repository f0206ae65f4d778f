// Preloaded into ruleseal: kills it just before its KILL_AT-th write or program run. With 0, lists those in KILL_LOG.
const fs = require('node:fs');
const childProcess = require('node:child_process');

const steps = [];
const { writeFileSync } = fs;
const watched = [
  [fs, ['writeFileSync', 'renameSync', 'rmSync', 'rmdirSync', 'mkdtempSync']],
  [childProcess, ['spawnSync']],
];

for (const [module, names] of watched) {
  for (const name of names) {
    const original = module[name];
    module[name] = (...args) => {
      const isIndex = name === 'spawnSync' && args[1].includes('--index-info') && !args[2].env.GIT_INDEX_FILE;
      if (steps.push(isIndex ? 'index' : name) === Number(process.env.KILL_AT)) process.kill(process.pid, 'SIGKILL');
      return original(...args);
    };
  }
}
process.on('exit', () => writeFileSync(process.env.KILL_LOG, steps.join('\n')));
