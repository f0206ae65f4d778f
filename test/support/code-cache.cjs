// Copied into the tests' folder, from where it starts the bin that its first argument names. Most of a short command's time goes into compiling the bundle, and the tests
// start it thousands of times. So V8's compiled code is kept for the run, as a clone's anchor keeps it.
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const { basename, dirname, join } = require('node:path');
const { Script } = require('node:vm');

process.argv.splice(1, 1);
const folder = __dirname;
const runtime = dirname(process.argv[1]);
const compile = Module.prototype._compile;
const missing = new Map();

Module.prototype._compile = function (source, filename, ...rest) {
  if (dirname(filename) !== runtime || source.startsWith('#!')) return compile.call(this, source, filename, ...rest);
  const file = join(folder, `${basename(filename)}.v8`);
  const cachedData = existsSync(file) ? readFileSync(file) : undefined;
  const script = new Script(Module.wrap(source), { filename, cachedData });
  if (!cachedData) missing.set(file, script);
  const load = (name) => this.require(name);
  return script.runInThisContext()(this.exports, load, this, filename, runtime);
};

process.on('exit', () => {
  for (const [file, script] of missing) {
    writeFileSync(`${file}.${process.pid}`, script.createCachedData());
    renameSync(`${file}.${process.pid}`, file);
  }
});

require(process.argv[1]);
