// "Every `//nolint` needs an explanation." Only a reminder, since the reason may stand on the line above.

import type { Draft } from './draft.ts';
import { DOCS } from './limits.ts';
import { withoutTicks } from './prose.ts';

const ASKS =
  /\b(?:must|should|needs?|requires?|always|only with)\b[^.;]{0,40}\b(?:reason|explanation|explain\w*|justif\w+|rationale|description)|\bwithout (?:an? )?(?:\w+ ){0,2}(?:reason|explanation|justification)/i;

/** Each marker, a line where nothing follows it, and the same line with a reason. */
const MARKERS: Array<[name: RegExp, bare: RegExp, stops: string, reason: string]> = [
  [/\bnolint\b/, /\/\/ ?nolint(?::[\w,-]+)?\s*$/, 'f() //nolint:errcheck', ' // It cannot fail.'],
  [
    /\b(?:es|ox)lint-disable/,
    /lint-disable(?:-next-line|-line)?(?: [\w@][\w@/,-]*)*(?: \*\/)?\s*$/,
    '// eslint-disable-line no-alert',
    ' -- It is a demo.',
  ],
  [/@ts-(?:expect-error|ignore)/, /@ts-(?:expect-error|ignore)\s*$/, '// @ts-expect-error', ' The type is wrong.'],
  [/#\[ignore\b/, /#\[ignore\]\s*$/, '#[ignore]', ' // It needs a network.'],
  [/#\[(?:allow|expect)\b/, /#\[(?:allow|expect)\([\w:, ]+\)\]\s*$/, '#[allow(dead_code)]', ' // A macro calls it.'],
  [/\bnoqa\b/, /# ?noqa(?:: ?[A-Z\d, ]+)?$/, 'import a  # noqa: F401', '  # It registers itself.'],
  [/\btype: ?ignore/, /# ?type: ?ignore(?:\[[\w, -]+\])?\s*$/, 'f(a)  # type: ignore', '  # The stub is wrong.'],
];

export function reasonDrafts(sentence: string): Draft[] {
  const words = withoutTicks(sentence);
  const markers = ASKS.test(words) ? MARKERS.filter(([name]) => name.test(words)) : [];
  if (markers.length === 0) return [];
  return [
    {
      strength: 'remind',
      regex: markers.map(([, bare]) => bare.source),
      except: [DOCS],
      instead: 'Say why, on the same line.',
      stops: markers.map(([, , stops]) => stops),
      passes: markers.map(([, , stops, reason]) => stops + reason),
    },
  ];
}
