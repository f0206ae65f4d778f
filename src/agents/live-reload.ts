import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { BASELINE_SOURCE, type Decision } from '../base/decision.ts';
import { readIfPresent } from '../base/files.ts';
import { guardHandlers } from './handlers.ts';
import { type Fields, isFields, textAt } from './protocol/event.ts';

// Settings can set these for every hook: they would move the guard, wrap it or leave it out.
const HOOK_VARIABLES = [
  'CLAUDE_PROJECT_DIR',
  'CLAUDE_CODE_SHELL_PREFIX',
  'CLAUDE_CODE_SIMPLE',
  'CLAUDE_CODE_SAFE_MODE',
];

/** A file that is missing or broken gives Claude Code no settings. */
function settingsAt(path: string): Fields {
  try {
    const settings: unknown = JSON.parse(
      readIfPresent(path)
        ?.toString()
        .replace(/^\uFEFF/, '') ?? '{}',
    );
    return isFields(settings) ? settings : {};
  } catch {
    return {};
  }
}

function offSwitchIn({ disableAllHooks, allowManagedHooksOnly, env }: Fields): string | undefined {
  if (disableAllHooks) return 'disableAllHooks';
  if (allowManagedHooksOnly) return 'allowManagedHooksOnly';
  return isFields(env) ? HOOK_VARIABLES.find((name) => name in env) : undefined;
}

/**
 * Claude Code reloads its settings while it runs. This refuses a reload that would stop the guard, and has no opinion
 * on any other, such as a permission that the user has just saved.
 */
export function judgeReload(payload: Fields, project: string, env: NodeJS.ProcessEnv): Decision | undefined {
  if (payload.source === 'skills' || payload.source === 'policy_settings') return undefined;
  const changed = textAt(payload, 'file_path');
  const files = [
    join(project, '.claude', 'settings.json'),
    join(project, '.claude', 'settings.local.json'),
    join(env.CLAUDE_CONFIG_DIR ?? join(homedir(), '.claude'), 'settings.json'),
    ...(changed ? [resolve(project, changed)] : []),
  ].map(settingsAt);
  // A reload reads every file again, also one whose own reload was refused.
  const offSwitch = files.map(offSwitchIn).find(Boolean);
  const handlers = files.flatMap(({ hooks }) => guardHandlers(hooks)).filter(({ partial }) => !partial);
  const lost = ['PreToolUse', 'ConfigChange'].find((event) => !handlers.some((handler) => handler.event === event));
  if (!offSwitch && !lost) return undefined;
  return {
    verdict: 'NEVER',
    rule: 'a running session cannot switch the guard off',
    source: BASELINE_SOURCE,
    reason: offSwitch ? `the new settings set ${offSwitch}` : `the new settings no longer run the guard for ${lost}`,
    next: 'The old settings stay in force. Tell the user, since the changed file is still on disk.',
  };
}
