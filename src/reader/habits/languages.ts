// Habits of Rust, Swift, Ruby, PHP, C# and the JVM's languages.

import { LANGUAGES, TESTS } from '../limits.ts';
import { asking, creating, type Habit, running, style } from './habit.ts';

const { rust, go, swift, ruby, java, csharp, php } = LANGUAGES;

export const LANGUAGE_HABITS: Habit[] = [
  {
    bans: /^panic(?:king)?(?=$|,| or | on )/i,
    draft: style([rust, go], /\bpanic!?\(/, 'panic("x")', 'return err', { except: TESTS }),
  },
  {
    bans: /\bstring (?:as (?:an? |the )?error|errors?\b)|\bstringly[- ]typed errors/i,
    draft: style([rust], /-> Result<.*, String>/, 'fn a() -> Result<(), String> {', 'fn a() -> Result<(), Error> {'),
  },
  {
    asks: /\binline[d ].{0,25}\bformat!?`? (?:args|arguments|variables)|\binline (?:the )?variables (?:in|into) .{0,10}(?:format|\{\})/i,
    draft: style([rust], /(?:format|println|write)!\("[^"]*\{\}[^"]*", \w+\)/, 'format!("{}", a)', 'format!("{a}")'),
  },
  {
    asks: /\b(?:use|prefer) (?:apple's |the )?swift testing\b|\bswift testing\b.{0,20} for (?:all )?new tests/i,
    draft: style([swift], /^import (?:XCTest|Quick)\b/, 'import XCTest', 'import Testing', { except: ['**/*UITests'] }),
  },
  {
    bans: /\bcompletion (?:handlers?|callbacks?|blocks?)\b/i,
    draft: style([swift], /\bcompletion\w*: @escaping/, 'func a(completion: @escaping () -> Void)', 'func a() async'),
  },
  {
    bans: /\bgrand central dispatch\b|\bGCD\b/i,
    draft: style([swift], /\bDispatchQueue\b/, 'DispatchQueue.main.async {', 'Task { @MainActor in'),
  },
  {
    bans: /^(?:use )?rspec$/i,
    about: /minitest/i,
    draft: creating(['**/*_spec.rb'], 'spec/a_spec.rb', 'test/a_test.rb'),
  },
  {
    bans: /\bfactory ?bot\b|^factories$/i,
    about: /fixtures/i,
    draft: style([ruby], /\bFactoryBot\b|\b(?:create|build)\(:\w/, 'create(:user)', 'users(:one)'),
  },
  {
    bans: /\breflection\b.*\bsend\b/i,
    draft: style([ruby], /\.(?:send|__send__|public_send)\(:/, 'a.send(:b)', 'a.b'),
  },
  {
    asks: /\btyped:? strict\b/i,
    about: /sorbet/i,
    draft: style([ruby], /^# typed: (?:false|ignore)/, '# typed: false', '# typed: strict', {
      skip_comments: undefined,
    }),
  },
  {
    bans: /\b(?:global|generic|built-in|SPL) exception(?:s| classes)/i,
    draft: style([php], /\bnew \\\w*Exception\(/, String.raw`throw new \Exception();`, 'throw new LimitException();'),
  },
  {
    asks: /\bimports? instead of fully[- ]qualified/i,
    bans: /\bfully[- ]qualified (?:class |type )?(?:names?|references)/i,
    draft: style(
      [java],
      /\b(?:java|org|com|io|dev|net)\.(?:[a-z]\w*\.)+[A-Z]/,
      'java.util.List<A> a;',
      'import java.util.List;',
      {
        unless_regex: [String.raw`^\s*(?:import|package)\b|"`],
      },
    ),
  },
  {
    asks: asking(/constructor (?:dependency )?injection\b/),
    bans: /\bfield injection\b/i,
    draft: style([java], /@Autowired\b/, '@Autowired', 'private final Store store;', { except: TESTS }),
  },
  {
    asks: /(?:^|: |\balways )(?:use|prefer) assertj\b/i,
    draft: style([java], /\bassert(?:Equals|True|False|NotNull)\(/, 'assertEquals(1, n);', 'assertThat(n).isOne();'),
  },
  {
    asks: /(?:^|: |\balways )(?:use|prefer) file-scoped namespace|(?:^|: |, and )file-scoped namespaces\W*$/i,
    draft: style([csharp], /^namespace [\w.]+\s*\{?\s*$/, 'namespace App', 'namespace App;'),
  },
  {
    bans: /^(?:use |add )?(?:#region|regions)\b/i,
    draft: style([csharp], /#region\b/, '#region Fields', 'int region;', { skip_comments: undefined }),
  },
  {
    bans: /\b(?:nightly|unstable)(?:[- ]only)? (?:rust )?features\b/i,
    draft: style([rust], /#!\[feature\(/, '#![feature(never_type)]', '#![forbid(unsafe_code)]'),
  },
  {
    asks: /\bimports?\b.*\bat the top of the (?:file|module)\b/i,
    bans: /\buse (?:statements|declarations) (?:in|inside) (?:a )?function\w*(?: scope| bodies)?/i,
    about: /\brust\b|\buse\W? (?:statements|declarations) in/i,
    draft: style([rust], /^\s+use \w/, 'fn a() {\n    use std::fs;', 'use std::fs;', {
      unless_regex: ['use (?:super|crate|self)::|use [A-Z]'],
    }),
  },
  {
    bans: /^(?:write|add|put) (?:unit )?tests (?:within|inside|in) (?:source )?modules\b|\binline (?:unit )?test modules\b/i,
    draft: style(['**/src/**/*.rs'], /^\s*mod tests? \{/, 'mod tests {', 'mod parser;'),
  },
  {
    bans: /\bnew (?:groovy|spock)\b.*/i,
    draft: creating(['**/src/test/**/*.groovy'], 'src/test/A.groovy', 'src/test/A.java'),
  },
  {
    bans: /\bslf4j\b/i,
    draft: style([java], /\borg\.slf4j\./, 'import org.slf4j.Logger;', 'import java.util.List;'),
  },
  {
    asks: /\buse parameteri[sz]ed logging\b/i,
    bans: /\b(?:string )?concatenation in log/i,
    draft: style([java], /\b(?:log|LOG)\w*\.\w+\("[^"]*" \+ /, 'log.info("a " + b);', 'log.info("a {}", b);'),
  },
  {
    bans: /\bas (?:casts?|conversions?)\b|\blossy (?:numeric )?(?:casts?|conversions?)/i,
    about: /\bnumeric|clippy|lossy|truncat/i,
    draft: style([rust], /\bas [ui](?:8|16|32|64|size)\b/, 'len as u16', 'u16::try_from(len)'),
  },
  {
    bans: /^panic(?:king)?(?=$|,| or | in )/i,
    about: /\bunwrap|\?|\bResult\b/,
    draft: style([rust], /\.unwrap\(\)/, 'read().unwrap()', 'read()?', { except: TESTS }),
  },
  {
    bans: /^(?:use )?private$/i,
    about: /\bprotected\b/,
    draft: style([php], /^\s*private /, 'private int $count;', 'protected int $count;'),
  },
  {
    bans: /^(?:use )?cocoapods$/i,
    draft: running(['pod'], 'swift build'),
  },
  {
    bans: /\bP\/Invoke declarations\b/i,
    draft: style([csharp], /\[(?:Dll|Library)Import\(/, '[DllImport("a")]', 'PInvoke.Read();'),
  },
];
