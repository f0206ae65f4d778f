import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../base/errors.ts';
import { withTemporaryFolder } from '../base/files.ts';
import { count } from '../base/text.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import type { ProtectedPaths } from '../core/policy/protected-paths.ts';
import { signedPart } from '../core/policy/signed-part.ts';
import { judgeCommit, pendingCommit } from '../gate/staged.ts';
import { encodePath, splitFields } from '../git/names.ts';
import type { Repository } from '../git/repository.ts';
import { isRegularFile, MODE } from '../git/tree.ts';
import { type Check, fail, notChecked, type Patient, pass, some } from './check.ts';
import { NO_TRACES } from './probe-repository.ts';

/** What tools keep beside rule files for themselves. */
const GENERATED =
  /(?:^|\/)(?:node_modules|__pycache__|\.DS_Store|\.husky\/_|\.(?:claude|gemini)\/worktrees|\.opencode\/(?:\.gitignore|package(?:-lock)?\.json|bun\.lockb?))(?:\/|$)/;
/** Files that are meant to be one person's own. */
const PERSONAL = /[.-]local(?:[./]|$)|(?:^|\/)\.env(?:rc)?$/;

const listFiles = (repo: Repository, flags: string[], env = {}): string[] =>
  splitFields(repo.run([...NO_TRACES, 'ls-files', '-z', ...flags], { env }).stdout);

/** The staged tree if its rule changes are all approved, and else HEAD. */
async function signedSnapshot({ clone, head }: Patient): Promise<Snapshot> {
  try {
    const pending = await pendingCommit(clone);
    return (await judgeCommit(clone, pending)).step.passed ? pending.staged : head.snapshot;
  } catch (error) {
    if (codeOf(error) === 'conflict') return head.snapshot;
    throw error;
  }
}

/** The rule state, in the working tree, of a file that is protected in part. Undefined if none of it needs a signature. */
function partialState(repo: Repository, path: string): string | undefined {
  const file = encodePath(join(repo.root, path));
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return stats && 'not a regular file';
  const part = signedPart(readFileSync(file));
  return part === null ? undefined : `${MODE.file} ${createHash('sha256').update(part).digest('hex')}`;
}

/** Compares through an index of its own, since the real one can be told to overlook a file. */
function differingFiles(repo: Repository, { files }: Snapshot, paths: ProtectedPaths): string[] {
  const sparse = repo.text(['config', '--type=bool', 'core.sparseCheckout'], { accept: [0, 1] }) === 'true';
  const skipped = new Set(sparse ? listFiles(repo, ['-t']).filter((line) => line.startsWith('S ')) : []);
  const isLeftOut = (path: string): boolean =>
    skipped.has(`S ${path}`) && !lstatSync(encodePath(join(repo.root, path)), { throwIfNoEntry: false });
  const isPartial = (path: string): boolean => {
    const file = files.get(path);
    return Boolean(paths.protectionOf(path)?.isPartial) && (!file || isRegularFile(file.entry));
  };
  return withTemporaryFolder((folder) => {
    const env = { GIT_INDEX_FILE: join(folder, 'index') };
    const whole = [...files].filter(([path]) => !isPartial(path));
    const entries = whole.map(([path, { entry }]) => encodePath(`${entry.mode} ${entry.oid}\t${path}\0`));
    const settings = [...NO_TRACES, '-c', 'core.ignoreStat=false', '-c', 'core.sparseCheckout=false'];
    repo.run([...settings, 'update-index', '-z', '--index-info'], { env, input: Buffer.concat(entries) });
    const changed = listFiles(repo, ['--modified'], env).filter((path) => !isLeftOut(path));
    const others = [...listFiles(repo, ['--others', '--exclude-standard'], env), ...listFiles(repo, ['--cached'])];
    const added = others.filter((path) => !files.has(path) && paths.protectionOf(path) && !GENERATED.test(path));
    const differs = (path: string): boolean =>
      !isPartial(path) || (!isLeftOut(path) && partialState(repo, path) !== files.get(path)?.state);
    const suspects = new Set([...changed, ...added, ...[...files.keys()].filter(isPartial)]);
    return [...suspects].filter(differs).sort();
  });
}

function ignoredFiles(repo: Repository, paths: ProtectedPaths): string[] {
  const below = (path: string): string[] => {
    if (GENERATED.test(path)) return [];
    if (!path.endsWith('/')) {
      const protection = paths.protectionOf(path);
      return protection && (!protection.isPartial || partialState(repo, path)) ? [path] : [];
    }
    // An ignored folder is entered only if rule files belong there: a build's output is not.
    if (!paths.protectionOfLink(path.slice(0, -1))) return [];
    return readdirSync(encodePath(join(repo.root, path)), { withFileTypes: true }).flatMap((entry) =>
      below(`${path}${entry.name}${entry.isDirectory() ? '/' : ''}`),
    );
  };
  return [...new Set(listFiles(repo, ['--others', '--ignored', '--exclude-standard', '--directory']).flatMap(below))];
}

/** Agents read the working tree, where no signature is checked. */
export async function checkRuleFiles(patient: Patient): Promise<Check[]> {
  const { clone, policy, ruleseal } = patient;
  const signed = await signedSnapshot(patient);
  const { paths } = signed.policy ?? policy;
  const differing = differingFiles(clone.repo, signed, paths);
  const ignored = ignoredFiles(clone.repo, paths);
  const [personal, hidden] = [true, false].map((wanted) => ignored.filter((path) => PERSONAL.test(path) === wanted));
  const checks = [
    differing.length === 0
      ? pass(
          'rules.signed',
          `The working tree's ${count(signed.files.size, 'rule file')} are as committed or approved.`,
        )
      : fail(
          'rules.signed',
          `These differ from the signed state: ${some(differing)}.`,
          `Undo the changes, or put them to an approver with \`${ruleseal} propose\`.`,
        ),
  ];
  if (hidden?.length) {
    const fix = `Commit them with an approval, delete them, or list them under \`exempt\` in ${policy.configPath}.`;
    checks.push(fail('rules.ignored', `Git ignores these rule files, so no one signs them: ${some(hidden)}.`, fix));
  }
  if (personal?.length) {
    const message = `No signature covers these personal rule files: ${some(personal)}.`;
    checks.push(notChecked('rules.personal', message, 'Read them, and see that they say only what you wrote.'));
  }
  return ignored.length > 0 ? checks : [...checks, pass('rules.ignored', 'Git ignores no rule file.')];
}
