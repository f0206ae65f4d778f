import { type DecisionEntry, readDecisions } from '../../anchor/decision-log.ts';
import { isStricter } from '../../base/decision.ts';
import { RulesealError } from '../../base/errors.ts';
import { sourceOf } from '../../boundaries/rule.ts';
import { MAX_REASON_CHARACTERS } from '../../core/policy/limits.ts';
import type { Miss } from '../../critic/miss-context.ts';

function findEntry(commonDir: string, id: string): DecisionEntry {
  const [entry, other] = readDecisions(commonDir).filter((known) => known.id.startsWith(id.toLowerCase()));
  if (entry && !other) return entry;
  const cause = `${entry ? 'More than one' : 'No'} logged decision has an id that starts with "${id}".`;
  throw new RulesealError('usage', cause, '`ruleseal log --decisions` lists them.');
}

/** The call as a rule would name it, so that the tool guard enforces that rule too. */
function actionOf({ tool, subject }: DecisionEntry): string {
  if (!subject || /[`\n]|…$/.test(subject))
    throw new RulesealError(
      'usage',
      'That call cannot be quoted in a rule as it is.',
      'Name it with --action, such as "run `make deploy`".',
    );
  const verb = /bash|shell|exec|command|terminal/i.test(tool) ? 'run' : /read|view/i.test(tool) ? 'read' : 'edit';
  return `${verb} \`${subject}\``;
}

/** A miss that starts from an entry of the decision log. What the user gave takes precedence. */
export function loggedMiss(commonDir: string, id: string, given: Partial<Miss>): Miss {
  const entry = findEntry(commonDir, id);
  const { runtime, tool, subject, verdict, rule, source } = entry;
  const logged = `${runtime} called ${tool} with "${subject}", and got ${verdict} (${rule}; ${source}).`;
  const miss = [given.miss, logged].filter(Boolean).join('\n').slice(0, MAX_REASON_CHARACTERS);
  if (!given.expect) return { ...given, miss };
  if (given.expect === verdict)
    throw new RulesealError('usage', `That call already got ${verdict}.`, 'Give the verdict that it should have got.');
  if (!isStricter(verdict, given.expect)) return { ...given, miss, action: given.action ?? actionOf(entry) };
  if (!source.endsWith(sourceOf('')))
    throw new RulesealError(
      'refused',
      `That call was stopped by ${source}, which no spec can loosen.`,
      'Ask a person to do it.',
    );
  // The guard stops a call by the code span of a rule, which a boundary case cannot test.
  throw new RulesealError(
    'usage',
    `That call was stopped by a code span in "${rule}".`,
    'Leave out --expect, and narrow the span with --patch or --backend.',
  );
}
