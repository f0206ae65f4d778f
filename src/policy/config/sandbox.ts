export const NETWORK_MODES = ['restricted', 'proxy-only', 'unrestricted', 'enabled'] as const;

export interface SandboxSettings {
  network?: (typeof NETWORK_MODES)[number];
  /** What passes the proxy without a question. */
  allow_hosts?: string[];
}
