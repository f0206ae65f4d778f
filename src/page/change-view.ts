// What there is to read before signing. The link's claims stand apart from what the signature covers.
import { count, visible, visibleLines } from '../base/text.ts';
import type { Check } from '../checks/check.ts';
import { describeCheck } from '../checks/describe.ts';
import type { Callout } from '../diff/content-diff.ts';
import type { Claims } from '../link/job.ts';
import { fileView } from './diff-view.ts';
import { type Child, code, el, prose } from './dom.ts';
import type { CheckChange, Reading } from './reading.ts';

const OLD_AFTER_DAYS = 14;
const DAY_MS = 24 * 3600 * 1000;

const TOPICS: Record<Callout['code'], string> = {
  'rule-removed': 'Rule removed',
  'rule-softened': 'Rule loosened',
  'rule-reworded': 'Rule reworded',
  'hidden-character': 'Hidden text',
  'hidden-comment': 'Hidden text',
  lookalike: 'Look-alike letters',
  approvers: 'Who signs',
  policy: 'Setting',
  unprotected: 'Protection ends',
  'not-shown': 'Not shown',
};

function facts(rows: Array<[label: string, value: Child]>): HTMLElement {
  const row = ([label, value]: [string, Child]) => value && el('div', {}, el('dt', {}, label), el('dd', {}, value));
  return el('dl', { class: 'facts' }, rows.map(row));
}

const part = (title: string, ...content: Child[]): HTMLElement => el('section', {}, el('h2', {}, title), content);

function claimsView({ repository, branch, author, signedBy, needs }: Claims): HTMLElement {
  const needed = needs.map(({ more, from }) => `${count(more, 'signature')}${from ? ` from ${from.join(', ')}` : ''}`);
  return el(
    'section',
    { class: 'claims' },
    el('h2', {}, "The requester's claims", el('span', {}, ' · this page cannot check them')),
    facts([
      ['Repository', repository && visible(repository)],
      ['Branch', branch && visible(branch)],
      ['From', author && visible(author)],
      ['Signed so far', visible(signedBy.join(', ')) || 'Nobody'],
      ['Still needs', visible(needed.join(', and '))],
    ]),
  );
}

/** The page asks no server, so it knows of a newer version only from the link itself, or suspects one from its age. */
function ageNotice({ statement }: Reading, { hasMovedOn }: Claims): Child {
  const days = Math.floor((Date.now() - Date.parse(statement.created)) / DAY_MS);
  const notice = (title: string, text: string) =>
    el('div', { class: 'notice info' }, el('p', { class: 'title' }, title), el('p', {}, text));
  if (hasMovedOn)
    return notice(
      'This change has moved on since it was signed',
      'According to the link, an earlier version was signed. That does not count for this one: read it, and sign again.',
    );
  return (
    days > OLD_AFTER_DAYS &&
    notice(
      `This request is ${days} days old`,
      'The change may have moved on. The latest check of the pull request has the current link.',
    )
  );
}

function calloutsView({ diffs, statement: { supersedes } }: Reading): Child {
  const item = (topic: string, ...text: Child[]) => el('li', {}, el('strong', {}, topic), el('span', {}, text));
  const items = [
    ...diffs.flatMap(({ path, callouts }) =>
      callouts.map(({ code: kind, message }) => item(TOPICS[kind], code(visible(path)), ` ${visible(message)}`)),
    ),
    ...supersedes.map((id) => item('Withdrawal', 'The approval ', code(id.slice(0, 8)), ' can no longer be used')),
  ];
  return items.length > 0 && part('Look closely', el('ul', { class: 'callouts' }, items));
}

function checkView({ path, before, after }: CheckChange): HTMLElement {
  const words = (check: Check | null): Child => check && prose(visible(describeCheck(check)));
  const { rule = '' } = after ?? before ?? {};
  return el(
    'li',
    { class: 'card' },
    el(
      'p',
      {},
      el('span', { class: 'tag' }, after ? (before ? 'changed' : 'new') : 'removed'),
      ' ',
      code(visible(path)),
    ),
    facts([
      ['Before', words(before)],
      [before ? 'After' : 'Effect', words(after) ?? 'Stops nothing.'],
      ['It quotes', el('q', {}, visible(rule))],
    ]),
  );
}

export function changeView(reading: Reading, claims: Claims): Child {
  const { statement, diffs, checks } = reading;
  return [
    el('h1', {}, diffs.length > 0 ? `Approve a change to ${count(diffs.length, 'rule file')}` : 'Approve a withdrawal'),
    el(
      'figure',
      { class: 'reason' },
      el('blockquote', {}, visibleLines(statement.reason) || 'No reason was given.'),
      el('figcaption', {}, "The requester's reason. It goes on record with your signature."),
    ),
    claimsView(claims),
    ageNotice(reading, claims),
    calloutsView(reading),
    checks.length > 0 &&
      part('Checks, which bind agents and not people', el('ul', { class: 'checks' }, checks.map(checkView))),
    diffs.length > 0 && part('What changes', diffs.map(fileView)),
  ];
}

/** The rest of what the signature covers. */
export function statementView({ id, statement: { repo, created, requires }, bytes }: Reading): HTMLElement {
  return el(
    'details',
    {},
    el('summary', {}, 'The exact statement that you sign'),
    facts([
      ['Approval', code(id)],
      ['Repository id', [code(repo), '. Only a repository with this id in its config accepts it.']],
      ['Builds on', requires?.map((other) => other.slice(0, 8)).join(', ')],
      ['Dated', created.slice(0, 10)],
    ]),
    el('pre', {}, visibleLines(bytes.toString())),
  );
}
