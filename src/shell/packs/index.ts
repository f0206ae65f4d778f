import type { Pack } from '../../core/policy/config/guardrails.ts';
import { askFirst, findingOf } from '../rule.ts';
import type { CommandCheck } from '../session.ts';
import { DATABASE } from './database.ts';
import { CLOUD, DOCKER, KUBERNETES, TERRAFORM } from './infrastructure.ts';
import type { PackRule } from './pack.ts';

export const PACK_RULES: Record<Pack, PackRule[]> = {
  database: DATABASE,
  kubernetes: KUBERNETES,
  terraform: TERRAFORM,
  docker: DOCKER,
  cloud: CLOUD,
};

/** `source` is the config file that turns the packs on. */
export function packChecks(packs: readonly Pack[], source: string): CommandCheck[] {
  return packs.flatMap((pack) =>
    PACK_RULES[pack].map(({ id, subject, programs, applies }): CommandCheck => {
      const names = programs.split(' ');
      const rule = askFirst(`${subject} needs a person`);
      return (call) => {
        if (!names.includes(call.name) || !applies(call)) return;
        call.report(findingOf(`${pack}/${id}`, rule, `it does so with ${call.name}`, `${source} > packs > ${pack}`));
      };
    }),
  );
}
