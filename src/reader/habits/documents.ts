// Habits of Markdown.

import { type Habit, IN_COMMENTS, style } from './habit.ts';

const markdown = (line: RegExp, stops: string, passes: string): Habit['draft'] =>
  style(['**/*.{md,mdx}'], line, stops, passes, IN_COMMENTS);

export const DOCUMENT_HABITS: Habit[] = [
  {
    asks: /\bdescriptive link text\b/i,
    bans: /\bclick here\b/i,
    draft: markdown(/\[(?:[cC]lick )?here\]\(/, 'See [here](a.md).', 'See [the guide](a.md).'),
  },
  {
    asks: /\b(?:include|add|provide|use) (?:\w+ )?alt text\b|\bimages (?:must|should) (?:have|include) (?:\w+ )?alt text/i,
    draft: markdown(/!\[\]\(/, '![](a.png)', '![A map](a.png)'),
  },
  {
    asks: /\bsentence[- ]case\b.*\b(?:headings|titles|headers)\b|\b(?:headings|headers)\b.*\bsentence[- ]case\b/i,
    about: /^(?!.*\btitle[- ]case (?:for|in)\b)/i,
    draft: markdown(
      /^#+ [A-Z][a-z]+ (?:(?:Your|The|A|An|And|With|For|To) [A-Z]|Started\b)/,
      '## Run Your Tests',
      '## Run your tests',
    ),
  },
  {
    asks: /\buse (?:dashes|hyphens|`-`) for (?:unordered|bullet\w*) /i,
    draft: markdown(/^[*+] \w/, '* One', '- One'),
  },
  {
    bans: /\b(?:white|black)list\b/i,
    draft: style(undefined, '(?i)\\b(?:white|black)list', 'Add it to the whitelist.', 'Add it to the allowlist.'),
  },
  {
    bans: /\bfirst[- ]person\b|^use ["“]we,?["”]/i,
    about: /\b(?:docs|documentation)\b/i,
    draft: markdown(/\b(?:We|we|[oO]ur) [a-z]/, 'We keep it.', 'You keep it.'),
  },
];
