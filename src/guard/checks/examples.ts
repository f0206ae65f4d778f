import { type Check, type Example, FILE_ACCESSES, kindOf } from '../../checks/check.ts';
import { compileCheck } from '../../checks/compile.ts';
import { BASELINE_POLICY } from '../../clone/policy-cache.ts';
import { type Action, judgeAction } from '../actions.ts';
import { makeContext } from '../make-context.ts';

/** Examples are tried in a folder that does not exist, so that they hold or fail alike in every clone. */
export const NOWHERE = '/ruleseal-example';

/** A call, and whether the file that it writes is there already. */
export interface TrialCall {
  action: Action;
  exists?: boolean;
  /** What that file starts with. */
  text?: string;
}

function callOf(example: Example, check: Check): TrialCall {
  if (typeof example !== 'string') {
    const access = FILE_ACCESSES.find((key) => example[key]);
    const path = (access && example[access]) ?? '';
    if (!access) return { action: { kind: 'shell', command: example.command ?? '' } };
    if (access === 'delete' || access === 'read') return { action: { kind: access, path } };
    return {
      action: { kind: 'write', path, changes: () => [{ text: example.text ?? '' }] },
      exists: access === 'edit',
      text: example.text,
    };
  }
  const kind = kindOf(check);
  if (kind === 'path') return callOf({ [check.access?.[0] ?? 'edit']: example }, check);
  return callOf(kind === 'text' ? { edit: 'example', text: example } : { command: example }, check);
}

/**
 * Makes a test of which of the checks stop a call that is made in `folder`. The call is taken to follow an edit, on the
 * first branch that a check names. Nothing is run, and no file of the repository is read.
 */
export function checksStopping(checks: readonly Check[], folder = ''): (call: TrialCall) => Promise<Check[]> {
  const policy = { ...BASELINE_POLICY, checks: checks.map((check, index) => compileCheck(String(index), check)) };
  const context = makeContext(policy, null, { cwd: `${NOWHERE}/${folder}`, project: NOWHERE });
  context.memory = { wasReminded: () => false, isDue: () => true };
  const branch = checks.flatMap((check) => check.branch ?? [])[0] ?? '';
  return async ({ action, exists = true, text }) => {
    const { trace } = await judgeAction(action, { ...context, assumed: { exists, text, branch } });
    const ids = new Set(trace.map(({ finding }) => finding?.id));
    return checks.filter((_, index) => ids.has(`check:${index}`));
  };
}

export async function stopsCall(check: Check, call: TrialCall, folder?: string): Promise<boolean> {
  return (await checksStopping([check], folder)(call)).length > 0;
}

export function stopsExample(check: Check, example: Example): Promise<boolean> {
  // A bare line names no file, so it is tried as if its file were one that the check covers.
  const isBareLine = typeof example === 'string' && kindOf(check) === 'text';
  const tried = isBareLine ? { ...check, in: undefined, except: undefined } : check;
  return stopsCall(tried, callOf(example, check), check.folder);
}

/** The first example that the check contradicts: where it is in the file, and the rest of a sentence about it. */
export async function findContradiction(check: Check): Promise<[keys: [string, number], message: string] | undefined> {
  for (const key of ['stops', 'passes'] as const) {
    for (const [index, example] of check[key].entries()) {
      if ((await stopsExample(check, example)) === (key === 'stops')) continue;
      return [[key, index], `${JSON.stringify(example)} is ${key === 'stops' ? 'not ' : ''}stopped by this check`];
    }
  }
  return undefined;
}
