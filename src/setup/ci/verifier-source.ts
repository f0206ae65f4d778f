import { RulesealError } from '../../base/errors.ts';
import { COMMIT, gitUrl, pathIn, type Source, TARBALL } from '../source.ts';
import { VENDORED_TARBALL } from '../tarball.ts';

/** How a CI job gets the verifier into the folder `verifier`. The history is in `history.git`, beside it. */
export interface VerifierSource {
  /** The pin. The script reads it from the environment, so none of it is ever parsed as shell. */
  variables: Record<string, string>;
  script: string[];
  /** The file of the repository that holds the verifier, if one does. */
  vendored?: string;
  notes: string[];
}

const UNPACK = ['mkdir verifier', 'tar -xzf verifier.tgz -C verifier --strip-components=1'];

function unusable(cause: string): RulesealError {
  return new RulesealError(
    'usage',
    `A CI job cannot be pinned to this source of ruleseal: ${cause}.`,
    'Name a git URL that ends in #<full commit id>, or the URL or path of a packed tarball, with --from.',
  );
}

function unreachable(place: string): string {
  return `The job takes ruleseal from ${place}, which only this machine has. For a hosted runner, name a URL with --from.`;
}

function fromGit(source: Source): VerifierSource {
  const commit = source.revision ?? '';
  if (!COMMIT.test(commit)) throw unusable('a branch, a tag or a short id can come to mean other code');
  // npm records a public repository on these hosts with SSH, and a runner has no key for that.
  const url = gitUrl(source).replace(/^ssh:\/\/git@(github\.com|gitlab\.com|bitbucket\.org)\//, 'https://$1/');
  return {
    variables: { VERIFIER_URL: url, VERIFIER_COMMIT: commit },
    script: [
      `git init --quiet --object-format=${commit.length === 64 ? 'sha256' : 'sha1'} verifier`,
      'git -C verifier fetch --quiet --depth 1 "$VERIFIER_URL" "$VERIFIER_COMMIT"',
      'git -C verifier checkout --quiet --detach "$VERIFIER_COMMIT"',
      '(cd verifier && npm ci --include=dev --ignore-scripts --no-audit --no-fund && npm run build)',
    ],
    notes: url.startsWith('file:') ? [unreachable(url)] : [],
  };
}

function fromUrl(url: string, oldJob: string): VerifierSource {
  const filledIn = oldJob.includes(JSON.stringify(url)) && /VERIFIER_SHA256: *["']?([\da-f]{64})/i.exec(oldJob)?.[1];
  return {
    variables: { VERIFIER_URL: url, VERIFIER_SHA256: filledIn || '' },
    script: [
      'curl --fail --silent --show-error --location --retry 3 --output verifier.tgz "$VERIFIER_URL"',
      '[ -z "$VERIFIER_SHA256" ] || echo "$VERIFIER_SHA256  verifier.tgz" | sha256sum --check',
      ...UNPACK,
    ],
    notes: filledIn
      ? []
      : [`Whoever can change ${url} can change the verifier. Put its SHA-256 in the job's VERIFIER_SHA256.`],
  };
}

function fromFile(source: Source, root: string): VerifierSource {
  const vendored = pathIn(root, source);
  if (vendored === null) {
    const script = ['cp "$VERIFIER_FILE" verifier.tgz', ...UNPACK];
    return { variables: { VERIFIER_FILE: source.location }, script, notes: [unreachable(source.location)] };
  }
  const script = [
    'git --git-dir=history.git cat-file blob "origin/$BASE_BRANCH:$VERIFIER_FILE" >verifier.tgz',
    ...UNPACK,
  ];
  if (!VENDORED_TARBALL.test(vendored)) return { variables: { VERIFIER_FILE: vendored }, script, vendored, notes: [] };
  // An upgrade renames the tarball that `init` committed, so the job takes whichever one the default branch has.
  const list = 'git --git-dir=history.git ls-tree --name-only "origin/$BASE_BRANCH" .ruleseal/';
  const find = [
    `VERIFIER_FILE=$(${list} | grep -m 1 '^.ruleseal/ruleseal-.*\\.tgz$') ||`,
    '  { echo "$BASE_BRANCH has no ruleseal tarball in .ruleseal/ yet, so nothing can be verified." >&2; exit 1; }',
  ];
  return { variables: {}, script: [...find, ...script], vendored, notes: [] };
}

/** Throws `usage` for a source that doesn't fix the code: a registry's package, a folder, a branch. A checksum in `oldJob` is kept. */
export function verifierSource(source: Source, root: string, oldJob: string): VerifierSource {
  const { kind, location } = source;
  if ((pathIn(root, source) ?? location).includes('$')) throw unusable('the forge would expand its $');
  if (kind === 'git') return fromGit(source);
  if (kind === 'url') return fromUrl(location, oldJob);
  if (kind !== 'path' || !TARBALL.test(location)) throw unusable(`${location} is neither a git URL nor a tarball`);
  return fromFile(source, root);
}
