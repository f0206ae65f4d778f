import { isPlaceholderKey, isPlaceholderPassword } from './placeholders.ts';
import { hasKeyMaterial } from './private-key.ts';

/**
 * One format of secret. Every repeat in its expressions is bounded, so the work at one position is too, and no match
 * reads further than `REACH` characters either way.
 */
export interface SecretPattern {
  /** The name that findings carry. */
  name: string;
  /** Its opening starts with one of these. */
  words: string[];
  /** Means the same as a POSIX ERE and in JavaScript. The prefilter is made of these, so it cannot miss a match. */
  opening: string;
  /** Looked at from the start of the opening. Its group `secret`, if any, is the part to redact. */
  shape: RegExp;
  isSecret(match: RegExpExecArray, text: string): boolean;
}

export const REACH = 4096;
export const PRIVATE_KEY = 'private-key';

/** A key starts a word. `\n` in a string literal, `%3D` in a URL and a colour code end one too. */
const WORD_START = String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-Fa-f]{2}|\[[0-9;]{1,12}m)`;

const URL_SAFE = '[a-zA-Z0-9_-]{8}';
const BASE_64 = '[a-zA-Z0-9+/]{8}';
const PASSWORD_SETTINGS = [';', '; ', '?', '&'].flatMap((separator) =>
  ['Password', 'password', 'PASSWORD', 'Pwd', 'pwd', 'PWD'].map((name) => separator + name),
);

/** The literal words that a format can start with, joined by `|`, and an expression for what comes next. */
type Opening = [words: string, next: string];

function pattern(
  name: string,
  [words, next]: Opening,
  shape: string,
  isSecret: SecretPattern['isSecret'],
): SecretPattern {
  const opening = `(${words.replaceAll('?', '[?]')})${next}`;
  return { name, words: words.split('|'), opening, shape: new RegExp(shape, 'dy'), isSecret };
}

function isRandom({ groups = {} }: RegExpExecArray): boolean {
  return !isPlaceholderKey(groups.random ?? groups.secret ?? '');
}

/** A token that announces itself with a prefix. The group `random` is the part that is judged. */
function token(name: string, opening: Opening, shape: RegExp): SecretPattern {
  return pattern(name, opening, WORD_START + shape.source, isRandom);
}

const DATABASE_SETTING =
  /\b(?:server|host|data source|database|dsn|uid|user id)=|\b(?:jdbc|postgres(?:ql)?|mysql|mariadb|sqlserver|mongodb|rediss?):/i;

function isPasswordSetting({ index, 0: whole, groups = {} }: RegExpExecArray, text: string): boolean {
  const lead = text.slice(Math.max(0, index - 300), index);
  const opened = Math.max(...['\n', '"', "'", '`'].map((mark) => lead.lastIndexOf(mark))) + 1;
  const trail = /^[^\n"'`]*/.exec(text.slice(index + whole.length, index + whole.length + 300));
  const literal = `${lead.slice(opened)} ${trail?.[0]}`;
  const host = /\b(?:server|host|data source)=([\w.-]*)|\/\/([\w.-]*)/i.exec(literal);
  return DATABASE_SETTING.test(literal) && !isPlaceholderPassword(groups.secret ?? '', '', host?.[1] ?? host?.[2]);
}

