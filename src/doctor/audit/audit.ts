import { codeOf, RulesealError } from '../../base/errors.ts';
import { decodeText } from '../../base/text.ts';
import type { Clone } from '../../clone/clone.ts';
import { MAX_SPEC_BYTES } from '../../clone/specs.ts';
import type { Snapshot } from '../../core/approval/snapshot.ts';
import { RUNTIMES, type Runtime } from '../../core/policy/config/guardrails.ts';
import { isInstructionFile } from '../../core/policy/imports.ts';
import { isRegularFile } from '../../git/tree.ts';
import type { GuardContext } from '../../guard/context.ts';
import { loadContext } from '../../guard/load-context.ts';
import { openSource, projectOf } from '../../offers/offers.ts';
import { soundChecks } from '../../offers/orphans.ts';
import { findInstructionFiles } from '../../offers/sources.ts';
import { redactSecrets } from '../../secrets/redact.ts';
import { configuredHook } from '../../setup/agents/inspection.ts';
import { JOB_PATHS } from '../../setup/ci/forge.ts';
import { type AuditedRule, auditRule, type Layer } from './enforcement.ts';
import { readInstructions } from './instructions.ts';
import { nearestRules } from './nearest-rules.ts';
import { Scorecard } from './scorecard.ts';
import { type LaunchedScript, launchedScripts, mayLaunch } from './scripts.ts';

export interface Audit {
  /** The layers that HEAD sets up. The sandbox is never among them: it holds only what `run` starts. */
  layers: Layer[];
  /** The agents whose settings run the tool guard. */
  runtimes: Runtime[];
  rules: AuditedRule[];
  scripts: LaunchedScript[];
  /** Files that could not be read, and so are not covered. */
  warnings: string[];
}

function whyUnread(path: string, error: unknown): string {
  // A parser's own message quotes the file, which may hold a token.
  return `${path} was left out: ${error instanceof RulesealError ? error.message : 'it does not parse.'}`;
}

/** Rules are quoted in the report. Each line keeps its number. */
function withoutSecrets(text: string): string {
  return text.replace(/.+/g, (line) => redactSecrets(line).text);
}

async function readTexts(clone: Clone, { files, policy }: Snapshot, warnings: string[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const [path, { entry }] of [...files].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const isWanted = isInstructionFile(path) || mayLaunch(path) || /\/ruleseal\.js$/.test(path);
    if (!isRegularFile(entry) || !(isWanted || policy?.config.spec.includes(path))) continue;
    try {
      texts.set(path, decodeText(await clone.reader.blob(entry.oid, path, MAX_SPEC_BYTES), path));
    } catch (error) {
      if (codeOf(error) !== 'limit' && codeOf(error) !== 'format') throw error;
      warnings.push(whyUnread(path, error));
    }
  }
  return texts;
}

function runsGuard(runtime: Runtime, texts: ReadonlyMap<string, string>): boolean {
  try {
    return configuredHook(runtime, (path) => texts.get(path) ?? null)?.partial === false;
  } catch (error) {
    if (codeOf(error) === 'config') return false;
    throw error;
  }
}

/** Finds the layers that enforce each rule of HEAD's instruction files. It runs nothing that it reads. */
export async function audit(clone: Clone): Promise<Audit> {
  const { root } = clone.repo;
  const { snapshot } = await clone.head();
  const { policy, fault } = snapshot;
  if (fault) throw fault;
  if (!policy) {
    throw new RulesealError('no-policy', 'HEAD has no policy to audit.', 'Run `ruleseal init`, approve it and commit.');
  }
  const warnings: string[] = [];
  const texts = await readTexts(clone, snapshot, warnings);
  const runtimes = RUNTIMES.filter((runtime) => runsGuard(runtime, texts));
  const layers: Layer[] = runtimes.length > 0 ? ['tool-guard', 'commit-gate'] : ['commit-gate'];
  if (Object.values(JOB_PATHS).some((path) => snapshot.files.has(path))) layers.push('verifier');

  const orWarn = <T>(path: string, read: () => T[]): T[] => {
    try {
      return read();
    } catch (error) {
      warnings.push(whyUnread(path, error));
      return [];
    }
  };
  const hasProse = (path: string): boolean => isInstructionFile(path) || policy.config.spec.includes(path);
  const project = projectOf(clone.repo);
  const { sources } = await findInstructionFiles(clone.reader, snapshot);
  const scorecard = new Scorecard(
    sources.map((file) => openSource({ ...file, text: withoutSecrets(file.text) }, project)),
    await soundChecks(clone.reader, snapshot),
  );
  const instructions = [...texts].flatMap(([path, text]) =>
    hasProse(path) ? orWarn(path, () => scorecard.withDrafts(path, readInstructions(withoutSecrets(text), path))) : [],
  );
  const scripts = [...texts].flatMap(([path, text]) =>
    mayLaunch(path) ? orWarn(path, () => launchedScripts(path, text, root, policy.paths)) : [],
  );
  const context = await loadContext({ cwd: root });
  const nearest = nearestRules(context.specRules);
  const contextFor = (sample: string): GuardContext =>
    Object.create(context, { specRules: { value: nearest(sample) } });
  const rules: AuditedRule[] = [];
  // One rule at a time, since the guard's deadline for a sample starts when the sample is put to it.
  for (const rule of instructions) rules.push(await auditRule(rule, scorecard, contextFor, layers));
  return { layers, runtimes, rules, scripts, warnings };
}
