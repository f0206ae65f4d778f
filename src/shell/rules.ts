import { askFirst, never } from './rule.ts';

/** The baseline for commands. Nothing loosens it. */
export const COMMAND_RULES = {
  'delete-root-or-home': never(
    'never delete the root, a system folder or a home folder',
    'Name the folders that should go, inside the workspace.',
  ),
  'world-writable': never(
    'never make a whole tree writable by everyone',
    'Give only the permission that is needed, to the files that need it.',
  ),
  'remote-code': never(
    'never run downloaded content straight in a shell or an interpreter',
    'Use a package manager, or ask the user to install it.',
  ),
  'force-push': never('never force push', 'Push new commits. If history must be rewritten, ask the user.'),
  'raw-disk': never('never format a disk or write to a raw device'),
  'kill-system': never('never kill init or every process, shut down or reboot'),
  'fork-bomb': never('never start processes without end'),
  'root-shell': never('never open a root shell or change who can become root'),
  'skip-hooks': never(
    'never skip, move or remove git hooks',
    'Run it with the hooks on, and fix what they report. If that is not possible, tell the user.',
  ),
  'approver-only': never(
    'only a person approves rule changes, chooses whom to trust or removes ruleseal',
    'Leave this to the user. A rule change can be saved for them with `ruleseal propose`.',
  ),
  'unguarded-agent': never('never start an agent with its guard switched off'),
  'unprompted-agent': askFirst('starting an agent without its permission prompts needs a person'),
  'discard-work': askFirst('throwing away uncommitted work needs a person'),
  'delete-outside-workspace': askFirst('deleting a folder outside the workspace needs a person'),
  'force-with-lease': askFirst('rewriting a shared branch needs a person'),
  'delete-main-branch': askFirst("deleting a remote's main branch needs a person"),
  'downloaded-script': askFirst('running a script that was only just downloaded needs a person'),
  'hidden-code': askFirst('running text that is decoded or rewritten on the way needs a person'),
  unparsed: askFirst('a command that cannot be parsed needs a person', 'Correct the command, or ask the user.'),
  'too-complex': askFirst('a command that cannot be followed needs a person', 'Split it up, or ask the user.'),
};

export type CommandRuleId = keyof typeof COMMAND_RULES;
