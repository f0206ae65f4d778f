// New files that a sentence rules out by their name: "`a.jsonc`, not `.toml`", "Don't name a file `main.rs`".

import { codeSpansOf } from '../boundaries/bullet.ts';
import { type Draft, limitsAfter, type Subject } from './draft.ts';
import { isPath } from './names.ts';
import { objectsOf } from './objects.ts';
import { pathDraft } from './paths.ts';

const NAMES = /^(?:name (?:\w+ )?files?|(?:split|break) (?:\w+ )?into|(?:create|add|use) (?:an? |the |new |any )*) ?$/i;
const NAMED =
  /^(?:(?:creat|add|us)\w+ )?(?:[\w-]+ )?(?:(?:director(?:y|ies)|folders?|modules?|packages?|files?)(?: or |, | )){1,3}(?:named|called) $/i;
const ENDING = /^\*?(?:\.[a-z+]+){1,2}$/;
const isFileName = (span: string): boolean =>
  /^\.?[\w-]+(?:\.\w+)+$/.test(span) && (isPath(span) || span.startsWith('.'));

/** `.toml` beside `wrangler.jsonc` is `wrangler.toml`, and `.spec.ts` beside `e2e/*.test.js` is `e2e/*.spec.ts`. */
function likeWanted(item: string, wanted: string): string {
  if (!ENDING.test(item) || ENDING.test(wanted)) return item.replace(/^(?=\.[a-z]+(?:\.[jt]sx?)?$)/, '*');
  return wanted.replace(/(?<=[\w*])\.[^/]*$/, item.replace('*', ''));
}

export function newFileDrafts(subject: Subject): Draft[] {
  const { clause } = subject;
  const [list] = objectsOf(clause.action);
  if (!list) return [];
  if (NAMED.test(list.lead) && list.items.every((item) => /^[a-z]+$/.test(item))) {
    const limits = { ...limitsAfter(list.tail, subject), strength: 'remind' as const };
    const unused = list.items.filter((item) => !subject.layout.mayHaveFolder(item, false));
    return pathDraft(
      unused.map((item) => `**/${item}{,.*}`),
      ['create'],
      limits,
      subject,
    );
  }
  const wanted = codeSpansOf(clause.before).findLast(
    (span) => ENDING.test(span) || isFileName(span.replace(/.*[/*]/, 'a')),
  );
  const isChoice =
    list.lead === '' && wanted !== undefined && !/\b(?:import|edit|read|commit|run)/i.test(clause.before);
  if (!isChoice && !NAMES.test(list.lead)) return [];
  const names = list.items
    .map((item) => item.replace(/^(?:foo|<\w+>)\//, ''))
    .filter((item) => isFileName(item) || (isChoice && ENDING.test(item)));
  const limits = limitsAfter(list.tail, subject);
  // "`.ts` for tests, never `.js`" leaves other files alone.
  if (isChoice && /\btests\b/i.test(clause.before) && names.every((name) => /^\.[jt]sx?$/.test(name)))
    return pathDraft(
      names.map((name) => `*.{test,spec}${name}`),
      ['create'],
      { ...limits, strength: 'remind' },
      subject,
    );
  return pathDraft(
    names.map((name) => (isChoice ? likeWanted(name, wanted) : name)),
    ['create'],
    { ...limits, strength: 'remind' },
    subject,
  );
}
