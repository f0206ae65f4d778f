import { CONNECTION_STRINGS } from './connections.ts';
import { isRandom, SecretPattern, WORD_START } from './pattern.ts';
import { hasKeyMaterial } from './private-key.ts';
import { VENDOR_TOKENS } from './vendors.ts';

export const PRIVATE_KEY = 'private-key';

const URL_SAFE = '[a-zA-Z0-9_-]{8}';
const ALNUM = '[a-zA-Z0-9]{16}';
const BASE_64 = '[a-zA-Z0-9+/]{8}';
const AFTER_SETTING = `[^a-zA-Z0-9]{1,12}${BASE_64}`;

/** A token that starts a word. The group `random` is the part that is judged. */
function token(name: string, words: string, next: string, { source }: RegExp, isSecret = isRandom): SecretPattern {
  return new SecretPattern(name, words, next, WORD_START + source, isSecret);
}

/** A format whose opening need not start a word. Its group `lead`, if any, is the part of it before the opening. */
function within(name: string, words: string, next: string, { source }: RegExp, isSecret = isRandom): SecretPattern {
  return new SecretPattern(name, words, next, source, isSecret);
}

/** The key in a Firebase app's config only names the project, and ships in every copy of the app. */
function isFirebaseClientKey({ index }: RegExpExecArray, text: string): boolean {
  const lead = text.slice(Math.max(0, index - 60), index);
  if (/"current_key\\?"\s*:\s*\\?"$/.test(lead)) return true;
  const around = text.slice(Math.max(0, index - 600), index + 600);
  if (/<key>API_KEY<\/key>\s*<string>$/.test(lead)) return /GCM_SENDER_ID|GOOGLE_APP_ID/.test(around);
  return /\bapiKey["']?\s*:\s*["']$/.test(lead) && /\.firebaseapp\.com|messagingSenderId/.test(around);
}

/** Supabase's older keys are JWTs. The one for `anon` is public, and so are those of its local demo project. */
function isServiceRoleKey({ groups = {} }: RegExpExecArray): boolean {
  const claims = Buffer.from(groups.claims ?? '', 'base64url').toString();
  return /"role":\s*"service_role"/.test(claims) && /"iss":\s*"supabase"/.test(claims);
}

export const PATTERNS: readonly SecretPattern[] = [
  token('anthropic-key', 'sk-ant-', URL_SAFE, /sk-ant-(?:[a-z]{3,8}\d\d-)?(?<random>[\w-]{32,400})/),
  token(
    'openai-key',
    'sk-proj-|sk-svcacct-|sk-service-|sk-admin-|sk-None-',
    URL_SAFE,
    /sk-[A-Za-z]{4,7}-(?<random>[\w-]{32,400})/,
  ),
  token('openai-key', 'sk-', ALNUM, /sk-(?<random>[A-Za-z0-9]{48})(?![A-Za-z0-9])/),
  token('github-token', 'ghp_|gho_|ghu_|ghs_|ghr_', URL_SAFE, /gh._(?<random>[A-Za-z0-9]{36,251})/),
  token('github-token', 'ghs_|ghu_', '[0-9]{1,12}_ey', /gh._\d{1,12}_(?<random>ey[\w.-]{60,2000})/),
  token('github-token', 'github_pat_', URL_SAFE, /github_pat_(?<random>\w{60,244})/),
  token('aws-access-key', 'AKIA|ASIA', '[A-Z0-9]{16}', /A.IA(?<random>[A-Z0-9]{16})(?![A-Za-z0-9+])/),
  within(
    'aws-secret-key',
    'ecret_access_key|ECRET_ACCESS_KEY|ecretAccessKey',
    AFTER_SETTING,
    /\w{14,16}[\s"'\\:=>,\]]{1,12}(?<secret>[A-Za-z0-9/+]{40})(?![\w/+=(])/,
  ),
  within(
    'aws-session-token',
    'aws_session_token|AWS_SESSION_TOKEN|SessionToken',
    AFTER_SETTING,
    /\w{12,17}[\s"'\\:=>,\]]{1,12}(?<secret>[A-Za-z0-9/+]{200,3500}={0,2})/,
  ),
  token('slack-token', 'xox', '[abceprs]-[0-9]', /xox.-(?:\d{1,16}-){1,4}(?<random>[A-Za-z0-9]{16,400})/),
  token('slack-token', 'xoxd-', '[a-zA-Z0-9+/%]{8}', /xoxd-(?<random>[A-Za-z0-9+/%]{60,600}={0,2})/),
  token('slack-token', 'xapp-', '[0-9]-', /xapp-\d-[A-Z0-9]{6,16}-\d{6,16}-(?<random>[A-Za-z0-9]{24,128})/),
  token(
    'slack-webhook',
    'hooks.slack.com/',
    '(services|workflows|triggers)/[A-Z]',
    /hooks\.slack\.com\/[a-z]{8,9}\/(?:[A-Z0-9]{6,24}\/){2,3}(?<random>[A-Za-z0-9]{20,64})/,
  ),
  within(
    'discord-webhook',
    '/webhooks/',
    '[0-9]{8}',
    /(?<=discord(?:app)?\.com\/api(?:\/v\d{1,2})?)\/webhooks\/(?<secret>\d{17,20}\/[\w-]{60,80})/,
  ),
  token(
    'google-api-key',
    'AIza',
    URL_SAFE,
    /(?<!sha\d{3}-[\w+/-]{0,86})AIza(?<random>[\w-]{35})(?![\w+=-])/,
    (match, text) => isRandom(match, text) && !isFirebaseClientKey(match, text),
  ),
  token('google-oauth-secret', 'GOCSPX-', URL_SAFE, /GOCSPX-(?<random>[\w-]{28,64})/),
  token('google-oauth-token', 'ya29.', '[a-zA-Z0-9_.-]{16}', /ya29\.(?:[a-z]\.)?(?<random>[\w-]{50,2000})/),
  token('npm-token', 'npm_', ALNUM, /npm_(?<random>[A-Za-z0-9]{36,251})/),
  within(
    'npm-token',
    '_authToken=',
    '"?[0-9a-f]{8}-',
    /_authToken="?(?<secret>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/,
  ),
  token(
    'stripe-key',
    'sk_|rk_',
    `(org_)?(live|test)_${URL_SAFE}`,
    /.k_(?:org_)?[a-z]{4}_(?<random>[A-Za-z0-9]{24,247})/,
  ),
  token('stripe-webhook-secret', 'whsec_', BASE_64, /whsec_(?<random>[A-Za-z0-9+/]{32,128})/),
  token(
    'supabase-key',
    'eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJzdXBhYmFzZS',
    '',
    /\w{36}\.(?<claims>[\w-]{40,400})\.[\w-]{43}/,
    isServiceRoleKey,
  ),
  within('terraform-token', '.atlasv1.', URL_SAFE, /(?<=(?<lead>[A-Za-z0-9]{14}))\.atlasv1\.(?<random>[\w-]{60,90})/),
  within('telegram-token', ':AA', '[a-zA-Z0-9_.-]{16}', /(?<=(?<lead>\d{8,12})):AA(?<random>[\w-]{33})(?![\w+/=-])/),
  within(
    'mailchimp-key',
    '-us',
    '[0-9]',
    /(?<=(?<![0-9a-f])(?<lead>(?<random>[0-9a-f]{32})))-us\d{1,2}(?![A-Za-z0-9])/,
  ),
  within(
    'azure-client-secret',
    '7Q~|8Q~',
    '[a-zA-Z0-9_.~-]{8}',
    /(?<=(?<lead>[\w.~-]{3}))\dQ~(?<random>[\w.~-]{31,34})(?![\w~-])/,
  ),
  within(
    PRIVATE_KEY,
    'BEGIN ',
    '[A-Z0-9 ]{0,30}PRIVATE KEY',
    /(?<=(?<lead>-{4,5} ?))BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}/,
    ({ index, 0: header, groups = {} }, text) =>
      hasKeyMaterial(text, index - (groups.lead?.length ?? 0), index + header.length),
  ),
  within(
    PRIVATE_KEY,
    'PuTTY-User-Key-File-',
    '[0-9]:',
    /PuTTY-User-Key-File-\d:(?=[\s\S]{1,3000}?Private-Lines: \d{1,3}(?:\s|\\[rn]){1,12}(?<random>[A-Za-z0-9+/]{40,64}))/,
  ),
  ...CONNECTION_STRINGS,
  ...VENDOR_TOKENS,
];
