// Talks to the command that serves this page on loopback. Only that copy of the page is allowed to connect.
import { base64Url } from '../core/ssh/wire.ts';
import { type Answer, FRAGMENT, type Opening, type Receipt } from '../link/job.ts';
import { el } from './dom.ts';
import { Setback, showEnding, showSetback } from './setbacks.ts';

const SESSION = 'ruleseal-session';

const ENDINGS = { signature: 'Signed', passkey: 'Your passkey is ready', declined: 'Nothing was signed' };

export const hasSession = (): boolean => sessionStorage.getItem(SESSION) !== null;

async function post<Reply>(path: string, secret: string | null, body = ''): Promise<Reply> {
  const request = { method: 'POST', headers: { authorization: `Bearer ${secret}` }, body };
  const response = await fetch(path, request).catch(() => null);
  if (!response?.ok) throw new Setback('closed');
  return response.json();
}

/** Trades the token, which has been on a command line, for a secret that only this tab has. */
export async function startSession(token: string): Promise<void> {
  history.replaceState(null, '', '/');
  sessionStorage.setItem(SESSION, await post<string>('/session', token));
}

export const fetchOpening = (): Promise<Opening> => post('/job', sessionStorage.getItem(SESSION));

/** Hands the answer to the waiting command. A published page may not connect, so it sends the tab back to `origin`. */
export async function answerTerminal(origin: string, answer: Answer): Promise<void> {
  const json = JSON.stringify(answer);
  if (origin !== location.origin)
    return location.assign(`${origin}/#${FRAGMENT.answer}${base64Url(Buffer.from(json))}`);
  try {
    const { status, message } = await post<Receipt>('/answer', sessionStorage.getItem(SESSION), json);
    if (status !== 'accepted') throw new Setback(status, { cause: status === 'refused' ? message : '' });
    const next = el('p', { class: 'muted' }, 'You can close this tab, and go back to your terminal.');
    showEnding(
      ENDINGS[answer.kind],
      answer.kind === 'declined' ? 'neutral' : 'done',
      message && el('p', {}, message),
      next,
    );
  } catch (error) {
    showSetback(error);
  }
}
