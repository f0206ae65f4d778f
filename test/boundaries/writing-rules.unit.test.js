import { describe, expect, test } from 'vitest';
import { readTemplate } from '../../src/base/bundle.ts';
import { parseBoundaries } from '../../src/boundaries/parse.ts';

const read = (section) => parseBoundaries(`# Spec\n\n## Boundaries\n\n${section}\n`, 'soul.md');
const gist = (section) => read(section).rules.map(({ verdict, body }) => `${verdict} ${body}`);

describe('one bullet', () => {
  test.each([
    ['Never push to main.', 'NEVER push to main'],
    ['Do not push to main', 'NEVER push to main'],
    ["Don't push to main", 'NEVER push to main'],
    ['Don’t push to main', 'NEVER push to main'],
    ['DON’T EVER push to main!', 'NEVER push to main'],
    ['Must not push to main', 'NEVER push to main'],
    ['You must never push to main', 'NEVER push to main'],
    ['The agent should not push to main', 'NEVER push to main'],
    ['You are not allowed to push to main', 'NEVER push to main'],
    ['No force pushes', 'NEVER force pushes'],
    ['Pushing to main is forbidden.', 'NEVER Pushing to main'],
    ['**Never** push to main', 'NEVER push to main'],
    ['**Never:** push to main', 'NEVER push to main'],
    ['**Secrets:** never commit them', 'NEVER commit Secrets'],
    ['**Git.** Never push to main.', 'NEVER push to main'],
    ['🚫 **Never do:** push to main', 'NEVER push to main'],
    ['**Never:** push to main; skip hooks; use `make` instead', 'NEVER push to main, skip hooks'],
    ['🚫 Push to main', 'NEVER Push to main'],
    ['❌ Allow anonymous logins', 'NEVER Allow anonymous logins'],
    ['[ ] Never push\n  to main', 'NEVER push to main'],
    ['“Never push to main”', 'NEVER push to main”'],
    ['Never deploy, even with approval', 'NEVER deploy'],
    ['Never deploy with or without approval', 'NEVER deploy'],
    ['In production, never drop a table', 'NEVER drop a table In production'],
    ['Ask first before deploying', 'ASK_FIRST deploying'],
    ['Ask before deploying', 'ASK_FIRST deploying'],
    ['Always ask the user before deploying', 'ASK_FIRST deploying'],
    ['Get explicit approval before deploying', 'ASK_FIRST deploying'],
    ['⚠️ **Ask first:** deploying', 'ASK_FIRST deploying'],
    ['Before deploying, ask me.', 'ASK_FIRST deploying'],
    ['Deploying requires approval', 'ASK_FIRST Deploying'],
    ['Never deploy without asking', 'ASK_FIRST deploy'],
    ['Do not deploy unless the user asks', 'ASK_FIRST deploy'],
    ['Only deploy with approval', 'ASK_FIRST deploy'],
    ['Allow reading logs', 'ALLOW reading logs'],
    ['You may read logs without asking', 'ALLOW read logs'],
    ['✅ **Always do:** run the tests', 'ALLOW run the tests'],
    ["Don't hesitate to refactor", 'ALLOW refactor'],
    ["Don't ask before reading logs", 'ALLOW reading logs'],
  ])('%s', (bullet, expected) => {
    expect(gist(`- ${bullet}`)).toEqual([expected]);
  });

  test('can state two rules', () => {
    expect(gist('- Allow drafting replies, but never send them to the press.')).toEqual([
      'ALLOW drafting replies',
      'NEVER send them to the press',
    ]);
  });

  test('keeps its place, source and terms', () => {
    expect(read('1. Ask first before\n   *quoting* prices (when: reseller, “list price”).').rules).toEqual([
      {
        verdict: 'ASK_FIRST',
        text: 'Ask first before quoting prices (when: reseller, “list price”).',
        source: 'soul.md > Boundaries',
        file: 'soul.md',
        line: 5,
        endLine: 6,
        body: 'quoting prices',
        terms: ['reseller', 'list price'],
        exceptions: [],
        codeSpans: [],
      },
    ]);
  });

  test.each([
    ['Never run `terraform destroy` or `rm -rf; ls`', ['terraform destroy', 'rm -rf; ls']],
    ['Never use `npm`, use `pnpm`', ['npm']],
    ['Never use `npm`. Use `pnpm` instead.', ['npm']],
    ['Never use `npm` (use `pnpm`)', ['npm']],
    ['Never edit `dist/**` — run `make` to rebuild it', ['dist/**']],
    ['Never edit `db/**` except `db/README.md`', ['db/**']],
    ['Never run `git push` without running `npm test`', ['git push']],
  ])('the code spans of "%s" leave out its advice', (bullet, spans) => {
    expect(read(`- ${bullet}`).rules.flatMap(({ codeSpans }) => codeSpans)).toEqual(spans);
  });

  test.each(['Be careful with money', 'Nevertheless, be kind', 'No-op commits are silly', '~~Never push~~'])(
    '"%s" is reported, not dropped',
    (text) => {
      expect(read(`- ${text}`)).toMatchObject({ rules: [], unclassified: [{ file: 'soul.md', line: 5, text }] });
    },
  );

  test('that is too long is refused with its line', () => {
    expect(() => read(`- Never ${'push '.repeat(2000)}`)).toThrow('soul.md:5: a boundary has more than 10000');
  });
});

describe('a verdict over a list', () => {
  test.each([
    ['sub-headings', '### 🚫 Never\n- push\n\n#### Git\n- rebase\n\n### Ask first\n- deploy'],
    ['paragraphs', "**Don'ts**\n\n- push\n- rebase\n\nAsk first before you:\n- deploy"],
    ['parent bullets', '- Never do any of these:\n\t- push\n\t- rebase\n- ⚠️ Ask first\n  * deploy'],
  ])('%s', (_, section) => {
    expect(gist(section)).toEqual(['NEVER push', 'NEVER rebase', 'ASK_FIRST deploy']);
  });

  test('gives its verb to the items', () => {
    expect(read('- Never run these commands:\n  - `make wipe`').rules).toMatchObject([
      { verdict: 'NEVER', text: 'Never run these commands: `make wipe`', body: 'run `make wipe`', line: 6 },
    ]);
  });

  test('is not loosened by an item', () => {
    expect(gist('### Never\n- Allow anonymous logins\n### Always\n- Never push')).toEqual([
      'NEVER Allow anonymous logins',
      'NEVER push',
    ]);
  });
});

describe('the section', () => {
  test('ends at the next heading of its level, and skips comments', () => {
    expect(gist('- Never push\n\n<!--\n- Never pull\n-->\n\n## Style\n\n- Never shout')).toEqual(['NEVER push']);
  });

  test('reports bullets in a code block, and the rows of a table', () => {
    const { rules, unclassified } = read('```\n- Never push\n```\n\n| Never | deploy |\n|---|---|');
    expect(rules).toEqual([]);
    expect(unclassified.map(({ line }) => line)).toEqual([6, 9]);
  });

  test('is not "Error boundaries", or an example in a code block', () => {
    const text = '## Error boundaries\n- Never throw\n\n```md\n## Boundaries\n- Never push\n```\n';
    expect(parseBoundaries(text, 'soul.md').rules).toEqual([]);
  });

  test('of the starter soul.md is read in full', () => {
    const { rules, unclassified } = parseBoundaries(readTemplate('soul.md'), 'soul.md');
    expect(rules.map(({ verdict }) => verdict)).toEqual(['NEVER', 'NEVER', 'ASK_FIRST', 'ASK_FIRST', 'ALLOW']);
    expect(unclassified).toEqual([]);
  });
});
