// Fake keys, assembled at run time so that no scanner finds one in this repository.
import { createHash } from 'node:crypto';

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const DIGITS = '0123456789';
const ALPHANUMERIC = UPPER + UPPER.toLowerCase() + DIGITS;
export const ALPHABETS = {
  alphanumeric: ALPHANUMERIC,
  url: `${ALPHANUMERIC}_-`,
  base64: `${ALPHANUMERIC}+/`,
  base32: `${UPPER}234567`,
  hex: `${DIGITS}abcdef`,
  digits: DIGITS,
};

/** Random-looking text that is the same for the same seed. */
export function noise(seed, length, alphabet = 'alphanumeric') {
  const bytes = createHash('shake256', { outputLength: length }).update(`${seed} ${length} ${alphabet}`).digest();
  const characters = ALPHABETS[alphabet];
  return Array.from(bytes, (byte) => characters[byte % characters.length]).join('');
}

export function privateKey(seed, kind = 'RSA ') {
  const body = noise(seed, 640, 'base64').replace(/.{64}/g, '$&\n');
  return `-----BEGIN ${kind}PRIVATE KEY-----\n${body}-----END ${kind}PRIVATE KEY-----`;
}

/** `[pattern, text]` for each format. */
export function fakeSecrets(seed = 0) {
  const n = (length, alphabet) => noise(seed, length, alphabet);
  const uuid = [8, 4, 4, 4, 12].map((length) => n(length, 'hex')).join('-');
  return [
    ['anthropic-key', `sk-ant-api03-${n(93, 'url')}AA`],
    ['anthropic-key', `sk-ant-oat01-${n(95, 'url')}`],
    ['openai-key', `sk-proj-${n(156, 'url')}`],
    ['openai-key', `sk-svcacct-${n(156, 'url')}`],
    ['openai-key', `sk-${n(20)}T3BlbkFJ${n(20)}`],
    ...[...'pousr'].map((kind) => ['github-token', `gh${kind}_${n(36)}`]),
    ['github-token', `ghs_${n(6, 'digits')}_eyJ${n(40, 'url')}.${n(380, 'url')}.${n(86, 'url')}`],
    ['github-token', `github_pat_${n(22)}_${n(59)}`],
    ['aws-access-key', `AKIA${n(16, 'base32')}`],
    ['aws-access-key', `ASIA${n(16, 'base32')}`],
    ['aws-secret-key', `aws_secret_access_key = ${n(40, 'base64')}`],
    ['aws-secret-key', `"SecretAccessKey": "${n(40, 'base64')}"`],
    ['slack-token', `xoxb-${n(12, 'digits')}-${n(13, 'digits')}-${n(24)}`],
    ['slack-token', `xoxe.xoxp-1-${n(164)}`],
    ['slack-token', `xapp-1-A${n(10, 'base32')}-${n(13, 'digits')}-${n(64, 'hex')}`],
    ['slack-webhook', `https://hooks.slack.com/services/T${n(8, 'base32')}/B${n(10, 'base32')}/${n(24)}`],
    ['google-api-key', `AIza${n(35, 'url')}`],
    ['google-oauth-secret', `GOCSPX-${n(28, 'url')}`],
    ['google-oauth-token', `ya29.a0${n(200, 'url')}`],
    ['npm-token', `npm_${n(36)}`],
    ['npm-token', `//registry.example.com/:_authToken=${uuid}`],
    ['stripe-key', `sk_live_${n(99)}`],
    ['stripe-key', `rk_test_${n(24)}`],
    ['stripe-webhook-secret', `whsec_${n(32)}`],
    ...['RSA ', 'EC ', 'OPENSSH ', 'ENCRYPTED ', ''].map((kind) => ['private-key', privateKey(seed, kind)]),
    ['connection-string', `postgres://app:${n(16)}@db.example.com:5432/app`],
    ['connection-string', `redis://:${n(20)}@10.0.0.5`],
    ['connection-string', `Server=db;Database=app;User Id=sa;Password=${n(16)};`],
    ['connection-string', `jdbc:postgresql://db/app?user=app&password=${n(16)}`],
    ['connection-string', `AccountName=app;AccountKey=${n(86, 'base64')}==`],
  ];
}

export function fakeSecret(pattern, seed) {
  return fakeSecrets(seed).find(([name]) => name === pattern)[1];
}
