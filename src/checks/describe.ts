import { type Check, type Conditions, DEFAULT_ACCESS, kindOf } from './check.ts';

export function either(words: readonly string[]): string {
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} or ${words.at(-1)}` : (words[0] ?? '');
}

const codes = (texts: readonly string[]): string => either(texts.map((text) => `\`${text}\``));

/** `prefix` and the list, or nothing where there is no list. */
const part = (prefix: string, texts: readonly string[] | undefined): string =>
  texts?.length ? `${prefix}${codes(texts)}` : '';

function contents(text: readonly string[] = [], regex: readonly string[] = []): string {
  return [part('', text), part('a match of ', regex)].filter(Boolean).join(' or ');
}

const VERBS = { edit: 'editing', create: 'creating', delete: 'deleting', read: 'reading' };

const PARTS = { subject: 'a subject or a title', new_branch: 'a new branch name', base: 'a base branch' };

function describeCall(check: Conditions): string {
  const { command = [], text, regex, unless, unless_regex } = check;
  const holding = contents(text, regex);
  const excuse = contents(unless, unless_regex);
  const places = part(' in ', check.in) + part(' outside ', check.except);
  const kind = kindOf(check);
  if (kind === 'path') {
    const verbs = either((check.access ?? DEFAULT_ACCESS).map((access) => VERBS[access]));
    const named =
      codes(check.path ?? []) +
      part(' with a name that matches ', check.name_regex) +
      part(' with a header that matches ', check.header_regex);
    const files = check.committed ? `what is committed of ${named}` : named;
    return `${verbs} ${files}${part(', except ', check.except)}${part(', unless by ', unless)}`;
  }
  if (kind === 'text') {
    const line = check.skip_comments ? 'a line of code' : 'a line';
    return `adding ${line} with ${holding}${places}${excuse && `, unless it also has ${excuse}`}`;
  }
  return [
    `running ${command.includes('*') ? 'any command' : codes(command)}`,
    check.exact ? ' with no further argument' : '',
    part(' on ', check.argument),
    check.part ? ` with ${PARTS[check.part]}${holding && ` that has ${holding}`}` : holding && ` with ${holding}`,
    part(' in a line that matches ', check.line_regex),
    part(command.every((name) => name.startsWith('git push')) ? ' to the branch ' : ' on the branch ', check.branch),
    kind === 'order' ? ` after an edit${places}, until ${codes(check.after ?? [])} has run` : '',
    excuse && (check.part && !unless ? `, unless that has ${excuse}` : `, unless with ${excuse}`),
  ].join('');
}

const describeScope = (check: Conditions): string =>
  `${describeCall(check)}${check.folder ? `, under \`${check.folder}\`` : ''}`;

/** What a check does, as one plain sentence. It holds the check's own text, in backticks. */
export function describeCheck(check: Omit<Check, 'stops' | 'passes'>): string {
  const effect = check.reminder ? 'Reminds once before' : check.verdict === 'NEVER' ? 'Stops' : 'Asks before';
  return `${effect} ${describeScope(check)}.`;
}

/** What follows from dropping a check, likewise. */
export const describeDropped = (check: Conditions): string => `This will no longer stop ${describeScope(check)}.`;
