/** `enabled` is the old name of `unrestricted`. */
export const NETWORK_MODES = ['restricted', 'proxy-only', 'unrestricted', 'enabled'] as const;
export type NetworkMode = (typeof NETWORK_MODES)[number];

export interface SandboxSettings {
  network?: NetworkMode;
  /** What passes the proxy without a question. */
  allow_hosts?: string[];
}

/** One entry of `allow_hosts`. */
export interface HostRule {
  /** In lower case. An IPv6 address keeps its brackets. */
  host: string;
  /** The rule is for the names below `host`, and not for `host` itself. */
  subdomains: boolean;
  ports: readonly number[];
}

export const HOST_RULE_FORMS =
  'a host such as "example.com", "*.example.com" or "localhost:8080", with no scheme or path';

const WEB_PORTS = [80, 443];
const HOST_RULE = /^(\*\.)?([^\s:/\\?#@*%[\]]+|\[[\da-f:.]+\])(?::(\d{1,5}))?$/i;

/** Null if the text has none of the accepted forms. Every spelling of a name or an address gives the same `host`. */
export function parseHostRule(text: string): HostRule | null {
  const [, wildcard, name, port] = HOST_RULE.exec(text) ?? [];
  if (!name || !URL.canParse(`http://${name}`)) return null;
  const host = new URL(`http://${name}`).hostname.replace(/\.$/, '');
  const isAddress = /^(\[.*|[\d.]+)$/.test(host);
  if (host.length > 253 || !(isAddress || /^[\w-]+(\.[\w-]+)*$/.test(host))) return null;
  if (wildcard && (isAddress || !host.includes('.'))) return null;
  if (port !== undefined && (Number(port) < 1 || Number(port) > 65535)) return null;
  return { host, subdomains: wildcard !== undefined, ports: port === undefined ? WEB_PORTS : [Number(port)] };
}
