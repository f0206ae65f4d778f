import type { Sandbox } from './bubblewrap.ts';
import { commandEnvironment } from './environment.ts';
import { Gateway } from './network/gateway.ts';
import { descendantsOf, freeze, signalProcess } from './processes.ts';
import { type Ending, RELAYED_SIGNALS } from './protocol.ts';
import { type SandboxOptions, type Session, withSandbox } from './session.ts';
import { changesBetween, type RuleFileChange, surveyWorkspace } from './workspace-scan.ts';

export interface RunOptions extends Omit<SandboxOptions, 'program'> {
  /** Called before the command starts, with the links that could not be held in place. */
  onUnheldLinks?(links: string[]): void;
}

export interface RunResult extends Ending {
  /** The limit in seconds, if the command was stopped at it. */
  timedOutAfter: number | null;
  /** Rule files that are not as they were when the command started. */
  changes: RuleFileChange[];
  /** Why the commits that the command made would not pass. */
  unapproved: string[];
  /** Each `host:port` that the proxy refused. */
  refused: string[];
  /** Where the policy is written. */
  source: string;
  commonDir: string | null;
}

const GRACE_MS = 5000;

/** Passes signals on, until the returned function is called. */
function relaySignals(sandbox: Sandbox): () => void {
  const relay = (signal: NodeJS.Signals): void => sandbox.send({ type: 'signal', signal });
  // While the shell has the terminal back, nothing in the sandbox may go on reading from it.
  const suspend = (): void => {
    const thaw = freeze(sandbox.pid);
    process.off('SIGTSTP', suspend).kill(process.pid, 'SIGTSTP');
    process.on('SIGTSTP', suspend);
    thaw();
  };
  for (const signal of RELAYED_SIGNALS) process.on(signal, relay);
  process.on('SIGTSTP', suspend);
  return () => {
    for (const signal of RELAYED_SIGNALS) process.off(signal, relay);
    process.off('SIGTSTP', suspend);
  };
}

/** Waits for the command. At the time limit it is asked to end, and a little later it is killed. */
async function waitForEnd({ sandbox, timeoutSeconds }: Session): Promise<Ending & Pick<RunResult, 'timedOutAfter'>> {
  let timedOutAfter: number | null = null;
  let timer: NodeJS.Timeout | undefined;
  if (timeoutSeconds !== undefined) {
    timer = setTimeout(() => {
      timedOutAfter = timeoutSeconds;
      for (const pid of descendantsOf(sandbox.pid).keys()) signalProcess(pid, 'SIGTERM');
      timer = setTimeout(() => void sandbox.close(), GRACE_MS);
    }, timeoutSeconds * 1000);
  }
  const ending = await sandbox.ended;
  clearTimeout(timer);
  return { ...ending, timedOutAfter };
}

async function unapprovedCommits({ workspace: { commit, checkout }, helperEnv }: Session): Promise<string[]> {
  const { unapprovedSince } = await import('./head.ts');
  return checkout ? unapprovedSince(commit, checkout, helperEnv.PATH) : [];
}

/** Runs a command in the sandbox, on this process's stdio. It throws, and runs nothing, unless the sandbox holds. */
export function runSandboxed(command: readonly string[], options: RunOptions): Promise<RunResult> {
  return withSandbox({ ...options, program: command[0] }, async (session) => {
    const { sandbox, workspace, survey, hosts, cwd } = session;
    if (session.unheldLinks.length > 0) options.onUnheldLinks?.(session.unheldLinks);
    const gateway = hosts && new Gateway(session, hosts, options.env);
    const stopRelay = relaySignals(sandbox);
    try {
      const env = commandEnvironment(options.env, { kept: options.keepEnv ?? [], proxied: hosts !== null });
      sandbox.send({ type: 'start', command: [...command], cwd, env });
      const ending = await waitForEnd(session);
      return {
        ...ending,
        changes: survey ? changesBetween(survey, surveyWorkspace(workspace)) : [],
        unapproved: options.allowCommit ? await unapprovedCommits(session) : [],
        refused: gateway?.refused ?? [],
        source: workspace.source,
        commonDir: workspace.checkout?.commonDir ?? null,
      };
    } finally {
      stopRelay();
      await gateway?.close();
    }
  });
}
