import { visible } from '../base/text.ts';
import type { Opening, SignJob } from '../link/job.ts';
import { changeView, statementView } from './change-view.ts';
import { button, el, fill, linkButton, show } from './dom.ts';
import { holdersHere, passkeyObstacle, signStatement } from './passkey.ts';
import { readJob } from './reading.ts';
import { Setback, setbackNotice } from './setbacks.ts';
import { answerTerminal } from './terminal.ts';
import { wayBack } from './way-back.ts';

export function showSigning(job: SignJob, published?: Opening['published']): void {
  const { claims, terminal } = job;
  const [reading, holders] = [readJob(job), holdersHere(claims)];
  const obstacle = passkeyObstacle() ?? (holders.length > 0 ? null : new Setback('other-host', { claims }));
  const alert = el('div', { role: 'alert' });
  const panel = el('section', { class: 'card decision' });

  async function sign(): Promise<void> {
    fill(alert, null);
    try {
      const { name, file } = await signStatement(reading.bytes, holders);
      if (terminal) return await answerTerminal(terminal, { kind: 'signature', file });
      const heading = el('h2', {}, 'Signed. Now commit your signature');
      const lead = el('p', {}, `It counts for ${visible(name)} once it is on the branch.`);
      panel.classList.add('signed');
      fill(panel, [heading, lead, wayBack(claims, reading.id, name, file)], { focus: true });
    } catch (error) {
      fill(alert, setbackNotice(error));
    }
  }

  fill(panel, [
    el('h2', {}, 'Your approval'),
    el(
      'p',
      {},
      'Your signature covers the changes above and no other, and can be used once. ',
      !terminal && 'To decline, say so in the pull request and close this page.',
    ),
    obstacle && setbackNotice(obstacle),
    alert,
    el(
      'div',
      { class: 'actions' },
      !obstacle && button('Sign with your passkey', sign, 'primary'),
      published && linkButton(`Use a passkey for ${new URL(published.link).hostname}`, published.link),
      terminal && button('Decline', () => answerTerminal(terminal, { kind: 'declined' })),
      !terminal && linkButton('I have no passkey yet', location.pathname, { class: 'quiet', target: '_blank' }),
    ),
    statementView(reading),
  ]);
  show('Approve a rule change', [changeView(reading, claims), panel]);
}
