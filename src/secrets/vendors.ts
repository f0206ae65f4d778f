import { SecretPattern, WORD_START } from './pattern.ts';
import { isIdentifier, isPlaceholderKey } from './placeholders.ts';

// The tokens that are a vendor's prefix and then random text. Where a vendor states no length, the range is wide.

/** What the first characters after a prefix are. The prefilter has one expression for each, shared by all vendors. */
const ALNUM = '[a-zA-Z0-9]{16}';
const URL_SAFE = '[a-zA-Z0-9_.-]{16}';

type Row = [name: string, prefixes: string, start: string, rest: string];

const UUID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}';

const MODELS: Row[] = [
  ['openrouter-key', 'sk-or-v1-', ALNUM, '[0-9a-f]{64}'],
  ['deepseek-key', 'sk-', ALNUM, '[0-9a-f]{32}'],
  ['google-api-key', 'AQ.A', URL_SAFE, '[\\w-]{40,120}'],
  ['huggingface-token', 'hf_|api_org_', ALNUM, '[A-Za-z0-9]{34,40}'],
  ['groq-key', 'gsk_', ALNUM, '[A-Za-z0-9]{48,60}'],
  ['xai-key', 'xai-', ALNUM, '[A-Za-z0-9]{64,100}'],
  ['perplexity-key', 'pplx-', ALNUM, '[A-Za-z0-9]{40,64}'],
  ['replicate-token', 'r8_', ALNUM, '[A-Za-z0-9]{37}'],
  ['cerebras-key', 'csk-', ALNUM, '[a-z0-9]{40,56}'],
  ['nvidia-key', 'nvapi-', URL_SAFE, '[\\w-]{56,100}'],
  ['together-key', 'tgp_v1_', URL_SAFE, '[\\w-]{40,60}'],
  ['elevenlabs-key', 'sk_', ALNUM, '[0-9a-f]{48}'],
  ['langsmith-key', 'lsv2_pt_|lsv2_sk_', ALNUM, '[0-9a-f]{32}_[0-9a-f]{10}'],
  ['langfuse-key', 'sk-lf-', URL_SAFE, UUID],
  ['pinecone-key', 'pcsk_', URL_SAFE, '\\w{56,100}'],
  ['tavily-key', 'tvly-|tvly-dev-|tvly-prod-', ALNUM, '[A-Za-z0-9]{32,64}'],
  ['firecrawl-key', 'fc-', ALNUM, '[0-9a-f]{32}'],
  ['e2b-key', 'e2b_', ALNUM, '[0-9a-f]{40}'],
];

const CODE: Row[] = [
  [
    'gitlab-token',
    'glpat-|gloas-|gldt-|glrt-|glrtr-|glcbt-|glptt-|glft-|glimt-|glagent-|glsoat-|glffct-|GR1348941',
    URL_SAFE,
    '[\\w-]{20,300}(?:\\.[0-9a-z]{2}\\.[0-9a-z]{9}|\\.[0-9a-z]{9})?',
  ],
  ['pypi-token', 'pypi-Ag', URL_SAFE, '[\\w-]{80,2000}'],
  ['rubygems-key', 'rubygems_', ALNUM, '[0-9a-f]{48}'],
  ['nuget-key', 'oy2', ALNUM, '[a-z0-9]{43}'],
  ['clojars-token', 'CLOJARS_', ALNUM, '[0-9a-f]{60}'],
  ['jfrog-token', 'AKCp|cmVmdGtu', ALNUM, '[A-Za-z0-9]{56,72}'],
  ['docker-token', 'dckr_pat_|dckr_oat_', URL_SAFE, '[\\w-]{27,64}'],
  ['buildkite-token', 'bkua_|bkaa_|bkaj_|bkar_|bkct_', URL_SAFE, '[\\w.-]{40,1000}'],
  ['circleci-token', 'CCIPAT_|CCIPRJ_', ALNUM, '[A-Za-z0-9]{20,24}_[0-9a-f]{40}'],
  ['sonar-token', 'squ_|sqp_|sqa_', ALNUM, '[0-9a-f]{40}'],
  ['postman-key', 'PMAK-', ALNUM, '[0-9a-f]{24}-[0-9a-f]{34}'],
];

