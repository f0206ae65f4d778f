// A dependency also arrives by an edit of the project's manifest, and in some languages only so.

import { type Draft, type Subject, toneOf } from '../draft.ts';
import type { Limits } from '../limits.ts';

const MANIFESTS = [
  '**/{package.json,composer.json,Cargo.toml,pyproject.toml,go.mod,Gemfile,pom.xml,Package.swift,libs.versions.toml}',
  '**/*.{csproj,props,gradle,gradle.kts,sbt}',
];
const DEPENDENCY = [
  /^\s*"[@\w./-]+": "[~^]\d/,
  /^[\w-]+ = (?:"\d+(?:\.\d+)*"|\{.*\b(?:version|module)\b)/,
  /^\s*"[\w.[\]-]+ ?[>=~]=\s?\d/,
  /^\s*(?:require )?[\w.-]+\.\w+\/\S+ v\d/,
  /^\s*gem ['"]|<dependency>|\.package\(url:|<Package(?:Reference|Version) .*Version=/,
  /\b(?:\w*[iI]mplementation|api)[( ]['"][\w.-]+:|" %%? "/,
];

export const DEPENDENCY_LINE: Omit<Draft, 'strength'> = {
  regex: DEPENDENCY.map(({ source }) => source),
  unless_regex: [String.raw`^\s*"?(?:version|edition|rust-version|resolver|node|php)"?\s*[:=]`],
  in: MANIFESTS,
  stops: [{ edit: 'package.json', text: '"left-pad": "^1.3.0",' }],
  passes: [{ edit: 'package.json', text: '"test": "node --test",' }],
};

/** The manifests that keep the dependencies of the product apart, on lines of their own kind. */
const RUNTIME_LINE: Omit<Draft, 'strength'> = {
  regex: [String.raw`\.add_(?:runtime_)?dependency\b|^(?:dependencies|install_requires) ?= ?\["`],
  in: ['**/{*.gemspec,pyproject.toml,setup.py}'],
  stops: ['dependencies = ["httpx"]'],
  passes: ['keywords = ["http"]'],
};

/** Only a reminder: a line that is added may have been moved. */
export function manifestDrafts(limits: Limits, { clause, layout }: Subject): Draft[] {
  if (limits.unseen) return [];
  const isRuntime = /\b(?:runtime|production)\b/i.test(clause.action);
  if (isRuntime && !layout.mayHaveFile(/\.gemspec$|pyproject\.toml$|setup\.py$/)) return [];
  return [
    {
      ...toneOf(clause, limits),
      strength: 'remind',
      ...(isRuntime ? RUNTIME_LINE : DEPENDENCY_LINE),
    },
  ];
}
