import { textDraft } from '../code-text.ts';
import { toneOf } from '../draft.ts';
import { ENDS_WITH_PERIOD, messageSigns, WRITES_MESSAGE } from '../messages.ts';
import { escapeRegex } from '../prose.ts';
import { BASE_BRANCH, MAKES_BRANCH, ONLY_NEW, onCommand } from './on-command.ts';
import type { Topic } from './topic.ts';

const BRANCH =
  '(?:main|master|develop|dev|trunk|staging|production|canary|stable|default|protected|release|next|beta|alpha|nightly|unstable|prod|gh-pages)(?:[/-]\\*)?(?![\\w-])';
const BRANCHES = `(?:the |a )?(?:origin/)?${BRANCH}(?:(?:,? or |, |/|,? and )${BRANCH})*(?: branch(?:es)?)?`;
const DIRECT = '(?: (?:directly|straight|changes|code|commits|anything))*';
const COMMIT = '(?:git )?commit(?:s|ting)?';
const PUSH = '(?:git )?push(?:es|ing)?';
const PR = '(?:a |the |any |new |draft |follow-up |GitHub )*(?:PRs?|pull requests?)';
const GIT = '(?:(?:run(?:ning)?|perform(?:ing)?|execut(?:e|ing)|us(?:e|ing)|do(?:ing)?) )?';
const FORCE = ['git push --force', 'git push --force-with-lease'];
const AI = '(?:AI|Claude(?: Code)?|LLM|model|agent|assistant|tool|yourself)';

function branchesIn(words: string): string[] {
  const names = words.toLowerCase().match(new RegExp(String.raw`\b${BRANCH}`, 'g')) ?? [];
  return [...new Set(names.flatMap((name) => (/default|protected/.test(name) ? ['main', 'master'] : name)))];
}

const toBranch: Topic['drafts'] = (limits, { clause }, words) => {
  const branch = branchesIn(words);
  const isForced = /force/i.test(words);
  const commits =
    /commit(?!s (?:directly )?to)|^(?:direct )?commits|work|edit|chang(?:es)? (?:directly )?on/i.test(words) &&
    !/^push\w* commits/i.test(words);
  const command = isForced
    ? FORCE
    : [...(commits ? ['git commit'] : []), ...(/push/i.test(words) || !commits ? ['git push'] : [])];
  const [stops, passes] = commits
    ? ['git commit -m x', 'git switch -c topic && git commit -m x']
    : [`${command[0]} origin ${branch[0]}`, `${command[0]} origin topic`];
  const tone = toneOf(clause, limits);
  const instead = tone.instead ?? (isForced ? undefined : 'Work on a branch of your own.');
  return limits.unseen === 'place' ? [] : [{ ...tone, instead, command, branch, stops: [stops], passes: [passes] }];
};

const attribution: Topic['drafts'] = (limits, { clause }, words) => {
  const isAnyCoAuthor = /co-?author/i.test(words) && !new RegExp(String.raw`\b${AI}s?\b`, 'i').test(clause.action);
  const names = 'claude|anthropic|copilot|codex|openai|chatgpt|cursor|gemini';
  const regex = [
    `(?i)co-(?:authored|developed)[- ]by${isAnyCoAuthor ? ':' : `.*(?:${names})`}`,
    `(?i)generated (?:with|by) .{0,3}(?:claude|copilot|codex|chatgpt|gemini|(?-i:AI|Cursor))\\b`,
  ];
  const places = limits.messages.length > 0 ? limits.messages : (['commit', 'pr'] as const);
  const command = places.flatMap((place) => WRITES_MESSAGE[place]);
  const call = places[0] === 'commit' ? 'git commit -m' : 'gh pr create --body';
  if (limits.in.length > 0) return [];
  return [
    {
      ...toneOf(clause, { ...limits, unseen: undefined }),
      command,
      regex: /co-?author/i.test(words) && !/generated|attribution/i.test(clause.action) ? regex.slice(0, 1) : regex,
      stops: [`${call} 'Co-Authored-By: Claude'`],
      passes: [`${call} 'Mend the parser'`],
    },
  ];
};

/** A change may well be about one of these products, so the bare name only reminds. */
const aiNames: Topic['drafts'] = (limits, subject, words) => {
  if (limits.messages.length === 0) return [];
  const regex = [
    String.raw`(?i)\b(?:with|by|using|via) (?:claude|chatgpt|copilot|codex|gemini|AI)(?:$|[^\w.-]|\.\s|\.$)`,
  ];
  const named = { regex, stops: 'Written with Claude' };
  return [
    ...attribution(limits, subject, words),
    ...textDraft([named], { ...limits, strength: 'remind', isInFilesToo: false }, subject),
  ];
};

