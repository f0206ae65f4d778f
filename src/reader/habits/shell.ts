// Habits of the shell, and of the tools that it starts.

import { type Habit, running, style } from './habit.ts';

const PINS =
  /\bpin\w* (?:all |every )?(?:external |third-party |github )*(?:`uses:` )?actions?\b.*\b(?:SHAs?|hash(?:es)?)\b|\bactions (?:must|should|are)(?: be)? (?:always )?pinned\b.*\b(?:SHAs?|hash(?:es)?)\b/i;
const PINNED = style(
  ['.github'],
  /uses: [\w./-]+@(?:v\d|main\b|master\b)/,
  'uses: one/two@v4',
  'uses: one/two@0123abc',
  {
    instead: 'Name the commit of the action.',
  },
);

export const SHELL_HABITS: Habit[] = [
  {
    asks: /(?:^|: |\balways )(?:use|prefer) (?:(?:`rg`|ripgrep)[^.;]{0,30} (?:for|to|when) (?:\w+ ){0,2}search|(?:\w+ ){0,2}search tools (?:such as|like) `rg`)/i,
    draft: running(['grep -r'], 'rg x src', { instead: 'Use `rg`.', stops: ['grep -rn x src'] }),
  },
  {
    bans: /^vendor(?:ing)? (?:go )?(?:dependencies|deps|modules|packages)/i,
    draft: running(['go mod vendor', 'cargo vendor'], 'go mod tidy'),
  },
  {
    bans: /(?<!match )\b(?:system|global|host) (?:python|interpreter|pip)\b/i,
    draft: running(['python', 'pip'], 'uv run python x.py', {
      line_regex: [String.raw`(?:^|&&|;)\s*(?:/usr/bin/)?(?:python|pip)3? `],
      unless_regex: ['venv'],
      stops: ['python3 x.py'],
    }),
  },
  {
    bans: /\b(?:modify|edit|write to|change|mutate) (?:the )?(?:sqlite |production )?(?:database|db) directly/i,
    draft: running(['sqlite3', 'psql', 'mysql'], "psql -c 'SELECT 1'", {
      regex: [String.raw`(?i)\b(?:delete from|update \w+ set|insert into|drop table|alter table)\b`],
      stops: ["psql -c 'DELETE FROM a'"],
    }),
  },
  {
    bans: /\b(?:kill|stop|restart)\w* (?:\w+ ){0,3}processes(?: by name)?(?=$| you| unless| without)|^kill by (?:\w+ )?name\b.*/i,
    draft: running(['pkill', 'killall'], 'kill 12'),
  },
  {
    asks: PINS,
    bans: /\b(?:moving|mutable|floating) (?:major )?tags?\b(?=.*\bv\d|.*action)/i,
    about: /^(?!.*\b(?:external|third-party)\b)/i,
    draft: PINNED,
  },
  {
    asks: PINS,
    about: /\b(?:external|third-party)\b/i,
    draft: { ...PINNED, unless_regex: ['uses: (?:actions|github)/'] },
  },
  {
    bans: /\b(?:interpolat\w*|expansion|\$\{\{).* (?:in|inside|into) (?:\w+ )?run(?::| scripts| steps)/i,
    draft: style(
      ['.github'],
      /\$\{\{ ?(?:github\.(?:event|head_ref)|inputs\.)/,
      `run: echo \${{ inputs.a }}`,
      'run: echo "$A"',
      {
        unless_regex: [String.raw`^\s*(?:[A-Z_]+|if|ref|group|name|token|key):`],
      },
    ),
  },
  {
    bans: /^(?:run|execute) (?:\w+ )?(?:static analysis|linters?|lint(?:ing)?)\b/i,
    needsConsent: true,
    draft: running(['gradlew', 'npm', 'pnpm', 'yarn', 'make', 'golangci-lint', 'eslint'], 'make test', {
      regex: ['(?i)lint|detekt|checkstyle'],
      stops: ['make lint'],
    }),
  },
  {
    asks: /(?:^|: |\balways )(?:use|prefer) (?:the )?`?gh`? (?:CLI|command)\b.*\bgithub\b/i,
    draft: running(['curl', 'wget'], 'curl https://example.com', {
      regex: [String.raw`//(?:api\.)?github\.com/.*/(?:pulls?|issues)\b`],
      instead: 'Use `gh`.',
      stops: ['curl https://github.com/a/b/pull/1'],
    }),
  },
  ...Object.entries({ gradle: 'gradlew', mvn: 'mvnw' }).map(([tool, wrapper]) => ({
    asks: new RegExp(
      String.raw`\b(?:use|with) (?:the )?(?:\w+ )?(?:(?:gradle|maven) wrapper\b.*${wrapper}|\W?\./${wrapper}\`(?! \w))|${wrapper}\W+ is used for all`,
      'i',
    ),
    draft: running([tool], `./${wrapper} test`, { instead: `Use \`./${wrapper}\`.` }),
  })),
  {
    bans: /\bsystem ruby\b/i,
    draft: running(['ruby'], 'bin/ruby x.rb', { line_regex: [String.raw`(?:^|&&|;)\s*ruby `], stops: ['ruby x.rb'] }),
  },
  {
    bans: /^(?:use )?(?:sed|cat|head|tail)(?:(?:\/|,? or |, )(?:sed|cat|head|tail|awk))+ to (?:read|view)\b/i,
    draft: running(['sed -n'], 'ls | sed -n 1p', {
      line_regex: [String.raw`^sed -n \S+ [\w./-]+$`],
      instead: 'Use the tool for reading files.',
      stops: ['sed -n 1p notes.txt'],
    }),
  },
  {
    asks: /\bfull output\W+no tail\b/i,
    bans: /^tail\W*$/i,
    about: /\boutput\b/i,
    draft: running(['tail'], 'tail log', {
      line_regex: [String.raw`(?:check|test|lint|build)\b[^;]*\|\s*tail\b`],
      stops: ['make test | tail'],
    }),
  },
  {
    bans: /^(?:stop|kill|restart)(?:\/\w+| or \w+)* (?:the |an? )?(?:existing |running |user's )*dev(?:elopment)? server/i,
    draft: running(['kill', 'pkill', 'killall'], 'kill 12', {
      line_regex: [String.raw`lsof|\b(?:node|next|vite|dev)\b`],
      stops: ['pkill node'],
    }),
  },
  {
    bans: /^pipe (?:a )?(?:remote |downloaded )?scripts? (?:in)?to (?:a )?(?:shell|bash|sh)\b/i,
    draft: style(undefined, /\b(?:curl|wget) [^|]*\| ?(?:sudo )?(?:ba)?sh\b/, 'curl x | sh', 'curl -o a x'),
  },
  {
    bans: /\blatest\W? (?:image )?tags?\b/i,
    about: /^(?!.*\brelease)/i,
    draft: style(
      ['**/Dockerfile*', '**/*.{yml,yaml}'],
      /(?:FROM|image:) \S+:latest\b/,
      'FROM node:latest',
      'FROM node:20',
    ),
  },
  {
    asks: /(?:^|: |\balways )(?:use|prefer) `\[\[/i,
    draft: style(['**/*.{sh,bash}', '**/bin'], /\b(?:if|elif|while) \[ /, 'if [ -f a ]; then', 'if [[ -f a ]]; then'),
  },
  {
    bans: /^(?:\w+, )?(?:print|echo)(?:,? or \w+)? (?:[\w-]+,? (?:or |and )?){0,5}?(?:secrets?|credentials|tokens|api keys)\b/i,
    draft: running(['echo', 'printenv'], 'echo "$HOME"', {
      line_regex: [
        String.raw`(?:echo [^|;&$]*\$\{?|printenv )[A-Z_]*(?:TOKEN|API_KEY|SECRET|PASSWORD)\}?"?\s*(?:$|;|&&)`,
      ],
      stops: ['echo $API_KEY'],
    }),
  },
  {
    asks: /\buse an? full(?:, recursive)? clone\b/i,
    bans: /\bshallow clones?\b/i,
    draft: running(['git clone --depth'], 'git clone a', { stops: ['git clone --depth 1 a'] }),
  },
  {
    bans: /\bhere[- ]?doc(?:ument)?s\b/i,
    about: /\b(?:sandbox|terminal|tool call)/i,
    draft: running(['*'], 'cat a', { line_regex: [`<<-?['"]?[A-Z]`], stops: ['cat <<EOF\na\nEOF'] }),
  },
  {
    bans: /\b(?:inspect|explore|search|read|browse)\b.*\bgradle caches?\b.*/i,
    draft: running(['find', 'ls', 'unzip', 'jar'], 'ls gradle', {
      regex: [String.raw`\.gradle/caches`],
      stops: ['ls ~/.gradle/caches'],
    }),
  },
  {
    asks: /(?:^|: )(?:always )?(?:run (?:\w+ )?tests with|use) `?(?:cargo )?nextest`?(?:\W*$| for )/i,
    draft: running(['cargo test'], 'cargo test --doc', { unless: ['--doc'], instead: 'Use `cargo nextest run`.' }),
  },
];