export const PATTERNS: readonly SecretPattern[] = [
  token('anthropic-key', ['sk-ant-', URL_SAFE], /sk-ant-(?:[a-z]{3,8}\d\d-)?(?<random>[\w-]{32,400})/),
  token(
    'openai-key',
    ['sk-proj-|sk-svcacct-|sk-admin-|sk-None-', URL_SAFE],
    /sk-[A-Za-z]{4,7}-(?<random>[\w-]{32,400})/,
  ),
  token('openai-key', ['sk-', '[a-zA-Z0-9]{20}'], /sk-(?<random>[A-Za-z0-9]{48})(?![A-Za-z0-9])/),
  token('github-token', ['ghp_|gho_|ghu_|ghs_|ghr_', URL_SAFE], /gh._(?<random>[A-Za-z0-9]{36,251})/),
  token('github-token', ['ghs_|ghu_', '[0-9]{1,12}_ey'], /gh._\d{1,12}_(?<random>ey[\w.-]{60,2000})/),
  token('github-token', ['github_pat_', URL_SAFE], /github_pat_(?<random>\w{60,244})/),
  token('aws-access-key', ['AKIA|ASIA', '[A-Z0-9]{16}'], /A.IA(?<random>[A-Z0-9]{16})(?![A-Za-z0-9+])/),
  pattern(
    'aws-secret-key',
    ['ecret_access_key|ECRET_ACCESS_KEY|ecretAccessKey', `[^a-zA-Z0-9]{1,12}${BASE_64}`],
    /\w{14,16}[\s"'\\:=>,\]]{1,12}(?<secret>[A-Za-z0-9/+]{40})(?![\w/+=(])/.source,
    isRandom,
  ),
  token('slack-token', ['xox', '[abeprs]-[0-9]'], /xox.-(?:\d{1,16}-){1,4}(?<random>[A-Za-z0-9]{16,400})/),
  token('slack-token', ['xapp-', '[0-9]-'], /xapp-\d-[A-Z0-9]{6,16}-\d{6,16}-(?<random>[A-Za-z0-9]{24,128})/),
  token(
    'slack-webhook',
    ['hooks', '[.]slack[.]com/(services|workflows|triggers)/[A-Z]'],
    /hooks\.slack\.com\/[a-z]{8,9}\/(?:[A-Z0-9]{6,24}\/){2,3}(?<random>[A-Za-z0-9]{20,64})/,
  ),
  token('google-api-key', ['AIza', URL_SAFE], /(?<!sha\d{3}-[\w+/-]{0,86})AIza(?<random>[\w-]{35})(?![\w+=-])/),
  token('google-oauth-secret', ['GOCSPX-', URL_SAFE], /GOCSPX-(?<random>[\w-]{28,64})/),
  token('google-oauth-token', ['ya29', '[.][a-zA-Z0-9_.-]{8}'], /ya29\.(?:[a-z]\.)?(?<random>[\w-]{50,2000})/),
  token('npm-token', ['npm_', '[a-zA-Z0-9]{20}'], /npm_(?<random>[A-Za-z0-9]{36,251})/),
  pattern(
    'npm-token',
    ['_authToken=', '"?[0-9a-f]{8}-'],
    /_authToken="?(?<secret>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/.source,
    isRandom,
  ),
  token(
    'stripe-key',
    ['sk_|rk_', `(org_)?(live|test)_${URL_SAFE}`],
    /.k_(?:org_)?[a-z]{4}_(?<random>[A-Za-z0-9]{24,247})/,
  ),
  token('stripe-webhook-secret', ['whsec_', BASE_64], /whsec_(?<random>[A-Za-z0-9+/]{32,128})/),
  pattern(
    PRIVATE_KEY,
    ['BEGIN ', '[A-Z0-9 ]{0,30}PRIVATE KEY'],
    /(?<=(?<dashes>-{4,5} ?))BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}/.source,
    ({ index, 0: header, groups = {} }, text) =>
      hasKeyMaterial(text, index - (groups.dashes?.length ?? 0), index + header.length),
  ),
  pattern(
    'connection-string',
    ['://', '[^ :/]{0,100}:[^ /]{1,200}@'],
    /(?<=[a-z0-9]):\/\/(?<user>[^\s:/"'`?#]{0,100}):(?<secret>[^\s/"'`]{1,200})@(?<host>\[[\da-f:]{2,45}\]|[\w.-]{1,253}|(?=[$%{<]))/
      .source,
    ({ groups = {} }) => !isPlaceholderPassword(groups.secret ?? '', groups.user, groups.host),
  ),
  pattern(
    'connection-string',
    [PASSWORD_SETTINGS.join('|'), '=[^ ;&]'],
    /. ?[A-Za-z]{3,8}=(?<secret>[^\s;&"'`]{1,200})/.source,
    isPasswordSetting,
  ),
  pattern(
    'connection-string',
    ['AccountKey=|SharedAccessKey=', BASE_64],
    /[A-Za-z]{10,15}=(?<secret>[A-Za-z0-9+/]{43,86}={1,2})/.source,
    isRandom,
  ),
];
