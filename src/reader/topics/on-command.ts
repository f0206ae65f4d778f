import { codeSpansOf } from '../../boundaries/bullet.ts';
import { type Draft, toneOf } from '../draft.ts';
import { isPath } from '../names.ts';
import { anyOf } from '../vocabulary.ts';
import type { Topic } from './topic.ts';

/** "Never commit or push" lists whole steps. In "Never commit or log tokens", both verbs have the last one's object. */
const ONLY_STEPS = new RegExp(
  `^(?:[\\s,/()+.]|\`_+\`|\\b${anyOf(`
    or and nor a an the any new to git commit(?:s|ting)? push(?:es|ing)? force-push merg(?:e|ing) open(?:ing)? creat(?:e|ing)
    PRs? pull requests? tags? releases? amend rebase stage mak(?:e|ing) stash reset switch branch(?:es)? worktrees? remotes? origin
    publish deploy issues? comments? on changes code close approve work anything builds? tests? lint dev servers? run`)}\\b)*$`,
  'i',
);

/**
 * The drafts of a topic that is one of these commands. `whole` is for everyday commands: "Never commit secrets" and
 * "Don't push until CI is green" are not rules against the command, so any limit but a person's consent means silence.
 */
export function onCommand(
  command: string[],
  near: string,
  more: Partial<Draft> = {},
  scope?: 'whole',
): Topic['drafts'] {
  return (limits, { clause }, words) => {
    const isBareVerb =
      /^\S+$|^(?:commit|stag)\w* (?:files|code)$/i.test(words) && !(/^push/i.test(words) && limits.byConsent);
    const byConsent = limits.byConsent || clause.strength === 'ask';
    const isLimited =
      limits.unseen ||
      // It holds for one choice, or for what the sentence starts with: "`old/repo` is archived, open no PRs".
      (!byConsent && (clause.isContrast || /^`[^`]+`[^`:;]*, $/.test(clause.before))) ||
      limits.in.length > 0 ||
      (limits.strength && !byConsent) ||
      limits.messages.length > 0 ||
      /^(?!or |and |nor )\w/.test(limits.rest) ||
      // In "Build output (never commit)", the object stands before the verb.
      (isBareVerb && !byConsent && clause.before.endsWith('(') && !/\b(?:changes|work)\b/i.test(clause.before)) ||
      (isBareVerb && (!ONLY_STEPS.test(limits.rest) || codeSpansOf(clause.action).some(isPath))) ||
      // So it does in "`dist/` is disposable, don't commit", and "here" is a folder.
      (!byConsent &&
        ((isBareVerb && codeSpansOf(clause.before).some(isPath)) || /\bchanges here\b/i.test(clause.action)));
    if (
      scope
        ? isLimited
        : limits.unseen === 'place' && !/^git (?:push --force|commit --(?:amend|no-verify))/.test(command[0] ?? '')
    )
      return [];
    const { strength, instead = more.instead } = toneOf(clause, limits);
    // What is never to be done unasked may still be asked for.
    const isUnasked = /\b(?:automatically|proactively|autonomously|on your own|auto-)/i.test(clause.action);
    const stops = [(command[0] ?? '').replace('*', '1')];
    const outranks = byConsent || isUnasked ? 'all' : more.outranks;
    return [
      {
        command,
        stops,
        passes: [near],
        ...more,
        strength: isUnasked && strength === 'never' ? 'remind' : strength,
        instead,
        outranks,
      },
    ];
  };
}

/** A script of package.json, under each package manager. */
export const scripts = (name: string): string[] =>
  ['npm', 'pnpm', 'yarn', 'bun'].map((runner) => `${runner} run ${name}`);

/** A check on the name that a branch is given, by whichever command. */
export const BRANCH_NAME: Pick<Draft, 'command' | 'part'> = {
  command: ['git switch', 'git checkout', 'git branch', 'git worktree add'],
  part: 'new_branch',
};

/** A check on the branch that a pull request targets, with or without `--base`. */
export const BASE_BRANCH: Pick<Draft, 'command' | 'part'> = { command: ['gh pr create', 'gh pr edit'], part: 'base' };

/** No rule for the names of new branches means these, which `git checkout -B` may set anew. */
export const LONG_LIVED = '^(?:main|master|develop|dev|trunk)$';

export const MAKES_BRANCH = ['git switch', 'git checkout', 'git branch'];
/** With these commands, the rest of a check against new branches. A branch that is renamed is not new. */
export const ONLY_NEW: Partial<Draft> = {
  part: 'new_branch',
  unless: ['-m', '-M', '--move'],
  stops: ['git switch -c topic'],
};
