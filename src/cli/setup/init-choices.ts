import { join } from 'node:path';
import { RulesealError } from '../../base/errors.ts';
import { readIfPresent } from '../../base/files.ts';
import type { Terminal } from '../../base/terminal.ts';
import { count } from '../../base/text.ts';
import { parseCoreConfig } from '../../core/policy/config/parse-core.ts';
import { CONFIG_PATHS, isWithin } from '../../core/policy/layout.ts';
import type { Repository } from '../../git/repository.ts';
import { describeOldJob, FORGES, type Forge, isOldJob, JOB_PATHS } from '../../setup/ci/forge.ts';
import { slashed, WorkTreeEdits } from '../../setup/edit/file-edits.ts';
import type { InitChoices } from '../../setup/init-plan.ts';
import { presentApprovers } from '../../setup/policy-files.ts';
import { detectForge, knownRuleFiles, usualAgents } from '../../setup/survey.ts';
import { describeKeychainRisk, isProtected, keychainMayUnlock, readKey, type UserKey } from '../../signing/keys.ts';
import { makePasskey } from '../review/browser.ts';
import { askAgents, askForge, askKey, askName, askReview, askTarball, askYesOrNo, parseAgents } from './interview.ts';
import { listed } from './wording.ts';

export interface InitFlags {
  yes: boolean;
  approver: string | undefined;
  key: string | undefined;
  agents: string[];
  ci: InitChoices['ci'];
  review: ReturnType<InitChoices['review']>;
  from: string | undefined;
  starters: boolean;
  'no-vendor': boolean;
  'no-checks': boolean;
  'no-install': boolean;
  'dry-run': boolean;
}

/** A passkey counts under a new config, and under one that was written by hand only if it says so. */
function wouldCountPasskey(repo: Repository): boolean {
  return CONFIG_PATHS.every((path) => {
    const bytes = readIfPresent(join(repo.root, path));
    return !bytes || parseCoreConfig(bytes, path).version === 2;
  });
}

/** Asks again if no passkey is made. */
async function askFirstKey(repo: Repository, terminal: Terminal, name: string): Promise<UserKey> {
  for (;;) {
    const key = askKey(terminal, name, wouldCountPasskey(repo));
    if (key !== 'passkey') return key;
    const publicKey = await makePasskey(terminal, name);
    if (!publicKey) continue;
    terminal.say(`Your passkey is ${publicKey.fingerprint}.`);
    return { file: null, publicKey, protection: 'security-key' };
  }
}

async function chooseApprover(
  repo: Repository,
  flags: InitFlags,
  terminal: Terminal | null,
): Promise<{ approver: InitChoices['approver']; key?: UserKey }> {
  const given = flags.key === undefined ? undefined : readKey(flags.key);
  const present = presentApprovers(repo);
  if (!given && present.length > 0 && (!flags.approver || present.some(({ name }) => name === flags.approver))) {
    return { approver: null };
  }
  if (!given && flags['dry-run']) return { approver: 'undecided' };
  const email = repo.setting('user.email');
  const name = flags.approver ?? (terminal ? askName(terminal, email) : email);
  const key = given ?? (terminal && name ? await askFirstKey(repo, terminal, name) : undefined);
  if (name && key) return { approver: { name, key: key.publicKey }, key };
  throw new RulesealError(
    'usage',
    `With --yes, init needs the first approver's ${key ? 'name' : 'public key'}.`,
    'Add --approver NAME --key FILE.pub',
  );
}

function jobToRenew(draft: WorkTreeEdits, terminal: Terminal | null): Forge | undefined {
  const forge = FORGES.find((name) => isOldJob(draft.read(JOB_PATHS[name])));
  if (!forge || !terminal) return undefined;
  return askYesOrNo(terminal, `${describeOldJob(forge)} Write the new one?`, 'yes') ? forge : undefined;
}

/** What the flags say; for the rest, the answers at the terminal if there is one, or else the defaults. */
export async function chooseSetup(
  repo: Repository,
  flags: InitFlags,
  adopted: boolean,
  terminal: Terminal | null,
): Promise<{ choices: InitChoices; key?: UserKey }> {
  const draft = new WorkTreeEdits(repo);
  const named = flags.agents.length > 0 ? parseAgents(flags.agents) : undefined;
  const usual = usualAgents(draft, adopted);
  const asking = adopted ? null : terminal;
  if (asking) {
    const files = knownRuleFiles(repo);
    asking.say(`Found ${count(files.length, 'rule file')}${files.length > 0 ? `: ${listed(files)}` : ''}.\n`);
  }
  const { approver, key } = await chooseApprover(repo, flags, terminal);
  const agents = named ?? (asking ? askAgents(asking, usual) : usual);
  const ci = flags.ci ?? (asking ? askForge(asking, detectForge(repo, draft)) : jobToRenew(draft, terminal));
  const offer = "Add a starter soul.md and the critic's agent definitions, where there are none?";
  const starters = flags.starters || (asking !== null && askYesOrNo(asking, offer, 'no'));
  const commitsTarball = (file: string): boolean => !flags['no-vendor'] && (!terminal || askTarball(terminal, file));
  const review: InitChoices['review'] = (mayAsk) =>
    flags.review ?? (terminal && mayAsk ? askReview(terminal) : undefined);
  const { from } = flags;
  return {
    choices: { cwd: process.cwd(), adopted, approver, agents, ci, from, commitsTarball, starters, review },
    key,
  };
}

export function keyWarnings(repo: Repository, key: UserKey | undefined): string[] {
  if (!key?.file || key.protection === 'agent') return [];
  return [
    ...(isProtected(key)
      ? []
      : [`${key.file} has no passphrase, so an agent could sign with it. Add one: ssh-keygen -p`]),
    ...(keychainMayUnlock(key) ? [`${describeKeychainRisk(key.file)} A passkey or a new key is safer.`] : []),
    ...(isWithin(slashed(key.file), slashed(repo.root))
      ? [`${key.file} is a private key: move it out of the repository.`]
      : []),
  ];
}
