import { count } from '../base/text.ts';
import { probeSandbox } from '../sandbox/probe.ts';
import { type Check, fail, notSetUp, type Patient, pass } from './check.ts';

const ABSENT: readonly string[] = ['unsupported-platform', 'bwrap-missing', 'perl-missing'];

export async function checkSandbox({ clone, ruleseal }: Patient): Promise<Check[]> {
  const id = 'sandbox.blocks';
  const probe = await probeSandbox(clone.repo.root);
  if (probe.ok)
    return [pass(id, `The sandbox of \`${ruleseal} run\` blocked writes to ${count(probe.locked, 'path')}.`)];
  return [(ABSENT.includes(probe.code) ? notSetUp : fail)(id, probe.message, probe.next ?? 'Remove that cause.')];
}
