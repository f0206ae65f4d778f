import { createHash } from 'node:crypto';
import { codeOf, isContentFault, RulesealError } from '../../base/errors.ts';
import type { BlobSource, ObjectSource } from '../../git/objects.ts';
import { type FileEntry, isRegularFile, MODE, type Tree } from '../../git/tree.ts';
import type { CoreConfig } from '../policy/config/types.ts';
import { CONFIG_PATHS, SIGNERS_PATH } from '../policy/layout.ts';
import { MAX_CONFIG_BYTES, MAX_SIGNERS_BYTES } from '../policy/limits.ts';
import { ProtectedPaths } from '../policy/protected-paths.ts';
import { findReached } from '../policy/reach.ts';
import { checkFileCount, type Found, RuleFileFinder } from '../policy/rule-file-finder.ts';
import { type Approver, parseSigners } from '../ssh/allowed-signers.ts';
import type { Cache } from './cache.ts';
import { Ledger } from './ledger.ts';
import type { RuleFile, Snapshot } from './snapshot.ts';
import { Superseded } from './superseded.ts';
import { approverProblems, attributeProblems, foldProblems, reachProblems } from './tree-problems.ts';

/** One config file, and where its survey starts from. */
interface KnownConfig {
  name: string;
  config: CoreConfig;
  survey: RuleFileFinder;
  /** The id of the stored tree that the cache holds a survey of. */
  keptTree?: string;
}

interface KeptConfig {
  config: CoreConfig;
  tree: string;
  found: Found;
}

const MAX_REMEMBERED_BLOB_BYTES = 16 * 1024 * 1024;

async function remembered<T>(store: Map<string, T>, key: string, make: () => Promise<T>): Promise<T> {
  const value = store.get(key) ?? (await make());
  store.set(key, value);
  return value;
}

async function policyFile(tree: Tree, path: string): Promise<FileEntry | null> {
  const entry = await tree.at(path);
  if (entry === null || isRegularFile(entry)) return entry;
  throw new RulesealError('config', `${path} must be a regular file.`);
}

/** Makes snapshots of one repository's trees. It remembers what it has read, so similar trees cost little. */
export class SnapshotReader implements BlobSource {
  readonly ledger: Ledger;
  readonly #source: ObjectSource;
  readonly #cache: Cache | undefined;
  readonly #snapshots = new WeakMap<Tree, Promise<Snapshot>>();
  readonly #configs = new Map<string, KnownConfig>();
  readonly #approvers = new Map<string, Approver[]>();
  readonly #digests = new Map<string, string>();
  readonly #blobs = new Map<string, Buffer>();
  #blobBytes = 0;
  /** The signed part of each settings file, as a blob that only this reader has. */
  readonly #parts = new Map<string, Buffer | null>();
  readonly #superseded: Superseded;

  constructor(source: ObjectSource, cache?: Cache) {
    this.#source = source;
    this.#cache = cache;
    this.ledger = new Ledger(source);
    this.#superseded = new Superseded(source, cache);
  }

