// The sentences of an instruction file as the critic needs them: what each bans, and how firmly.

import type { Strength } from '../../reader/clause.ts';
import { clausesOf } from '../../reader/clauses.ts';
import { passagesOf } from '../../reader/passages.ts';
import { tellingWords } from './lesson.ts';

export interface Sentence {
  /** As the file has it, on one line. */
  text: string;
  plain: string;
  line: number;
  /** What it rules out; empty if nothing. */
  ban: string;
  strength?: Strength;
  /** What it asks for in its place. */
  wanted: string;
  /** The next sentence of its paragraph. */
  later: string;
  /** The sentences before it in its paragraph. */
  earlier: string;
  /** It stands in a list of generated files. */
  isGenerated: boolean;
}

export function sentencesOf(text: string): Sentence[] {
  return passagesOf(text).flatMap(
    ({ text: own, plain, line, later, earlier, label, command, isHeading }): Sentence[] => {
      if (command || isHeading) return [];
      const common = {
        text: own,
        plain,
        line,
        later,
        earlier: earlier.join(' '),
        isGenerated: label?.kind === 'generated',
      };
      const clauses = clausesOf(plain.replace(/^(?:[^\p{L}`]|(?:important|critical|note)\s*:)+/iu, ''));
      if (clauses.length > 0)
        return clauses.map(({ action, strength, wanted }) => ({ ...common, ban: action, strength, wanted }));
      const verbless = /^(?:never|not?|[❌🚫⛔]) (`.*)/iu.exec(plain)?.[1];
      if (verbless) return [{ ...common, ban: `use ${verbless}`, strength: 'never', wanted: '' }];
      if (label?.kind !== 'forbids') return [{ ...common, ban: '', wanted: '' }];
      return [{ ...common, ban: `${label.verb} ${plain}`.trim(), strength: label.strength, wanted: '' }];
    },
  );
}

/** Whether a ban holds only until a person asks for the deed. */
export const isOnRequest = (plain: string): boolean =>
  /\b(?:unless|except|without|when|if|until|while|during)\b/i.test(plain) &&
  /\b(?:ask|request|instruct|told|approv|permi|confirm|authori[sz]|consent)/i.test(plain);

const ON_WORD =
  /^\W*(?:only|unless|except)\b.*\b(?:user|human|maintainer|explicitly|I)\b.*\b(?:ask|say|request|tell|told|instruct|approv)/i;

/** Whether a later sentence of its paragraph lifts a ban at a person's word: "Only amend if the user says so." */
export function isLiftedOnRequest(text: string, sentences: readonly Sentence[]): boolean {
  const own = sentences.find((one) => one.text === text);
  if (!own) return false;
  const deeds = tellingWords(own.ban);
  const isOfBan = ({ plain }: Sentence): boolean =>
    (plain === own.later && /^\W*(?:unless|except|only (?:if|when|do))\b/i.test(plain)) ||
    [...tellingWords(plain)].some((word) => deeds.has(word));
  const after = sentences.slice(sentences.indexOf(own) + 1);
  const end = after.findIndex((one) => one.earlier === '' && one.text !== text);
  return after.slice(0, end < 0 ? undefined : end).some((one) => ON_WORD.test(one.plain) && isOfBan(one));
}
