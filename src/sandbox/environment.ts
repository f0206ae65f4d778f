import { PROXY_PORT } from './protocol.ts';

/** The addresses of sockets that the sandbox closes, and cloud credentials. */
const WITHHELD = `
  SSH_AUTH_SOCK SSH_AGENT_PID GPG_AGENT_INFO DBUS_SESSION_BUS_ADDRESS TMUX TMUX_PANE STY
  AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AWS_SECURITY_TOKEN AWS_CONTAINER_AUTHORIZATION_TOKEN
  AZURE_CLIENT_SECRET AZURE_CLIENT_CERTIFICATE_PASSWORD AZURE_STORAGE_KEY ARM_CLIENT_SECRET ARM_ACCESS_KEY
  CLOUDSDK_AUTH_ACCESS_TOKEN GOOGLE_OAUTH_ACCESS_TOKEN GOOGLE_CREDENTIALS DIGITALOCEAN_ACCESS_TOKEN VAULT_TOKEN
`
  .trim()
  .split(/\s+/);

function proxyVariables(): NodeJS.ProcessEnv {
  const proxy = `http://127.0.0.1:${PROXY_PORT}`;
  // Loopback is the sandbox's own, where the command's servers listen.
  const lower = { http_proxy: proxy, https_proxy: proxy, all_proxy: proxy, no_proxy: 'localhost,127.0.0.1,::1' };
  const upper = Object.fromEntries(Object.entries(lower).map(([name, value]) => [name.toUpperCase(), value]));
  // npm cannot note in here that it has looked for an update, so every `npm test` would ask for the network.
  return { ...lower, ...upper, NODE_USE_ENV_PROXY: '1', npm_config_update_notifier: 'false' };
}

/** What the command starts with. */
export function commandEnvironment(
  env: NodeJS.ProcessEnv,
  { kept, proxied }: { kept: readonly string[]; proxied: boolean },
): NodeJS.ProcessEnv {
  const passed = Object.entries(env).filter(([name]) => kept.includes(name) || !WITHHELD.includes(name));
  return { ...Object.fromEntries(passed), TMPDIR: '/tmp', ...(proxied ? proxyVariables() : {}) };
}
