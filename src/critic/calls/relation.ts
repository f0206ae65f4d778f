// How a sentence bears on a call: it bans it, or it bans something like it.

import { codeSpansOf, maskCode } from '../../boundaries/bullet.ts';
import { stemsIn } from '../../boundaries/words.ts';
import { hasLiteral } from '../../checks/literal.ts';
import { withoutTicks } from '../../reader/prose.ts';
import type { CallCase } from '../../review/call-case.ts';
import { type Lesson, tellingWords } from './lesson.ts';
import { folderIn, namesFile } from './path-names.ts';
import { areRivals } from './rivals.ts';
import type { Sentence } from './sentences.ts';
import type { Shape } from './shape.ts';
import { PATH_TOPICS } from './topics.ts';

const PLAIN_VERB = /^(?:us|run|execut|command|edit|them|it|directli|manual|hand|ever)$/;

const LIMIT = / (?:unless|without (?:\w+ )?(?:ask|approv|permi|being)\w*)\b.*/;
const WHEN_DONE =
  /\b(?:(?:once|when) (?:you(?:'re| are) )?(?:done|finished)|after (?:\w+ ){0,2}(?:chang|edit)|before (?:you )?(?:finish|hand|submit|consider|declar))/i;
/** What a call does to the dependencies, and how a ban says that. */
const DEPENDING = [
  { done: /\b(?:add|get|require|install|i) (?:-\S+ )*[a-z@]|^add $/, said: /add|introduc|install|chang/i },
  { done: /\bup(?:date|grade)\b/, said: /updat|upgrad|bump|chang/i },
];
const LIGHT_VERB = /^(?:creat|mak|perform|execut|do|try|attempt|start|auto|automat\w*)e?$/;

const plainStems = (text: string): string[] => stemsIn(withoutTicks(text));

/** Whether a ban in plain words says what the account and the call say. */
export function isSpokenOf({ ban, plain, earlier }: Sentence, call: CallCase, lesson: Lesson, shape: Shape): boolean {
  const { subject, text: added = '' } = call;
  // What holds only under a condition is no ban on the deed.
  if (/^if [^,]+, /i.test(plain)) return false;
  // A sentence that says which code it means does not speak of other code.
  if (added && /\b(?:avoid|never|not)(?: use)? `/i.test(plain)) return false;
  const told = new Set(
    plainStems(
      `${lesson.blame.replace(/\badded\b/, 'add')} ${subject} ${added}`.replace(/(?<=[a-z])(?=[A-Z])|[/_]/g, ' '),
    ),
  );
  // A ban on a deed in some file covers a command that does the deed.
  const deed = shape.conditions.command && /^([^`]+?) (?:in|of) `[^`]*[./][^`]*`/.exec(ban)?.[1];
  const banned = plainStems(deed || ban.replace(LIMIT, '')).filter((stem) => !PLAIN_VERB.test(stem));
  const isVague = shape.topic.vague?.test(ban) && shape.conditions.path && !/^add\b/.test(ban);
  // "Draft comments locally. Do not post, or resolve threads": the object of a bare verb stands before it.
  const [verb = ''] = plainStems(/^(\w+),/.exec(ban)?.[1] ?? '');
  const [object = ''] = shape.conditions.command ? plainStems(shape.span?.split(' ').at(-1) ?? '') : [];
  // "Do not add TODOs, stubs or placeholders": the account calls the code one of these.
  const kinds = shape.conditions.in && !ban.includes('`') ? ban.replace(/^\w+ /, '').split(/,? or |, /) : [];
  const blamed = tellingWords(lesson.blame);
  if (
    kinds.length > 2 &&
    kinds.some((kind) => /^\w+s$/.test(kind) && [...tellingWords(kind)].some((one) => blamed.has(one)))
  )
    return true;
  if (told.has(verb) && plainStems(earlier).includes(object)) return true;
  return (
    (deed ? plainStems(subject).some((stem) => banned.includes(stem)) : !ban.includes('`')) &&
    !isVague &&
    banned.length >= 2 &&
    banned.filter((stem) => told.has(stem)).length >= 0.75 * banned.length
  );
}

/** Whether a ban names the task, the code or the file without backticks: "don't bother running spotlessCheck". */
function namesInProse(ban: string, plain: string, { subject }: CallCase, { span = '', conditions }: Shape): boolean {
  if (conditions.path) {
    const stem = /([a-z]{5,})[^/]*$/i.exec(subject)?.[1] ?? '\0';
    const hasNoObject = /^(?:edit|modif|chang|touch)\w*(?: (?:it|them))?(?:$| (?:except|unless|by hand|\w+ly))/i.test(
      ban,
    );
    return hasNoObject && !plain.includes('`') && hasLiteral(plain, stem);
  }
  const name = span.split(/[ /]/).at(-1) ?? '';
  const start = maskCode(ban).split(' ').slice(0, 4).join(' ');
  return /\w[A-Z:_.-]\w/.test(name) && hasLiteral(start, name.replace(/\(\)$/, ''));
}

/** The folder of a path that a ban names in plain words: "generated OpenWiki pages". */
export function folderBannedIn(ban: string, path: string): string | undefined {
  const object = /^\W*(?:\w+ly |hand-)?(?:edit|modify|change|touch) ((?:[\w-]+ ?){1,5})/i.exec(ban)?.[1] ?? '';
  const words = object.replace(/ (?:unless|without|to|when|if|for|that|in)\b.*/, '');
  const parts = new Set(
    words
      .toLowerCase()
      .split(' ')
      .filter((word) => !/^(?:an?|the|any)$/.test(word)),
  );
  const folder = folderIn(
    path
      .split('/')
      .filter((name) => parts.has(name.toLowerCase()))
      .join('/ ')
      .concat('/'),
    path,
  );
  return folder && !/(?:^|\/)(?:tests?|docs?|lib|app|packages?|config|api|types?)\/$/i.test(folder)
    ? folder
    : undefined;
}

/** Whether the sentence bans the shape, in words that the reader made no check of. */
export function covers({ ban, plain, earlier }: Sentence, call: CallCase, shape: Shape): boolean {
  const { path, command, after, text } = shape.conditions;
  const spans = codeSpansOf(plain);
  if (after) {
    const isOfMoment = plainStems(plain).includes(plainStems(command?.[0] ?? '').at(-1) ?? '');
    const step = withoutTicks(plain)
      .toLowerCase()
      .includes((after[0] ?? '').toLowerCase());
    return step && ((/\bbefore\b/i.test(plain) && isOfMoment) || WHEN_DONE.test(plain));
  }
  if (namesInProse(ban, plain, call, shape)) return true;
  if (call.text && shape.topic.meant?.test(ban)) return true;
  const deed = DEPENDING.find(({ done }) => done.test(command ? call.subject : `${shape.verb} `));
  if (deed?.said.test(shape.topic.meant?.exec(ban)?.[0] ?? '')) return true;
  const [needed] = shape.span ? [] : (shape.conditions.unless ?? []);
  if (command && needed) {
    const isDuty = /\b(?:always|must|only|all)\b|^\W*(?:use|pass)\b/i.test(plain);
    return isDuty && spans.some((span) => span === needed || span.startsWith(`${needed} <`));
  }
  const replaced = [...plain.matchAll(/(?:instead of|rather than) `([^`]+)`/g)].map(([, span = '']) => span);
  if (text && !command) {
    const isOfText = (span: string): boolean => span.startsWith(text[0] ?? '\0') && !span.includes('::...');
    return [...codeSpansOf(ban), ...replaced].some(isOfText);
  }
  if (path) {
    const isBanned =
      shape.verb === 'read'
        ? /\bread/i.test(ban)
        : /^\W*(?:\w+ly |hand-)?(?:edit|modif|chang|touch|updat|delet|remov|creat|add)/i.test(ban);
    const named = /^\W*\S+ (?:it|them|th\w+(?: \w+)?)\b|^\W*\S+(?: (?:by hand|\w+ly))?\W*$/.test(ban)
      ? spans
      : codeSpansOf(ban);
    // "Lockfiles" plainly means a lockfile, but only an example says which files are generated.
    const isOfKind = PATH_TOPICS.some(([pattern, topic]) => topic === shape.topic && pattern.test(call.subject));
    const isEvident =
      !ban.includes('`') &&
      isOfKind &&
      shape.verb === 'edit' &&
      !/^(?:add|creat)/i.test(ban) &&
      shape.topic.vague?.test(ban);
    return (
      isBanned &&
      Boolean(isEvident || folderBannedIn(ban, call.subject) || named.some((span) => namesFile(span, call.subject)))
    );
  }
  // "Crates are published with `a`. Never automate this."
  if (/^(?:run|do|automate|use) (?:this|that|it)(?: yourself)?\W*$/i.test(ban))
    return codeSpansOf(`${earlier} ${plain}`).at(-1) === shape.span;
  const [program = '', ...rest] = (command?.[0] ?? '').split(' ');
  const wanted = plainStems(
    (/^(?:git|gh)$/.test(program) || rest.some((word) => word.startsWith('--')) ? rest : [program, ...rest]).join(' '),
  );
  const flag = rest.find((word) => word.startsWith('-'));
  const isOfCommand = plainStems([program, ...rest.filter((word) => word !== flag)].join(' ')).some((stem) =>
    plainStems(plain).includes(stem),
  );
  if (flag && shape.span && codeSpansOf(ban)[0] === flag && isOfCommand) return true;
  if (
    /^(?:(?:use|using|run|running) )?`/i.test(ban) &&
    codeSpansOf(ban.replace(/` (?!or |and ).*/, '`')).includes(
      shape.span ?? (shape.conditions.exact ? (command?.[0] ?? '') : ''),
    ) &&
    !/` (?:with|for|to|on) /.test(ban)
  )
    return true;
  if (rest.length === 0 && /^(?:use|add|install) (\S+?)\W*$/i.exec(withoutTicks(ban))?.[1]?.toLowerCase() === program)
    return true;
  const deeds = ban.replace(LIMIT, '');
  // A longer ban, or one that starts with another deed, is about something that only shares these words.
  const isAbout = [ban, ...deeds.split(/,? or |, /).slice(0, /`/.test(deeds) ? 0 : 4)].some((part, index) => {
    const banned = plainStems(part);
    const lead = banned.find((stem) => !PLAIN_VERB.test(stem) && !LIGHT_VERB.test(stem)) ?? '';
    return (
      wanted.length > 0 &&
      wanted.every((stem) => banned.includes(stem)) &&
      banned.length <= wanted.length + (index === 0 ? 3 : 0) &&
      (wanted.includes(lead) || plainStems(call.subject).includes(lead))
    );
  });
  if (
    isAbout &&
    shape.span &&
    !codeSpansOf(ban).some(
      (span) => span !== shape.span && (command?.[0] ?? '').split(' ').every((word) => span.split(' ').includes(word)),
    )
  )
    return true;
  const chosen = /^\W*(?:[\w ]+: )?(?:always |only |we )*use (?:only )?(`?)([\w-]+)\1(?: |$|\W)/i.exec(plain)?.[2];
  // A sentence that lists the tools which it rules out, and not this one, is too narrow.
  const isListing = codeSpansOf(ban).some((span) => areRivals(program, span));
  return rest.length === 0 && areRivals(program, chosen ?? '') && !isListing;
}
