// Secrets written into source files, or staged. The commit gate scans for keys of known shapes; these checks come earlier.

import { textDraft } from '../code-text.ts';
import type { Draft } from '../draft.ts';
import { TESTS } from '../limits.ts';
import type { Sign } from '../sign.ts';
import type { Topic } from './topic.ts';

const SECRETS = '(?:secrets?|credentials?|passwords?|(?:API|access|secret) (?:keys?|tokens?))';
/** A name that says "secret", set to a literal in which letters and digits meet. */
const LITERAL: Sign = {
  regex: [
    String.raw`(?i)(?:password|passwd|secret|(?:api|access|secret)_?key|token)["']?\s*(?::?=|:|=>)\s*["'][\w!#%+/=.-]{3,}(?:[a-z-]\d|\d[a-z])[\w!#%+/=.-]{2,}["']`,
  ],
  unless_regex: ['(?i)example|dummy|fake|placeholder|changeme|xxx|sample|mock|["\'_-]test|your[_-]'],
  except: [...TESTS.slice(1), '**/*.{example,sample,template}', '**/.env*'],
  stops: `token = '${'ab12'.repeat(2)}'`,
  passes: 'token = read_token()',
};

const STAGED: Omit<Draft, 'strength'> = {
  command: ['git add'],
  argument: ['.env', '*/.env', '.env.local', '*/.env.local', '*.pem', '*.p12', '*credentials.json', '*secrets.json'],
  unless_regex: ['test|fixture'],
  stops: ['git add -f .env'],
  passes: ['git add .env.example'],
};

export const SECRET_TOPICS: Topic[] = [
  {
    says: `(?:hard-?code or )?(?:commit|check in)(?:ting)?(?:(?:, \\w+)*,? or \\w+)? (?:any |real )?(?:(?!files)[\\w-]+(?: \\w+)?,? (?:or |and )?){0,4}?${SECRETS}`,
    drafts: (limits, subject) => [
      ...textDraft(
        [LITERAL],
        { ...limits, in: [], messages: [], unseen: undefined, except: [], strength: 'remind' },
        subject,
      ),
      // A sentence that names its files has a check for those.
      ...(/^[^`]*$|,? or `\.env` files/.test(subject.clause.action)
        ? [{ strength: 'remind' as const, ...STAGED }]
        : []),
    ],
  },
  {
    says: `(?:(?:use|include|add) )?(?:hard-? ?cod(?:e|ed|ing)|embed(?:ding)?) (?:any |real )?(?:[\\w-]+(?: \\w+)?,? (?:or |and )?){0,3}?${SECRETS}`,
    drafts: (limits, subject) =>
      textDraft([LITERAL], { ...limits, unseen: undefined, except: [], strength: 'remind' }, subject),
  },
];
