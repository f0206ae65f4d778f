// Files that must not be committed: the `git add` and the `git commit` that take them.

import { globsOf } from '../core/policy/patterns.ts';
import { type Draft, orNone, type Subject, toneOf } from './draft.ts';
import { ONLY_AT_TOP } from './layout.ts';
import type { Limits } from './limits.ts';
import { escapeRegex } from './prose.ts';

/** A project commits a sample of such a file, with no real values. */
const HAS_SAMPLES = /\.env|secret|credential|config|settings/i;
const SAMPLE = String.raw`\.(?:example|sample|template)\b`;
const UNSTAGE = 'Leave the file out. If it is staged, run `git restore --staged` on it.';

function regexOf(pattern: string): string {
  const globs = globsOf(pattern).map((glob) => escapeRegex(glob.replaceAll('**/', '')).replace(/(?:\\\*)+/g, '[^/]*'));
  return `(?i)(?:^|/)(?:${globs.join('|')})(?:$|/)`;
}

export function stagingDraft(names: readonly string[], limits: Limits, { clause, layout }: Subject): Draft[] {
  // Some projects commit `.env.test` and its like, with no secret in them.
  const variants = layout.mayHaveFile(/\.env\.(?!example|sample|template)/) ? '.env*.local' : '.env.*';
  const paths = names
    .map((name) => name.replace(/^\.?\/|\/\**$/g, '').replace(/^\.(?!env)\w+\.\w+$/, '*$&'))
    .flatMap((path) => (path === '.env' && clause.action.includes('`.env` files') ? [path, variants] : path))
    .filter((path) => /\w/.test(path) && !/[<{]/.test(path));
  if (
    paths.length === 0 ||
    limits.unseen === 'purpose' ||
    (limits.unseen && !/^(?:\S+ )?(?:or|and) |^to (?:git|version)/.test(limits.rest))
  )
    return [];
  const argument = paths.flatMap((path) => {
    const isAnywhere = !path.includes('/') && !ONLY_AT_TOP.test(`${path}/`);
    const isFolder = !/\.[^/]*$/.test(path) || names.some((name) => name.endsWith(`${path}/`));
    // Further down, a folder of this name that the project commits is another one.
    const isNested = isAnywhere && isFolder && !layout.mayHaveFolder(path, false);
    return [
      path,
      ...(isAnywhere ? [`*/${path}`] : []),
      ...(isFolder ? [`${path}/*`] : []),
      ...(isNested ? [`*/${path}/*`] : []),
    ];
  });
  const hasSamples = paths.some((path) => path.includes('*') && HAS_SAMPLES.test(path));
  const excepted = limits.except.filter((pattern) => !paths.includes(pattern.replace('**/', '')));
  const tone = toneOf(clause, limits);
  // Where `git add` only asks or reminds, a file that is staged has been let through.
  const isFirm = tone.strength === 'never';
  return [
    {
      ...tone,
      instead: tone.instead ?? (isFirm ? UNSTAGE : undefined),
      command: isFirm ? ['git add', 'git commit'] : ['git add'],
      argument: [...new Set(argument)],
      unless_regex: orNone([...(hasSamples ? [SAMPLE] : []), ...excepted.map(regexOf)]),
      stops: [`git add -f ${paths[0]?.replace(/\*+/g, 'x')}`],
      passes: ['git add src/other'],
    },
  ];
}
