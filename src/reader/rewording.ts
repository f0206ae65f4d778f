// Puts the many ways to rule something out into the few that `clauses.ts` reads.

import { findInProse } from './prose.ts';

/** The start of a sentence, or of a part that could be one. */
const START = '(?<=^|[:;] |[—–] ?| - )';
const SPANS = '`_+`(?:,?(?: and| or)? `_+`)*';
const WORDS = '[^:;,—–]+?';
const PEOPLE = '(?:the user|a human|humans|the maintainers?|the developer|me)';
const OTHERS = '(?:the )?(?:maintainers?|humans?|CI|release managers?)';
const STEP = '(?:committing|pushing|merging|staging|publishing|deploying|commits|pushes)';
const ASK =
  '(?:(?:(?:always|please|stop and) )?(?:ask|(?:check|confirm|discuss)(?= with| first))(?: (?:with )?(?:the |a )?(?:user|human|maintainers?|team|me|us))?(?: first| for (?:explicit )?(?:approval|confirmation|permission))?|(?:get|obtain|seek) (?:\\w+ )?(?:approval|confirmation|permission)(?: first)?)';
const NEED = '(?:need|want|have|plan|intend)';
const CHANGE = '(?:add|install|introduc|edit|modif|chang|touch|delet|remov|run|push|commit|upgrad|updat)\\w*';
const END = '(?=[.!]?$|;)';
const CHANGED = '(?:(?:manually|directly) |hand-)?(?:edited|modified|changed|touched|committed)';

