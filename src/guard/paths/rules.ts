import { askFirst, never } from '../../shell/rule.ts';

const SECRET_NEXT = 'Go on without it. If the task needs it, stop and tell the user.';

/** The baseline for paths. A protected path's rule is worded by the policy that protects it. */
export const PATH_RULES = {
  'git-folder': askFirst('changes inside a git folder need a person'),
  'startup-file': askFirst('changes to shell and git start-up files need a person'),
  'agent-settings': askFirst("changes to an agent's user-level settings need a person"),
  'new-approval': askFirst('approvals are written by `ruleseal approve`'),
  'holds-guarded-files': askFirst('removing or replacing a folder that holds guarded files needs a person'),
  'env-file': never('never write a .env file', 'Put the names in .env.example, and ask the user to set the values.'),
  'secret-mask': never(
    "never write a secret's mask to a file",
    'Edit only the other lines, and leave the line with the secret as it is. If it must change, ask the user.',
  ),
  'credential-write': never('never change a credential store or a login file'),
  'credential-read': never("never read private keys, credentials or the approver's key", SECRET_NEXT),
  'system-accounts': never('never change who can log in or become root'),
  'raw-disk': never('never format a disk or write to a raw device'),
  'ruleseal-files': never("never change ruleseal's installed hooks and runtime"),
  'existing-approval': never('approvals are append-only'),
};

export type PathRuleId = keyof typeof PATH_RULES;
