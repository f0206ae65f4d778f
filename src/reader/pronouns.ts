// Rules whose object stands before them: "`npm start`: never run this yourself".

import { codeSpansOf } from '../boundaries/bullet.ts';
import { PREFERS } from './clause.ts';
import type { Subject } from './draft.ts';
import { isCommand, isPath } from './names.ts';
import { objectsOf } from './objects.ts';

const POINTER =
  /^(?:(?:stage|add) or (?=commit))?(run|execute|use|call|import|commit)(?: or (?:stage|push|share|publish))?(?: (?:it|them|this(?: command| script| file)?|(?:changes to )?that file))?(?=$| (?:directly|yourself|manually|automatically|unless|without|in new code)\b)/i;

const TO_IT = /^((?:commit|push|force[- ]push)(?: or \w+)?)(?:(?: directly)? (?:(?:to|on) it|there)\b| directly$)/i;

const TO_SEVERAL =
  /^(use|add|import|call|commit|introduce)(?: new (?:uses?|usages?|callers) of)? (?:them|it|either|(?:these|those)(?: [a-z]+s)?)(?:, (?:\w+ it, )*or \w+ it)?(?=$| (?:directly|unless|in new code|to (?:the repo|git))\b)/i;

/** "`a` and `b` are being phased out. Don't add new uses of these crates." */
function withListedObjects(subject: Subject, about: string): Subject {
  const { clause } = subject;
  const [pointer, verb = ''] = TO_SEVERAL.exec(clause.action) ?? [];
  const list = objectsOf(about).findLast(({ tail }) =>
    /^ (?:is|are|does|do|has|have|may|can|holds?|contains?)\b/.test(tail),
  );
  if (!pointer || !list || list.items.every(isPath) !== (verb.toLowerCase() === 'commit')) return subject;
  const kind = /crates|packages|libraries/.test(pointer) ? 'import' : verb;
  const action = `${kind} ${list.items.map((item) => `\`${item}\``).join(', ')}${clause.action.slice(pointer.length)}`;
  return { ...subject, clause: { ...clause, action, strength: 'remind', wanted: '' } };
}

/** The clause, with the code that it points back to as its object. */
export function withNamedObject(subject: Subject): Subject {
  const { clause, passage } = subject;
  const [pointer, verb = ''] = POINTER.exec(clause.action) ?? [];
  const [entry] = /^`[^`]+`(?=:| [—–-] )/.exec(passage.earlier[0] ?? '') ?? [];
  const nearest = /\w/.test(clause.before) ? clause.before : (passage.earlier.at(-1) ?? '');
  const about = entry && !nearest.includes('`') ? entry : nearest;
  const [branch] = /\b(?:main|master|trunk|develop)\b(?=`| branch| is)/.exec(about) ?? [];
  // "Don't push directly" is about the main branch, even where it goes unnamed.
  const target =
    branch ?? (/directly$/.test(clause.action) && !clause.wanted.includes('`') ? 'the default branch' : '');
  if (target && TO_IT.test(clause.action))
    return { ...subject, clause: { ...clause, action: clause.action.replace(TO_IT, `$1 to ${target}`) } };
  // In "`lib/`: output of `bob`; do not commit", it is about the entry.
  const [named, ...others] = codeSpansOf(/^`[^`]+\/`(?=:| [—–-] )/.exec(about)?.[0] ?? about);
  if (PREFERS.test(about)) return subject;
  if (!pointer || !named || others.length > 0) return withListedObjects(subject, about);
  const isSubject = /^(?:the )?`/i.test(about);
  const fits = /^commit/i.test(verb)
    ? isPath(named)
    : isCommand(named) || (isSubject && !/^(?:run|execute)/i.test(verb));
  if (!fits) return subject;
  const action = `${isCommand(named) ? 'run' : verb} \`${named}\`${clause.action.slice(pointer.length)}`;
  return { ...subject, clause: { ...clause, action, wanted: '' } };
}
