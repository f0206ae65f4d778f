// A flag that a command must always get.

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import type { Draft, Surroundings } from './draft.ts';
import { fixedWords, isCommand, isFlag } from './names.ts';
import type { Passage } from './passages.ts';
import { FIRM } from './vocabulary.ts';

const PASS = '(?:use|pass|add|attach|include|specify|set|append|supply)';
const FLAG = '(?:the )?`(?<flag>-[^`]+|[A-Z_]+=[^` ]+)`(?: flag| option| argument)?';
const COMMAND = '(?:all |every |any |the )?(?:`(?<command>[^`]+)`(?: commands?| calls?| tasks)?|(?:unit |go )?tests)';
const END = String.raw`(?:\W*$|\W*[;—(]|,? (?:so|because|otherwise|or|to (?:avoid|prevent|keep|ensure|catch)) )`;
const FORMS = [
  String.raw`(?:^|[:;—] |\b(?:always|must) )${PASS} ${FLAG} (?:with|to|for|on|when(?:ever)? (?:you )?(?:run|running|using|calling|invoking)) ${COMMAND}${END}`,
  String.raw`\b(?:always|must) (?:run|use|call|invoke) ${COMMAND} with ${FLAG}`,
  `(?:^|: )${COMMAND} (?:(?:must|should) (?:always )?be (?:run|called|invoked) with|(?:always )?(?:requires?|needs?)) ${FLAG}${END}`,
  `^${COMMAND}(?::| [—–-]) (?:always )?${PASS} ${FLAG}(?:${END}| for )`,
  String.raw`^always ${PASS} ${FLAG} for [\w /]*\btests?\b`,
  `^(?:go |unit )?tests: always ${PASS} ${FLAG}${END}`,
  `(?:^|: )when(?:ever)? (?:you )?(?:run|running|using|calling) ${COMMAND}(?: manually| directly)?(?: \\([^)]*\\))?, (?:always )?${PASS} ${FLAG}(?:${END}| for )`,
].map((form) => new RegExp(form, 'i'));
const FOR_SEVERAL =
  /^when (?:running|using) ((?:`[^`]+`,? (?:or |and )?)+)always (?:use|pass|add|include) `(--[^`]+)`/i;
const WHOLE_CALL = /^always run [\w ]+ with [\w ]+: `(\w+ \w+) (--?[\w-]+)`/i;
const LONE_FLAG =
  /(?:(?:^|: )always (?:use|pass|add|include|run(?: \w+)? with)|^attach|^use(?=.* always\W*$)) (?:the )?`(--?[a-z][\w-]+)[^`]*`(?: flag| option| argument)?(?:(?: always)?\W*$| so | to (?:avoid|prevent|keep|speed)| when running)/i;
/** Whatever else the sentence says, it says "always". The file's own commands then show whether it is meant so. */
const FIRM_FLAG =
  /\b(?:always|must) (?:use|pass|add|include|set|specify|(?:run|clone|build|call|be run)(?: [\w-]+){0,2} with) (?:the )?`(--?[a-zA-Z][\w-]*)[^`]*`(?!,| or | and `)/i;
const HEDGED = /^[^`]*\b(?:not|never|if|for|when)\b|\b(?:if|unless|only|except)\b/i;
const MAX_OWNERS = 2;
const TEST_VARIABLE =
  /\b(?:test(?:s| runs) must (?:use|set|(?:be )?run with)|(?:always|must) run (?:the )?tests with) `([A-Z_]+=[^` ]+)`/i;
/** Flags that tell which program runs the tests. */
const TEST_FLAGS: Array<[flag: RegExp, command: string]> = [
  [/^-(?:tags|race|count|short|modfile)\b/, 'go test'],
  [/^--(?:all-features|features|no-default-features)\b/, 'cargo test'],
];

/** What a rule about a whole program means. Only these subcommands of gh act on a repository. */
const WITH_FLAGS: Record<string, string[]> = {
  gh: ['gh pr', 'gh issue', 'gh run'],
  gradle: ['gradle', './gradlew'],
  'apt-get': ['apt-get install'],
};

/** The variable may have been exported earlier, so this only reminds. */
function variableDraft(setting: string, command: string[]): Draft[] {
  const [first] = command;
  if (!first || !/^[A-Z_]+=\S+$/.test(setting)) return [];
  return [
    {
      strength: 'remind',
      outranks: 'all',
      command,
      unless: [setting],
      instead: `Set \`${setting}\`.`,
      stops: [first],
      passes: [`${setting} ${first}`],
    },
  ];
}

