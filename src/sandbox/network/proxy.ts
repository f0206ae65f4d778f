import { setMaxListeners } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { codeOf, messageOf } from '../../base/errors.ts';
import type { Address } from '../protocol.ts';
import { dial } from './dial.ts';
import { labelOf, parseAddress } from './hosts.ts';

interface Refusal {
  status: number;
  text: string;
}

/** Headers about one connection, which a proxy doesn't pass on. */
const HOP_HEADERS = /^(connection|keep-alive|proxy-.*|host)$/i;

function endToEnd(rawHeaders: readonly string[]): string[] {
  return rawHeaders.filter((_, index) => !HOP_HEADERS.test(rawHeaders[index - (index % 2)] ?? ''));
}

/** Carries bytes both ways. Each side may finish sending before the other. */
function splice(one: Duplex, other: Duplex): void {
  for (const [from, to] of [[one, other] as const, [other, one] as const]) {
    from.pipe(to);
    from.on('error', () => to.destroy());
  }
}

/** An HTTP proxy, for plain requests and CONNECT. It reads nothing of a tunnel. */
export class HttpProxy {
  readonly #admits: (address: Address) => Promise<boolean>;
  readonly #env: NodeJS.ProcessEnv;
  readonly #closing = new AbortController();
  readonly #sockets = new Set<Socket>();
  // A request may wait for a person for as long as it takes.
  readonly #server = createServer({ requestTimeout: 0 })
    .on('request', (incoming, response) => void this.#relay(incoming, response))
    .on('connect', (incoming, client, head) => void this.#tunnel(incoming.url ?? '', client, head));

  constructor(admits: (address: Address) => Promise<boolean>, env: NodeJS.ProcessEnv) {
    this.#admits = admits;
    this.#env = env;
    setMaxListeners(0, this.#closing.signal);
  }

  serve(client: Socket): void {
    this.#server.emit('connection', this.#track(client));
  }

  /** Joins a client to one server, whatever they speak. */
  async forward(client: Socket, address: Address): Promise<void> {
    this.#track(client);
    const server = await this.#reach(address);
    if ('status' in server) client.destroy();
    else splice(client, server);
  }

  close(): void {
    this.#closing.abort();
    for (const socket of this.#sockets) socket.destroy();
  }

  #track(socket: Socket): Socket {
    this.#sockets.add(socket);
    socket.on('error', () => socket.destroy()).on('close', () => this.#sockets.delete(socket));
    return this.#closing.signal.aborted ? socket.destroy() : socket;
  }

  async #reach(address: Address | null): Promise<Socket | Refusal> {
    if (!address) return { status: 400, text: 'ruleseal: this is a proxy, and the request names no host and port.\n' };
    const label = labelOf(address);
    if (!(await this.#admits(address))) {
      const text = `ruleseal refused the connection to ${label}: sandbox.allow_hosts does not list it, and no person allowed it. Ask the person you work for.\n`;
      return { status: 403, text };
    }
    try {
      return this.#track(await dial(address, this.#env, this.#closing.signal));
    } catch (error) {
      return { status: 502, text: `ruleseal could not reach ${label}: ${messageOf(error) || codeOf(error)}\n` };
    }
  }

  async #tunnel(target: string, client: Duplex, head: Buffer): Promise<void> {
    const server = await this.#reach(parseAddress(target));
    if ('status' in server) {
      const { status, text } = server;
      const length = Buffer.byteLength(text);
      client.resume().end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nContent-Length: ${length}\r\n\r\n${text}`);
      return;
    }
    if (client.destroyed) return void server.destroy();
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    server.write(head);
    splice(client, server);
  }

  async #relay(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const target = incoming.url ?? '';
    const url = /^http:\/\//i.test(target) && URL.canParse(target) ? new URL(target) : null;
    const server = await this.#reach(url && parseAddress(`${url.hostname}:${url.port || 80}`));
    if ('status' in server) return void response.writeHead(server.status).end(server.text);
    response.on('close', () => server.destroy());
    const fail = (): void => void response.destroy();
    try {
      // The Host header is the address that was judged, whatever the client wrote.
      const headers = ['Host', url?.host ?? '', ...endToEnd(incoming.rawHeaders), 'Connection', 'close'];
      const path = target.replace(/^http:\/\/[^/?#]*\/?/i, '/');
      const options = { createConnection: () => server, method: incoming.method, path, headers: headers as never };
      const outgoing = request(options).on('error', fail);
      outgoing.on('response', (answer) => {
        if ((answer.statusCode ?? 0) < 100) return fail();
        response.writeHead(answer.statusCode ?? 502, endToEnd(answer.rawHeaders)).flushHeaders();
        pipeline(answer, response, () => {});
      });
      incoming.pipe(outgoing);
    } catch {
      fail();
    }
  }
}
