import { messageOf } from '../base/errors.ts';
import { shellQuote, visible } from '../base/text.ts';
import { SIGNERS_PATH } from '../core/policy/layout.ts';
import { checkApproverName, formatSigner } from '../core/ssh/allowed-signers.ts';
import { formatPublicKey, type PublicKey } from '../core/ssh/public-key.ts';
import { button, code, copyable, el, fill, show } from './dom.ts';
import { createPasskey, passkeyObstacle } from './passkey.ts';
import { setbackNotice, showEnding } from './setbacks.ts';
import { answerTerminal } from './terminal.ts';

function showPublicLine(name: string, key: PublicKey): void {
  const { field, copy } = copyable('Your public line', formatSigner(name, key), 5);
  showEnding(
    'Your passkey is ready',
    'done',
    el('p', {}, 'Send this line to an approver. It holds no secret.'),
    field,
    el('div', { class: 'actions' }, copy),
    el('p', {}, 'They add it to ', code(SIGNERS_PATH), ', or run this, and sign the change:'),
    el('pre', {}, `git ruleseal approvers add ${shellQuote(name)} --key '${formatPublicKey(key)}'`),
    el('p', { class: 'muted' }, 'Before they sign, confirm its fingerprint with them: ', code(key.fingerprint)),
  );
}

/** Makes a passkey: for the waiting command that named its holder, or for a visitor who hands its line over. */
export function showEnrolment({
  name = '',
  project,
  terminal,
}: {
  name?: string;
  project?: string;
  terminal?: string;
} = {}): void {
  const obstacle = passkeyObstacle();
  const alert = el('div', { role: 'alert', id: 'fault' });
  const input = el('input', { autocomplete: 'email', autocapitalize: 'none', 'aria-describedby': 'fault' });

  async function enrol(): Promise<void> {
    const holder = terminal ? name : input.value.trim();
    fill(alert, null);
    try {
      checkApproverName(holder);
    } catch (error) {
      fill(alert, el('p', { class: 'notice warning' }, `That name cannot be used: ${messageOf(error)}.`));
      return input.focus();
    }
    try {
      // Each project's `init` makes a passkey for the same host and name, and the browser lists them all by this label.
      const key = await createPasskey(project ? `${holder} (${visible(project)})` : holder);
      if (terminal) await answerTerminal(terminal, { kind: 'passkey', key: formatPublicKey(key) });
      else showPublicLine(holder, key);
    } catch (error) {
      fill(alert, setbackNotice(error));
    }
  }

  const create = button('Make a passkey', enrol, 'primary');
  input.addEventListener('keydown', ({ key }) => key === 'Enter' && create.click());
  show('Become an approver', [
    el('h1', {}, 'Become an approver'),
    el(
      'p',
      { class: 'lead' },
      "Every change to a coding agent's rules needs an approver's signature. ",
      'A passkey signs with your fingerprint, face or PIN, which an agent cannot give.',
    ),
    el(
      'section',
      { class: 'card decision' },
      el('h2', {}, terminal ? `A passkey for ${visible(name)}` : 'Your passkey'),
      el('p', {}, 'It will work only on ', code(location.hostname), '. Its secret half never reaches this page.'),
      !terminal && !obstacle && el('label', { class: 'field' }, el('span', {}, 'Your email address or name'), input),
      obstacle && setbackNotice(obstacle),
      alert,
      el(
        'div',
        { class: 'actions' },
        !obstacle && create,
        terminal && button('Cancel', () => answerTerminal(terminal, { kind: 'declined' })),
      ),
    ),
    !terminal &&
      el('p', { class: 'muted' }, 'Here to review a change? Follow the link in the check of its pull request.'),
  ]);
}
