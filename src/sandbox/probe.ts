import { SandboxError, type SandboxFault } from './failure.ts';
import { withSandbox } from './session.ts';

export type SandboxProbe =
  /** `locked` counts the paths that refused a write. */
  { ok: true; locked: number } | { ok: false; code: SandboxFault; message: string; next: string | undefined };

/** Builds the sandbox that `run` would use in a folder, and tries to write to all that it guards. Runs no command. */
export async function probeSandbox(cwd: string, env: NodeJS.ProcessEnv = process.env): Promise<SandboxProbe> {
  try {
    return await withSandbox({ cwd, env }, async ({ plan }) => ({ ok: true, locked: plan.pathsOf('locked').length }));
  } catch (error) {
    if (!(error instanceof SandboxError)) throw error;
    return { ok: false, code: error.code, message: error.message, next: error.next };
  }
}
