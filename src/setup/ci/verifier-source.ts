import { isAbsolute, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { RulesealError } from '../../base/errors.ts';

/** How a CI job gets the verifier into the folder `verifier`. The history is in `history.git`, beside it. */
export interface VerifierSource {
  /** The pin. The script reads it from the environment, so none of it is ever parsed as shell. */
  variables: Record<string, string>;
  script: string[];
  /** The file of the repository that holds the verifier, if one does. */
  vendored?: string;
  notes: string[];
}

const TARBALL = /\.(?:tgz|tar\.gz)$/;
const FORGES: Record<string, string> = { github: 'github.com', gitlab: 'gitlab.com', bitbucket: 'bitbucket.org' };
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

function fromGit(address: string): VerifierSource {
  const [, location = '', commit] = /^(.*)#([0-9a-f]{40}|[0-9a-f]{64})$/.exec(address) ?? [];
  if (!commit) throw unusable('a branch, a tag or a short id can come to mean other code');
  // npm records a public repository on these hosts with SSH, and a runner has no key for that.
  const url = location
    .replace(/^git\+/, '')
    .replace(/^(github|gitlab|bitbucket):/, (_, forge: string) => `https://${FORGES[forge]}/`)
    .replace(/^ssh:\/\/git@(github\.com|gitlab\.com|bitbucket\.org)[/:]/, 'https://$1/');
  return {
    variables: { VERIFIER_URL: url, VERIFIER_COMMIT: commit },
    script: [
      'git init --quiet verifier',
      'git -C verifier fetch --quiet --depth 1 "$VERIFIER_URL" "$VERIFIER_COMMIT"',
      'git -C verifier checkout --quiet --detach "$VERIFIER_COMMIT"',
      '(cd verifier && npm ci --include=dev --ignore-scripts --no-audit --no-fund && npm run build)',
    ],
    notes: url.startsWith('file:') ? [unreachable(url)] : [],
  };
}

function fromUrl(url: string): VerifierSource {
  return {
    variables: { VERIFIER_URL: url, VERIFIER_SHA256: '' },
    script: [
      'curl --fail --silent --show-error --location --retry 3 --output verifier.tgz "$VERIFIER_URL"',
      '[ -z "$VERIFIER_SHA256" ] || echo "$VERIFIER_SHA256  verifier.tgz" | sha256sum --check',
      ...UNPACK,
    ],
    notes: [`Whoever can change ${url} can change the verifier. Put its SHA-256 in the job's VERIFIER_SHA256.`],
  };
}

function fromFile(path: string): VerifierSource {
  if (isAbsolute(path)) {
    const script = ['cp "$VERIFIER_FILE" verifier.tgz', ...UNPACK];
    return { variables: { VERIFIER_FILE: path }, script, notes: [unreachable(path)] };
  }
  const vendored = posix.normalize(path);
  if (vendored.startsWith('../')) throw unusable(`${path} is outside the repository`);
  const script = ['git -C history.git cat-file blob "origin/$BASE_BRANCH:$VERIFIER_FILE" >verifier.tgz', ...UNPACK];
  return { variables: { VERIFIER_FILE: vendored }, script, vendored, notes: [] };
}

/** Reads an npm package specifier. Throws `usage` for one that doesn't fix the code: a name, a folder, a branch. */
export function verifierSource(source: string): VerifierSource {
  if (/[$\p{Cc}]/u.test(source)) throw unusable('it has a $ or a control character');
  if (/^(?:git\+)?https?:\/\/[^/]*@/.test(source)) throw unusable('it holds a login, which would be committed');
  if (/^(?:git(?:\+(?:https?|ssh|file))?:\/\/|(?:github|gitlab|bitbucket):|https?:\/\/.*\.git(?:#|$))/.test(source))
    return fromGit(source);
  if (/^https?:\/\//.test(source)) return fromUrl(source);
  if (!TARBALL.test(source)) throw unusable(`${source} is neither a git URL nor a tarball`);
  return fromFile(source.startsWith('file:///') ? fileURLToPath(source) : source.replace(/^file:/, ''));
}
