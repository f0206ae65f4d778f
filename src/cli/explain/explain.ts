import type { Colours } from '../../base/colour.ts';
import { RulesealError } from '../../base/errors.ts';
import type { Runtime } from '../../core/policy/config/guardrails.ts';
import { type Action, judgeAction } from '../../guard/actions.ts';
import { loadContext } from '../../guard/load-context.ts';
import { redactSecrets } from '../../secrets/redact.ts';
import { exitCodeOf, type Report } from '../command.ts';
import { describeJudgement } from './wording.ts';

interface Flags {
  command: string | undefined;
  shell: 'sh' | 'powershell' | undefined;
  write: string | undefined;
  text: string | undefined;
  read: string | undefined;
  agent: Runtime | undefined;
}

function actionOf({ command, shell, write, text, read }: Flags): Action {
  if (text !== undefined && write === undefined)
    throw new RulesealError('usage', '--text goes only with --write PATH.', 'See `ruleseal explain --help`.');
  if (shell !== undefined && command === undefined)
    throw new RulesealError('usage', '--shell goes only with --command TEXT.', 'See `ruleseal explain --help`.');
  const changes = text === undefined ? undefined : () => [{ text }];
  const actions: Action[] = [];
  if (command !== undefined) actions.push({ kind: 'shell', command, shell });
  if (write !== undefined) actions.push({ kind: 'write', path: write, changes });
  if (read !== undefined) actions.push({ kind: 'read', path: read });
  const [action] = actions;
  if (action && actions.length === 1 && write !== '' && read !== '') return action;
  throw new RulesealError(
    'usage',
    'Give exactly one of --command TEXT, --write PATH and --read PATH.',
    'See `ruleseal explain --help`.',
  );
}

export async function explain(flags: Flags, colours: Colours): Promise<Report> {
  const action = actionOf(flags);
  const context = await loadContext({ cwd: process.cwd(), runtime: flags.agent });
  const judged = await judgeAction(action, context);
  const decision = { ...judged.decision, reason: redactSecrets(judged.decision.reason).text };
  const steps = judged.trace.map(({ kind, text, depth, finding }) => ({
    kind,
    text: redactSecrets(text).text,
    depth,
    verdict: finding?.verdict ?? 'ALLOW',
    ruleId: finding?.id ?? null,
  }));
  return {
    exitCode: exitCodeOf(decision.verdict),
    text: describeJudgement(decision, steps, colours),
    data: { ...decision, ruleId: judged.ruleId, steps },
  };
}