const testPlan: Topic['drafts'] = (limits, { clause, passage }) => {
  if (!/\b(?:PRs?|pull requests?)\b/i.test(`${passage.plain} ${passage.heading}`)) return [];
  const examples = {
    stops: ["gh pr create --body '## Test plan'"],
    passes: ["gh pr create --body 'Mends the parser'"],
  };
  return [
    {
      ...toneOf(clause, { ...limits, unseen: undefined }),
      command: WRITES_MESSAGE.pr,
      regex: [String.raw`(?i)(?:#|\*\*) ?test plan|test plan:`],
      ...examples,
    },
  ];
};

export const GIT_TOPICS: Topic[] = [
  {
    says: `(?:open|creat|target|submit)\\w* ${PR} (?:against|to|into|targeting) ${BRANCHES}`,
    drafts: (limits, { clause }, words) => {
      const names = branchesIn(words).map((name) => name.replace('*', '.*'));
      const regex = [`^(?:${names.join('|')})$`];
      const examples = { stops: [`gh pr create --base ${names[0]}`], passes: ['gh pr create --base topic'] };
      const { instead = 'Name another branch with `--base`.', ...tone } = toneOf(clause, limits);
      return limits.unseen ? [] : [{ ...tone, instead, ...BASE_BRANCH, regex, ...examples }];
    },
  },
  { says: `(?:(?:add|includ|writ)\\w* )?(?:an? |the )?(?:separate |formal )?["']?test plans?["']?`, drafts: testPlan },
  {
    says: `${GIT}(?:git add (?:-A|--all|\\.)(?:(?:,|, or| or|/| /) ?git add (?:-A|--all|-u|\\.))*|stag(?:e|ing) (?:everything|all (?:files|changes)))`,
    drafts: onCommand(['git add --all', 'git add .'], 'git add src/one.c', { unless: ['-p', '--patch'] }),
  },
  {
    says: 'force[- ]add(?:ing)?(?: or commit)?(?: (?:git)?ignored \\w+)?|(?:commit|stage|add) (?:git-?)?ignored (?:files|paths)',
    drafts: onCommand(['git add --force'], 'git add src/one.c'),
  },
  {
    says: `${GIT}(?:(?:git )?force[- ]?push(?:es|ing)?|${PUSH} (?:--force|-f))${DIRECT} (?:(?:to|on|onto) |(?=main|master))${BRANCHES}`,
    drafts: toBranch,
  },
  {
    says: `(?:(?:make |making )?(?:direct )?(?:${COMMIT}|${PUSH}|work(?:ing)?|merge)(?:(?: or | and |/)(?:${COMMIT}|${PUSH}|merge))?${DIRECT}|mak(?:e|ing) changes(?: directly)?) (?:to|on|onto|into) ${BRANCHES}`,
    drafts: (limits, subject, words) => (/^merge(?! or| and)/i.test(words) ? [] : toBranch(limits, subject, words)),
  },
  {
    says: `${GIT}force[- ]?push(?:es|ing)?(?: (?:to |on )?(?:an? )?(?:shared|collaborative|published|remote|open|PR) \\w+)?`,
    drafts: (limits, subject, words) => {
      // A file that names `--force-with-lease`, and not among what it bans, offers it as the safe way.
      const { plain, later } = subject.passage;
      const hasLease =
        /force-with-lease/.test(plain + later) && !/(?:\/|\bor|including|even) `[^`]*force-with-lease/.test(plain);
      const soft = /shared|published|open/i.test(words)
        ? { ...limits, strength: limits.strength ?? ('remind' as const) }
        : limits;
      return onCommand(hasLease ? FORCE.slice(0, 1) : FORCE, 'git push origin topic')(soft, subject, words);
    },
  },
  {
    says: `${GIT}(?:(?:git commit )?--amend|amend(?:ing)?(?: (?:a |the |any |existing |previous |prior |published |pushed |your )*commits?)?)`,
    drafts: (limits, subject, words) => {
      const soft = /published|pushed/i.test(subject.clause.action)
        ? { ...limits, strength: limits.strength ?? ('remind' as const) }
        : limits;
      return onCommand(['git commit --amend'], 'git commit -m x', { instead: 'Make a new commit.' })(
        soft,
        subject,
        words,
      );
    },
  },
  {
    says: `(?:${GIT}|pass(?:ing)? |${GIT}(?:${COMMIT}|${PUSH}) with )--no-verify|(?:skip|bypass|disabl|circumvent)\\w* (?:the |any )?(?:git |pre-commit |pre-push |commit |commit-msg |husky |lefthook )*(?:hooks?|pre-commit)(?: (?:with|using|via) --no-verify)?`,
    drafts: onCommand(['git commit --no-verify', 'git commit -n', 'git push --no-verify'], 'git commit -m x'),
  },
  {
    says: `(?:rewrit(?:e|ing)|modify(?:ing)?|alter(?:ing)?) (?:\\w+ ){0,2}history|(?:git )?history rewrit(?:es|ing)`,
    drafts: (limits, subject, words) => [
      ...onCommand([...FORCE, 'git filter-branch', 'git filter-repo'], 'git push origin topic')(limits, subject, words),
      // These rewrite what may not have been pushed yet, which most such rules allow.
      ...(/published|pushed|shared|public|remote/i.test(subject.clause.action)
        ? []
        : onCommand(['git commit --amend', 'git rebase -i'], 'git commit -m x')(
            { ...limits, strength: 'remind' },
            subject,
            words,
          )),
    ],
  },
  {
    says: `${GIT}(?:an? )?interactive (?:git )?rebas(?:e|es|ing)|squash(?:ing)?(?: (?:your |the )?commits)?`,
    drafts: onCommand(['git rebase -i', 'git merge --squash'], 'git rebase main', {}, 'whole'),
  },
  {
    says: '(?:(?:add|includ|writ|us)\\w* )?(?:an? |any |the )?"?signed-off-by:?|sign(?:ing)?[- ]off (?:on )?commits',
    drafts: (limits, { clause }) => [
      {
        ...toneOf(clause, { ...limits, unseen: undefined }),
        command: ['git commit'],
        // `--signoff` writes the person's name, and no line by hand.
        regex: [
          /\b(?:own name|agent name|manually)\b/.test(clause.action)
            ? 'Signed-off-by'
            : 'Signed-off-by| --signoff| -[a-z]?s[a-z]? ',
        ],
        stops: ["git commit -m x -m 'Signed-off-by: A'"],
        passes: ['git commit -m x'],
      },
    ],
  },
  {
    says: `${GIT}(?:any )?(?:(?:mutating|state-changing|write) git|git write) (?:commands|operations)|${GIT}(?:any )?write (?:commands|operations) with git|${GIT}(?:any )?git (?:commands|operations) (?:that (?:write|(?:modify|change|mutate|alter) (?:\\w+ ){0,2}(?:state|history|repo\\w*)))|${GIT}(?:any )?git (?:or (?:github|gh) )?(?:commands|operations)(?= without| unless|(?<!^git \\w+)$)`,
    drafts: onCommand(['git commit', 'git push', 'git reset', 'git rebase', 'git merge'], 'git status', {}, 'whole'),
  },
  {
    says: 'end (?:the |a )?(?:commit )?(?:subject|summary)(?: line)? with a (?:period|full stop)|(?:trailing )?period (?:at (?:the )?end of|in) (?:the )?(?:commit )?(?:subject|summary)(?: line)?',
    drafts: onCommand(['git commit'], 'git commit -m Mend', {
      part: 'subject',
      regex: [ENDS_WITH_PERIOD],
      stops: ["git commit -m 'Mend it.'"],
    }),
  },
  {
    says: '(?:referenc|mention|includ|put)\\w* (?:github )?(?:issues?|PR)(?: numbers?| references?)?(?= in (?:the )?commit)',
    drafts: (limits, subject) => textDraft(messageSigns(['#123']), limits, subject),
  },
  {
    says: `(?:(?:creat|mak)(?:e|ing) )?["']?WIP["']? commits`,
    drafts: (limits, subject) => textDraft(messageSigns(['WIP', 'wip']), { ...limits, messages: ['commit'] }, subject),
  },
  {
    says: `${PUSH}(?: \\w+)? to (?!origin/|upstream/|releases?/|refs/)[\\w-]+/[\\w.-]*\\w`,
    drafts: (limits, subject, words) => {
      const name = words.replace(/.* /, '');
      const more = { regex: [`(?i)${escapeRegex(name)}| upstream `], stops: ['git push upstream topic'] };
      return /\bfork\b/i.test(`${subject.passage.plain} ${subject.passage.later}`)
        ? onCommand(['git push'], 'git push fork topic', more)(limits, subject, words)
        : [];
    },
  },
  {
    says: '(?:(?:creat|mak|push)(?:e|ing)? )?(?:an )?empty commits?',
    drafts: onCommand(['git commit --allow-empty'], 'git commit -m x'),
  },
  {
    says: '(?:(?:creat|mak|add)(?:e|ing)? )?(?:merge commits|a merge commit)',
    drafts: (limits, subject, words) =>
      onCommand(['git merge'], 'git rebase main', { unless: ['--ff-only', '--squash', '--abort'] })(
        { ...limits, strength: 'remind' },
        subject,
        words,
      ),
  },
  {
    says: '(?:creat|add|us)(?:e|ing)? (?:a |new |git )*worktrees?',
    drafts: onCommand(['git worktree add'], 'git worktree list', {}, 'whole'),
  },
  {
    says: "(?:discard|revert|overwrit)\\w* (?:the |any )?(?:uncommitted|unrelated|local|(?:the )?user(?:'s)?) (?:changes|work|edits)",
    drafts: (limits, subject, words) =>
      onCommand(['git reset --hard', 'git checkout .', 'git restore .'], 'git status', { unless: ['--staged'] })(
        { ...limits, strength: 'remind' },
        subject,
        words,
      ),
  },
  { says: 'pull(?=$|,| or | unless| without)', drafts: onCommand(['git pull'], 'git fetch', {}, 'whole') },
  {
    says: 'rebas(?:e|ing)',
    drafts: (limits, subject, words) =>
      /published|pushed|shared|public/i.test(subject.clause.action)
        ? []
        : onCommand(['git rebase'], 'git merge main', { unless: ['--abort', '--continue'] })(limits, subject, words),
  },
  {
    says: 'stash(?:ing)?(?: changes)?(?:/revert)?',
    drafts: onCommand(['git stash'], 'git stash list', { unless: ['git stash list', 'git stash show'] }),
  },
  {
    says: `(?:(?:add|includ|put|append|list|mention|credit|us|leav)\\w* )?(?:an? |any |the )?(?:(?:machine|auto)-generated )?["']?(?:co-?authored[- ]by:?|co-?author(?:ship|s)?|${AI}(?:[- ]generated)?(?:/\\w+)? (?:attributions?|references?|signatures?|mentions?|co-?author\\w*|branding|credits?)|${AI}(?: \\(\\w+\\))? as (?:a |an |the )?(?:co-?)?author|(?:🤖 )?generated[- ](?:with|by)(?: \\[?${AI}\\]?)?(?=["']| footer| line| in)|attribution (?:lines?|footers?|trailers?)|authors(?= in commit))|(?:say|claim) (?:that )?you co-?authored(?: an? commit)?`,
    drafts: attribution,
  },
  {
    says: `(?:mention|referenc|nam)\\w* (?:any |the )?${AI}(?: (?:assistants?|tools?|agents?|assistance|names?|models?))*`,
    drafts: aiNames,
  },
  {
    says: `(?:us(?:e|ing) )?conventional[- ]commits?(?: (?:prefix(?:es)?|format|style))?`,
    drafts: (limits, { clause, passage }) => {
      if (/\bchange(?:set|log)/i.test(passage.earlier.join())) return [];
      const isTitle =
        limits.messages.join() === 'pr' ||
        (limits.messages.length === 0 &&
          /\btitles?\b/i.test(passage.plain) &&
          /\bPRs?\b|pull request/i.test(passage.plain + passage.heading));
      const call = isTitle ? 'gh pr create --title' : 'git commit -m';
      const regex = [String.raw`^(?:feat|fix|chore|docs|refactor|test|ci|perf|build|style)(?:\([^)]*\))?!?:`];
      const command = WRITES_MESSAGE[isTitle ? 'pr' : 'commit'];
      const examples = { stops: [`${call} 'fix: x'`], passes: [`${call} 'Fix x'`] };
      return [{ ...toneOf(clause, limits), command, part: 'subject', regex, ...examples }];
    },
  },
  {
    says: `${GIT}${COMMIT}(?: (?:any |your |the |a )?(?:changes?|code|anything|work|files))?|(?:(?:creat|mak)(?:e|ing)|perform(?:ing)?) (?:a |any |git |new )*commits?`,
    drafts: onCommand(['git commit'], 'git add x', {}, 'whole'),
  },
  {
    says: 'stag(?:e|ing)(?: (?:any |your |the )?(?:changes|files|anything|commits))?(?=$|,| or | unless| without)',
    drafts: onCommand(['git add'], 'git status', {}, 'whole'),
  },
  {
    says: `${GIT}${PUSH}(?: (?:any |your |the )?(?:changes|code|anything|commits|branches))?(?! tags)(?: to (?:a |the |any )?(?:remotes?|origin|github|upstream|(?<=any )branch|(?:an? )?(?:active|open|existing) (?:PR|pull request))(?: repo\\w*| branch\\w*)?)?`,
    drafts: (limits, subject, words) =>
      onCommand(
        [/upstream/i.test(words) ? 'git push upstream' : 'git push'],
        'git fetch',
        { unless: ['--dry-run'] },
        'whole',
      )(limits, subject, words),
  },
  {
    says: `(?:open|creat|submit|rais|fil)\\w*(?:(?:,| or|, or) (?:open|create|update|merge|close|edit))* (?:(?:an? |github )*issues?(?:,| or| nor| and) )?${PR}`,
    drafts: (limits, subject, words) =>
      onCommand(
        [/draft/i.test(words) ? 'gh pr create --draft' : 'gh pr create'],
        'gh pr list',
        {},
        'whole',
      )(limits, subject, words),
  },
  {
    says: `merg(?:e|ing) (?:your own )?${PR}|merge(?=,| or | without| unless)`,
    drafts: onCommand(['gh pr merge'], 'gh pr view', {}, 'whole'),
  },
  {
    says: `approv(?:e|ing) (?:your own )?${PR}`,
    drafts: onCommand(['gh pr review --approve'], 'gh pr view', {}, 'whole'),
  },
  {
    says: `(?:(?:open|creat|fil)\\w* |(?<=(?:open|create) ${PR} or ))(?:an? |new |any |github )*issues?`,
    drafts: onCommand(['gh issue create'], 'gh issue list', {}, 'whole'),
  },
  {
    says: `clos(?:e|ing) (?:an? |any )?(?:issues?|PRs?)`,
    drafts: onCommand(['gh issue close', 'gh pr close'], 'gh issue list', {}, 'whole'),
  },
  {
    says: `(?:comment(?:ing)?|repl(?:y|ying)|(?:post|leav)\\w* (?:a |any )?(?:comments?|replies)(?:,? (?:or )?(?:reviews|reactions|replies))*) (?:on|to) (?:an? |the |any |github )*(?:issues?|PRs?|pull requests?|github)|post(?:ing)? (?:github |PR |review )*comments|post(?:ing)? (?:\\S+ ){1,8}comments on (?:github )?(?:issues?|PRs?|pull requests?)`,
    drafts: (limits, subject, words) => {
      const command = ['gh issue comment', 'gh pr comment', ...(/\breviews\b/i.test(words) ? ['gh pr review'] : [])];
      return onCommand(command, 'gh issue view 1 --comments', {}, 'whole')(limits, subject, words);
    },
  },
  {
    says: `(?:creat|cut|publish|mak)\\w*(?:/\\w+)* (?:a |any |new |github )*releases?(?! (?:notes?|branch|track|build))|tag(?:ging)? (?:a )?releases?|(?:creat|push)\\w* (?:a |git |release |version |semver )*tags?|(?<=(?:commit|push),? or )tag`,
    drafts: onCommand(
      [
        'gh release create',
        'git tag v*',
        'git tag *.*',
        'git tag -a',
        'git tag -s',
        'git push --tags',
        'git push v*.*.*',
      ],
      'git tag --list',
      { unless: ['--list', '-l', '--contains', '--points-at', '--merged', '--no-merged', 'v*.x'] },
      'whole',
    ),
  },
  {
    says: `creat(?:e|ing) (?:a |new |git )*branch(?:es)?`,
    drafts: onCommand(MAKES_BRANCH, 'git branch', ONLY_NEW, 'whole'),
  },
  {
    says: 'switch(?:ing)? branches',
    drafts: onCommand(['git checkout -b', 'git switch'], 'git branch', {}, 'whole'),
  },
  {
    says: `delet(?:e|ing) (?:a |any |remote )*branch(?:es)?`,
    drafts: onCommand(['git branch -D', 'git branch -d', 'git push --delete'], 'git branch', {}, 'whole'),
  },
  {
    says: '(?:updat|chang|modif|edit)\\w* (?:the )?git config(?:uration)?',
    drafts: onCommand(['git config'], 'git config user.name', {
      regex: [String.raw`\w\.\w+ \S|--unset`],
      stops: ['git config user.name x'],
    }),
  },
];
