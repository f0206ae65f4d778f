import { isWithin } from '../../core/policy/layout.ts';
import { type Access, isRead } from '../../shell/files.ts';
import {
  AGENT_COSMETICS,
  AGENT_SETTINGS,
  AGENT_STATE,
  CREDENTIAL_STORES,
  EDITOR_SETTINGS,
  LOGIN_FILES,
  PUBLIC_PARTS,
  STARTUP_FILES,
  SYSTEM_ACCOUNTS,
  SYSTEM_AGENT_SETTINGS,
  SYSTEM_CREDENTIALS,
  SYSTEM_STARTUP_FILES,
} from '../sensitive-paths.ts';
import type { PathRuleId } from './rules.ts';

const ANY_HOME = /^\/(?:root|var\/root|(?:home|(?:[a-z]:\/)?users)\/[^/]+)(?=\/|$)/;
const BACKUP = /^(?:[._-](?:bak|backup|old|orig|save|copy|tar|tgz|zip|\d)[^/]*|~)(?:\/|$)/;
const PRIVATE_KEY_NAME = /\/(?:id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|ruleseal_ed25519)$/;
const ENV_FILE = /\/\.env((?:[._-][^/]*)?)$/;
const NOT_VALUES = /[._-](?:example|sample|template|tmpl|tpl|dist|defaults?|schema|md|[cm]?[jt]s)(?:[._-]|$)/;
const RAW_DEVICE =
  /^\/dev\/(?:(?:[shv]|xv)d[a-z\W]|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|loop\d|nbd\d|mtd|block\/|root$|k?mem$|port$)|^\/proc\/sysrq-trigger$/;

const covers = (table: readonly string[], path: string): boolean =>
  table.some((entry) => isWithin(path, entry.toLowerCase()));

/** As `covers`, and also for a backup beside an entry: `.ssh.bak`, `.netrc~`. */
function coversWithBackups(table: readonly string[], path: string): boolean {
  return covers(table, path) || table.some((entry) => path.startsWith(entry) && BACKUP.test(path.slice(entry.length)));
}

/** The path from its home folder, whether that is the user's or someone else's. */
function fromHome(path: string, home: string): string | undefined {
  const root = isWithin(path, home) ? home : ANY_HOME.exec(path)?.[0];
  return root === undefined ? undefined : path.slice(root.length + 1);
}

/** Whether a folded path is named as a file of environment values, and not as a template for one. */
export function isEnvFile(path: string): boolean {
  const suffix = ENV_FILE.exec(path)?.[1];
  return suffix !== undefined && !NOT_VALUES.test(suffix);
}

/** The rule for a path that belongs to the user or the machine. All three paths are folded. */
export function machineRuleOf(access: Access, path: string, home: string, workspace: string): PathRuleId | undefined {
  const inWorkspace = isWithin(path, workspace) && !isWithin(home, workspace);
  const own = inWorkspace ? undefined : fromHome(path, home);
  const system = path.replace(/^\/private(?=\/etc)/, '');
  const secret =
    coversWithBackups(SYSTEM_CREDENTIALS, system) ||
    (own !== undefined && (coversWithBackups(CREDENTIAL_STORES, own) || coversWithBackups(LOGIN_FILES, own)));
  const stores = [...CREDENTIAL_STORES, ...LOGIN_FILES];
  const holds = (table: readonly string[]): boolean =>
    own !== undefined && table.some((entry) => own === '' || isWithin(entry.toLowerCase(), own));

  if (isRead(access)) {
    if (path.endsWith('.pub') || (own !== undefined && covers(PUBLIC_PARTS, own))) return undefined;
    // Searching a broad folder, such as ~/.config, is ordinary. Copying ~/.kube is reading its credentials.
    const whole = access === 'read-tree' && (own === '.kube' || own === '.docker');
    return secret || whole || (!inWorkspace && PRIVATE_KEY_NAME.test(path)) ? 'credential-read' : undefined;
  }
  if (access === 'restrict' || access === 'create') return undefined;
  if (secret) return 'credential-write';
  if (RAW_DEVICE.test(path)) return 'raw-disk';
  if (covers(SYSTEM_ACCOUNTS, system)) return 'system-accounts';
  if (covers(SYSTEM_STARTUP_FILES, system)) return 'startup-file';
  if (covers(SYSTEM_AGENT_SETTINGS, system)) return 'agent-settings';
  if (own === undefined) return undefined;
  if (covers(STARTUP_FILES, own)) return 'startup-file';
  if (covers(AGENT_STATE, own) || covers(AGENT_COSMETICS, own)) return undefined;
  if (covers(AGENT_SETTINGS, own) || covers(EDITOR_SETTINGS, own)) return 'agent-settings';
  const replaces = access === 'delete-tree' || access === 'link';
  return replaces && [stores, STARTUP_FILES, AGENT_SETTINGS].some(holds) ? 'holds-guarded-files' : undefined;
}