  /** Content that is at fault gives a snapshot with a `fault`; only a failure to read throws. */
  read(tree: Tree): Promise<Snapshot> {
    const snapshot =
      this.#snapshots.get(tree) ??
      this.#build(tree).catch((error: unknown): Snapshot => {
        if (!isContentFault(error)) throw error;
        return { tree, policy: null, fault: error, files: new Map(), problems: [] };
      });
    this.#snapshots.set(tree, snapshot);
    return snapshot;
  }

  async blob(oid: string, path: string, limit?: number): Promise<Buffer> {
    const known = this.#parts.get(oid) ?? this.#blobs.get(oid);
    if (known && known.length <= (limit ?? known.length)) return known;
    const bytes = await this.#source.blob(oid, path, limit);
    this.#blobBytes += bytes.length;
    if (this.#blobBytes <= MAX_REMEMBERED_BLOB_BYTES) this.#blobs.set(oid, Buffer.from(bytes));
    else {
      this.#blobs.clear();
      this.#blobBytes = 0;
    }
    return bytes;
  }

  /** The ids that the tree's approvals list as superseded. */
  supersededIn(tree: Tree): Promise<ReadonlySet<string>> {
    return this.#superseded.in(tree);
  }

  async #build(tree: Tree): Promise<Snapshot> {
    const candidates = await Promise.all(
      CONFIG_PATHS.map(async (path) => ({ path, entry: await policyFile(tree, path) })),
    );
    const [first, second] = candidates.filter(({ entry }) => entry);
    if (!first?.entry) return { tree, policy: null, fault: null, files: new Map(), problems: [] };
    if (second)
      throw new RulesealError('config', `There are two config files: ${first.path} and ${second.path}.`, 'Keep one.');
    const known = await this.#config(first.path, first.entry);
    const { config, survey } = known;
    const [approvers, named] = await Promise.all([this.#approversIn(tree), this.#survey(known, tree)]);

    // Hashing first also brings the blobs in one batch, for the imports to be read from.
    await Promise.all(named.map(([path, entry]) => this.#state(path, entry)));
    const reached = await findReached(tree, named, survey.paths, this);
    const paths = survey.paths.reaching(reached.reaches);
    const entries = [...new Map([...named, ...reached.files])].sort(([a], [b]) => (a < b ? -1 : 1));
    checkFileCount(entries.length);
    const files = new Map<string, RuleFile>();
    for (const [path, entry] of entries) {
      const protection = isRegularFile(entry) ? paths.protectionOf(path) : paths.protectionOfLink(path);
      const signed = protection?.isPartial && isRegularFile(entry) ? await this.#partOf(path, entry) : entry;
      if (protection && signed) files.set(path, { entry: signed, state: await this.#state(path, signed), protection });
    }

    const policy = { config, configPath: first.path, approvers, paths };
    const problems = [
      ...reachProblems(reached.intoRecords),
      ...foldProblems(files.keys()),
      ...(await attributeProblems(tree, files, this)),
      ...approverProblems(policy),
    ];
    return { tree, policy, fault: null, files, problems };
  }

  #config(path: string, { oid }: FileEntry): Promise<KnownConfig> {
    const name = `${oid}-${path.slice(path.indexOf('/') + 1)}`;
    return remembered(this.#configs, name, async () => {
      const { config = await this.#parse(path, oid), tree, found } = this.#cache?.get<KeptConfig>(name) ?? {};
      const last = tree && found ? { tree: this.#source.tree(tree), found } : undefined;
      return { name, config, survey: new RuleFileFinder(new ProtectedPaths(config, path), last), keptTree: tree };
    });
  }

  async #parse(path: string, oid: string): Promise<CoreConfig> {
    const { parseCoreConfig } = await import('../policy/config/parse-core.ts');
    return parseCoreConfig(await this.blob(oid, path, MAX_CONFIG_BYTES), path);
  }

  async #survey(known: KnownConfig, tree: Tree): Promise<Found> {
    const found = await known.survey.of(tree).catch((error: unknown) => {
      // Git may have pruned the tree that the survey starts from.
      if (codeOf(error) !== 'git') throw error;
      known.survey = new RuleFileFinder(known.survey.paths);
      return known.survey.of(tree);
    });
    if (tree.oid !== null && tree.oid !== known.keptTree) {
      known.keptTree = tree.oid;
      this.#cache?.set(known.name, { config: known.config, tree: tree.oid, found } satisfies KeptConfig);
    }
    return found;
  }

  async #approversIn(tree: Tree): Promise<Approver[]> {
    const entry = await policyFile(tree, SIGNERS_PATH);
    if (!entry) return [];
    return remembered(this.#approvers, entry.oid, async () =>
      parseSigners(await this.blob(entry.oid, SIGNERS_PATH, MAX_SIGNERS_BYTES)),
    );
  }

  async #partOf(path: string, { oid }: FileEntry): Promise<FileEntry | null> {
    const name = `part-${oid}`;
    if (!this.#parts.has(name)) {
      const { signedPart } = await import('../policy/signed-part.ts');
      const part = signedPart(await this.blob(oid, path));
      this.#parts.set(name, part === null ? null : Buffer.from(part));
    }
    return this.#parts.get(name) ? { mode: MODE.file, oid: name } : null;
  }

  async #state(path: string, { mode, oid }: FileEntry): Promise<string> {
    if (mode === MODE.submodule) return `${mode} ${oid}`;
    const digest = await remembered(this.#digests, oid, async () =>
      createHash('sha256')
        .update(await this.blob(oid, path))
        .digest('hex'),
    );
    return `${mode} ${digest}`;
  }
}
