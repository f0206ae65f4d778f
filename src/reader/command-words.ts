// Spans that are a word of a command, and no command: a variable, a Gradle task, a label of the forge.

import { type Draft, limitsAfter, type Subject, toneOf } from './draft.ts';
import { type ObjectList, objectsOf } from './objects.ts';
import { escapeRegex } from './prose.ts';

type Conditions = Omit<Draft, 'strength'>;

const USES = /^(?:(?:use|set|run|pass|export|add|apply)(?:ing|ning|ting)? )?(?:the )?(?:expensive )?$/i;
const TASK = /^(?:[a-z]+(?:Check|Apply|Format|Test|Debug|Release|All|Dump|Build)|publish[A-Z]\w+)$/;

/** Without a value, only a variable that the sentence weighs against another is surely one. */
function variable({ lead, items }: ObjectList, { clause, passage }: Subject): Conditions | undefined {
  const isSet = (item: string): boolean =>
    /^[A-Z][A-Z_\d]{3,}=[\w*-]*$/.test(item) || (/^[A-Z]+_[A-Z_]+$/.test(item) && /`[A-Z_]+=\w/.test(clause.wanted));
  const settings = items.filter(isSet).map((item) => item.replace(/^\w+$/, '$&=').replace(/\*$/, ''));
  if (settings.length === 0 || !USES.test(lead) || /\.env|\bconfig|\bin prod/i.test(passage.plain)) return undefined;
  return {
    command: ['*'],
    regex: [String.raw`^(?:export |\w+=\S* )*(?:${settings.map(escapeRegex).join('|')})`],
    stops: [`${settings[0]} make`],
    passes: ['make'],
  };
}

function task({ lead, items }: ObjectList, { words, layout }: Subject): Conditions | undefined {
  const command = items.filter((item) => TASK.test(item)).map((item) => `./gradlew ${item}`);
  const isRun = USES.test(lead) || /\brunning $/.test(lead);
  return command.length > 0 && isRun && (words.has('gradlew') || layout.has('gradlew'))
    ? { command, stops: command, passes: ['./gradlew tasks'] }
    : undefined;
}

function label({ lead, items, tail }: ObjectList, { passage }: Subject): Conditions | undefined {
  const isLabel =
    /^ labels?\b/.test(tail) ||
    /\blabels? \(?$/.test(lead) ||
    (/\bapply $/.test(lead) && /\blabel|triage/i.test(passage.section + passage.earlier));
  if (
    !isLabel ||
    !/\b(?:add|apply|use|set)\b/i.test(lead) ||
    !/\b(?:PRs?|pull requests?|issues?|labels?)\b/i.test(passage.section + passage.earlier + passage.plain)
  )
    return undefined;
  const names = items.map((item) => item.replace(/\*$/, '')).filter((item) => /^[\w :/-]+$/.test(item));
  return names.length === 0
    ? undefined
    : {
        command: ['gh pr', 'gh issue'],
        regex: [String.raw` (?:--add-label|--label|-l)[ =](?:\S+,)?(?:${names.join('|')})`],
        unless: ['gh pr list', 'gh issue list'],
        stops: [`gh pr edit 1 --add-label '${names[0]}'`],
        passes: ['gh pr edit 1 --add-label other'],
      };
}

export function commandWordDrafts(subject: Subject): Draft[] {
  const [action = ''] = subject.clause.action.split(/ (?:unless|except|without)\b/i);
  const [list] = objectsOf(action);
  const conditions = list && (variable(list, subject) ?? task(list, subject) ?? label(list, subject));
  if (!list || !conditions) return [];
  const limits = limitsAfter(list.tail, subject);
  return limits.isNarrow ? [] : [{ ...toneOf(subject.clause, limits), strength: 'remind', ...conditions }];
}
