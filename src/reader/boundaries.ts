// Reads the code spans of the rules under Boundaries, with the grammar of every other sentence. One thing differs: the
// author has marked these bullets as rules, so a program or a folder counts even if the reader has never heard of it.

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import type { Boundary } from '../boundaries/rule.ts';
import type { Span, SpecRule } from '../boundaries/spec-rule.ts';
import { type Clause, clauseOf } from './clause.ts';
import { wantedExcuses } from './excuses.ts';
import { accessOf, LEADS } from './leads.ts';
import { fixedWords, isCommand, isExcuse, isFlag, isPath } from './names.ts';
import { type ObjectList, objectsOf } from './objects.ts';

type Bullet = Pick<Boundary, 'verdict' | 'text' | 'body' | 'source' | 'codeSpans' | 'exceptions'>;

/** The grammar looks at no more words before a span than this, which bounds its work. */
const MAX_LEAD = 12;
/** After one of these words, a span is what the rule asks for. */
const TURNS =
  /\b(?:forget\w*|skip\w*|omit\w*|fail(?:ing)? to|before|after|until|but|than|instead|besides)\b(?!.*(?:,| with| via| using| by| or))/i;
/** After one of these, a command is spoken of and not run. */
const ONLY_NAMES =
  /\b(?:state|claim|say|mention|put|add|edit|document|suggest|assume|trust|remove|appears?|that|commit|merge)\b/i;
/** A change to a part of a file is a change to the file: "bump the version in", "add routes to". */
const CHANGES_PART =
  /\b(?:bump|chang|modif|edit|updat|alter|touch|add|put|plac|stor|sav|writ|creat|set|pin|rais|lower|insert|append|remov|delet|renam|disabl|enabl|loosen|weaken|reorder)\w*\b(?!.*\b(?:that|which|like)\b).* (?:in|into|to|under|inside|within|of|from) (?:the |any )?$/i;
/** A rule about what a file must not hold leaves every other change to it free. */
const ABOUT_CONTENT = /\bhard-?cod|\b(?:put|stor|sav|add|writ|plac)\w* .*\b(?:secret|credential|password|token)s?\b/i;
/** What these verbs forbid is no change to the path. */
const LEAVES_FILE =
  /\b(?:commit|import|push|mention|log|publish|merg|depend|shar|send|stag|ignor|bypass|mock|restat|refer|link|rely|trust|assum|cit|quot|claim|treat|qualif|expos|leak|upload|check|includ|requir|call|run|execut|flag|appear)\w*\b/i;
const TARGET = /^\s*(?:directly\s+)?(?:to|on|onto|against|into|with|for)\s+(?:the\s+)?(?:branch\s+)?$/i;
const PUSH_TO = /\bpush(?:ing)?(?: \w+)? (?:to|on|onto) (?:the )?$/i;
const EXCEPTED_LIST =
  /\b(?:except(?: for)?|other than|apart from|excluding|but not) `[^`]+`(?:,?(?: and| or)? `[^`]+`)*\)?$/i;

