import { lookup } from 'node:dns';
import { once } from 'node:events';
import { request } from 'node:http';
import { BlockList, connect, type LookupFunction, type Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { Address } from '../protocol.ts';
import { bareHost, isLoopback, labelOf } from './hosts.ts';

/** True for this machine's own addresses, and for link-local ones, where clouds serve credentials. */
export function isLocalAddress(address: string): boolean {
  const local = new BlockList();
  const familyOf = (text: string) => (text.includes(':') ? 'ipv6' : 'ipv4');
  for (const range of ['0.0.0.0/8', '127.0.0.0/8', '169.254.0.0/16', '::/127', 'fe80::/10', 'fd00:ec2::/32']) {
    const [network = '', bits] = range.split('/');
    local.addSubnet(network, Number(bits), familyOf(network));
  }
  for (const own of Object.values(networkInterfaces()).flat())
    if (own) local.addAddress(own.address, familyOf(own.address));
  return local.check(address, familyOf(address));
}

/** Whoever controls a name chooses its address, so allowing a name must not open this machine's own services. */
export function remoteOnly(resolve: typeof lookup = lookup): LookupFunction {
  return (name, options, done) => {
    resolve(name, { ...options, all: true }, (error, found) => {
      const remote = error ? [] : found.filter(({ address }) => !isLocalAddress(address));
      const [first] = remote;
      if (!first) done(error ?? new Error(`${name} resolves to a local address, which must be listed itself`), '', 0);
      else if (options.all) done(null, remote);
      else done(null, first.address, first.family);
    });
  };
}

/** The HTTP proxy that this machine's own environment names for an address. */
function upstreamFor({ host, port }: Address, env: NodeJS.ProcessEnv): URL | null {
  const setting = port === 80 ? (env.http_proxy ?? env.HTTP_PROXY) : (env.https_proxy ?? env.HTTPS_PROXY);
  const exceptions = (env.no_proxy ?? env.NO_PROXY ?? '').toLowerCase().split(/[\s,]+/);
  const isExcepted = exceptions.some((name) => name === '*' || `.${host}`.endsWith(`.${name.replace(/^\*?\./, '')}`));
  if (!setting || isExcepted || isLoopback(host)) return null;
  const url = setting.includes('://') ? setting : `http://${setting}`;
  if (url.startsWith('http://') && URL.canParse(url)) return new URL(url);
  throw new Error('the proxy that this machine’s environment names is not an http:// proxy');
}

async function tunnel(upstream: URL, address: Address): Promise<Socket> {
  const login = Buffer.from(decodeURIComponent(`${upstream.username}:${upstream.password}`)).toString('base64');
  const asking = request({
    host: bareHost(upstream.hostname),
    port: upstream.port || 80,
    method: 'CONNECT',
    path: labelOf(address),
    headers: { host: labelOf(address), ...(upstream.username ? { 'proxy-authorization': `Basic ${login}` } : {}) },
    agent: false,
  });
  const [response, socket, head] = await once(asking.end(), 'connect');
  socket.unshift(head);
  if (response.statusCode === 200) return socket;
  socket.destroy();
  throw new Error(`this machine’s own proxy answered ${response.statusCode}`);
}

/** Connects to an address that has been allowed. No name is looked up before then: a query could carry data out. */
export async function dial(address: Address, env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<Socket> {
  const upstream = upstreamFor(address, env);
  if (upstream) return tunnel(upstream, address);
  const { host, port } = address;
  const resolver = host === 'localhost' ? lookup : remoteOnly();
  const socket = connect({ host: bareHost(host), port, allowHalfOpen: true, noDelay: true, lookup: resolver });
  try {
    await once(socket, 'connect', { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}
