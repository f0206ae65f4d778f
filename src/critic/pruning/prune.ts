import { sentencesIn } from '../../reader/sentence.ts';
import { Workbench } from '../calls/workbench.ts';
import type { MissContext } from '../miss-context.ts';
import { type Suggestion, suggestionOf } from '../suggestion.ts';
import { testEdit } from '../trial.ts';
import { deletionsIn } from './deletions.ts';
import { History } from './history.ts';

export const MAX_DELETIONS = 20;

/** Tested patches that each take one dead or repeated line out of an instruction file, with its checks. */
export async function findDeletions(context: MissContext): Promise<Suggestion[]> {
  const bench = await Workbench.open(context);
  const history = new History(context.clone.repo, bench.project.paths);
  const suggestions: Suggestion[] = [];
  for (const { file } of bench.sources) {
    const wasThere = sentencesIn(file.text);
    const own = bench.stored.filter(({ check }) => check.source === file.path && wasThere(check.rule));
    for (const deletion of deletionsIn(file, history)) {
      const isThere = sentencesIn(deletion.text);
      const checks = own.filter(({ check }) => !isThere(check.rule)).map(({ path }) => ({ path, content: null }));
      const edit = { ...deletion, spec: bench.specOf(file), checks };
      const tested = await testEdit({ ...context, miss: `${file.path} has a ${deletion.cause} line` }, edit, 'local');
      if (tested.trial.refusals.length === 0) suggestions.push(suggestionOf(tested, []));
      if (suggestions.length === MAX_DELETIONS) return suggestions;
    }
  }
  return suggestions;
}
