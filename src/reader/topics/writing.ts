// Rules for comments and prose.

import { LANGUAGES } from '../limits.ts';
import { EMOJI } from '../lines.ts';
import { sign } from './sign-topic.ts';
import type { Topic } from './topic.ts';

const { python } = LANGUAGES;

export const WRITING_TOPICS: Topic[] = [
  sign(
    '(?:an? )?\\W?(?<!commit: )to ?do\\W?(?:s(?=$|,| in | or )|(?:(?: or |/|, )(?:fixme|hack|xxx))* (?:comments?|markers?|notes))',
    undefined,
    /(?:\/\/|#)\s*TODO\b/,
    '// TODO: later',
    'todos.push(x)',
    {
      inComments: true,
    },
  ),
  sign(
    'commented[- ]out code',
    undefined,
    /^\s*(?:\/\/|#) ?(?:(?:const|let|var) \w+ = .*;|return\b.*;|[\w.]+\(.*\);|def \w+\(.*:)$/,
    '// const a = 1;',
    '// Reads the file.',
    { inComments: true },
  ),
  sign(
    '(?:(?:start|begin|prefix) (?:test|it) (?:names|descriptions|titles) with \\W?should\\W?|\\W?should\\W?(?: prefix)? in (?:test|it) (?:names|descriptions|titles))',
    undefined,
    /\b(?:it|test)[( ]['"`](?:\w+: )?should /,
    "it('should work', run)",
    "it('works', run)",
  ),
  sign(
    '(?:hard-?code )?(?<=hard-?coded? )(?:absolute|machine-specific) paths',
    undefined,
    /["']\/(?:Users|home)\/\w+\//,
    'open("/home/kim/a")',
    'open("a")',
  ),
  sign('em[- ]?dash(?:es)?(?: or en[- ]?dash(?:es)?)?(?: in prose(?=$))?', undefined, '—', 'one — two', 'one, two', {
    inComments: true,
    inProse: true,
  }),
  sign('emojis?(?: characters)?(?=$| in | unless|,| or | anywhere)', undefined, EMOJI, 'Done 🎉', 'Done', {
    inComments: true,
  }),
  sign(
    '(?:sphinx-style |rst-style )?double[- ]backticks',
    [python],
    /(?:^|[^`])``[^`]+``/,
    'Returns ``None``.',
    'Returns `None`.',
    { inComments: true },
  ),
  sign('trailing (?:whitespace|spaces)', undefined, /[ \t]$/, 'x = 1 \ny = 2', 'x = 1', { inComments: true }),
  sign(
    '(?:non-ascii|(?<!SVG or )unicode) (?:characters|symbols|punctuation)',
    undefined,
    '[^[:ascii:]]',
    'a → b',
    'a -> b',
    {
      inComments: true,
    },
  ),
  sign(
    '(?:copyright|license) headers?(?=$| to| in)',
    undefined,
    /^\W*(?:Copyright\b|SPDX-License)/,
    '// Copyright A',
    'x = 1',
    { inComments: true },
  ),
  sign(
    '(?:decorative |section |banner )+(?:separators?|dividers?|banners?)(?: comments?)?|(?:banner|divider|separator|section(?: header)?) comments?',
    undefined,
    /^\s*(?:\/\/|#|\/\*) ?(?:[-=*]{3}|[-=]{2} .* [-=]{2}$)/,
    '// ------',
    '// Helpers',
    { inComments: true },
  ),
  sign(
    '(?:\\W{0,3}(?:or |and )?\\W?(?:arrange|act|assert)){3}\\W? comments',
    undefined,
    /(?:\/\/|#) ?(?:Arrange|Act|Assert)\b/,
    '// Arrange',
    '// Actors',
    { inComments: true },
  ),
];
