import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTemplate } from '../base/bundle.ts';
import { messageOf, RulesealError } from '../base/errors.ts';
import { readIfPresent } from '../base/files.ts';
import { shellQuote } from '../base/text.ts';
import { parseConfig } from '../core/policy/config/parse.ts';
import type { Config } from '../core/policy/config/types.ts';
import { CONFIG_PATH, CONFIG_PATHS, POLICY_DIR, SIGNERS_PATH } from '../core/policy/layout.ts';
import { type Approver, checkApproverName, formatSigner, parseSigners } from '../core/ssh/allowed-signers.ts';
import type { PublicKey } from '../core/ssh/public-key.ts';
import { currentBranch, findDefaultBranch, trackedRemote } from '../git/branches.ts';
import type { Repository } from '../git/repository.ts';
import type { WorkTreeEdits } from './edit/file-edits.ts';
import { JsonFile } from './edit/json-file.ts';
import { appendLines, withYamlItem } from './edit/text-edits.ts';
import { requireCheckedOut } from './hidden-files.ts';
import { SCHEMA_FILE } from './install.ts';

/** Null keeps the approvers that there are. `undecided` is for a plan that is only shown. */
export type ApproverChoice = { name: string; key: PublicKey } | null | 'undecided';

const RESTORE_POLICY = 'Bring it back: git restore --source=HEAD :/.ruleseal';
const INSTALL_HINT = '# Attach the gate to a new clone with: npx ';

/** The approvers in the working tree. Throws if the file is committed and not there, which would read as no approver. */
export function presentApprovers(repo: Repository): Approver[] {
  const bytes = readIfPresent(join(repo.root, SIGNERS_PATH));
  if (bytes) return parseSigners(bytes);
  requireCheckedOut(repo, [POLICY_DIR]);
  if (repo.run(['cat-file', '-e', `HEAD:${SIGNERS_PATH}`], { accept: 'any' }).status !== 0) return [];
  throw new RulesealError('conflict', `HEAD has ${SIGNERS_PATH}, and the working tree does not.`, RESTORE_POLICY);
}

export function checkName(name: string): void {
  try {
    checkApproverName(name);
  } catch (error) {
    throw new RulesealError(
      'usage',
      `"${name}" cannot name an approver: ${messageOf(error)}.`,
      'Use an email address.',
    );
  }
}

export function planApprover(repo: Repository, draft: WorkTreeEdits, approver: ApproverChoice, adopted: boolean): void {
  if (approver === 'undecided') {
    draft.write(SIGNERS_PATH, `${draft.read(SIGNERS_PATH) ?? ''}\n`);
    return;
  }
  const present = presentApprovers(repo);
  if (approver && !present.some(({ key }) => key.material === approver.key.material)) {
    if (adopted) {
      const next = 'Add another with `ruleseal approvers add`.';
      throw new RulesealError(
        'usage',
        'This repository has its approvers already, and that key is not among them.',
        next,
      );
    }
    checkName(approver.name);
    draft.write(
      SIGNERS_PATH,
      appendLines(draft.read(SIGNERS_PATH), [formatSigner(approver.name, approver.key).trim()]),
    );
  } else if (present.length > 0) draft.write(SIGNERS_PATH, draft.read(SIGNERS_PATH));
  else
    throw new RulesealError('usage', 'There is no approver yet.', "Name the first approver's public key with --key.");
}

async function guessDefaultBranch(repo: Repository): Promise<string> {
  const remote = trackedRemote(repo, undefined);
  const prefix = `refs/remotes/${remote}/`;
  const head = remote && repo.text(['symbolic-ref', '-q', `${prefix}HEAD`], { accept: 'any' });
  if (head) return head.slice(prefix.length);
  const usual = (await findDefaultBranch(repo, remote, undefined)) ?? (await findDefaultBranch(repo, null, undefined));
  return /(?:main|master)$/.exec(usual?.name ?? '')?.[0] ?? currentBranch(repo) ?? 'main';
}

/** Writes the config, unless there is one. Returns it, with the branch that rule changes land on. */
export async function planConfig(
  repo: Repository,
  draft: WorkTreeEdits,
  adopted: boolean,
): Promise<{ path: string; config: Config; branch: string }> {
  const path = CONFIG_PATHS.find(draft.exists);
  if (path) {
    const config = parseConfig(readFileSync(join(repo.root, path)), path);
    draft.write(path, draft.read(path));
    return { path, config, branch: config.default_branch ?? (await guessDefaultBranch(repo)) };
  }
  if (adopted) {
    // A new config would have a new id, for which no earlier approval counts.
    throw new RulesealError('conflict', 'HEAD has a ruleseal config, and the working tree has none.', RESTORE_POLICY);
  }
  const branch = await guessDefaultBranch(repo);
  const slots: Record<string, string> = {
    schema: `../.git/ruleseal/${SCHEMA_FILE}`,
    repo: randomBytes(16).toString('hex'),
    branch: /^[A-Za-z][\w./-]*$/.test(branch) ? branch : JSON.stringify(branch),
  };
  const text = readTemplate('setup/config.yaml').replace(/%(\w+)%/g, (_, name: string) => slots[name] ?? '');
  draft.write(CONFIG_PATH, text);
  return { path: CONFIG_PATH, config: parseConfig(Buffer.from(text), CONFIG_PATH), branch };
}

/** The specifier that `planInstallHint` wrote, if it is still there. */
export function hintedSpecifier(draft: WorkTreeEdits): string | undefined {
  return new RegExp(`^${INSTALL_HINT}'?([^']+?)'? install\\r?$`, 'm').exec(draft.read(CONFIG_PATH) ?? '')?.[1];
}

/** With no package.json at the top, a comment in the config tells a teammate where ruleseal comes from. */
export function planInstallHint(draft: WorkTreeEdits, specifier: string, isNew: boolean): void {
  const lines = (draft.read(CONFIG_PATH) ?? '').split('\n');
  const hint = `${INSTALL_HINT}${shellQuote(specifier)} install`;
  const at = lines.findIndex((line) => line.startsWith(INSTALL_HINT));
  if (at >= 0) lines[at] = hint + (lines[at]?.endsWith('\r') ? '\r' : '');
  else if (isNew) lines.splice(2, 0, hint);
  else return;
  draft.write(CONFIG_PATH, lines.join('\n'));
}

export function planProtection(draft: WorkTreeEdits, configPath: string, pattern: string): void {
  const text = draft.read(configPath);
  if (configPath === CONFIG_PATH) draft.write(configPath, withYamlItem(text, configPath, 'protect', pattern));
  else {
    const file = new JsonFile(configPath, text);
    file.append(['protect'], pattern);
    draft.write(configPath, file.content);
  }
}
