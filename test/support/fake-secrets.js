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
  upper: UPPER + DIGITS,
  lower: UPPER.toLowerCase() + DIGITS,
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

export function supabaseKey(role, seed = 0) {
  const parts = [
    { alg: 'HS256', typ: 'JWT' },
    { iss: 'supabase', ref: noise(seed, 20, 'lower'), role },
  ];
  return [...parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')), noise(seed, 43, 'url')].join(
    '.',
  );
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
    ['connection-string', `Password=${n(16)};User ID=sa;Data Source=db`],
    ['connection-string', `host=db.acme.io user=app password=${n(16)} dbname=app`],
    ['connection-string', `password=${n(16)} host=db.acme.io`],
    ['connection-string', `app:${n(16)}@tcp(db.acme.io:3306)/app`],
    ['connection-string', `jdbc:oracle:thin:app/${n(16)}@//db.acme.io:1521/app`],
    [
      'private-key',
      [
        `PuTTY-User-Key-File-${3}: ssh-ed25519`,
        'Public-Lines: 1',
        n(64),
        'Private-Lines: 1',
        n(48, 'base64'),
        `Private-MAC: ${n(64, 'hex')}`,
      ].join('\n'),
    ],
    ['openai-key', `sk-service-ci-${n(48)}`],
    ['openrouter-key', `sk-or-v1-${n(64, 'hex')}`],
    ['deepseek-key', `sk-${n(32, 'hex')}`],
    ['google-api-key', `AQ.Ab8${n(47, 'url')}`],
    ['google-oauth-token', `1//0${n(99, 'url')}`],
    ['huggingface-token', `hf_${n(34)}`],
    ['groq-key', `gsk_${n(52)}`],
    ['xai-key', `xai-${n(80)}`],
    ['perplexity-key', `pplx-${n(48)}`],
    ['replicate-token', `r8_${n(37)}`],
    ['cerebras-key', `csk-${n(48, 'lower')}`],
    ['nvidia-key', `nvapi-${n(64, 'url')}`],
    ['together-key', `tgp_v1_${n(43, 'url')}`],
    ['elevenlabs-key', `sk_${n(48, 'hex')}`],
    ['langsmith-key', `lsv2_pt_${n(32, 'hex')}_${n(10, 'hex')}`],
    ['langfuse-key', `sk-lf-${uuid}`],
    ['pinecone-key', `pcsk_${n(6)}_${n(63)}`],
    ['tavily-key', `tvly-dev-${n(32)}`],
    ['firecrawl-key', `fc-${n(32, 'hex')}`],
    ['e2b-key', `e2b_${n(40, 'hex')}`],
    ['gitlab-token', `glpat-${n(20, 'url')}`],
    ['gitlab-token', `glrt-${n(50, 'url')}.01.${n(9, 'lower')}`],
    ['gitlab-token', `glcbt-64_${n(20, 'url')}`],
    ['pypi-token', `pypi-AgEIcHlwaS5vcmc${n(150, 'url')}`],
    ['rubygems-key', `rubygems_${n(48, 'hex')}`],
    ['nuget-key', `oy2${n(43, 'lower')}`],
    ['clojars-token', `CLOJARS_${n(60, 'hex')}`],
    ['jfrog-token', `AKCp${n(69)}`],
    ['docker-token', `dckr_pat_${n(27, 'url')}`],
    ['buildkite-token', `bkua_${n(53)}`],
    ['circleci-token', `CCIPAT_${n(22)}_${n(40, 'hex')}`],
    ['sonar-token', `squ_${n(40, 'hex')}`],
    ['postman-key', `PMAK-${n(24, 'hex')}-${n(34, 'hex')}`],
    ['aws-bedrock-key', `ABSKQmVkcm9ja0FQSUtleS${n(108, 'base64')}==`],
    ['aws-bedrock-key', `bedrock-api-key-YmVkcm9jay5hbWF6b25hd3M${n(1200, 'base64')}`],
    ['aws-session-token', `aws_session_token = ${n(800, 'base64')}`],
    ['azure-client-secret', `${n(3)}8Q~${n(34, 'url')}`],
    ['alibaba-access-key', `LTAI${n(20)}`],
    ['cloudflare-token', `cfut_${n(40)}${n(8, 'hex')}`],
    ['vercel-token', `vcp_${n(56)}`],
    ['netlify-token', `nfp_${n(36)}`],
    ['digitalocean-token', `dop_v1_${n(64, 'hex')}`],
    ['heroku-token', `HRKU-AA${n(58, 'url')}`],
    ['fly-token', `fm2_${n(300, 'base64')}`],
    ['supabase-key', `sb_secret_${n(22)}_${n(8)}`],
    ['supabase-key', `sbp_${n(40, 'hex')}`],
    ['planetscale-token', `pscale_pw_${n(43, 'url')}`],
    ['neon-key', `napi_${n(64, 'lower')}`],
    ['databricks-token', `dapi${n(32, 'hex')}`],
    ['pulumi-token', `pul-${n(40, 'hex')}`],
    ['terraform-token', `${n(14)}.atlasv1.${n(67)}`],
    ['tailscale-key', `tskey-auth-${n(12)}CNTRL-${n(32)}`],
    ['vault-token', `hvs.${n(90, 'url')}`],
    ['1password-token', `ops_eyJ${n(600)}`],
    ['doppler-token', `dp.pt.${n(43)}`],
    ['age-key', `AGE-SECRET-KEY-1${n(58, 'upper')}`],
    ['slack-token', `xoxc-${n(12, 'digits')}-${n(13, 'digits')}-${n(11, 'digits')}-${n(64, 'hex')}`],
    ['slack-token', `xoxd-${n(120, 'base64')}`],
    ['discord-webhook', `https://discord.com/api/webhooks/${n(19, 'digits')}/${n(68, 'url')}`],
    ['telegram-token', `${n(10, 'digits')}:AA${n(33, 'url')}`],
    ['sendgrid-key', `SG.${n(22, 'url')}.${n(43, 'url')}`],
    ['mailchimp-key', `${n(32, 'hex')}-us14`],
    ['brevo-key', `xkeysib-${n(64, 'hex')}-${n(16)}`],
    ['resend-key', `re_${n(8)}_${n(24)}`],
    ['shopify-token', `shpat_${n(32, 'hex')}`],
    ['square-token', `sq0csp-${n(43, 'url')}`],
    ['linear-key', `lin_api_${n(40)}`],
    ['notion-token', `ntn_${n(11, 'digits')}${n(35)}`],
    ['atlassian-token', `ATATT3xFfGF0${n(171, 'url')}=${n(8, 'upper')}`],
    ['figma-token', `figd_${n(40, 'url')}`],
    ['sentry-token', `sntryu_${n(64, 'hex')}`],
    ['sentry-token', `sntrys_eyJ${n(120)}_${n(43, 'base64')}`],
    ['grafana-token', `glsa_${n(32)}_${n(8, 'hex')}`],
    ['grafana-token', `glc_eyJ${n(120)}`],
    ['new-relic-key', `NRAK-${n(27, 'upper')}`],
    ['dynatrace-token', `dt0c01.${n(24, 'upper')}.${n(64, 'upper')}`],
    ['posthog-key', `phx_${n(47)}`],
    ['supabase-key', supabaseKey('service_role', seed)],
  ];
}

export function fakeSecret(pattern, seed) {
  return fakeSecrets(seed).find(([name]) => name === pattern)[1];
}
