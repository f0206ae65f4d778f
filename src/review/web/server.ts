// Serves the review page on loopback for one job, and takes one answer back.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import * as v from 'valibot';
import { codeOf, messageOf } from '../../base/errors.ts';
import { MAX_CARRIER_BYTES } from '../../core/policy/limits.ts';
import { type Answer, answerSchema, FRAGMENT, type Opening, type Receipt } from '../../link/job.ts';
import { pageHtml } from './page-file.ts';

export const WAIT_MINUTES = 30;
const MAX_ANSWER_BYTES = 2 * MAX_CARRIER_BYTES;

const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "frame-ancestors 'none'",
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  connection: 'close',
};

export interface Errand<Result> {
  /** What the page is to do, given the origin that it is served on. */
  opening(origin: string): Opening;
  /** Called once the link works. */
  announce(link: string): void;
  /** Acts on the answer. The page shows the message, or the error that is thrown. */
  take(answer: Exclude<Answer, { kind: 'declined' }>): Promise<{ result: Result; message: string }>;
}

const newSecret = (): string => randomBytes(32).toString('hex');

function presents({ headers }: IncomingMessage, secret: string | null): boolean {
  const [given, expected] = [Buffer.from(headers.authorization ?? ''), Buffer.from(`Bearer ${secret}`)];
  return secret !== null && given.length === expected.length && timingSafeEqual(given, expected);
}

function send(response: ServerResponse, status: number, body: unknown = null): void {
  response.writeHead(status, { ...HEADERS, 'content-type': 'application/json' }).end(JSON.stringify(body));
}

async function answerIn(request: IncomingMessage): Promise<Answer | null> {
  if (!(Number(request.headers['content-length']) <= MAX_ANSWER_BYTES)) return null;
  try {
    return v.parse(answerSchema, JSON.parse(Buffer.concat(await request.toArray()).toString()));
  } catch {
    return null;
  }
}

/** The one copy of the page that may connect to where it came from. */
function loopbackHtml(): string {
  return pageHtml().replace('<html ', '<html data-loopback ').replace("connect-src 'none'", "connect-src 'self'");
}

/** Runs an errand on the page. Null if the person declines, or gives no answer in time. */
export async function runErrand<Result>(errand: Errand<Result>): Promise<Result | null> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const host = `localhost:${(server.address() as AddressInfo).port}`;
  const origin = `http://${host}`;
  let token: string | null = newSecret();
  let session: string | null = null;
  let timer: NodeJS.Timeout | undefined;

  async function conclude(answer: Answer, response: ServerResponse): Promise<Result | null> {
    const sent = once(response, 'close');
    const reply = async (receipt: Receipt): Promise<void> => {
      send(response, 200, receipt);
      await sent;
    };
    try {
      const { result, message } =
        answer.kind === 'declined' ? { result: null, message: '' } : await errand.take(answer);
      await reply({ status: 'accepted', message });
      return result;
    } catch (error) {
      await reply({ status: codeOf(error) === 'conflict' ? 'moved-on' : 'refused', message: messageOf(error) });
      throw error;
    }
  }

  try {
    const opening = errand.opening(origin);
    return await new Promise<Result | null>((resolve) => {
      timer = setTimeout(resolve, WAIT_MINUTES * 60_000, null);
      server.on('request', async (request, response) => {
        const { method, url, headers } = request;
        // Another site can point a name of its own at loopback, and the browser then sends that name.
        if (headers.host !== host) return send(response, 421);
        if (method === 'GET' && url === '/')
          return void response
            .writeHead(200, { ...HEADERS, 'content-type': 'text/html; charset=utf-8' })
            .end(loopbackHtml());
        if (method !== 'POST' || headers.origin !== origin) return send(response, 403);
        if (url === '/session' && presents(request, token)) {
          [token, session] = [null, newSecret()];
          return send(response, 200, session);
        }
        if (!presents(request, session)) return send(response, 403);
        if (url === '/job') return send(response, 200, opening);
        const answer = url === '/answer' ? await answerIn(request) : null;
        if (!answer || session === null) return send(response, 400);
        session = null;
        clearTimeout(timer);
        resolve(conclude(answer, response));
      });
      errand.announce(`${origin}/#${FRAGMENT.token}${token}`);
    });
  } finally {
    clearTimeout(timer);
    server.close();
    server.closeAllConnections();
  }
}
