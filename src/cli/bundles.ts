import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';

declare const RUNTIME_DIR: string;

interface Bundle {
  main(words: string[]): Promise<void>;
}

// Compiling a hot path takes longer than running it. So a runtime in an anchor (`ruleseal/runtime/<id>`) keeps V8's
// compiled code in that anchor's cache. Node 20 has no such cache of its own.
const isAnchored = /[\\/]ruleseal[\\/]runtime[\\/][0-9a-f]+$/.test(RUNTIME_DIR);
const cacheFolder = join(dirname(dirname(RUNTIME_DIR)), 'cache', basename(RUNTIME_DIR));
const loaded = new Map<string, { exports: unknown }>();
const scripts = new Map<string, Script>();
let isCacheBehind = false;
// Fresh memory is slow to get, so every cache file is read into the same buffer. V8 has finished with one before the next.
const scratch = Buffer.allocUnsafeSlow(isAnchored ? 16 * 1024 * 1024 : 0);

// V8 does not check the code that it is given, and a damaged byte can abort Node. So a cache file holds the code twice,
// and is used only if its halves are equal. A checksum would need a module that takes longer to load than the cache saves.
function recall(path: string): Buffer | undefined {
  try {
    const file = openSync(path, 'r');
    const twice = scratch.subarray(0, readSync(file, scratch));
    closeSync(file);
    const code = twice.subarray(0, twice.length / 2);
    return code.length > 0 && code.equals(twice.subarray(code.length)) ? code : undefined;
  } catch {
    return undefined;
  }
}

/** The cache is only a saving: a read-only or full disk, or an anchor that was just removed, is no error. */
function keep(path: string, script: Script): void {
  const draft = `${path}.${process.pid}`;
  try {
    if (!existsSync(RUNTIME_DIR)) return;
    mkdirSync(cacheFolder, { recursive: true });
    try {
      const code = script.createCachedData();
      writeFileSync(draft, Buffer.concat([code, code]));
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {}
}

function load(request: string): unknown {
  if (!request.startsWith('./')) return require(request);
  const known = loaded.get(request);
  if (known) return known.exports;
  const module = { exports: {} };
  loaded.set(request, module);

  const filename = join(RUNTIME_DIR, request);
  const compiled = join(cacheFolder, `${request}.${process.version}.v8`);
  const cachedData = recall(compiled);
  const script = new Script(`(function(module,exports,require,__dirname){${readFileSync(filename, 'utf8')}\n})`, {
    filename,
    cachedData,
  });
  scripts.set(compiled, script);
  if (!cachedData || script.cachedDataRejected) isCacheBehind = true;
  script.runInThisContext()(module, module.exports, load, RUNTIME_DIR);
  return module.exports;
}

/** Runs one of the runtime's bundles. */
export function runBundle(name: string, words: string[]): void {
  // V8 compiles a function when it is first called. A run that needed a new file has called new ones in the others too.
  process.once('exit', () => {
    for (const [path, script] of isCacheBehind ? scripts : []) keep(path, script);
  });
  const bundle = (isAnchored ? load(`./${name}.cjs`) : require(join(RUNTIME_DIR, `${name}.cjs`))) as Bundle;
  void bundle.main(words);
}
