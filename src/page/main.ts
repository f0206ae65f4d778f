import { FRAGMENT, type Opening } from '../link/job.ts';
import { showEnrolment } from './enrol-screen.ts';
import { Setback, showSetback } from './setbacks.ts';
import { showSigning } from './sign-screen.ts';
import { answerTerminal, fetchOpening, hasSession, startSession } from './terminal.ts';
import { unpackJob } from './unpack.ts';

function open({ job, published }: Opening): void {
  if (published?.isOnlyWay) location.replace(published.link);
  else if (job.kind === 'sign') showSigning(job, published);
  else if (job.kind === 'enrol') showEnrolment(job);
  else throw new Setback('too-large', { claims: job.claims });
}

/** The page as a waiting command serves it. It takes its job from that command, and never from a link. */
async function startOnLoopback(fragment: string): Promise<void> {
  if (fragment.startsWith(FRAGMENT.token)) await startSession(fragment.slice(FRAGMENT.token.length));
  if (!hasSession()) throw new Setback('closed');
  if (!fragment.startsWith(FRAGMENT.answer)) return open(await fetchOpening());
  history.replaceState(null, '', '/');
  const json = Buffer.from(fragment.slice(FRAGMENT.answer.length), 'base64').toString();
  return answerTerminal(location.origin, JSON.parse(json));
}

async function start(): Promise<void> {
  if (window.top !== window.self) throw new Setback('framed');
  const fragment = location.hash.slice(1);
  if (document.documentElement.hasAttribute('data-loopback')) return startOnLoopback(fragment);
  return fragment ? open({ job: await unpackJob(fragment) }) : showEnrolment();
}

// A browser loads nothing when only the fragment changes, as when a second link is opened in the same tab.
window.addEventListener('hashchange', () => location.reload());
start().catch(showSetback);
