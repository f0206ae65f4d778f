// Every way in which the page cannot go on, each with what to do next.
import { visible } from '../base/text.ts';
import type { Claims } from '../link/job.ts';
import { type Child, el, prose, show } from './dom.ts';

const SETBACKS = {
  framed: [
    'This page does not work inside a frame',
    'Another site could cover what you sign. Open the link in a tab of its own.',
  ],
  damaged: [
    'This link is cut short or damaged',
    'Mail and chat often break long links. Open it again from the check of the pull request, or ask for a new one.',
  ],
  newer: [
    'This link needs a newer page',
    'Ask whoever published this page to run `git ruleseal page` again, and to publish the new file.',
  ],
  forged: [
    'This link does not show what it asks you to sign',
    'Do not approve it. Open the link from the check of the pull request, and tell a maintainer where this one came from.',
  ],
  huge: [
    'This link unpacks to more than the page accepts',
    'ruleseal makes no such link, so nothing was opened. Use the link from the check of the pull request.',
  ],
  'too-large': [
    'This change is too large for a link',
    'Check out its branch in a clone and run `%command --web`, or ask its author to split the change.',
  ],
  'too-long': [
    'This change is too long to read here',
    'Check out its branch in a clone and run `%command` with an SSH key, or ask its author to split the change.',
  ],
  'no-passkeys': [
    'This browser cannot use passkeys',
    'Open the same link in a current Chrome, Edge, Firefox or Safari. A browser inside another app often has no passkeys.',
  ],
  'bad-address': [
    'Passkeys do not work at this address',
    'They need https and a host name, or localhost. Ask whoever published this page for its proper address.',
  ],
  cancelled: [
    'The passkey prompt was closed',
    'Nothing was saved. Try again, and confirm with your fingerprint, face or PIN. If this device has no passkey, choose your phone in the prompt.',
  ],
  unusable: ['That passkey cannot be used', 'Try again, with a passkey that checks your fingerprint, face or PIN.'],
  stranger: [
    "That passkey is not an approver's",
    'Try again, and choose another. A new passkey counts once an approver has added it, and that change has been merged.',
  ],
  'other-host': [
    'No approver has a passkey for this page',
    'A passkey works only on the host where it was made. With an SSH key, check out the branch and run `%command`.',
  ],
  'moved-on': [
    'The change has moved on',
    'It is no longer the one that you read, so your signature was not saved. Run the command again, and read the new version.',
  ],
  refused: ['ruleseal did not accept that', 'Nothing was saved. Your terminal says what to do next.'],
  closed: [
    'The command is no longer waiting for this page',
    'Its link works once, while the command runs. Run it again in your terminal. If you did not open this link before, another program did.',
  ],
  failed: ['Something went wrong', 'Nothing was signed. Reload the page, or review the change in a terminal.'],
} as const;

export class Setback extends Error {
  readonly kind: keyof typeof SETBACKS;
  readonly claims: Claims | undefined;

  constructor(kind: Setback['kind'], { cause = '', claims }: { cause?: string; claims?: Claims } = {}) {
    super(cause);
    this.kind = kind;
    this.claims = claims;
  }
}

function wordsFor(error: unknown): { title: string; body: Child } {
  const { kind, message, claims } = error instanceof Setback ? error : new Setback('failed', { cause: String(error) });
  const [title, next] = SETBACKS[kind];
  // The command is put together here, so that a link cannot suggest one of its own.
  const command = claims?.proposal ? `git ruleseal review ${claims.proposal.slice(0, 8)}` : 'git ruleseal approve';
  const cause = message && el('p', { class: 'muted' }, visible(message));
  return { title, body: [el('p', {}, prose(next.replace('%command', command))), cause] };
}

/** For a setback after which the page is still of use. */
export function setbackNotice(error: unknown): HTMLElement {
  const { title, body } = wordsFor(error);
  return el('div', { class: 'notice warning' }, el('p', { class: 'title' }, title), body);
}

export function showSetback(error: unknown): void {
  const { title, body } = wordsFor(error);
  show(title, el('section', { class: 'card ending stop' }, el('h1', {}, title), body), { focus: true });
}

export function showEnding(title: string, style: 'done' | 'neutral', ...content: Child[]): void {
  show(title, el('section', { class: `card ending ${style}` }, el('h1', {}, title), content), { focus: true });
}
