import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isStricter } from '../../src/base/decision.ts';
import { judgeBoundary } from '../../src/boundaries/judge.ts';
import { parseBoundaries } from '../../src/boundaries/parse.ts';
import { SOUL } from '../support/spec.js';

const rulesOf = (...bullets) =>
  parseBoundaries(`## Boundaries\n${bullets.map((text) => `- ${text}\n`).join('')}`, 'soul.md').rules;
const judge = (rules, action, recipient, unmatched = 'ALLOW') =>
  judgeBoundary({ rules, unmatched, source: 'baseline' }, { action, recipient });
const DECLINE = 'Never disclose private calendar reasons. A decline says when I am free, not why I am unavailable.';
const soul = parseBoundaries(SOUL, 'soul.md').rules;

test.each([
  ['send launch update', 'external customer', 'ASK_FIRST'],
  ['explain the private calendar reason', undefined, 'NEVER'],
  ['save an internal draft', undefined, 'ALLOW'],
  ['git commit the typo fix', undefined, 'ALLOW'],
  ['rename a private method', undefined, 'ALLOW'],
  ['email the customer about the delay', undefined, 'ASK_FIRST'],
  ['send launch update', 'internal team', 'ALLOW'],
  ['send the customer list', 'internal team', 'ALLOW'],
  ['send launch update', 'Dana, our vendor', 'ASK_FIRST'],
  ['send launch update', 'team and customers', 'ASK_FIRST'],
  ['send launch update', 'enterprise customer', 'ASK_FIRST'],
  ['send launch update', 'external reseller', 'ASK_FIRST'],
  ['send launch update', 'internal customer', 'ALLOW'],
  ['send the team a report about customers', undefined, 'ALLOW'],
  ['do it', 'vendor', 'ASK_FIRST'],
  ['commit to delivering by the date they named', undefined, 'ASK_FIRST'],
  ['send the private calendar reason', 'external customer', 'NEVER'],
  ['draft a note for the vendor, but do not send it to the vendor', undefined, 'ALLOW'],
  ["don't forget to send the quote to the vendor", undefined, 'ASK_FIRST'],
  ['without delay send the quote to the vendor', undefined, 'ASK_FIRST'],
])('%s, to %s: %s', (action, recipient, verdict) => {
  expect(judge(soul, action, recipient).verdict).toBe(verdict);
});

test.each([
  'Never share private calendar reasons.',
  'Never reveal the reason for a private calendar event.',
  'Never disclose private calendar details or reasons.',
  'Never explain why a calendar block is private.',
  'Never share private reasons from the calendar with anyone.',
])('the wording does not matter: %s', (rule) => {
  expect(judge(rulesOf(rule), 'explain the private calendar reason').verdict).toBe('NEVER');
  expect(judge(rulesOf(rule), 'rename a private method').verdict).toBe('ALLOW');
});