/** "All test runs must set `A=1`", where the file's own commands show what runs the tests. */
function testVariableDraft(sentence: string, { recommended }: Surroundings): Draft[] {
  const [, setting] = TEST_VARIABLE.exec(sentence) ?? [];
  if (!setting) return [];
  const runs = (recommended.get(setting) ?? []).flatMap(
    (words) => /^(?:\w+=\S+ )+([\w./ -]*?test)(?: |$)/.exec(words.join(' '))?.[1] ?? [],
  );
  const listed = (recommended.get('test') ?? []).flatMap(
    (words) => /^[a-z]+(?: run)? test(?= |$)/.exec(words.join(' ')) ?? [],
  );
  return variableDraft(setting, [...new Set(runs.length > 0 ? runs : listed)]);
}

function flagDraft(flag: string, command: string, isFirm: boolean): Draft[] {
  const [name = ''] = flag.split(/[ =]/);
  const words = fixedWords(command).join(' ');
  if (!isCommand(words) || /[|;&]/.test(words)) return [];
  if (!isFlag(name)) return variableDraft(flag, [words]);
  const strength = isFirm ? 'never' : 'remind';
  const commands = WITH_FLAGS[words] ?? [words];
  const example = `${commands[0]}`.replace('*', 'x');
  const unless = name === '--repo' ? [name, '-R'] : [name];
  return [
    {
      strength,
      // The file may name the command without its flag where it only lists the steps.
      outranks: isFirm ? 'same' : undefined,
      command: commands,
      unless,
      instead: `Pass \`${flag}\`.`,
      stops: [example],
      passes: [`${example} ${name} x`],
    },
  ];
}

/** "Always pass `--frozen`", where the sentence before it or the file's commands show what takes the flag. */
function loneFlagDraft(sentence: string, { recommended }: Surroundings, { earlier }: Passage): Draft[] {
  const [, flag = ''] =
    LONE_FLAG.exec(sentence) ?? (HEDGED.test(maskCode(sentence)) ? null : FIRM_FLAG.exec(sentence)) ?? [];
  if (!flag) return [];
  const [, step] = /\b(clon|worktree)/i.exec(sentence) ?? [];
  if (step) return flagDraft(flag, /clon/i.test(step) ? 'git clone' : 'git worktree add', false);
  const shown = codeSpansOf(earlier.at(-1) ?? '').find((span) => isCommand(span) && span.split(' ').includes(flag));
  if (shown) return flagDraft(flag, shown.replace(/ -.*/, ''), true);
  const owners = new Set(
    recommended.get(flag)?.map((words) => /^[\w./-]+(?: [a-z][\w:]*(?= ))?/.exec(words.join(' '))?.[0]),
  );
  return owners.size <= MAX_OWNERS ? [...owners].flatMap((owner) => flagDraft(flag, owner ?? '', false)) : [];
}

export function flagDrafts(sentence: string, file: Surroundings, passage: Passage): Draft[] {
  const [, always] = /^pass `(--[\w-]+)` to all artisan commands/i.exec(sentence) ?? [];
  if (always) return flagDraft(always, 'php artisan make:*', false).map((draft) => ({ ...draft, outranks: 'all' }));
  const [, shown, asked = ''] = WHOLE_CALL.exec(sentence) ?? [];
  if (shown) return flagDraft(asked, shown, false);
  const [, owners, shared = ''] = FOR_SEVERAL.exec(sentence) ?? [];
  if (owners) return codeSpansOf(owners).flatMap((owner) => flagDraft(shared, owner, true));
  const { flag = '', command } = FORMS.map((form) => form.exec(sentence)).find(Boolean)?.groups ?? {};
  if (command) return flagDraft(flag, command, FIRM.test(maskCode(sentence)));
  const [, runner] = TEST_FLAGS.find(([pattern]) => pattern.test(flag)) ?? [];
  return runner && (FIRM.test(sentence) || /^when running/i.test(sentence))
    ? flagDraft(flag, runner, false)
    : [...loneFlagDraft(sentence, file, passage), ...testVariableDraft(sentence, file)];
}
