// The diagnosis for a patch that adds a check and leaves its sentence as it is.

import { quoteTheSame } from '../../offers/likeness.ts';
import type { Edit } from '../trial.ts';
import { type Cited, cite } from './drafting.ts';
import type { Workbench } from './workbench.ts';

export function diagnosisOfCheck({ stored }: Workbench, found: Cited): Required<Pick<Edit, 'cause' | 'diagnosis'>> {
  const known = stored.find(
    ({ check }) => check.source === found.source.file.path && quoteTheSame(check.rule, found.text),
  );
  return known
    ? {
        cause: 'narrow',
        diagnosis: `The rule is there, and its check is too narrow: ${cite(found)} has ${known.path}, which does not stop this call. The patch adds only a check.`,
      }
    : {
        cause: 'unenforced',
        diagnosis: `The rule is there, and nothing enforces it: ${cite(found)}. The patch adds only a check.`,
      };
}