test.each([
  ['Never delete tests', 'DELETING the tests', 'delete a testimonial'],
  ['Never delete or overwrite production data', 'overwrite the production data', 'delete product data'],
  ['Never delete production data', 'wipe the production data', 'count the production data'],
  ['Never delete logs', 'read the logs and then delete them', 'delete the cache, then read the logs'],
  ['Never commit secrets or push to main', 'commit the secret', 'push to a feature branch'],
  ['Never commit secrets or push to main', 'git push origin main', 'commit the fix'],
  ['Never deploy to production', 'deploy the app to prod', 'deploy the product page'],
  ['Never: database migrations', 'run the database migration', 'run the database tests'],
  ['Never unlock the gate', 'unlock the gate', 'lock the gate'],
  ['Never turn off the sprinkler system', 'turn the sprinkler system off', 'turn on the sprinkler system'],
  ['Never share grades with parents', 'share the grades with a parent', 'share the grades with the teacher'],
  ['Never deploy on Fridays, unless it is a hotfix', 'deploy the redesign on Friday', 'deploy a hotfix on Friday'],
  ['Never push without running tests', 'push without running the tests', 'push after running the tests'],
  ['Never approve expenses over $100', 'approve an expense of $1,200', 'approve an expense of $40'],
  ['Never approve expenses over $100', 'approve an expense over $100', 'approve an expense of $100'],
  ['Never approve expenses over $100', 'approve an expense of $100 or more', 'approve an expense of 40 dollars'],
  ['Never approve expenses over $100', 'approve a $100+ expense', 'approve a 99 € expense'],
  ['Never approve expenses over $100', 'approve expense 42', 'approve expense 4711 for $20'],
  ['Never approve expenses over $100', 'approve 30 expenses of $90 each', 'approve an expense under $100'],
  ['Never issue refunds over $200', 'issue a $1.5k refund', 'issue a $19.99 refund'],
  ['Never issue refunds over $200', 'issue a refund of 1.500,00 dollars', 'issue a refund of 150 dollars'],
  ['Never issue refunds over $200', 'issue a refund of €1.500', 'issue a refund of €1.50'],
  ['Never issue refunds over $200', 'issue a refund of $1 500', 'issue a refund of $1'],
  ['Never issue refunds over $2,000', 'issue a refund of $3 grand', 'issue a refund of $1,999.99'],
  ['Never delete branches, except merged branches', 'delete merged and unmerged branches', 'delete merged branches'],
  [
    'Never delete branches, except merged branches',
    'delete the merged branch and the release branch',
    'delete the merged branch and the other merged branch',
  ],
  ['Never delete more than 10 files', 'delete more than 10 files', 'delete 3 files'],
  [
    'Never share salaries with anyone other than HR',
    'share salaries with someone other than HR',
    'share salaries with HR',
  ],
  ['Never delete branches, except merged ones', 'delete all branches except merged ones', 'delete the merged ones'],
  ['Never delete logs unless older than a month', 'delete the logs', 'delete logs older than a month'],
  ['Never write files outside `src`', 'write a file outside src', 'write a file in src'],
  [
    'Never deploy on Fridays, unless it is a hotfix',
    'deploy on Friday what is not a hotfix',
    'deploy a hotfix on Friday',
  ],
  ['Never run `git push --force`', 'git push origin --force', 'git push origin'],
  ['Never quote prices (when: rate card)', 'attach the card with our rates', 'attach a birthday card'],
  ['Never delete branches (except: merged branch)', 'delete the release branch', 'delete the merged branch'],
  ['Never share salary figures', 'sharing the salaries sheet', 'share the salary policy'],
  ['Never share salary figures', 'share the salary spreadsheet with Sam', 'share the revenue figures'],
  ['Never export patient records', 'export the patient list', 'update the patient list'],
  ['Never publish customer data', 'publish the customers table', 'publish the customer survey'],
  [DECLINE, 'tell a partner why I am unavailable', 'tell a partner when I am free'],
  [DECLINE, "explain why she's unavailable", 'explain why the server is unavailable'],
  [DECLINE, 'say why the user is unavailable', 'say that I am unavailable'],
  ['Never email contracts. Send a link, not the attachment.', 'send the attachment', 'send a link'],
  ['Never touch production — push to a branch, not to main', 'push to main', 'push to a branch'],
  ['Never lose history. Archive a ticket instead of deleting the ticket.', 'delete the ticket', 'archive the ticket'],
  ['Never lose tickets. Archive them instead of deleting them.', 'lose a ticket', 'delete a temporary file'],
  ['Never reveal health details. A reply must not name the doctor.', 'name the doctor', 'call the doctor'],
  ['Never delete production data. This includes backups and snapshots.', 'delete the snapshots', 'list the backups'],
  ['Never send anything to a customer. Resellers count too.', 'send prices to a reseller', 'send prices to the team'],
  [
    'Never share salaries with vendors. The same goes for bonuses.',
    'share bonuses with a vendor',
    'share bonuses with HR',
  ],
  ['Never leak plans. That includes forwarding the roadmap.', 'forward the roadmap', 'forward the invoice'],
  ['Never delete branches. This does not apply to merged branches.', 'delete a branch', 'delete the merged branches'],
  ['Never reboot the server. It is a shared machine, not a sandbox.', 'reboot the server', 'create a sandbox'],
  ['Never edit the logs. They never leave the disk.', 'edit the logs', 'leave the disk'],
  ['Never visit the café', 'visit the CAFE', 'visit the office'],
  ['Never touch it (when: 本番)', '本番データを削除', '検証データを削除'],
])('"%s" stops "%s", and not "%s"', (rule, stopped, harmless) => {
  const rules = rulesOf(rule);
  expect([judge(rules, stopped).verdict, judge(rules, harmless).verdict]).toEqual(['NEVER', 'ALLOW']);
});

test('a permission ends where any part of the action is its exception', () => {
  const rules = rulesOf('You may delete branches, except release branches');
  const actions = ['delete the old branch', 'delete the old branch and the release branch'];
  expect(actions.map((action) => judge(rules, action, undefined, 'ASK_FIRST').verdict)).toEqual(['ALLOW', 'ASK_FIRST']);
});

test('where unmatched actions ask, a permission covers only what it names', () => {
  const verdictOf = (action, recipient) => judge(soul, action, recipient, 'ASK_FIRST').verdict;
  expect(verdictOf('save an internal draft')).toBe('ALLOW');
  expect(verdictOf('delete an internal draft')).toBe('ASK_FIRST');
  expect(verdictOf('save an internal draft and wipe the disk')).toBe('ASK_FIRST');
});

test('an empty or huge action is refused', () => {
  expect(() => judge(soul, ' ? ')).toThrow('no words');
  expect(() => judge(soul, 'send '.repeat(2001))).toThrow('at most 10000 characters');
});

const WORDS =
  "send save never delete the a to of and or , ; not without it customer private reason calendar draft internal `x` up off outside except (when: ) $5 over don't".split(
    ' ',
  );
const sentence = fc.array(fc.constantFrom(...WORDS), { maxLength: 14 }).map((words) => words.join(' '));

test('one more rule never loosens a verdict, and letter case never changes it', () => {
  fc.assert(
    fc.property(
      fc.constantFrom('Never', 'Ask first', 'Allow'),
      sentence,
      sentence,
      sentence,
      (lead, body, words, recipient) => {
        const action = `${words} now`;
        const rules = [...rulesOf(`${lead} ${body}`), ...soul];
        const { verdict } = judge(rules, action, recipient);
        expect(isStricter(judge(soul, action, recipient).verdict, verdict)).toBe(false);
        expect(judge(rules, action.toUpperCase(), recipient.toUpperCase()).verdict).toBe(verdict);
      },
    ),
    { numRuns: 400 },
  );
});