const HOSTING: Row[] = [
  ['aws-bedrock-key', 'ABSK|bedrock-api-key-', ALNUM, '[A-Za-z0-9+/]{80,3000}={0,2}'],
  ['alibaba-access-key', 'LTAI', ALNUM, '[A-Za-z0-9]{20}'],
  ['cloudflare-token', 'cfk_|cfut_|cfat_', ALNUM, '[A-Za-z0-9]{40,56}'],
  ['vercel-token', 'vcp_|vci_|vca_|vcr_|vck_', ALNUM, '[A-Za-z0-9]{24,80}'],
  ['netlify-token', 'nfp_|nfc_|nfo_|nfu_|nfb_', ALNUM, '[A-Za-z0-9]{36}'],
  ['digitalocean-token', 'dop_v1_|doo_v1_|dor_v1_', ALNUM, '[0-9a-f]{64}'],
  ['heroku-token', 'HRKU-', URL_SAFE, '[\\w-]{36,80}'],
  ['fly-token', 'fm2_', '[a-zA-Z0-9+/]{8}', '[A-Za-z0-9+/]{100,3000}={0,2}'],
  ['supabase-key', 'sb_secret_', URL_SAFE, '[\\w-]{31,48}'],
  ['supabase-key', 'sbp_|sbp_oauth_', ALNUM, '[0-9a-f]{40}'],
  ['planetscale-token', 'pscale_tkn_|pscale_pw_|pscale_oauth_', URL_SAFE, '[\\w-]{32,64}'],
  ['neon-key', 'napi_', ALNUM, '[a-z0-9]{60,68}'],
  ['databricks-token', 'dapi', ALNUM, '[0-9a-f]{32}'],
  ['pulumi-token', 'pul-', ALNUM, '[0-9a-f]{40}'],
  ['tailscale-key', 'tskey-', URL_SAFE, '[a-z]{3,8}-[A-Za-z0-9]{8,24}-[A-Za-z0-9]{20,64}'],
  ['vault-token', 'hvs.|hvb.|hvr.', URL_SAFE, '[\\w-]{24,1000}'],
  ['1password-token', 'ops_eyJ', ALNUM, '[\\w+/-]{100,2000}={0,2}'],
  [
    'doppler-token',
    'dp.ct.|dp.pt.|dp.st.|dp.sa.|dp.said.|dp.scim.|dp.audit.',
    URL_SAFE,
    '(?:[\\w-]{2,35}\\.)?[A-Za-z0-9]{40,44}',
  ],
  ['age-key', 'AGE-SECRET-KEY-1|AGE-SECRET-KEY-PQ-1', ALNUM, '[A-Z0-9]{58}'],
];

const SERVICES: Row[] = [
  ['google-oauth-token', '1//0', URL_SAFE, '[\\w-]{40,500}'],
  ['sendgrid-key', 'SG.', URL_SAFE, '[\\w-]{22}\\.[\\w-]{43}'],
  ['brevo-key', 'xkeysib-|xsmtpsib-', ALNUM, '[0-9a-f]{64}-[A-Za-z0-9]{16}'],
  ['resend-key', 're_', '[a-zA-Z0-9]{8}_[a-zA-Z0-9]{20}', '[A-Za-z0-9]{8}_[A-Za-z0-9]{24}'],
  ['shopify-token', 'shpat_|shpca_|shppa_|shpss_', ALNUM, '[0-9a-fA-F]{32}'],
  ['square-token', 'sq0atp-|sq0csp-', URL_SAFE, '[\\w-]{22,50}'],
  ['linear-key', 'lin_api_|lin_oauth_', ALNUM, '[A-Za-z0-9]{40,64}'],
  ['notion-token', 'ntn_', ALNUM, '[A-Za-z0-9]{40,56}'],
  ['atlassian-token', 'ATATT3|ATCTT3', URL_SAFE, '[\\w=-]{100,400}'],
  ['figma-token', 'figd_', URL_SAFE, '[\\w-]{36,60}'],
  ['sentry-token', 'sntryu_', ALNUM, '[0-9a-f]{64}'],
  ['sentry-token', 'sntrys_eyJ', ALNUM, '[A-Za-z0-9+/=]{40,400}_[A-Za-z0-9+/]{43}'],
  ['grafana-token', 'glsa_', ALNUM, '[A-Za-z0-9]{32}_[0-9a-f]{8}'],
  ['grafana-token', 'glc_eyJ|eyJrIjoi', ALNUM, '[A-Za-z0-9+/]{40,400}={0,2}'],
  ['new-relic-key', 'NRAK-', ALNUM, '[A-Z0-9]{27}'],
  ['dynatrace-token', 'dt0c01.|dt0s01.|dt0s16.', URL_SAFE, '[A-Z0-9]{8,24}\\.[A-Z0-9]{64}'],
  ['posthog-key', 'phx_', ALNUM, '[A-Za-z0-9]{40,56}'],
];

function isToken({ groups: { random = '' } = {} }: RegExpExecArray): boolean {
  return !isPlaceholderKey(random) && !isIdentifier(random);
}

// A prefix such as `ABSK` turns up by chance in encoded data, so it may not follow a `+` or `/` inside some.
const NOT_IN_DATA = '(?<![A-Za-z0-9+/]{8}[+/](?=[A-Za-z0-9]{12}))';

export const VENDOR_TOKENS: SecretPattern[] = [...MODELS, ...CODE, ...HOSTING, ...SERVICES].map(
  ([name, prefixes, start, rest]) => {
    const shape = `${WORD_START}${NOT_IN_DATA}(?:${prefixes.replaceAll('.', '\\.')})(?<random>${rest})(?![A-Za-z0-9])`;
    return new SecretPattern(name, prefixes, start, shape, isToken);
  },
);
