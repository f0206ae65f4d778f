import { type HostRule, parseHostRule } from '../../core/policy/config/sandbox.ts';
import { type Address, PROXY_PORT } from '../protocol.ts';

export const labelOf = ({ host, port }: Address): string => `${host}:${port}`;

/** The one spelling of a `host:port` that a client sent; null if it is none. */
export function parseAddress(text: string): Address | null {
  const rule = parseHostRule(text);
  const [port, another] = rule?.ports ?? [];
  return rule && !rule.subdomains && port && !another ? { host: rule.host, port } : null;
}

export function isListed({ host, port }: Address, rules: readonly HostRule[]): boolean {
  return rules.some(
    (rule) => rule.ports.includes(port) && (rule.subdomains ? host.endsWith(`.${rule.host}`) : host === rule.host),
  );
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(host);
}

/** The host as a socket takes it. */
export function bareHost(host: string): string {
  return host.replace(/^\[|\]$/g, '');
}

/** The address of the sandbox's loopback that stands for a listed server on the machine's. */
export function insideAddress({ host, port }: Address): Address {
  return { host: host === 'localhost' ? '127.0.0.1' : bareHost(host), port };
}

/** The listed servers on the machine's loopback. Clients don't use a proxy for those, so their ports are forwarded. */
export function forwardedServers(rules: readonly HostRule[]): Address[] {
  return rules
    .filter(({ host }) => isLoopback(host))
    .flatMap(({ host, ports }) => ports.map((port) => ({ host, port })));
}

/** The proxy's address, then those of the forwarded ports. */
export function listenAddresses(rules: readonly HostRule[]): Address[] {
  return [{ host: '127.0.0.1', port: PROXY_PORT }, ...forwardedServers(rules).map(insideAddress)];
}
