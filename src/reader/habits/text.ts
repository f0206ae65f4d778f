// Habits that hold in any language.

import { DOCS, LANGUAGES, NOT_SHIPPED, TESTS } from '../limits.ts';
import { EMOJI, SKIPPED_TEST, SLEEP } from '../lines.ts';
import { asking, type Habit, IN_COMMENTS, style } from './habit.ts';

const { javascript, python, java, rust, ruby, c, csharp, php, swift, go } = LANGUAGES;
const INDENTED = [javascript, python, java, rust, ruby, c, csharp, php, swift];
const CODE = [...INDENTED, go];

export const TEXT_HABITS: Habit[] = [
  {
    bans: /\bemojis?\b/i,
    draft: style(CODE, EMOJI, 'Done 🎉', 'Done', IN_COMMENTS),
  },
  {
    asks: /\b(?:comments?|code|docstrings)\b[\w ,`-]{0,80}\b(?:in english|english only)\b|\benglish(?: only)? (?:for|in) (?:all )?(?:code|comments)|\benglish[- ]only (?:code|comments)|^use english\b.*\bcomments|^[\w ,]*\bcomments[\w ,]*: english\W*$/i,
    bans: /\b(?:chinese|non-english) (?:in )?comments/i,
    draft: style(CODE, '(?://|#|\\*) .*[一-鿿ぁ-ヿ가-힣а-я]', '// 缓存', '// The cache', IN_COMMENTS),
  },
  {
    bans: /\b(?:explicit |fixed |arbitrary |bare )?(?:time\.)?sleep(?:s|ing)?\b/i,
    about: /\btest/i,
    draft: style(TESTS, SLEEP, 'sleep(1)', 'await ready'),
  },
  {
    bans: /\b(?:ignor|skip|disabl)(?:e|es|ing|ping)? (?:a |the |failing |flaky )*tests\b(?! (?:for|when|in))|^\w+ (?:a )?(?:failing )?tests? by [\w, ]*\b(?:skipping|disabling)\b.*/i,
    draft: style(undefined, SKIPPED_TEST, "it.skip('x')", "it('x')", IN_COMMENTS),
  },
  {
    bans: /^(?:(?:\w+ or )?log|print)(?: or \w+)? (?:[\w-]+,? (?:or |and )?){0,4}?(?:secrets?|credentials?|passwords?|tokens|api keys|sensitive (?:data|information))\b|^(?:expose|include|leak) [\w ,]*\b(?:secrets|credentials|tokens|keys) in (?:the )?logs\b/i,
    draft: style(
      CODE,
      String.raw`(?i)\b(?:log\w*|console|tracing|timber)(?:\.|::)\w+!? ?[({].*(?:[{$]|[,+] )(?:\w+\.)?\w*(?:password|secret|api_?key|(?:access|auth)_?token)(?:[})",]|$)`,
      'logger.debug(f"with {password}")',
      'logger.debug("password changed")',
    ),
  },
  {
    bans: /\bansi (?:colou?r |escape )*(?:codes|escapes|sequences)/i,
    draft: style(CODE, /\\(?:x1[bB]|033|u001[bB])\[/, String.raw`"\x1b[31m"`, 'red(text)'),
  },
  {
    bans: /\b(?:real|remote|external|live) (?:remote )?(?:URLs|websites|hosts)\b/i,
    about: /\btest/i,
    draft: style(TESTS, /https:\/\/[\w.]+\.(?:com|org|net|io)\b/, 'get("https://a.com")', 'get(server.url)', {
      unless_regex: ['schema|xmlns'],
    }),
  },
  {
    bans: /\b(?:PR|issue|bug|ticket)(?:\/\w+)? (?:numbers|references|ids)\b/i,
    about: /^(?!.*\b(?:commit|changelog|title)).*\bcomment/i,
    draft: style(CODE, /(?:\/\/|#) .*[ (]#\d{2}/, '// See #123', '// See the manual', {
      ...IN_COMMENTS,
      unless: ['TODO'],
    }),
  },
  {
    bans: /(?:\/\/|#) ?[-=*]{3}|\b(?:divider|separator|banner)s?\b(?= comments| lines|$)/i,
    about: /\bcomment/i,
    draft: style(CODE, /^\s*(?:\/\/|#|\/\*) ?[-=*]{3}/, '// ------', '// Helpers', IN_COMMENTS),
  },
  {
    bans: /\bdouble (?:hyphens|dashes)/i,
    draft: style(['**/*.{md,mdx}'], /[a-z] -- [a-z]/, 'one -- two', 'one, two', IN_COMMENTS),
  },
  {
    asks: asking(
      /(?:[24]|two|four)[- ]spaces?(?: for)? indent|indent(?:ation)?(?::| with| using) (?:[24]|two|four)[- ]spaces/,
    ),
    about: /^(?!.*\b(?:tabs? (?:for|in)|yaml|json|markdown)\b)/i,
    draft: style(INDENTED, /^\t/, 'if x:\n\ty()', 'y()'),
  },
  {
    asks: /\bTODOs?`?(?: comments?)? (?:must|should|needs?)(?: to)? (?:link|reference|include|have|cite)\b.*\b(?:issue|ticket)/i,
    bans: /\bTODOs?(?: comments?)?(?= without (?:an? )?(?:\w+ )?(?:issue|ticket))/i,
    draft: style(CODE, /(?:\/\/|#) ?TODO\b/, '// TODO: later', '// TODO(#12): later', {
      ...IN_COMMENTS,
      unless_regex: [String.raw`#\d|https?:|[A-Z]-\d`],
    }),
  },
  {
    asks: /\b(?:use|be|contain) (?:only |strictly |plain )+ASCII\b|\bASCII[- ]only\b/i,
    about: /\b(?:code|source|comments?|log|strings?)\b/i,
    draft: style(CODE, '[^[:ascii:]]', 'a → b', 'a -> b', IN_COMMENTS),
  },
  {
    bans: /^(?:(?:use|write) )?raw sql(?: queries| strings)?(?=$| in code)/i,
    about: /^(?!.*\bwhen you need)/i,
    draft: style(
      CODE,
      /\$(?:query|execute)Raw|[`"](?:SELECT .* FROM|INSERT INTO|DELETE FROM) /,
      'db.$queryRaw(x)',
      'db.user.findMany()',
      {
        except: [...TESTS, '**/{*migrat*,repositories,*.sql.go}'],
      },
    ),
  },
  {
    bans: /^(?:(?:write|add|put) (?:any )?(?:code (?:or \w+ )?|inline )?|inline (?=.* code)|(?=comments unless))comments(?: (?:in|to) (?:the )?code)?(?=$|,? unless)/i,
    draft: style(CODE, /^\s*(?:\/\/|#) [A-Za-z]/, '// Reads it.', 'read();', {
      ...IN_COMMENTS,
      unless_regex: ['(?i)eslint|biome|prettier|copyright|spdx|safety:|noqa|type:|frozen_'],
    }),
  },
  {
    bans: /\bcomments? (?:that )?(?:describ|document|explain(?= why| that)|referenc|mention|narrat)\w* (?:[\w-]+,? ){0,5}(?:chang(?:es?|ed)|history|historical|previous|removed)\b/i,
    draft: style(
      CODE,
      '(?i)(?://|#) .*\\b(?:previously|used to be|renamed from|changed (?:\\w+ ){0,3}(?:from|to)|as requested|now uses?|was removed)\\b',
      '// Renamed from size',
      '// The size',
      IN_COMMENTS,
    ),
  },
  {
    bans: /\b(?:environment|machine|user)-specific paths\b|\bhard-?code absolute paths\b|^hard-?coded paths$/i,
    draft: style(CODE.concat('**/*.{sh,yml,yaml}'), /\/(?:Users|home)\/[a-z]+\//, 'a = "/home/kim/a"', 'a = "data/a"', {
      unless_regex: ['/home/(?:user|runner|node|app)/'],
    }),
  },
  {
    bans: /\b(?:AI|claude) (?:signatures?|attributions?) in (?:the )?(?:code|source)|\b(?:code comments|headers)\b.*\bAI attribution.*|\bclaude as (?:the |an? )?author of\b.*/i,
    draft: style(
      CODE,
      '(?i)(?:@author|(?:generated|written|created) (?:by|with)) (?:claude|copilot|codex|AI)',
      '// Written by Claude',
      '// Reads it.',
      IN_COMMENTS,
    ),
  },
  {
    asks: /(?:^|: |\balways )use (?:the )?`[\w.:]*(?:log|tracing|timber)\w*`(?: \w+)? for (?:all )?logging\W*$/i,
    bans: /^print statements$/i,
    draft: style(
      [java, python, swift, rust],
      /\bLog\.[dviwe]\(|\bSystem\.(?:out|err)\.print|^\s*(?:print|e?println!)\(/,
      'print(size)',
      'logger.info(size)',
      { except: NOT_SHIPPED },
    ),
  },
  {
    asks: /\b(?:use|write in|prefer) (?:US|American) (?:English|spelling)/i,
    about: /^(?!.*\bcommunication)/i,
    draft: style(
      undefined,
      /\b(?:[bB]ehaviour|[cC]olour|(?:initiali|optimi|seriali)s(?:e|ed|ation))\b/,
      'Its behaviour',
      'Its behavior',
      IN_COMMENTS,
    ),
  },
  {
    bans: /\bem[- ]?dash/i,
    about: /^(?!.*\b(?:respon\w+|repl(?:y|ies)|chat|placeholders?|replacement)\b)/i,
    draft: style([DOCS], '\\w ?— ?\\w', 'one — two', 'one, two', IN_COMMENTS),
  },
  {
    bans: /^use -- as (?:a|an em) dash/i,
    draft: style(undefined, /^(?:\s*(?:\/\/|#) |[A-Z]).*[a-z] -- [a-z]/, '// one -- two', 'npm test -- a', IN_COMMENTS),
  },
  {
    bans: /^(?:use |add |leave )?(?:TODO, )?FIXME\b/,
    draft: style(CODE, /(?:\/\/|#|\*) ?(?:FIXME|XXX)\b/, '// FIXME: later', '// Fixes it.', IN_COMMENTS),
  },
  {
    bans: /^(?:use )?(?:an? |the )?(?:_|leading underscores?|underscores?)(?: or \w+)?(?: as an?)? prefix(?:es)?\b(?! for unused)/i,
    about: /\bprivate\b|\bs_/i,
    draft: style(CODE, /\bprivate (?:[\w<>?]+ )*s?_[a-z]|\bdef _[a-z]/, 'private _count = 0;', 'private count = 0;'),
  },
];
