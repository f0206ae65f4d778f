import { parsePatch } from 'diff';
import { simpleGit } from 'simple-git';
import { readDecisions } from '../anchor/decision-log.ts';
import { HOST_PLATFORM } from '../base/platform.ts';
import { shellQuote } from '../base/text.ts';
import { addedLines, changeInPatch } from '../base/text-change.ts';
import type { Repository } from '../git/repository.ts';
import type { TrialCall } from '../guard/checks/examples.ts';

/** A commit or a logged tool call, as the calls that an agent would have made for it. */
export interface PastEvent {
  origin: 'commit' | 'call';
  /** The commit's short id and subject, or the call's command or path. */
  label: string;
  calls: TrialCall[];
}

const MAX_COMMITS = 100;
const MAX_CALLS = 1000;
/** A larger commit brings in vendored or generated files, and says little about a check. */
const MAX_COMMIT_LINES = 3000;
const TIMEOUT_MS = 20_000;
const PLAIN_DIFF = ['-M', '--no-color', '--no-ext-diff', '--no-textconv', '--no-show-signature'];
const NO_FILE = '/dev/null';

function callsOfPatch(patch: string): TrialCall[] {
  return parsePatch(patch).map(({ oldFileName = '', newFileName = '', hunks }): TrialCall => {
    if (newFileName === NO_FILE) return { action: { kind: 'delete', path: `./${oldFileName}` } };
    const { text, replaces = '' } = changeInPatch(hunks.flatMap(({ lines }) => lines));
    const changes = () => [{ text: addedLines(replaces, [{ text }]).join('\n') }];
    return { action: { kind: 'write', path: `./${newFileName}`, changes }, exists: oldFileName !== NO_FILE };
  });
}

/** The newest commits of HEAD, apart from merges. A partial clone has none, since reading them would download files. */
export async function pastCommits(repo: Repository): Promise<PastEvent[]> {
  // Windows looks for git in the folder that it is started from, so that is not the working tree.
  const git = simpleGit({
    baseDir: HOST_PLATFORM.name === 'win32' ? repo.gitDir : repo.root,
    config: ['core.quotePath=false'],
    timeout: { block: TIMEOUT_MS },
  });
  const isPartial = await git.raw('config', '--get-regexp', '^(remote\\..*\\.promisor|extensions\\.partialclone)$');
  if (isPartial || !(await git.raw('rev-parse', '-q', '--verify', 'HEAD'))) return [];
  const { all } = await git.log({
    format: { id: '%H', subject: '%s', body: '%b' },
    maxCount: MAX_COMMITS,
    ...Object.fromEntries(['--no-merges', '--min-parents=1', '--shortstat', ...PLAIN_DIFF].map((flag) => [flag, null])),
  });
  const small = all.filter(({ diff }) => (diff?.insertions ?? 0) + (diff?.deletions ?? 0) <= MAX_COMMIT_LINES);
  if (small.length === 0) return [];
  const shown = await git.show([
    ...PLAIN_DIFF,
    '-U0',
    '--no-prefix',
    '--format=%n%H',
    ...small.map(({ id }) => id),
    '--',
  ]);
  // Each line of a patch starts with a sign or a keyword, so a line with nothing but an id starts a commit.
  const [, ...patches] = shown.split(/\n[0-9a-f]{40,64}\n/);
  return small.map(({ id, subject, body }, index) => {
    const command = `git commit -m ${shellQuote(`${subject}\n\n${body}`.trim())}`;
    const calls: TrialCall[] = [{ action: { kind: 'shell', command } }, ...callsOfPatch(patches[index] ?? '')];
    return { origin: 'commit', label: `${id.slice(0, 8)} ${subject}`, calls };
  });
}

/** The newest tool calls in this clone's log. It holds commands and paths, and no file's text. */
export function loggedCalls({ commonDir, root }: Repository): PastEvent[] {
  return readDecisions(commonDir)
    .filter(({ subject, outcome }) => subject && (outcome === 'passed' || outcome === 'asked'))
    .slice(-MAX_CALLS)
    .reverse()
    .flatMap(({ tool, subject }): PastEvent[] => {
      const paths = subject
        .split(', ')
        .map((path) => (path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path));
      const isShell = /bash|shell|terminal|command/i.test(tool);
      const kind = /delete/i.test(tool) ? 'delete' : /write|edit|patch|replace|create/i.test(tool) ? 'write' : 'read';
      const calls: TrialCall[] = isShell
        ? [{ action: { kind: 'shell', command: subject } }]
        : paths.map((path) => ({ action: { kind, path } }));
      return [{ origin: 'call', label: isShell ? subject : `${kind} ${paths.join(', ')}`, calls }];
    });
}
