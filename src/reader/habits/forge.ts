// What an agent posts to a forge, and how it commits.

import { EMOJI } from '../lines.ts';
import { BRANCH_NAME, MAKES_BRANCH, ONLY_NEW } from '../topics/on-command.ts';
import { type Habit, running } from './habit.ts';

const FORGE = /\b(?:GitHub|PRs?|pull requests?|issues?|maintainers?|reviewers?|behalf)\b/i;

export const FORGE_HABITS: Habit[] = [
  {
    asks: /^(?:must )?(?:open|submit|create) as (?:an? )?draft\b|(?:^|[:,] |\balways )(?:create|open|submit) (?:all |new |the )*(?:(?:PRs?|pull requests?|it(?=.*\bpr\b)) (?:as|in) (?:an? )?draft|draft (?:PRs|pull requests)\b)|^use `gh pr create --draft`|^when (?:creating|opening) a PR, mark it as (?:a )?draft|\b(?:PRs|pull requests) (?:must|should) (?:always )?(?:be (?:created|opened)|start) (?:as|in) (?:a )?draft/i,
    draft: running(['gh pr create'], 'gh pr create --draft', { unless: ['--draft', '-d'], instead: 'Pass `--draft`.' }),
  },
  {
    bans: /\b(?:post|leave|make|submit|send|author|write|publish)\b,? (?:(?:an?|any|the|or|submit|github|PR|pull request|issue|issue\/PR|review|public),? )*(?:comments?|repl(?:y|ies)|reviews)\b(?! (?:in|to|on) (?:the )?(?:code|source))(?=.*\b(?:github|PRs?|pull requests?|issues?|maintainers?|behalf|autonom|approv|authoriz|permission|ask))|\b(?:respond|reply) to (?:an? |any |the )?(?:PR |review |issue )?(?:comments?|reviews?|reviewers?|maintainers?|issues?|threads?)|\bauthor (?:issue|PR)\S* comments|\bcomment on (?:\w+ ){0,2}(?:issues?|PRs?|pull requests?)/i,
    about: FORGE,
    draft: running(['gh pr comment', 'gh issue comment', 'gh pr review'], 'gh pr view 1 --comments'),
  },
  {
    bans: /\b(?:open|creat|fil|submit)\w* (?:(?:an?|any|new|github|PRs?|pull requests?|or),? )*issues?(?=$|,| or | and | on | without| unless| autonom| automatic)/i,
    draft: running(['gh issue create'], 'gh issue list'),
  },
  {
    bans: /\b(?:open|creat|submit)\w* (?:(?:an?|any|new|github|issues?|commits?|branches|or),? )*(?:PRs?|pull requests?)(?=$|,| or | and | on | without| unless| autonom| automatic)/i,
    needsConsent: true,
    draft: running(['gh pr create'], 'gh pr list'),
  },
  {
    bans: /(?:^|, | or )(?:self-|auto-)?merg(?:e|ing)(?: (?:an? |any |the |your own )?(?:PRs?|pull requests?))?(?=$|,| or | and auto| without| unless| yourself)/i,
    needsConsent: true,
    draft: running(['gh pr merge'], 'gh pr view'),
  },
  { bans: /^self-merge$/i, draft: running(['gh pr merge'], 'gh pr view') },
  {
    bans: /\b(?:mark|convert|move|flip)\w* (?:\w+ ){0,3}(?:as |to )?\W?ready\b/i,
    about: /\bPRs?\b|pull request|draft/i,
    draft: running(['gh pr ready'], 'gh pr ready --undo', { unless: ['--undo'] }),
  },
  {
    bans: /^(?:request|assign|add) (?:a |any )?reviewers?\b/i,
    draft: running(['gh pr --add-reviewer', 'gh pr create --reviewer'], 'gh pr edit --title x'),
  },
  {
    bans: /^(?:(?:open|create|use) )?(?:an? )?draft(?: PRs?| pull requests?)?(?=$| unless)/i,
    about: /\bready\b|\bdraft (?:PR|pull)/i,
    draft: running(['gh pr create --draft'], 'gh pr create'),
  },
  {
    bans: /\breopen (?:\w+ ){0,2}(?:PRs?|pull requests?|issues?)/i,
    draft: running(['gh pr reopen', 'gh issue reopen'], 'gh pr view'),
  },
  {
    bans: /\bco-?authored|\b(?:mention|referenc|credit|attribut|advertis)\w* (?:\w+[ /]){0,2}(?:claude|AI|LLMs?|copilot|codex)\b|\breferences? to (?:claude|AI)\b|\b(?:claude|AI|LLM|agent)\b[\w /-]{0,20}\b(?:tool names|references|attributions?|trailers?|footers?|signatures?|bylines?|mentions)\b/i,
    about: /\b(?:commits?|PRs?|pull requests?)\b/i,
    draft: running(['git commit', 'gh pr create', 'gh pr edit'], "git commit -m 'Mend the parser'", {
      regex: [
        '(?i)(?:co-authored-by:.*|generated (?:with|by) .{0,3})(?:claude|anthropic|copilot|codex|openai|cursor|gemini)',
      ],
      stops: ["git commit -m 'Co-Authored-By: Claude'"],
    }),
  },
  {
    asks: /(?:^|: |\balways |\bonly )(?:stage (?:only )?(?:specific|individual|explicit|named) (?:files|paths)|stage (?:files|paths) (?:explicitly|individually|by (?:name|path))|(?:stage|commit|add) only (?:the )?(?:files|paths) (?:that )?you|(?:use )?`git add <[\w -]*(?:specific|file|path)[\w -]*>` (?:listing|with|for) only)|\bonly (?:stage|commit) (?:the )?files (?:that )?you\b/i,
    bans: /^(?:blindly )?(?:commit|stage) (?:all (?:the )?files?|everything)\b|\b(?:blanket|bulk|broad) (?:staging|git add)/i,
    draft: running(['git add --all', 'git add .'], 'git add src/one.c', { instead: 'Name the files.' }),
  },
  {
    asks: /(?:^|: |\balways )use (?:`git rm` (?:to \w+ )?(?:and|or) )?`git mv`/i,
    draft: running(['mv'], 'git mv a b', { unless_regex: ['/tmp/'], instead: 'Use `git mv`.', stops: ['mv a b'] }),
  },
  {
    asks: /(?:^|: |\balways )use `git rm`/i,
    draft: running(['rm'], 'git rm a', {
      unless: ['-r'],
      unless_regex: ['/tmp/'],
      instead: 'Use `git rm`.',
      stops: ['rm a'],
    }),
  },
  {
    bans: /\b(?:test(?:ing)? plan|verification steps|(?<!\bin (?:the|a) \W?)(?:testing|validation|verification)\W? section)/i,
    about: /\bPRs?\b|pull request/i,
    draft: running(['gh pr create', 'gh pr edit'], "gh pr create --body 'Mends the parser'", {
      regex: ['(?i)(?:#|\\*\\*) ?(?:test(?:ing| plan)|verification|validation)'],
      stops: ["gh pr create --body '## Test plan'"],
    }),
  },
  {
    asks: /\b(?:PRs?|pull requests?)\b.*\b(?:always|must) (?:add|have|include|carry|apply) (?:[\w-]+ ){1,4}labels?\b|^(?:always )?add the `[^`]+` label to (?:all |every )?(?:PRs?|pull requests?)/i,
    draft: running(['gh pr create'], 'gh pr create --label fix', {
      unless: ['--label', '-l'],
      instead: 'Pass `--label`.',
    }),
  },
  {
    bans: /^(?:creat|add|us)\w*,? (?:(?!nested|additional|persistent|multiple|in |inside )[\w-]+,? ){0,9}worktrees?(?=$|,| or | unless| without)/i,
    draft: running(['git worktree add'], 'git worktree list'),
  },
  {
    bans: /^(?:creat|switch|chang|check(?:ing)? out)\w*,? (?:(?:creat\w+|switch\w*|to|or|publish|use|a|another|new|git|temporary|feature|checking out),? )*branch(?:es)?\b(?! names?| protection)|(?<=^commit, |^push, )branch(?=,| or )/i,
    needsConsent: true,
    draft: running(MAKES_BRANCH, 'git branch', ONLY_NEW),
  },
  {
    bans: /^(?:creat\w+(?:,| or) )?(?:switch|chang)\w*,? (?:(?:creat\w+|to|or|a|another|git|checking out),? )*branch(?:es)?\b(?! names?| protection)/i,
    needsConsent: true,
    draft: running(['git checkout main', 'git checkout master', 'git switch'], 'git branch', { unless: ['--'] }),
  },
  {
    bans: /\b(?:push|create)\w* (?:an? |any )?(?:release |version |git )?tags?\b/i,
    needsConsent: true,
    draft: running(['git push --tags', 'git push v*.*', 'git tag v*'], 'git tag --list', { unless: ['--list'] }),
  },
  {
    asks: /^(?:the )?`?(?:main|master)`?(?: branch)? (?:is protected|requires (?:a )?(?:PRs?|pull requests?))\b|^direct (?:pushes|commits) to `?(?:main|master)`? are (?:blocked|rejected|disabled)|^(?:PRs|pull requests) only\.$|^all changes (?:must )?go through (?:a )?(?:pull requests?|PRs?)\b/i,
    draft: running(['git push'], 'git push origin topic', {
      branch: ['main', 'master'],
      instead: 'Push a branch of your own.',
      stops: ['git push origin main'],
    }),
  },
  {
    asks: /(?:^|[:;] )(?:always )?rebase (?:on|onto) `?(?:main|master|develop)`?,? (?:rather than|instead of|never|not) merg/i,
    bans: /^merg(?:e|ing) (?:origin\/)?(?:main|master|develop|upstream) into\b/i,
    draft: running(['git merge', 'git pull --no-rebase'], 'git rebase main', {
      regex: [String.raw`[ /](?:main|master|develop)\b`],
      unless: ['--ff-only'],
      stops: ['git merge origin/main'],
    }),
  },
  {
    bans: /\b(?:commit )?author overrides?\b|^(?:override|change|set) (?:the )?(?:git |commit )+author\b/i,
    draft: running(['git commit --author'], 'git commit -m x'),
  },
  {
    asks: /\balways\b[^;]*\buse `--body-file\b/i,
    draft: running(['gh pr create --body', 'gh pr edit --body'], 'gh pr create --body-file a.md', {
      instead: 'Pass `--body-file`.',
    }),
  },
  {
    asks: /\balways\b[^;]*\b(?:use|with) `git commit -F\b/i,
    draft: running(['git commit -m'], 'git commit -F note.txt', { instead: 'Pass `-F`.' }),
  },
  {
    bans: /\b(?:internal|private) (?:links|URLs)\b.*/i,
    about: /\b(?:commits?|PRs?|pull requests?)\b/i,
    draft: running(['git commit', 'gh pr', 'gh issue'], "git commit -m 'Mend it'", {
      regex: [String.raw`\b(?:slack\.com|notion\.so|atlassian\.net|docs\.google\.com)/`],
      stops: ["git commit -m 'See https://a.slack.com/b'"],
    }),
  },
  {
    bans: /^(?:bypass|skip)\b.*\[skip ci\].*/i,
    draft: running(['git commit'], "git commit -m 'Mend it'", {
      text: ['[skip ci]', '[ci skip]'],
      stops: ["git commit -m 'Mend it [skip ci]'"],
    }),
  },
  {
    bans: /\b(?:agent|claude|codex)[- ]session (?:URLs|links)\b.*/i,
    draft: running(['git commit', 'gh pr'], "git commit -m 'Mend it'", {
      regex: [String.raw`claude\.ai/|chatgpt\.com/`],
      stops: ["git commit -m 'https://claude.ai/code/a'"],
    }),
  },
  {
    bans: /^(?:create|invent) new (?:ones|labels)\b/i,
    about: /\blabels?\b/i,
    draft: running(['gh label create'], 'gh label list'),
  },
  {
    bans: /\b(?:(?:issue-)?closing|auto-?close) keywords\b.*/i,
    about: /\bcommit/i,
    draft: running(['git commit'], "git commit -m 'Mend it'", {
      regex: [String.raw`(?i)\b(?:fix(?:es)?|closes?|resolves?) #\d`],
      stops: ["git commit -m 'Fixes #1'"],
    }),
  },
  {
    bans: /\bemojis?\b(?= in .*\b(?:issues?|PR comments?|PR communication)\b)/i,
    draft: running(['gh issue', 'gh pr'], 'gh pr list', {
      regex: [EMOJI],
      stops: ["gh issue comment 1 -b '🎉'"],
    }),
  },
  {
    asks: /\b(?:disclose|mention|state|note)\b[^.;]{0,25}\b(?:use of (?:any )?AI|AI (?:use|usage|assistance|tools?))\b.*\bcommit messages/i,
    draft: running(['git commit'], "git commit -m 'Mend it, with AI help'", {
      regex: [' -a?m '],
      unless_regex: [String.raw`(?i)\bAI\b|LLM|claude|codex|copilot|cursor|gemini|gpt|assisted|co-authored`],
      instead: 'Say that an AI tool helped.',
      stops: ['git commit -m x'],
    }),
  },
  {
    asks: /\b(?:commits? (?:must|should) be (?:GPG|SSH|cryptographically)[- ]signed|signed commits (?:are )?required)/i,
    bans: /\b(?:bypass|skip|disabl)\w* (?:\w+ ){0,2}(?:GPG|signing)\b/i,
    draft: running(['git commit --no-gpg-sign', 'git -c commit.gpgsign=false'], 'git commit -m x'),
  },
  {
    bans: /^(?:(?:create|use|leave|push) )?fixup commits\b/i,
    draft: running(['git commit --fixup'], 'git commit -m x'),
  },
  {
    bans: /^request changes\b/i,
    draft: running(['gh pr review --request-changes'], 'gh pr review --comment'),
  },
  {
    bans: /\b(?:agent|assistant|tool|AI) (?:branding|names?|prefix\w*)\b.*\bbranch.*/i,
    draft: running([], 'git switch -c fix/a', {
      ...BRANCH_NAME,
      regex: ['(?i)^(?:codex|claude|copilot|cursor|agent)[/-]'],
      stops: ['git switch -c codex/a'],
    }),
  },
  {
    bans: /^(?:use )?squash[- ]merg(?:e|es|ing)$/i,
    draft: running(['gh pr merge --squash', 'git merge --squash'], 'gh pr merge --merge'),
  },
  {
    bans: /^(?:dispatch|trigger) (?:an? |the )?(?:release|publish|deploy\w*) workflows?\b/i,
    draft: running(['gh workflow run'], 'gh workflow run test.yml', {
      regex: ['(?i)release|publish|deploy'],
      stops: ['gh workflow run release.yml'],
    }),
  },
];
