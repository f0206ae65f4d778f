import { RulesealError } from '../base/errors.ts';
import { type Check, MAX_CHECKS } from '../checks/check.ts';
import type { StoredCheck } from '../clone/checks.ts';
import type { Clone } from '../clone/clone.ts';
import { type Snapshot, stateAt } from '../core/approval/snapshot.ts';
import { CHECKS_DIR, checkPath } from '../core/policy/layout.ts';
import type { PendingCommit } from '../gate/staged.ts';
import type { FileEdit } from '../git/index-tree.ts';
import { splitFields } from '../git/names.ts';
import type { Repository } from '../git/repository.ts';
import { readInstructionFile } from '../reader/read.ts';
import type { InstructionFile, Project, Reading } from '../reader/reading.ts';
import { plainWords } from '../reader/sentence.ts';
import { stage, storeFile } from '../review/staging.ts';
import { conditionsOf, quoteTheSame } from './likeness.ts';
import { findOrphans, soundChecks } from './orphans.ts';
import { findInstructionFiles } from './sources.ts';
import { draftsOf, isOutgrown, successorOf, twinOf, withNewAdvice } from './successors.ts';
import { type Tested, Vetter } from './vet.ts';

/** A change to one check file that a person is asked to sign. */
export interface Offer {
  action: 'add' | 'change' | 'drop';
  path: string;
  /** For `drop`, the check that goes. */
  check: Check;
  /** The file's new text; null for `drop`. */
  content: string | null;
}

/** One instruction file, as the built-in reader sees it. */
export interface Source {
  file: InstructionFile;
  reading: Reading;
  vetter: Vetter;
}

export interface OfferRequest {
  /** Offer only what has changed since this tree. Default: every sentence that has no check. */
  since?: Snapshot;
  /** Another reader. Where it has a check for a sentence, the built-in reader's is not offered. */
  reader?(source: Source, project: Project): Promise<Tested[]>;
}

const FILLER = /^(?:a|an|the|to|of|in|on|for|and|or|is|are|be|it|this|that|with|always|must|should|you|please)$/;

export function projectOf(repo: Repository): Project {
  return { paths: splitFields(repo.run(['ls-files', '-z']).stdout) };
}

export function openSource(file: InstructionFile, project: Project): Source {
  const reading = readInstructionFile(file, project);
  return { file, reading, vetter: new Vetter(file, reading.recommended) };
}

/** A file name from the first words of the sentence, so that two branches seldom choose the same one. */
export function freeCheckPath({ rule, folder }: Check, taken: Set<string>): string {
  const words = `${folder?.split('/').at(-1) ?? ''} ${plainWords(rule)}`.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const stem =
    words
      .filter((word) => !FILLER.test(word))
      .slice(0, 5)
      .join('-')
      .slice(0, 50) || 'check';
  // Windows reserves these names, whatever the extension.
  const name = /^(?:con|prn|aux|nul|com\d|lpt\d)$/.test(stem) ? `${stem}-check` : stem;
  let path = checkPath(name);
  for (let copy = 2; taken.has(path); copy++) path = checkPath(`${name}-${copy}`);
  taken.add(path);
  return path;
}