/** `$1` and `$2` stand for the groups. */
const REWORDINGS = (
  [
    [String.raw`\b(never|not|don't),? (?:under any circumstances|for any reason|ever),`, '$1'],
    [String.raw`\b(?:never|do not|don't) (?:under any circumstances|for any reason)`, 'never'],
    [
      String.raw`\bit(?: is|'s) (?:\w+ly )?(?:forbidden|prohibited|(?:not|never) (?:allowed|permitted|ok|okay)) to`,
      'never',
    ],
    [String.raw`\b(?:be careful|take care|make sure|be sure|remember) (?:not|never) to`, 'never'],
    [
      String.raw`\b(you|agents?) (?:cannot|can't|are (?:forbidden|prohibited) (?:to|from))(?= (?:edit|modify|commit|push|merg|create|open|post))`,
      '$1 must not',
    ],
    [String.raw`\b(ask first:) before`, '$1'],
    [String.raw`\bit(?: is|'s) (?:best|better) not to`, 'avoid'],
    [String.raw`\bas opposed to`, 'instead of'],
    [String.raw`\bmake use of`, 'use'],
    [`(?:these|the following) (?:generated )?files (?:in|under) (\`_+\`): (${SPANS})`, '$2 in $1'],
    [String.raw`^(?:when|while) writing (commit messages), (never|do not|don't) (.*?)\W*$`, '$2 $3 in $1'],
    [String.raw`^.{0,40}\b(?:rule|policy) is (?:not|never) to`, 'never'],
    ['^(?:in practice,? )?(?:this|that) means(?= no )', ''],
    [' that (?:is|are) (?:AI|LLM)-(?:generated|written)', ''],
    [String.raw`\b(?:use|add|include) no(?= )`, 'do not use'],
    [`${START}(?:omit|drop)(?= (?:the )?(?:\\w+ )?(?:\`_+\` prefix|\\w+ modifiers))`, 'avoid'],
    [String.raw`\bwith no(?= \`_+\` (?:trailer|footer|line))`, 'never add'],
    [
      `^(changelog|${SPANS}): (never|do not|don't) (edit|modify|touch|update)(?: (?:it|this file))?(?= during| manually| by hand| directly|\\W*$| [—–-])`,
      '$2 $3 $1',
    ],
    [
      String.raw`(?<=\b(?:not|never|n't) import (?:from )?(?:the )?)([a-z]+)(?= (?:packages?|modules?|layer)\b)`,
      '`$1/`',
    ],
    [`${START}no ((?:new )?(?:code|tests?|files?)) (should|must|may)(?= (?:use|call|import))`, '$1 $2 not'],
    [`${START}(${SPANS}) (?:is|are) legacy(?=[;,] use | ?[—–-] ?use )`, '$1 is deprecated'],
    [`${START}you (?:should )?(?:never|not) (?:need|have) to`, 'avoid'],
    [`${START}(?:stop (?=using|calling)|steer clear of |we no longer (?=use)|(?:move|migrate) away from )`, 'avoid '],
    [`${START}(?:hands off|(?:stay|keep) out of)(?= (?:the )?\`)`, 'never edit'],
    [`(?<=(?:not|n't|never) )(?:mess|tamper|fiddle|meddle) with`, 'edit'],
    [
      `${START}(?:nothing|no files?) (in|under|inside) (${WORDS}) (?:may|should|must|can|is to) (?:ever )?be`,
      'files $1 $2 must not be',
    ],
    [`${START}no (${WORDS}) (?:may|should|must|can) (?:ever )?be(?= \\w+ed\\b)`, '$1 must not be'],
    [
      `\\b(?:is|are) (?:not|never) (?:meant |intended |supposed |allowed )?to be(?= ${CHANGED}| used| run)`,
      'must not be',
    ],
    [`\\b(?:is|are) never(?= (?:hand|manually)[- ]edited| ${CHANGED} (?:by hand|manually|directly))`, 'must not be'],
    [`${START}(${WORDS}) (?:should|must|is to|are to) be avoided`, 'avoid $1'],
    [`${START}(${SPANS}) (?:must|should) (?:not|never) appear`, 'never use $1'],
    [`${START}(${SPANS}) (?:(?:is|are) (?:\\w+ly )?prefer+ed (?:over|to)|over)(?= \`)`, 'prefer $1 over'],
    [
      `${START}(?:omit|leave out|leave off)(?= (?:the |any |all )?(?:\\W?(?:co-?author|AI |claude |generated with|emoji|test plan)|\`_+\` (?:lines?|trailers?|footers?)))`,
      'do not add',
    ],
    [
      `${START}(?:always )?(?:remove|delete|strip) (?:all |any )?((?:debug\\w* )?(?:${SPANS}|debugger|prints?)(?: \\w+)?(?: \\(${SPANS}\\))?) before (?:you )?(?:commit|push|submit|merg|finish)\\w*`,
      'avoid leaving $1',
    ],
    [`${START}leave (${STEP}(?:(?:,| and| or) ${STEP})*) to ${PEOPLE}`, 'avoid $1 unless asked'],
    [
      `${START}(?:let ${PEOPLE}|${PEOPLE} will) (?:handle|do|make) (?:all |the )?(${STEP}(?:(?:,| and| or) ${STEP})*)`,
      'avoid $1 unless asked',
    ],
    [
      String.raw`\b(?:must|has to|have to|needs? to|should) be (?:\w+ly )?(?:approved|discussed|agreed|signed off)(?: (?:by|with) \w+(?: \w+)?)?(?: first)?(?=\W*$)`,
      'requires approval',
    ],
    [
      `${START}only ((?:edit|modify|change|touch|add|create|install) ${WORDS}) (?:if|when) (?:\\w+ly )?(?:necessary|needed|required|the task (?:requires|needs|calls for)).*`,
      'avoid $1 unless needed',
    ],
    [`\\b(${ASK}) (?:prior to|before you)`, '$1 before'],
    [`\\b(${ASK}) (?:if|when|whenever) you ${NEED} to`, '$1 before'],
    [`\\b(${ASK}) (?:if|when|whenever) you need (an? (?:new|extra) \\w+)`, '$1 before adding $2'],
    [`${START}(?:if|when|before) you (?:${NEED} to )?(${CHANGE} ${WORDS}), ${ASK}${END}`, 'ask before $1'],
    [`${START}(?:if|when) you need (an? (?:new|extra) \\w+), ${ASK}${END}`, 'ask before adding $1'],
    [`${START}(?:if|when) (an? (?:new|extra) \\w+) is (?:needed|required), ${ASK}${END}`, 'ask before adding $1'],
    [`${START}before (${CHANGE} ${WORDS}), ${ASK}${END}`, 'ask before $1'],
    [
      `${START}(${SPANS})(?: \\w+)? (?:(?:is|are) (?:only (?:allowed|permitted)|(?:allowed|permitted) only)|(?:may|must|should) only be (?:used|read|called|imported)) (?:in|inside|within|under)`,
      'never use $1 outside',
    ],
    [
      `${START}keep (?!changes out)(${WORDS}) out of (?:git|VCS|version control|source control|commits|the repo(?:sitory)?)${END}`,
      'never commit $1',
    ],
    [`${START}keep (${WORDS}) free (?:of|from) ([^:;—–]+?)${END}`, 'avoid $2 in $1'],
    [String.raw` in place of(?= \`)(?<=\buse .*)`, ' instead of'],
    [
      String.raw`\b(?:a |any )?migrations?(?: files?)? (?:that|which|once|after) (?:\w+ ){1,4}(?:merged|applied|released|shipped|committed|deployed)`,
      'existing migrations',
    ],
    [
      String.raw`\b(?:(?:published|released|shipped|applied) )?migrations(?: files)? are (?:immutable|append-only)(?: (?:once|after) \w+)?`,
      'never edit existing migrations',
    ],
    [
      String.raw`\b(?:anything|files?|code) (?:that (?:is|are)|marked(?: as)?) (?:auto-?)?generated\b`,
      'generated files',
    ],
    [`${START}(${WORDS}) (?:should|must|may) only be (created|added|made) (?=when|if)`, 'only create $1 '],
    [`${START}(${WORDS}) (?:must|should) (?:not|never) be hard-?coded`, 'never hardcode $1'],
    [
      String.raw`\btreat (?:applied|merged|existing|shipped) migrations as immutable`,
      '; never edit existing migrations',
    ],
    [String.raw`(?<=(?:not|n't|never) )shell out (?:via|with|through)(?= \`os/exec)`, 'use'],
    [`${START}only (?:reference|use|read|call|import) (${SPANS}) (?:in|from|inside)(?= \`)`, 'never use $1 outside'],
    [`(?<=tests|\`\\)) (?:cannot|can't)(?= use \`)`, ' must not'],
    [`^(${SPANS}) (?:→|[—–-]) (?:not allowed|forbidden|banned)\\b`, 'never use $1'],
    [String.raw`(?<=(?:not|n't|never) run )(\w+) commands that [^(\`]+\((\`_+\`(?:, \`_+\`){2,})(?:, etc\.)?\)`, '$2'],
    [`${START}leave (it|them) (?:alone|untouched)`, 'never edit $1'],
    [`(?<=(?:not|n't|never) )(?:check|add) (${SPANS}) (?:in)?to (?:git|version control|source control)`, 'commit $1'],
    [
      `${START}(?:maintain|keep) (?:the )?(?:existing|current) (?:\\w+ versions and )?(?:dependencies|dependency versions)(?= unless)|${START}keep (?:dependencies|dependency versions) (?:unchanged|as they are)`,
      'avoid updating dependencies',
    ],
    [
      `${START}only (?:ever )?(?:add(?: or |/))?(?:edit|modify|change|update) (?:strings in )?(?:the )?(?:(?:english|source|\`_+\`) (?:locale|translation|language)(?: files?)?)(?=[.!]?$|;| [—–-] )`,
      'avoid editing other locales',
    ],
    [
      `(?<=^|[:;,—–-] )(?:the |all |translations for )?other (?:locales|languages|translations) (?:are (?:managed|handled|synced|translated|generated) (?:\\w+ly )?(?:by|via|in|through)|come from) \\w+`,
      'avoid editing other locales',
    ],
    [`${START}if (?:you think )?([\\w -]+) is (?:needed|necessary|required), ${ASK}`, 'ask before $1'],
    [
      `${START}(${SPANS})(?: calls)? (?:(?:is|are) (?:an? lint errors?|rejected (?:in|by) \\w+|not used here)|(?:will )?fails? (?:lint|CI))${END}`,
      'avoid $1',
    ],
    [`${START}(${SPANS}) (?:must|should) stay out of (?:commits|git|version control)`, 'never commit $1'],
    [`${START}(${SPANS}) will break (?:it|things|the \\w+)${END}`, 'avoid $1'],
    [`${START}(explicit types) over(?= \`)`, 'prefer $1 over'],
    [`${START}only ${OTHERS} (?:may |can |should )?(?=(?:run|edit|modify|change|update) \`)(\\w+)`, 'never $1'],
    [
      `${START}(${SPANS}) (?:is (?:reserved for ${OTHERS}|for ${OTHERS} only)|[—–-] ${OTHERS} only)${END}`,
      'never run $1',
    ],
    [`${START}leave (${SPANS}) to ${PEOPLE}${END}`, 'avoid editing $1'],
    [
      `${START}ask ${PEOPLE} to (run ${SPANS}) (?:instead of|rather than) (?:running|doing) it(?: yourself)?`,
      'never $1',
    ],
    [
      `${START}(?:nothing|no code) (?:in|under) (${SPANS}) (?:may|should|must|can)(?= (?:import|use|call|depend))`,
      '$1 must not',
    ],
    [
      `${START}(?:code (?:in|under) )?(${SPANS})(?: layer| package| module| crate)? (?:cannot|can't|never) (import|depend)s?`,
      '$1 must not $2',
    ],
    [`${START}((?:library|production|application) code) never (use|call)s`, '$1 must not $2'],
    [`${START}keep (${SPANS}) out of (${SPANS})${END}`, 'avoid $1 in $2'],
    [
      `${START}(?:the )?changelog(?: entries)? (?:is|are) (?:auto-?)?generated[^;,—]*[;,—] ?(?:so )?(?:do not|don't|never) (?:edit|add|update|write) (?:it|them)`,
      'never edit the changelog',
    ],
    [String.raw`(?<=(?:read|print|open|show) )the contents of (?=\`)`, ''],
    [`^(instead of ${SPANS})(?= (?:use|prefer|call) )`, '$1,'],
    [`(?<=(?:not|n't|never) )(?:bypass|replace|skip|circumvent) (?:it|this|them) with(?: e\\.g\\.,?)?(?= \`)`, 'use'],
    [`(?<=(?:not|n't|never) )try to(?= \`)`, 'run'],
    [`(?<=(?:not|n't|never) (?:create|add) )or (?:restore|recreate|reintroduce) `, ''],
    [`(?<=(?:not|n't|never) )(?:[\\w-]+, )+or (?=(?:edit|modify) (?:the other|anything in this))`, ''],
    [`(?<=(?:edit|modify) )(?:or commit )?(?:anything|files|content) (?:in this (?:directory|folder)|there)\\b`, 'it'],
    [`(?<=(?:not|n't|never) )add or (?=edit (?:it|content))`, ''],
    [`(?<=the other )\\(non-english\\) `, ''],
    [`(?<=(?:not|n't|never) )set (?:the )?base to(?= \`)`, 'open PRs against'],
    [`^(?:never|do not|don't) target(?= \`)`, 'never open PRs against'],
    [`^(?:schema|config\\w*|any) changes to(?= \`)`, 'changes to'],
    [
      `${START}keep (?:[\\w-]+ ){1,4}in (${SPANS}),? and (?:never|do not|don't) commit (?:it|them)(?: to the repo\\w*)?`,
      'never commit $1',
    ],
    [String.raw`(?<=(?:run|invoke|use) )(${SPANS}),? or scripts (?:in|under) \`_+\``, '$1'],
    [
      `^(?:add|edit) (?:new )?(?:keys|strings|translations) only (?:to|in) \`_+\`(?=; \\w+ (?:manages|handles|translates))`,
      'avoid editing other locales',
    ],
    [String.raw`(?<=^|\bor )translate strings into other languages`, 'edit other locales'],
    [`(?<=(?:must not|never) )directly (?=import)`, ''],
    [`(?<=import )packages (?:in|under) (?=\`)`, ''],
    [`^packages (?:in|under) (?=\`_+\` must not)`, ''],
    [`,? including from tests`, ''],
    [`(?<=use )(?:the )?(?:classes|types|anything) (?:in|from) the (?=\`_+\` package)`, ''],
    [`^nothing (?:can|may|should) be committ?ed or pushed(?= to)`, 'never commit or push'],
    [`${START}releases (?:must|should|may) only be (?:performed|made|cut|done)(?= when| if)`, 'only cut releases'],
    [`${START}leave (?:your |the )?changes unstaged.*`, 'avoid staging changes'],
    [`(?<=(?:not|n't|never) )publish(?= (?:an? )?issues?,)`, 'open'],
    [`(?<=(?:not|n't|never) )bypass the type[- ]checker`, 'suppress type errors'],
    [`(?<=use )(\`_+\`) keyword for (?:type )?casting`, '$1'],
    [`(?<=(?:not|n't|never) )(?:try|attempt) to (?=(?:directly )?(?:run|build))`, ''],
    [`^.{0,40}\\byou should never need to`, 'avoid'],
    [`(?<=(?:not|n't|never) )(?:propose or )?apply any changes? to`, 'change'],
    [`(?<=(?:not|n't|never) )(?:add or modify|add|modify|write) (?:any )?code related to`, 'use'],
    [
      `(${SPANS}) \\((?:not committed|git-?ignored; (?:do not|don't|never) commit|(?:do not|don't|never) commit)\\)`,
      '$1: never commit $1',
    ],
    [`${START}(?:plain )?(CSS|JavaScript) files are not (?:allowed|permitted)`, 'never create new $1 files'],
    [String.raw`(?<=(?:not|n't|never) )auto-?(commit|push)\b`, '$1 automatically'],
    [
      `^(?:on|in) (?:the )?(\`_+\`|main|master)(?: branch)?, only (?:stage or )?commit (?=when|if)\\w+`,
      'never commit on $1 unless',
    ],
    [`(?<=(?:not|n't|never) )(?:introduce|add|take) (?:an? |new |any )*dependenc(?:y|ies) on(?= \`)`, 'depend on'],
    [String.raw`(?<= (?:is|are) (?:banned|forbidden|disallowed)) (?:via|by|through) (?:\`_+\`|\w+)(?=\W*$)`, ''],
    [`(?<=(?:not|n't|never) )read(?:, \\w+)*,? or \\w+ the contents of(?= the following files).*`, 'read these files:'],
    [
      `${START}(?:using |running )?(?:plain |bare |the root )?(${SPANS})(?: \\w+)? (?:is|are) (?:never used|(?:\\w+ly )?(?:disabled|denied|unsupported|rejected|not supported|not used|not accepted|flagged))(?= by | in | here|\\W*$| ?[;—–(-])`,
      'avoid $1',
    ],
    [`(?<=\\()(${SPANS}) (?:won't|will not|does not|doesn't) work(?=\\))`, 'avoid $1'],
    [`${START}((?:(?:panics|unwraps|expects)(?:,? and |, )?)+) are (?:denied|forbidden|banned)`, 'never use $1'],
    [`(?<=(?:not|n't|never) )try to (?=record|update|edit|modify|install|start|commit|push)`, ''],
    [`(?<=(?:not|n't|never) )(?:hand-create|hand-craft)`, 'hand-write'],
    [`(?<=(?:not|n't|never) )(?:resurrect|revive|recreate|bring back)(?= (?:the |an? )?(?:old )?\`)`, 'reintroduce'],
    [`(?<=(?:not|n't|never) )(?:replace|swap) ${SPANS} (?:with|for)(?= \`)`, 'use'],
    [`(?<=(?:not|n't|never) )(?:switch|migrate|revert|downgrade|go back) to(?= \`)`, 'use'],
    [`${START}(?:you|agents?) (?:do not|don't) need to (run ${SPANS}|run this) and should not`, 'never $1'],
    [`(?<=: )(?:cannot|can't)(?= (?:import|depend))`, 'must not'],
    [`(?<=, )not just (?=\`)`, 'not bare '],
    [`(?<=\` )not just (?=\`)`, 'not bare '],
    [`(?<=instead of )just (?=(?:plain |bare )?\`)`, ''],
    [`^(${SPANS}(?: from \`_+\`)?) → (?=use )`, 'avoid using $1, '],
    [
      `${START}(?:only (?:edit|update|modify|change|touch) (${SPANS})|(?:edit|update|modify|change|touch) (${SPANS}) only) (?:as part of|during|for|at) (?:an? |the )?releas.*`,
      'avoid editing $1$2',
    ],
    [`(?<=(?:is|are) )denied(?= (?:via|by) )(?: (?:via|by) \`_+\`[\\w ]*)`, 'forbidden'],
    [`(?<=(?:not|n't|never) )delete/\\w+ existing ones(?<=\\btests\\b.*)`, 'delete existing tests'],
    [`${START}(?:for any command [^,]+, )?(${SPANS}) must be prepended to .*`, 'always use $1'],
    [`(?<= or )remote branches(?<=(?:not|n't|never) (?:open|create) .*)`, 'push'],
    [`^(?:incorrect|wrong|bad): (${SPANS}) (?:->|→) (?:correct|right|good): (?=\`)`, 'avoid using $1, use '],
    [` without(?= (?:any )?conventional[- ]commits? prefix)`, '; never use'],
    [`(?<=(?:not|n't|never) )add (?:files|changes) to git`, 'stage files'],
    [`${START}(?:flag|reject) (${SPANS})(?: in new code)?(?= ?[—–;-] ?use \`)`, 'avoid $1'],
    [`(?<=(?:add|adding|write|writing) )(?:new )?code that (?:throws|raises|uses|calls) (?:an? )?(?=\`)`, ''],
    [`(?<=(?:instead of|rather than) )(?:suppress|silenc)ing (?:\\w+ )?(?:with|using) (?=\`)`, ''],
    [`\\bwe will not(?= use )`, 'do not'],
    [`(?<= )(?:when|while) (?:touching|editing|working (?:on|in)) this code`, ''],
    [`^(never|do not|don't) print\\W*$`, '$1 use print'],
    [`(?<=wildcard) or [\\w-]+(?= imports)`, ''],
    [`^(?:direct )?(${SPANS})(?: usage| use)? (?:is|are) allowed only in`, 'never use $1 outside'],
    [`^treat (${SPANS})(?: files)?(?: and [\\w ]+)? as (?:build )?artifacts`, 'avoid editing $1 by hand'],
    [`(?<=(?:not|n't|never) )include [\\w ]+ \\((${SPANS})\\) in commits`, 'commit $1'],
    [`${START}dependencies on (${SPANS}) are (?:blocked|banned|forbidden)`, 'never import $1'],
    [`^.*(${SPANS}) comments, but (do not|don't|never) (?:write|add) new ones`, '$2 use $1'],
    [String.raw`^git add or commit\b`, 'stage or commit'],
    [`(?<=(?:not|n't|never) )suppress [\\w ]{1,40} with [\\w ]{1,25} or(?= \`)`, 'use'],
    [`^almost never`, 'avoid'],
    [`(?<=(?:should|must) )absolutely (?=not)`, ''],
    [String.raw`^([\w ]{3,30}): (?:forbidden|banned|not allowed)(?=\W*$| \().*`, 'never use $1'],
    [`(?<=(?:not|n't|never) )create(?:(?:,? or |, |/)\\w+)+ (\`_+\`) (?:entries|checkouts)`, 'run $1'],
    [`(?<=(?:edit|modify|change) )existing ones(?<=migrations\\b.*)`, 'existing migrations'],
    [`\\bem or en dashes|\\bemdashes`, 'em dashes'],
    [`(?<=use )"(star|wildcard)"(?= imports)`, '$1'],
    // The code is what verifies it.
    [`${START}(?:verify|ensure) no ([^:\`]+?)(?::| with| via| using| by running) \`.*`, 'avoid $1'],
    [`^(?:pull requests|PRs) are not accepted${END}`, 'never open PRs'],
    [`(?<=, )not using(?= (?:the )?\`)`, 'avoid using'],
    [`(?<=(?:not|n't|never) )(?:create, )?edit, or append to`, 'edit'],
    [`(?<=\`(?: files)?) if present(?: in the repo\\w*)?`, ''],
    [`(?<=\` )top-level (?=director)`, ''],
    [`(?<=(?:not|n't|never) )check in an? \\w+(?= \`)`, 'commit'],
    [
      `(?<=(?:not|n't|never) )(?:submit|open) (?:PR|pull request)'?s with changes to|(?<=(?:not|n't|never) )hand-resolve`,
      'change',
    ],
    [`(?<=(?:not|n't|never) )start the dev server yourself with(?= \`)`, 'run'],
    [`${START}run (?:only )?targeted tests, not all(?: the)? tests(?: at once)?`, 'avoid running all tests'],
    [`^(?:when|before) (?:doing|making|creating) (?:a )?commits?,? ${ASK}${END}`, 'ask before committing'],
    [`^(${SPANS}) [—–-] .* [—–-] only on explicit request`, 'avoid running $1 unless asked'],
    [
      String.raw`^(?:adding|writing|editing|creating|working)(?: [\w-]+){0,3} (?:in|under) (\`_+\`) ?(?:→|->)`,
      'In $1,',
    ],
    [`^consider (${SPANS}) (deprecated|obsolete)`, '$1 is $2'],
    [`^(${SPANS}) (?:is|are) retired${END}`, 'avoid reintroducing $1'],
    [`(?<=(?:not|n't|never) )(?:restore|re-add)(?= \`)`, 'reintroduce'],
    [
      String.raw`^((?:library|production|application)) (?:and \w+ )?code never [^;]* and never (use|call)s`,
      '$1 code must not $2',
    ],
    [
      String.raw`^([\w ]{3,30}) (?:is|are) (?:auto-?)?generated[\w ]* and (?:not meant to be|(?:must|should) not be) (?:edited|modified)`,
      'never edit $1',
    ],
    [`(?<=depend )directly (?=on)`, ''],
    [`(?<=\`) for (?:all )?new code${END}`, ''],
    [`^on (\`_+\`|main|master)[:,] ((?:never|do not|don't) (?:commit|push)(?: or (?:commit|push))?)`, '$2 on $1'],
    [String.raw`(?<=before )(?:an?|any|every|each) (?=(?:force[- ])?push\b|commit\b)`, ''],
    [`${START}no need to (edit|update) (the changelog|${SPANS})(?: ever)?`, 'avoid editing $2'],
    [
      `^(?:the )?files (?:in )?(?:here|in this (?:folder|directory)) (?:cannot|can't|must not|should not) be (?:edited|modified)`,
      'never edit them',
    ],
    [`^keep (${SPANS}) out of (commit messages|PR (?:titles|descriptions))`, 'avoid $1 in $2'],
    [String.raw`^no [\w -]{1,25}: (?=(?:leave|use|add) no )`, ''],
    // Advice in the middle of a list would end the list.
    [String.raw`(?<=\`) \(use \`_+\`(?: instead)?\)(?=, (?:or |bare )*\`)`, ''],
  ] as const
).map(([says, means]) => ({ pattern: new RegExp(says, 'di'), means }));

export function reworded(sentence: string): string {
  return REWORDINGS.reduce((text, { pattern, means }) => {
    const [whole, ...groups] = findInProse(text, pattern)?.indices ?? [];
    if (!whole) return text;
    const words = means.replace(/\$(\d)/g, (_, group) => text.slice(...(groups[Number(group) - 1] ?? [0, 0])));
    return (text.slice(0, whole[0]) + words + text.slice(whole[1])).trimStart();
  }, sentence);
}
