import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join, resolve } from 'node:path';
import { readIfPresent } from '../../base/files.ts';
import type { Runtime } from '../../core/policy/config/guardrails.ts';
import {
  AGENT_SETTINGS,
  CREDENTIAL_STORES,
  LOGIN_FILES,
  PUBLIC_PARTS,
  STARTUP_FILES,
  SYSTEM_CREDENTIALS,
} from '../../guard/sensitive-paths.ts';
import { isInside, resolveLinks, statsOf } from '../paths.ts';
import type { Placeholders } from '../placeholders.ts';
import { AGENT_HOMES, agentFolder, blankSettings } from './agent-homes.ts';
import type { MountPlan } from './plan.ts';
import { reserve } from './reserve.ts';

/** Variables that name a file of credentials. */
const CREDENTIAL_FILE_VARIABLES = [
  'AWS_SHARED_CREDENTIALS_FILE',
  'AWS_WEB_IDENTITY_TOKEN_FILE',
  'GOOGLE_APPLICATION_CREDENTIALS',
  'CLOUDSDK_CONFIG',
  'AZURE_CONFIG_DIR',
  'KUBECONFIG',
  'GNUPGHOME',
];

const wordsOf = (text: string | undefined): string[] => text?.split(' ') ?? [];

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** `$HOME` first; then the account's own home folder, which is where ssh looks. */
export function homeFolders(env: NodeJS.ProcessEnv): [string, ...string[]] {
  const home = env.HOME?.startsWith('/') ? env.HOME : homedir();
  try {
    const own = userInfo().homedir;
    return own === home ? [home] : [home, own];
  } catch {
    return [home];
  }
}

/** The folders that a runtime writes to, made if they are missing. */
export function stateFolders(runtime: Runtime, home: string, env: NodeJS.ProcessEnv): string[] {
  const folders = [agentFolder(runtime, home, env), ...wordsOf(AGENT_HOMES[runtime].more).map((p) => join(home, p))];
  for (const folder of folders) mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folders.map((folder) => resolveLinks(folder).real);
}

/** Locks what steers a runtime, in the folder that it may otherwise write to. */
export async function lockAgentSettings(
  plan: MountPlan,
  placeholders: Placeholders,
  runtime: Runtime,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const [home] = homeFolders(env);
  const folder = agentFolder(runtime, home, env);
  const { settings, scratch, caches } = AGENT_HOMES[runtime];
  const wanted = wordsOf(settings).map((name) => ({ path: resolve(folder, name), content: blankSettings(name) }));
  await reserve(plan, placeholders, wanted);
  // Settings often name a script beside them, as a hook or a status line.
  for (const name of namesIn(folder)) if (/\.(sh|py|[cm]?[jt]s)$/.test(name)) plan.lock(join(folder, name));
  const code = [
    ...wordsOf(scratch).map((name) => join(folder, name)),
    ...wordsOf(caches).map((name) => join(home, name)),
  ];
  for (const path of code) {
    mkdirSync(path, { recursive: true });
    plan.set(path, { kind: 'private' });
  }
  if (runtime !== 'claude') return;
  // Claude rewrites this file all the time, and it also lists MCP servers. So it gets a copy.
  const mixed = join(folder === join(home, '.claude') ? home : folder, '.claude.json');
  await reserve(plan, placeholders, [{ path: mixed, content: '{}\n' }]);
  plan.set(mixed, { kind: 'copy', content: readIfPresent(mixed) ?? '', writable: true });
}

/** Matters where a writable root holds these files, as in a repository of dotfiles. */
export function lockUserSettings(plan: MountPlan, home: string, ownState: readonly string[]): void {
  for (const path of [...STARTUP_FILES, ...AGENT_SETTINGS].map((name) => join(home, name))) {
    if (existsSync(path) && !ownState.includes(resolveLinks(path).real)) plan.lock(path);
  }
}

/** Hides keys and tokens, apart from the login of the runtime itself and the files that `keptVariables` name. */
export function hideCredentials(
  plan: MountPlan,
  env: NodeJS.ProcessEnv,
  runtime: Runtime | undefined,
  keptVariables: readonly string[],
): void {
  const filesOf = (names: readonly string[]): string[] => names.flatMap((name) => env[name]?.split(':') ?? []);
  const kept = filesOf(CREDENTIAL_FILE_VARIABLES.filter((name) => keptVariables.includes(name)));
  const homes = homeFolders(env);
  const logins = LOGIN_FILES.filter((path) => !runtime || !path.split(/[./-]/).includes(runtime));
  const secrets = [
    ...homes.flatMap((home) => [...CREDENTIAL_STORES, ...logins].map((name) => join(home, name))),
    ...SYSTEM_CREDENTIALS,
    ...filesOf(CREDENTIAL_FILE_VARIABLES),
  ];
  for (const path of secrets) if (path.startsWith('/') && !kept.includes(path)) plan.hide(path);

  for (const home of homes) {
    const keys = join(home, '.ssh');
    const names = namesIn(keys);
    const publicParts = [...PUBLIC_PARTS, ...names.filter((name) => name.endsWith('.pub')).map((n) => `.ssh/${n}`)];
    for (const path of publicParts.map((name) => join(home, name))) {
      if (!existsSync(path) || statsOf(path)?.isSymbolicLink()) continue;
      if (plan.kindAt(resolveLinks(path).real) === 'hidden') plan.set(path, { kind: 'shown' });
    }
    // A key that is only linked into the folder lies somewhere else.
    for (const path of names.map((name) => join(keys, name))) {
      const isPublic = publicParts.some((name) => isInside(path, join(home, name)));
      if (!isPublic && statsOf(path)?.isSymbolicLink()) plan.hide(path);
    }
  }
}