const looksLikePath = (text: string): boolean => !/\s|\(|^-|:\/\//.test(text) && /[/*]|^\.\w|\w\.\w{1,10}$/.test(text);
const looksLikeCommand = (text: string): boolean => /^(?:\$ )?(?:--?)?[\w./][\w./-]*(?:=\S+)?(?: [^{};]*)?$/.test(text);

/** As in .gitignore, a bare name or `*.ext` is meant at any depth. */
const patternOf = (text: string): string => (/^~?\/|\/./.test(text) ? text : `**/${text}`);

/** A verb counts wherever it starts: "let a script edit" leads like "edit". */
function findLead(pattern: RegExp, lead: string): RegExpExecArray | undefined {
  const words = lead.split(' ').slice(-MAX_LEAD);
  for (const index of words.keys()) {
    const found = pattern.exec(words.slice(index).join(' '));
    if (found) return found;
  }
  return undefined;
}

function pathSpans(names: readonly string[], verbs: string): Span[] {
  const access = accessOf(verbs);
  const writes = access.includes('create') || /access/i.test(verbs);
  return names
    .filter((name) => !/\s|\(|^-/.test(name))
    .map((name) => ({
      kind: 'path',
      pattern: looksLikePath(name) ? patternOf(name) : name,
      reads: access.includes('read'),
      writes,
      removals: writes || access.includes('delete'),
    }));
}

function commandSpans(names: readonly string[], next: ObjectList | undefined, allowed: readonly string[]): Span[] {
  const aimed = next && TARGET.test(next.lead) ? next.items : [];
  return names.filter(looksLikeCommand).flatMap((name): Span[] => {
    // "`--force` to `git push`" is one command.
    const texts = isFlag(name) && aimed.some(isCommand) ? aimed.map((owner) => `${owner} ${name}`) : [name];
    return texts.map((text) => {
      const unless = wantedExcuses(fixedWords(text), allowed).filter((excuse) => !` ${text} `.includes(` ${excuse} `));
      return { kind: 'command', text, targets: text === name ? aimed : [], ...(unless.length > 0 && { unless }) };
    });
  });
}

/** Under Boundaries, "Never clobber `data/`" holds though the reader does not know the verb. */
function unknownVerbSpans(lead: string, items: string[], next: ObjectList | undefined, allowed: string[]): Span[] {
  if (ONLY_NAMES.test(lead)) return [];
  const commands = items.filter((item) => isCommand(item) || isFlag(item) || /^[a-z][\w-]* [\w-]/.test(item));
  const paths = LEAVES_FILE.test(lead) ? [] : items.filter((item) => isPath(item) && !commands.includes(item));
  return [...pathSpans(paths, accessOf(lead).length > 0 ? lead : 'edit'), ...commandSpans(commands, next, allowed)];
}

/** `said` is the lead with the words before earlier lists, where its verb may stand. */
function listSpans(
  { lead, items, tail, isFirst }: ObjectList,
  next: ObjectList | undefined,
  allowed: string[],
  said = lead,
): Span[] {
  if (TURNS.test(lead) || (ABOUT_CONTENT.test(said) && items.every(isPath))) return [];
  if (PUSH_TO.test(lead)) return [{ kind: 'command', text: 'git push', targets: items }];
  const onFiles = findLead(LEADS.files, lead) ?? findLead(LEADS.partOfFile, lead);
  const verbs = onFiles?.groups?.verbs;
  const isMeans = /\b(?:with|via|using) $/.test(lead) && items.some((item) => isCommand(item) || /\s|^-/.test(item));
  // "The `version` field" is no file.
  const isFile = (item: string): boolean =>
    looksLikePath(item) || !/^ (?:(?:field|key|entry|section|column|tool)\b|(?:in|of) `[^`]+\.\w+`)/.test(tail);
  if (verbs && !isMeans) return pathSpans(items.filter(isFile), verbs);
  if (CHANGES_PART.test(said) && items.some(isPath)) return pathSpans(items.filter(isPath), 'edit');
  const [, pointing] = /^(\w+) (?:them|these)(?: by hand| directly| manually)? $/.exec(lead) ?? [];
  if (pointing)
    return pathSpans(items.filter(looksLikePath), pointing).filter((span) => span.kind === 'path' && span.removals);
  if (findLead(LEADS.run, lead) || isMeans) return commandSpans(items, next, allowed);
  const isBare = isFirst && LEADS.none.test(lead);
  if (!isBare && !findLead(LEADS.use, lead) && !findLead(LEADS.means, lead))
    return isFirst ? unknownVerbSpans(lead, items, next, allowed) : [];
  if (/\b(?:import|mention|depend)\w* (?:from |on )?$/i.test(lead)) return [];
  const paths = items.filter(
    (item) => looksLikePath(item) && !/\bcall(?:ing)? $/i.test(lead) && !item.startsWith('console.'),
  );
  return [
    ...pathSpans(paths, 'edit'),
    ...commandSpans(
      items.filter((item) => !paths.includes(item)),
      next,
      allowed,
    ),
  ];
}

/** The commands that the bullet asks for: in its advice, or after "without". */
function allowedBy({ text, body }: Pick<Bullet, 'text' | 'body'>, { wanted }: Clause): string[] {
  const at = text.indexOf(body);
  const advice = at < 0 ? '' : clauseOf('never', `do so${text.slice(at + body.length).replace(/^\./, ';')}`).wanted;
  const needed = codeSpansOf(/ without (?:the )?(`.*)/.exec(body)?.[1] ?? '').filter(isExcuse);
  return [...codeSpansOf(`${wanted} ${advice}`).filter((span) => span.includes(' ')), ...needed];
}

/** The commands and paths that a rule's code spans name. */
export function spansOf(rule: Pick<Bullet, 'text' | 'body' | 'codeSpans'>): Span[] {
  if (rule.codeSpans.length === 0) return [];
  const clause = clauseOf('never', rule.body);
  const allowed = allowedBy(rule, clause);
  const lists = objectsOf(clause.action)
    .map((list) => ({ ...list, items: list.items.filter((item) => rule.codeSpans.includes(item)) }))
    .filter(({ items }) => items.length > 0);
  const spans: Span[] = [];
  let verb = '';
  lists.forEach((list, index) => {
    const previous = spans.at(-1);
    // It is the target of a command, or the tool that a file must not be used with.
    if (previous && TARGET.test(list.lead)) return;
    // In "edit `a`, or anything like `b`", the verb holds for the later list too.
    const said = previous
      ? list.lead
      : lists
          .slice(Math.max(0, index - 1), index + 1)
          .map(({ lead }) => lead)
          .join('it');
    const own = listSpans(list, lists[index + 1], allowed, said.split(' ').slice(-MAX_LEAD).join(' '));
    const isItem =
      own.length === 0 &&
      /(?:,|[ (]or| and| nor) (?:[\w'-]+ ){0,2}$/.test(maskCode(list.lead)) &&
      !/\w+(?:ing)? (?:to|in|into) $/.test(list.lead);
    if (own.length > 0) verb = list.lead;
    spans.push(...(isItem && verb ? listSpans({ ...list, lead: verb }, lists[index + 1], allowed) : own));
  });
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
