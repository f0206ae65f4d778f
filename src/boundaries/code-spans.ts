import type { Verdict } from '../base/decision.ts';
import { codeSpansOf } from './bullet.ts';

/** What a boundary's code span stands for, going by its shape and by the verb before it. */
export type Span =
  | { kind: 'command'; text: string /** One of these must be among its arguments. */; targets: string[] }
  | { kind: 'path'; pattern: string; reads: boolean; writes: boolean; removals: boolean };

/** A boundary bullet that names a command or a path. */
export interface SpecRule {
  verdict: Verdict;
  text: string;
  /** The text without its lead-in and advice: its verbs say what a path may not have done to it. */
  body: string;
  source: string;
  spans: readonly Span[];
  /** Patterns of the paths that it leaves out. */
  excepted?: readonly string[];
}

type Bullet = Omit<SpecRule, 'spans'> & { codeSpans: readonly string[]; exceptions: readonly string[] };

const VERBS = {
  run: /\b(?:run(?:ning)?|execut\w+|invok\w+|call(?:ing)?|pass(?:ing)?|launch\w*|start(?:ing)?)\b/gi,
  read: /\b(?:read(?:ing)?|open(?:ing)?|view(?:ing)?|print(?:ing)?|cat|show(?:ing)?|look(?:ing)?)\b/gi,
  write:
    /\b(?:(?:hand-)?edit\w*|modif\w+|chang\w+|(?:over|re)?writ\w+|updat\w+|alter\w*|touch\w*|creat\w+|add(?:ing)?|patch\w*|regenerat\w+)\b/gi,
  remove: /\b(?:delet\w+|remov\w+|renam\w+|mov(?:e|ing)|wip\w+)\b/gi,
  access: /\b(?:access\w*)\b/gi,
  // What these forbid is not a tool call's use of the path.
  other:
    /\b(?:commit\w*|import\w*|push\w*|mention\w*|log(?:ging)?|publish\w*|merg\w+|depend\w*|shar\w+|send\w*|stag\w+|skip\w*|ignor\w+|bypass\w*|forget\w*)\b/gi,
};
type Verb = keyof typeof VERBS;

const LIST_GLUE = /^[\s,/]*(?:(?:and|or|nor)\s+)?(?:the\s+)?$/i;
const TARGET_GLUE = /^\s*(?:directly\s+)?(?:to|on|onto|against|into|with|for)\s+(?:the\s+)?(?:branch\s+)?$/i;
const EXCEPTED_LIST =
  /\b(?:except(?: for)?|other than|apart from|excluding|but not) `[^`]+`(?:,?(?: and| or)? `[^`]+`)*\)?$/i;

const looksLikePath = (text: string): boolean => !/\s|\(|^-|:\/\//.test(text) && /[/*]|^\.\w|\w\.\w{1,10}$/.test(text);
const looksLikeCommand = (text: string): boolean => /^(?:\$ )?(?:--?)?[\w./][\w./-]*(?:=\S+)?(?: [^{};]*)?$/.test(text);

/** The verbs that govern what follows the text: those of its last clause that has any. */
function verbsOf(text: string): Verb[] {
  const found = Object.entries(VERBS).flatMap(([verb, pattern]) =>
    [...text.matchAll(pattern)].map(({ index }) => ({ verb: verb as Verb, index })),
  );
  const last = Math.max(...found.map(({ index }) => index));
  // "read, edit or delete": verbs a few characters apart form one list.
  return found
    .filter(({ index }) => /^(?:[\w-]+(?:,|,? or|,? and|\/) ?){0,4}$/.test(text.slice(index, last)))
    .map(({ verb }) => verb);
}

/** As in .gitignore, a bare name or `*.ext` is meant at any depth. */
const patternOf = (text: string): string => (/^~?\/|\/./.test(text) ? text : `**/${text}`);

/** The commands and paths that a rule's code spans name. */
export function spansOf({ body, codeSpans }: Pick<Bullet, 'body' | 'codeSpans'>): Span[] {
  const spans: Span[] = [];
  const pieces = body.split('`');
  let verbs: Verb[] = [];
  let targets: string[] | undefined;
  for (let index = 1; index < pieces.length; index += 2) {
    const [before = '', text = ''] = [pieces[index - 1], pieces[index]];
    const previous = spans.at(-1);
    if (!LIST_GLUE.test(before))
      targets = previous?.kind === 'command' && TARGET_GLUE.test(before) ? previous.targets : undefined;
    const own = verbsOf(before);
    if (own.length > 0) verbs = own;
    // In "Never edit `a`, run `b`" the second clause says what to do.
    if (index > 1 && /[,:] (?:just |then )?(?:run|use|edit) $/i.test(before)) break;
    if (!codeSpans.includes(text)) continue;
    const does = (...names: Verb[]): boolean => names.some((verb) => verbs.includes(verb));
    const onFiles = does('read', 'write', 'remove', 'access');
    if (targets) {
      targets.push(text);
    } else if (/\bpush(?:ing)?(?: \w+)? (?:to|on|onto) (?:the )?$/i.test(before)) {
      targets = [text];
      spans.push({ kind: 'command', text: 'git push', targets });
    } else if (onFiles ? !/\s|\(|^-/.test(text) : looksLikePath(text) && verbs.length === 0) {
      const writes = does('write', 'access') || !onFiles;
      const pattern = looksLikePath(text) ? patternOf(text) : text;
      spans.push({ kind: 'path', pattern, reads: does('read', 'access'), writes, removals: writes || does('remove') });
    } else if (
      looksLikeCommand(text) &&
      (does('run') || verbs.length === 0 || (/\s|^-/.test(text) && /\b(?:with|via|using|by) $/.test(before)))
    ) {
      spans.push({ kind: 'command', text, targets: [] });
    }
  }
  return spans;
}

/** An exception that only lists paths needs nobody's judgement, so it is taken out of the body. */
function exceptedPaths({ body, exceptions }: Bullet, spans: readonly Span[]): Pick<SpecRule, 'body' | 'excepted'> {
  const tail = spans.every(({ kind }) => kind === 'path') ? EXCEPTED_LIST.exec(body) : null;
  const listed = tail && codeSpansOf(tail[0]).every(looksLikePath) ? tail : null;
  const suffixed = exceptions.filter((term) => /^`[^`]+`$/.test(term)).flatMap(codeSpansOf);
  const excepted = [...codeSpansOf(listed?.[0] ?? ''), ...suffixed.filter(looksLikePath)].map(patternOf);
  return { body: body.slice(0, listed?.index), excepted };
}

/** The boundaries that name a command or a path. They are read once for each commit, not at every tool call. */
export function specRulesOf(bullets: readonly Bullet[]): SpecRule[] {
  return bullets
    .map((bullet) => {
      const { verdict, text, source } = bullet;
      const spans = spansOf(bullet);
      return { verdict, text, source, spans, ...exceptedPaths(bullet, spans) };
    })
    .filter(({ spans }) => spans.length > 0);
}
