// The names and verbs that the reader knows. Each is the source of a regular expression.

/** Alternatives, written with spaces between them. */
export const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

/** Programs whose names are no English words, so that they are known without backticks too. */
export const PLAIN_PROGRAM = anyOf(`
  npm npx pnpm pnpx yarn bun bunx deno pip3? pipx pipenv poetry conda uvx? sudo pytest mypy pyright flake8 isort pylint
  tsc ts-node tsx nvm fnm grep sed awk curl wget pkill killall xcodebuild mvn gradle docker-compose rustfmt gofmt
  golangci-lint kubectl psql python3? rubocop rspec`);

export const PROGRAM = `(?:${PLAIN_PROGRAM}|${anyOf(`
  git gh glab jj gt node make just task mise nix nix-shell cargo rustc rustup go dotnet swift zig bazel bazelisk cmake
  ninja ctest meson gradlew mvnw sbt mix bundle rake rails rspec rubocop ruby gem composer php phpunit flutter dart pod
  docker podman helm terraform tofu pulumi aws gcloud az wrangler vercel fly heroku firebase supabase prisma drizzle-kit
  alembic brew apt apt-get rm mv cp cat find ls cd touch chmod chown kill ssh scp rsync rg fd jq yq tail head tmux bash
  sh ruff black tox nox hatch pdm pixi ty pre-commit prek jest vitest mocha playwright cypress eslint prettier biome
  oxlint turbo nx lerna next vite webpack esbuild astro expo tauri mysql sqlite3 clang-format swiftlint fastlane buf
  gulp grunt mkdocs hugo mage msbuild nuget xcrun phpstan pint stack cabal lein mill dune hk lefthook ansible-playbook kustomize cdk serverless`)})`;

export const SUBCOMMAND = anyOf(`
  add install ci i publish push pull commit stash rebase merge reset restore checkout switch clean tag mv update upgrade
  build test get mod\\stidy fmt clippy apply destroy delete deploy prune run\\s(?:dev|build|test|start|lint)`);

/** Libraries that instruction files often rule out, by the name under which they are imported. */
export const LIBRARY = anyOf(`
  zod yup joi lodash underscore moment dayjs axios node-fetch jquery express dotenv ws pg ioredis execa chalk redux mobx
  styled-components enzyme sinon chai jest vitest mocha asyncio requests httpx aiohttp urllib unittest argparse pandas
  framer-motion react-query react-helmet node-sass left-pad cross-fetch isomorphic-fetch superagent rimraf fs-extra eyre miette structopt
  pickle tempfile pytz anyhow lazy_static once_cell chrono testify logrus zerolog gomock mockito lombok guava hamcrest powermock better-sqlite3 ramda scipy numpy classnames loguru structlog UIKit XCTest Moq NSubstitute FluentAssertions Newtonsoft RxJava RxSwift Gson ioutil slf4j log4j`);

export const EXTENSION = anyOf(`
  [cm]?[jt]sx? json[c5l]? ya?ml toml lockb? mdx? mdc rst txt pyi? rs go mod sum rbi? rbs java kts? swift cs csproj php exs?
  c h cc cpp hpp sh sql proto graphql xml html s?css vue svelte dart snap pot? ini cfg conf env props properties gradle
  gemspec gemfile pbxproj xcodeproj plist api csv tf tfstate nix bzl bazel prisma ipynb svg png pem key db golden ambr
  strings xcstrings resolved resx config sln slnx slnf targets xlf xliff arb ftl ac am cmake scala lua zig erb hbs bat ps1 tsv work nuspec`);

export const SOURCE_EXTENSION = anyOf(`
  [cm]?[jt]sx? vue svelte py rs go java kt swift rb cs php c h cc cpp dart scala exs? erl ml hs jl lua nim zig nix sh`);

export const EDIT = String.raw`(?:(?:hand|manually|directly)[- ])?(?:edit(?:s|ing)?|modif(?:y|ying|ications?)|chang(?:e|es|ing)|(?:over|re)writ(?:e|ing)|writ(?:e|ing) (?:in)?to|updat(?:e|ing)|alter(?:ing)?|touch(?:es|ing)?|regenerat(?:e|ing)|patch(?:ing)?|(?:re)?format(?:ting)?|(?:mak(?:e|ing)|apply) (?:\w+ )?(?:changes|edits))(?: (?:to|in|of|that (?:affect|touch))\b)?`;
export const CREATE = '(?:creat(?:e|ing)|add(?:ing)?|writ(?:e|ing)|generat(?:e|ing)|put(?:ting)?|plac(?:e|ing))';
export const DELETE = '(?:delet(?:e|ing)|remov(?:e|ing)|renam(?:e|ing)|mov(?:e|ing)|relocat(?:e|ing)|wip(?:e|ing))';
export const READ =
  '(?:read(?:ing)?|load(?= the)|open(?:ing)?|view(?:ing)?|print(?:ing)?|cat|show(?:ing)?|access(?:ing)?|look(?:ing)? (?:at|in))(?: from(?= or))?';
export const RUN = `(?:(?:re-?)?run(?:ning)?|execut(?:e|ing)|invok(?:e|ing)|launch(?:ing)?|start(?:ing)?|shell(?:ing)? out to|bother running)`;
export const USE = `(?:us(?:e|ing)(?: of)?|call(?:ing)?|add(?:ing)?|introduc(?:e|ing)|writ(?:e|ing)|pass(?:ing)?|import(?:ing)?(?: from)?|reach(?:ing)? for|resort(?:ing)? to|fall(?:ing)? back to|substitute|leav(?:e|ing)|includ(?:e|ing)|access(?:ing)?|throw(?:ing)?|rais(?:e|ing)|instantiat(?:e|ing)|depend(?:ing)? on|declar(?:e|ing)|put(?:ting)?|set(?:ting)?|do(?:ing)?|contain|emit)`;

/** After "never" and one of these verbs, what is named is something to keep, or is only talked about. */
export const KEEPS = anyOf(`
  forget hesitate worry assume need rely expect claim say state suggest document describe flag report remove delete drop omit
  skip lose break replace rename strip confuse treat want ask wait\\sfor stop fix convert rewrite migrate be have mix chain combine
  review trust ignore bypass disable change modify edit touch alter update bump move duplicate re-?implement reinvent copy
  mock stub test assert check log print expose leak share store commit catch swallow let make keep wrap guess hide revert`);

/** Words that may stand between a verb and its object without narrowing the object. */
export const FILLER = `(?:${anyOf(`
  (?:uses?|usages?|calls|instances)\\s(?:of|to) the an? any new raw bare plain direct directly manual manually ever just old old-style older legacy deprecated global
  native standard built-in builtin stdlib system(?:'s)? full whole entire generic explicit unnecessary additional more extra
  vanilla loose real fixed-delay wildcard dynamic unchecked unguarded naked barrel relative inline top-level obsolete unsafe blocking synchronous sync standalone leftover stray debug debugging other destructive interactive recursive broad equivalent blanket either both fixed arbitrary hardcoded hard-coded [A-Z][a-z]+'s`)} )*`;

/** Where a new item of a list starts: "amend, rebase or force push". */
export const ITEM_START = String.raw`(?:^|, (?:or |and |nor )?| (?:or|and|nor) |/|\(|: )`;

/** A duty with one of these words has no exceptions. */
export const FIRM = /\b(?:always|only|exclusively|must)\b/i;