/** The checks to add, change and drop so that they match the snapshot's instruction files. It writes nothing. */
export async function findOffers(
  { repo, reader: blobs }: Clone,
  snapshot: Snapshot,
  { since, reader }: OfferRequest = {},
): Promise<{ offers: Offer[]; warnings: string[] }> {
  if (snapshot.fault) return { offers: [], warnings: [] };
  const project = projectOf(repo);
  // Before adoption no file is a rule file yet.
  const names = snapshot.policy ? undefined : project.paths;
  const { sources: files, unread } = await findInstructionFiles(blobs, snapshot, names);
  const then = since && (await findInstructionFiles(blobs, since));
  const earlier = new Map(then?.sources.map(({ path, text }) => [path, text]));
  const warnings = unread.filter((warning) => !then?.unread.includes(warning));
  const changed = files.filter(({ path, text }) => earlier.get(path) !== text);
  const known = new Set(since && (await findOrphans(blobs, since)).map(({ path }) => path));
  const gone = await findOrphans(blobs, snapshot);
  const orphans = gone.filter(({ path }) => !known.has(path));
  if (changed.length + orphans.length === 0) return { offers: [], warnings };

  const existing = await soundChecks(blobs, snapshot);
  const opened = new Map<InstructionFile, Source>();
  const open = (file: InstructionFile): Source => {
    const source = opened.get(file) ?? openSource(file, project);
    opened.set(file, source);
    return source;
  };
  const offers: Offer[] = [];
  const before = new Map<string, Reading>();
  for (const file of changed) {
    const text = earlier.get(file.path);
    if (!since || text === undefined) continue;
    const reading = readInstructionFile({ ...file, text }, project);
    before.set(file.path, reading);
    const isUntouched = (path: string): boolean =>
      stateAt(since, path) === stateAt(snapshot, path) && !gone.some((orphan) => orphan.path === path);
    for (const stored of existing.filter(({ path, check }) => check.source === file.path && isUntouched(path))) {
      const isGone = isOutgrown(stored.check, reading, open(file).reading);
      const advised = !isGone && (await withNewAdvice(stored.check, reading, open(file)));
      if (isGone) orphans.push(stored);
      else if (advised) offers.push({ action: 'change', path: stored.path, ...advised });
    }
  }
  const kept = existing.filter(({ path }) => !orphans.some((orphan) => orphan.path === path)).map(({ check }) => check);
  const seen = new Set(kept.map(conditionsOf));
  const sources = new Map<string, Source>();
  const fresh: Tested[] = [];
  for (const file of changed) {
    // A copy of a file, as CLAUDE.md often is of AGENTS.md, has nothing new to say.
    if (files.find(({ text, folder }) => text === file.text && folder === file.folder) !== file) continue;
    const source = open(file);
    sources.set(file.path, source);
    const wasOffered = new Set(
      before.get(file.path)?.directives.flatMap(({ checks }) => checks.map(({ rule }) => plainWords(rule))),
    );
    const isNew = ({ rule }: Check, others: readonly Check[]): boolean =>
      !wasOffered.has(plainWords(rule)) &&
      !others.some((other) => (other.folder ?? '') === file.folder && quoteTheSame(other.rule, rule));
    const read = ((await reader?.(source, project)) ?? []).filter(({ check }) => isNew(check, kept));
    const covered = [...kept, ...read.map(({ check }) => check)];
    const drafts = draftsOf(source.reading).filter((check) => isNew(check, covered));
    for (const one of [...read, ...(await source.vetter.sort(drafts)).passed])
      if (seen.size < seen.add(conditionsOf(one.check)).size) fresh.push(one);
  }

  // Those that go on as they were choose first, so that no other takes their successor.
  const unchanged = new Set(fresh.map(({ check }) => conditionsOf(check)));
  const goesOn = ({ check }: StoredCheck): number => Number(unchanged.has(conditionsOf(check)));
  for (const orphan of orphans.sort((a, b) => goesOn(b) - goesOn(a))) {
    const successor =
      (await successorOf(orphan.check, fresh, sources.get(orphan.check.source), before.get(orphan.check.source))) ??
      (await twinOf(orphan.check, files.map(open)));
    const { path, check } = orphan;
    offers.push(successor ? { action: 'change', path, ...successor } : { action: 'drop', path, check, content: null });
  }
  const room = Math.max(0, MAX_CHECKS - existing.length);
  if (fresh.length > room) warnings.push(`${CHECKS_DIR} holds at most ${MAX_CHECKS} checks, so some are not offered.`);
  // A check that someone has begun to write, and not staged, keeps its name.
  const begun = splitFields(repo.run(['ls-files', '-z', '--others', '--', CHECKS_DIR]).stdout);
  const taken = new Set(
    [...snapshot.files.keys(), ...begun].map((path) => path.toLowerCase().replace(/\.yml$/, '.yaml')),
  );
  const added = fresh
    .slice(0, room)
    .map((one): Offer => ({ action: 'add', path: freeCheckPath(one.check, taken), ...one }));
  return { offers: [...added, ...offers], warnings };
}

/** The offers as changes to the index. Their content goes into the object store. */
export function offerEdits(repo: Repository, offers: readonly Offer[]): FileEdit[] {
  return offers.map(({ path, content }) => [path, content === null ? null : storeFile(repo, content)]);
}

/** Writes the offers and stages them. Like any rule change, they then need an approval. */
export async function stageOffers(clone: Clone, pending: PendingCommit, offers: readonly Offer[]): Promise<void> {
  const [kept] = await stage(clone, pending, offerEdits(clone.repo, offers));
  if (kept)
    throw new RulesealError(
      'conflict',
      `${kept} has edits of its own, so only the index has the new check.`,
      `Compare them with \`git diff\`.`,
    );
}
