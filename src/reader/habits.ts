// Common duties that leave no doubt about what breaks them. Each is a reminder, since each has rare exceptions.

import type { Draft } from './draft.ts';
import { LANGUAGES } from './limits.ts';

const MESSAGE = '(?:^| )(?:-[a-z]?m|--message)[ =]';
const EXCUSED = /^[^,;]*\b(?:not|never|no|don't)\b|\b(?:optional\w*|may|if|except)\b/i;

const HABITS: Array<[says: RegExp, draft: Omit<Draft, 'strength'>]> = [
  [
    /^(?![^.]*\b(?:PRs?|pull requests?|titles?)\b)(?:[\w -]{1,25}: )?(?:always |we |(?:all )?commits?(?: messages)? (?:must |should )?)?(?:uses?|follows?) (?:the )?(?:conventional|semantic)[ -]commit/i,
    {
      command: ['git commit'],
      regex: [MESSAGE],
      unless_regex: [String.raw`${MESSAGE}\W*(?:[\w-]+(?:\([^)]*\))?!?: |Merge |Revert |fixup!)`],
      instead: 'Start the message with its type, as in `fix: …`.',
      stops: ["git commit -m 'Mend the parser'"],
      passes: ["git commit -m 'fix(parser): keep blank lines'"],
    },
  ],
  [
    /(?:^|: |\balways )sign[- ]off (?:on )?(?:all |every |your )*commits?|\bcommits? must (?:be signed[- ]off|(?:include|have|carry) a (?:DCO|`?Signed-off-by))|\balways (?:use|commit with) `git commit (?:-s|--signoff)`/i,
    {
      command: ['git commit'],
      unless: ['-s', '--signoff', '--amend'],
      unless_regex: ['Signed-off-by:'],
      instead: 'Pass `--signoff`.',
      stops: ['git commit -m x'],
      passes: ['git commit -s -m x'],
    },
  ],
  [
    /(?:^|[:,] |\balways )(?:create|open) (?:all |new |the )*(?:(?:PRs?|pull requests?|it(?=.*\bpr\b)) (?:as|in) (?:an? )?draft|draft (?:PRs|pull requests)\b)|\b(?:PRs|pull requests) must be (?:created|opened) as (?:a )?draft/i,
    {
      command: ['gh pr create'],
      unless: ['--draft', '-d'],
      instead: 'Pass `--draft`.',
      stops: ['gh pr create'],
      passes: ['gh pr create --draft'],
    },
  ],
  [
    /(?:^|: )(?:always )?(?:(?:put|place|keep) )?(?:all )?imports? (?:statements )?(?:(?:go|belong|must (?:be|go)|should (?:be|go)) )?(?:always )?(?:placed )?at (?:the )?(?:top|module (?:level|top))(?!.*TYPE_CHECKING)/i,
    {
      regex: [String.raw`^\s+(?:import \w|from [\w.]+ import )`],
      in: [LANGUAGES.python],
      instead: 'Import at the top of the file.',
      stops: ['def parse():\n    import json'],
      passes: ['import json'],
    },
  ],
  [
    /\buse (?:the )?`node:` (?:prefix|protocol)|`node:` prefix(?:es)? for/i,
    {
      regex: [
        String.raw`(?:from |require\()['"](?:fs|fs/promises|path|os|url|util|crypto|child_process|stream|events|https?|assert)['"]`,
      ],
      in: [LANGUAGES.javascript],
      instead: 'Import it with the `node:` prefix.',
      stops: ['import fs from "fs";'],
      passes: ['import fs from "node:fs";'],
    },
  ],
  [
    /(?:^|: |\balways )use `git mv`/i,
    { command: ['mv'], unless_regex: ['/tmp/'], instead: 'Use `git mv`.', stops: ['mv a b'], passes: ['git mv a b'] },
  ],
];

export function habitDrafts(sentence: string): Draft[] {
  if (EXCUSED.test(sentence)) return [];
  return HABITS.flatMap(([says, draft]): Draft[] => (says.test(sentence) ? [{ strength: 'remind', ...draft }] : []));
}
