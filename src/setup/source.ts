// Where the ruleseal package comes from. It is on no registry, so a bare name would fetch somebody else's package.
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { RulesealError } from '../base/errors.ts';
import { runGit } from '../git/run.ts';
import { slashed } from './edit/file-edits.ts';

export interface Source {
  kind: 'git' | 'url' | 'path' | 'alias';
  /** A git address with no `#`, a tarball's URL, an absolute path, or `npm:@scope/name@version`. */
  location: string;
  /** For git: a commit, a branch or a tag. */
  revision?: string;
  /** A login or a query string was taken out. */
  scrubbed?: boolean;
}

const FORGES: Record<string, string> = { github: 'github.com', gitlab: 'gitlab.com', bitbucket: 'bitbucket.org' };
export const COMMIT = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;
export const TARBALL = /\.(?:tgz|tar\.gz)$/;

function unusable(cause: string): RulesealError {
  return new RulesealError(
    'usage',
    `This source of ruleseal cannot be recorded: ${cause}.`,
    'Name a git URL, or the URL or path of a packed tarball, with --from.',
  );
}

function withoutCredentials(address: string): string {
  return address
    .replace(/^((?:git\+)?https?:\/\/|git:\/\/)[^/]*@/i, '$1')
    .replace(/^((?:git\+)?ssh:\/\/[^/:@]*):[^/]*@/i, '$1@')
    .replace(/^((?:github|gitlab|bitbucket):)[^/]*@/, '$1')
    .replace(/\?.*/, '');
}

/** Reads a package specifier; a path starts at `folder`. Throws `usage` for one that a registry would answer by name. */
export function parseSource(spec: string, folder: string): Source {
  if (/\p{Cc}/u.test(spec)) throw unusable('it has a control character');
  if (/^npm:@[\w.-]+\/[\w.-]+@\d+\.\d+\.\d+[\w.+-]*$/.test(spec)) return { kind: 'alias', location: spec };

  const [, address = '', revision] = /^([^#]*)(?:#(.+))?/.exec(spec) ?? [];
  const clean = withoutCredentials(address);
  const scrubbed = clean !== address;
  const git = (location: string): Source => ({ kind: 'git', location, revision, scrubbed });
  if (/^(?:git(?:\+(?:https?|ssh|file))?:\/\/|(?:github|gitlab|bitbucket):)/.test(clean)) return git(clean);
  if (/^[\w.-]+@[\w.-]+:/.test(clean) && !clean.startsWith('ruleseal@'))
    return git(`git+ssh://${clean.replace(/:\/?/, '/')}`);
  if (
    /^ssh:\/\/|^https?:\/\/.*\.git$|^https:\/\/(?:github\.com|gitlab\.com|bitbucket\.org)(?:\/[^/]+){2}\/?$/.test(clean)
  ) {
    return git(`git+${clean}`);
  }
  if (/^https?:\/\//.test(clean)) return { kind: 'url', location: clean, scrubbed };

  if (/^(?:file:|link:|[./]|~\/|[A-Za-z]:[\\/])|\.(?:tgz|tar\.gz)$/.test(spec)) {
    const path = spec.startsWith('file:///') ? fileURLToPath(spec) : spec.replace(/^(?:file|link):/, '');
    return {
      kind: 'path',
      location: resolve(
        folder,
        path.replace(/^~(?=\/)/, () => homedir()),
      ),
    };
  }
  if (/^[\w.-]+\/[\w.-]+$/.test(clean)) return git(`github:${clean}`);
  throw unusable('a name or a version would be looked up on a registry, where anyone could hold it');
}

/** The address that git itself takes. */
export function gitUrl({ location }: Source): string {
  return location
    .replace(/^git\+/, '')
    .replace(/^(ssh:\/\/[^/:]+):(?!\d+\/)/, '$1/')
    .replace(/^(github|gitlab|bitbucket):(.*?)(?:\.git)?$/, (_, forge, path) => `https://${FORGES[forge]}/${path}.git`);
}

/** Fixes a git source at one commit, asking its repository if need be; checks that a path is there. */
export function pinSource(source: Source, cwd: string): Source {
  if (source.kind === 'path' && !statSync(source.location, { throwIfNoEntry: false })) {
    throw unusable(`${source.location} does not exist`);
  }
  const { revision = 'HEAD' } = source;
  if (source.kind !== 'git' || COMMIT.test(revision)) return source;
  const names = [`refs/tags/${revision}^{}`, `refs/tags/${revision}`, `refs/heads/${revision}`, revision];
  const { status, stdout } = runGit(['ls-remote', '--', gitUrl(source), ...names], { cwd, accept: 'any' });
  const refs = stdout
    .toString()
    .split('\n')
    .map((line) => line.split('\t'));
  const [commit] = names.flatMap((name) => refs.find(([, ref]) => ref === name)?.[0] ?? []);
  if (commit) return { ...source, revision: commit };
  throw new RulesealError(
    'usage',
    `${source.location} cannot be pinned: ${status === 0 ? `it has no branch or tag ${revision}` : 'git could not read it'}.`,
    `Name the commit in full: --from ${source.location}#<commit id>`,
  );
}

/** The source's path from the root of the repository; null unless it is a file or a folder inside it. */
export function pathIn(root: string, source: Source): string | null {
  const path = slashed(relative(root, source.location));
  return source.kind === 'path' && !/^\.\.(?:\/|$)|^\w:/.test(path) ? path : null;
}

/** True for a source that a teammate's machine won't have. */
export function isLocal(source: Source, root: string): boolean {
  return source.kind === 'path' ? pathIn(root, source) === null : source.location.startsWith('git+file:');
}

/** The specifier to write in `folder`. A path inside the repository at `root` is relative, so every clone has it. */
export function specifierOf(source: Source, root: string, folder: string = root): string {
  if (source.kind === 'git') return source.revision ? `${source.location}#${source.revision}` : source.location;
  if (source.kind !== 'path') return source.location;
  return `file:${slashed(pathIn(root, source) === null ? source.location : relative(folder, source.location) || '.')}`;
}
