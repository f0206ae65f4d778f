// Adding and updating dependencies.

import type { Draft } from '../draft.ts';
import { anyOf } from '../vocabulary.ts';
import { manifestDrafts } from './manifests.ts';
import { onCommand } from './on-command.ts';
import type { Topic } from './topic.ts';

export const ADD = [
  'npm install',
  'pnpm add',
  'pnpm install',
  'yarn add',
  'bun add',
  'vp add',
  'uv add',
  'poetry add',
  'pip install',
  'cargo add',
  'go get',
  'bundle add',
  'composer require',
  'dotnet add package',
  'dotnet package add',
  'pdm add',
  'pixi add',
  'flutter pub add',
  'dart pub add',
  'swift package add-dependency',
];

/** The conditions and examples of a check against installing these packages. */
export const onInstalling = (argument: string[]): Omit<Draft, 'strength'> => ({
  command: ADD,
  argument,
  stops: [`pnpm add ${argument[0]}`],
  passes: ['pnpm add other'],
});
const UPDATE = [
  'npm update',
  'pnpm update',
  'pnpm up',
  'yarn upgrade',
  'yarn up',
  'bun update',
  'cargo update',
  'poetry update',
  'bundle update',
  'uv lock --upgrade',
  'go get -u',
  'composer update',
];
/** A rule that names one registry leaves the others alone. */
const ECOSYSTEMS: Array<[name: RegExp, adders: RegExp]> = [
  [/\b(?:pip|pypi|python)\b/i, /^(?:uv|poetry|pip|pdm|pixi) /],
  [/\b(?:npm|node|js)\b/i, /^(?:npm|pnpm|yarn|bun|vp) /],
];
/** The word after these options of an install is no package. */
const WITH_VALUE = '-[FwC]|--(?:filter|workspace|prefix|dir|reporter|loglevel|omit|include|registry|cache)';
const MANIFEST = /\/(?:package\.json|pyproject\.toml|Cargo\.toml|go\.mod|pom\.xml|build\.gradle(?:\.kts)?)$/;
const KIND = anyOf(`
  an? any the new external outside (?:third|3rd)[-\\s]party runtime production additional extra project dev development
  package direct large top-level or major heavy heavyweight unnecessary more other further npm node js python pip pypi go
  rust cargo ruby swift spm php composer nuget gradle maven dart flutter`);
/** A "package" or a "library" is also something that the project itself has. */
const FOREIGN = '(?<=(?:new|external|party|additional|extra|npm|nuget|composer|python|pip|pypi|swift|spm) )';
const PACKAGES = `(?:${KIND}[ ,]+)*(?:(?<=or )\\w+ )?(?:dependenc(?:y|ies)|deps|gems?|${FOREIGN}(?:packages?|librar(?:y|ies)|crates?|frameworks?))`;

export const DEPENDENCY_TOPICS: Topic[] = [
  {
    says: '(?:updat|upgrad|bump)\\w* (?:any |the |existing |pinned )*(?:dependencies|deps|dependency versions)|dependency (?:upgrades|updates|bumps)',
    drafts: (own, subject, words) => {
      const limits = { ...own, in: own.in.filter((place) => !MANIFEST.test(place)) };
      const drafts = onCommand(
        UPDATE,
        'npm install',
        {},
        'whole',
      )({ ...limits, byConsent: limits.strength !== undefined }, subject, words);
      return drafts.length > 0 ? [...drafts, ...manifestDrafts(limits, subject)] : [];
    },
  },
  {
    says: `(?:add|introduc|install|pull|bring|reach|tak)\\w*(?: in| for| on)?(?:(?:,| or|, or|/) ?\\w+){0,2} ${PACKAGES}|dependency (?:changes|additions)|run dependency install|install(?:ing)? (?:any )?(?:packages|anything)(?! globally)|(?<=^)(?:new|external|runtime|third-party) ${PACKAGES}(?: beyond \\S+$)?|new ${PACKAGES}|add(?:ing)?, [\\w, ]+ any library or package|introduce new tooling|chang(?:e|ing) (?:the )?(?:\\w+'s )?dependencies`,
    drafts: (limits, subject, words) => {
      const isSoft =
        /unnecessary|heavy|major|large|^(?:external|runtime|third)/i.test(words) ||
        limits.unseen === 'purpose' ||
        (limits.strength && !limits.byConsent);
      const more = {
        regex: [String.raw`\b(?:add|add-dependency|install|i|get|require)(?: -[\w-]+)* [@a-zA-Z]`],
        unless_regex: [String.raw` (?:install|i)(?: (?:${WITH_VALUE}) \S+| -\S+)+$`],
        unless: ['-r', '-e', ...(isSoft || /runtime|production/i.test(words) ? ['-D', '--dev', '--save-dev'] : [])],
      };
      if (
        limits.unseen === 'place' ||
        limits.in.some((place) => !MANIFEST.test(place)) ||
        /\boutside\b/i.test(subject.clause.action) ||
        / to `(?!.*\.\w+`)[^`]+`/.test(subject.clause.action) ||
        // A test's external dependencies are services.
        (/^external/i.test(words) && /\btests?\b|docker/i.test(subject.passage.plain)) ||
        /\b(?:manually|by hand|directly)\b/.test(subject.clause.action)
      )
        return [];
      const own = { ...limits, in: [], byConsent: true, strength: isSoft ? ('remind' as const) : limits.strength };
      const [, adders] = (words.includes(' or ') ? undefined : ECOSYSTEMS.find(([name]) => name.test(words))) ?? [];
      const command = ADD.filter((one) => !adders || adders.test(one));
      return [
        ...onCommand(command, 'npm install', { ...more, stops: [`${adders ? command[0] : 'pnpm add'} left-pad`] })(
          own,
          subject,
          words,
        ),
        ...(/^install\w* (?:dep|packages)/i.test(words) ? [] : manifestDrafts(own, subject)),
      ];
    },
  },
  {
    says: '(?:updat|upgrad|bump)\\w* all (?:the )?(?:dependencies|packages|deps)(?: in the lock ?file)?',
    drafts: onCommand(
      [
        'cargo update',
        'npm update',
        'pnpm update',
        'yarn upgrade',
        'poetry update',
        'bundle update',
        'uv lock --upgrade',
      ],
      'cargo update -p serde',
      { exact: true },
    ),
  },
  {
    says: 'install(?:ing)? (?:(?!rust|python|ruby|go )\\w+ ){0,2}globally|global (?:package )?installs',
    drafts: (limits, subject, words) => {
      const others = /tools|anything/i.test(words)
        ? ['cargo install', 'go install', 'pipx install', 'brew install']
        : [];
      const command = ['npm install --global', 'pnpm add --global', 'yarn global add', ...others];
      return onCommand(command, 'npm install')(limits, subject, words);
    },
  },
];
