import { HOST_PLATFORM, type Platform } from '../base/platform.ts';
import { posixShell } from '../base/posix-shell.ts';
import { findProgram } from '../base/programs.ts';
import type { Runtime } from '../core/policy/config/guardrails.ts';
import type { ConfiguredHook } from '../setup/agents/inspection.ts';

/** The program and arguments with which an agent starts its hook. On Windows only Claude Code uses Git Bash. */
export function hookLaunch(
  runtime: Runtime,
  hook: ConfiguredHook,
  platform: Platform = HOST_PLATFORM,
): [string, string[]] {
  if (platform.name !== 'win32' || runtime === 'claude') return [posixShell(), ['-c', hook.command]];
  const powershell = findProgram('pwsh') ?? findProgram('powershell') ?? 'powershell';
  return [powershell, ['-NoProfile', '-NonInteractive', '-Command', hook.onWindows]];
}
