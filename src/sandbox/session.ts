import { resolve } from 'node:path';
import { RulesealError } from '../base/errors.ts';
import type { Runtime } from '../core/policy/config/guardrails.ts';
import { HOST_RULE_FORMS, type HostRule, type NetworkMode, parseHostRule } from '../core/policy/config/sandbox.ts';
import { guardrailsFor } from '../guard/guardrails.ts';
import { Sandbox, type SandboxSpec } from './bubblewrap.ts';
import { SandboxError } from './failure.ts';
import { type Layout, layOut } from './layout.ts';
import { runtimeOf } from './mounts/agent-homes.ts';
import { listenAddresses } from './network/hosts.ts';
import { resolveLinks } from './paths.ts';
import { Placeholders } from './placeholders.ts';
import { trustedPath } from './programs.ts';
import { seccompFilter } from './seccomp.ts';
import { openWorkspace, type Workspace } from './workspace.ts';

export interface SandboxOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The program that will be run. */
  program?: string;
  /** Default: the runtime that `program` is named after, if any. */
  runtime?: Runtime;
  /** Default: what the policy says, else `proxy-only`. */
  network?: NetworkMode;
  allowHosts?: readonly string[];
  writable?: readonly string[];
  keepEnv?: readonly string[];
  allowCommit?: boolean;
}

/** A confirmed sandbox, and what it was made from. */
export interface Session extends Layout {
  sandbox: Sandbox;
  workspace: Workspace;
  cwd: string;
  /** Null unless the network is `proxy-only`. */
  hosts: HostRule[] | null;
  timeoutSeconds: number | undefined;
  /** Links that this machine would not let the sandbox hold in place. */
  unheldLinks: string[];
  /** For the programs that ruleseal itself starts. */
  helperEnv: NodeJS.ProcessEnv & { PATH: string };
}

function usage(message: string, next: string): RulesealError {
  return new RulesealError('usage', message, next);
}

function writablePath(cwd: string, path: string): string {
  const { real, stats } = resolveLinks(resolve(cwd, path));
  if (!stats) throw usage(`--writable ${path} does not exist.`, 'Create it first.');
  return real;
}

function hostRule(text: string): HostRule {
  const rule = parseHostRule(text);
  if (!rule) throw usage(`--allow-host cannot be "${text}".`, `Give ${HOST_RULE_FORMS}.`);
  return rule;
}

/** Pinning links needs a namespace within a namespace, which some security modules refuse. */
async function openSandbox(spec: SandboxSpec): Promise<{ sandbox: Sandbox; unheldLinks: string[] }> {
  try {
    return { sandbox: await Sandbox.open(spec), unheldLinks: [] };
  } catch (error) {
    if (spec.links.length === 0 || !(error instanceof SandboxError) || error.code === 'probe-failed') throw error;
    return { sandbox: await Sandbox.open({ ...spec, links: [] }), unheldLinks: [...spec.links] };
  }
}

/** Sets a sandbox up, confirms it, and lends it to `use`. Afterwards nothing of it is left. */
export async function withSandbox<T>(options: SandboxOptions, use: (session: Session) => Promise<T>): Promise<T> {
  const filter = seccompFilter();
  const { env, program, allowCommit = false, allowHosts = [], keepEnv = [] } = options;
  const cwd = resolveLinks(resolve(options.cwd)).real;
  const runtime = options.runtime ?? (program === undefined ? undefined : runtimeOf(program));
  const writable = (options.writable ?? []).map((path) => writablePath(cwd, path));
  const helperEnv = { PATH: trustedPath(cwd, writable, env), LD_LIBRARY_PATH: env.LD_LIBRARY_PATH, LC_ALL: 'C' };

  const workspace = await openWorkspace(cwd, helperEnv.PATH);
  const { config, source } = workspace;
  const guardrails = guardrailsFor(config, runtime);
  const readOnly = guardrails.read_only === true;
  if (allowCommit && !workspace.checkout) throw usage('--allow-commit needs a git repository.', 'Leave the flag out.');
  if (allowCommit && readOnly)
    throw usage(`--allow-commit goes against read_only in ${source}.`, 'Leave the flag out.');
  const network = options.network ?? config.sandbox.network ?? 'proxy-only';
  if (allowHosts.length > 0 && network !== 'proxy-only') {
    throw usage(`--allow-host has no effect when the network is ${network}.`, 'Add `--network proxy-only`.');
  }
  const hosts = network === 'proxy-only' ? [...(config.sandbox.allow_hosts ?? []), ...allowHosts].map(hostRule) : null;

  const placeholders = new Placeholders(helperEnv);
  try {
    const request = { workspace, cwd, env, program, runtime, readOnly, allowCommit, writable, keepEnv };
    const layout = await layOut({ ...request, trustedPath: helperEnv.PATH }, placeholders);
    const { sandbox, unheldLinks } = await openSandbox({
      ...layout,
      filter,
      sharesNetwork: network === 'unrestricted' || network === 'enabled',
      listen: hosts ? listenAddresses(hosts) : [],
      links: layout.plan.looseLinks,
      env: helperEnv,
    });
    const timeoutSeconds = guardrails.execution_timeout_sec;
    try {
      return await use({ ...layout, sandbox, workspace, cwd, hosts, timeoutSeconds, unheldLinks, helperEnv });
    } finally {
      await sandbox.close();
    }
  } finally {
    await placeholders.release();
  }
}
