// A git dependency is built when it is installed, and package managers want the project's permission for that.

import { posix } from 'node:path';
import type { WorkTreeEdits } from '../edit/file-edits.ts';
import { JsonFile } from '../edit/json-file.ts';
import { parseYaml, withYamlItem } from '../edit/text-edits.ts';
import { gitUrl, type Source } from '../source.ts';
import { type Project, runManager } from './project.ts';

function permitNpm(draft: WorkTreeEdits, { manifest }: Project, source: Source): void {
  const file = new JsonFile(manifest, draft.read(manifest));
  file.add(['allowScripts', `${source.location}#${source.revision}`], true);
  draft.write(manifest, file.content);
}

/** pnpm names a package by what it resolved to, which for a public repository on GitHub is an archive. */
function pnpmKeys(source: Source): string[] {
  const github = /^\w+:\/\/(?:git@)?github\.com\/(.+?)(?:\.git)?\/?$/.exec(gitUrl(source))?.[1];
  const archive = github ? [`https://codeload.github.com/${github}/tar.gz/${source.revision}`] : [];
  return [`${gitUrl(source).replace(/^(?!git:)/, 'git+')}#${source.revision}`, ...archive].map(
    (id) => `ruleseal@${id}`,
  );
}

function permitPnpm(root: string, draft: WorkTreeEdits, project: Project, source: Source): void {
  // Before 10.26 pnpm needs no permission, and doesn't know the setting.
  if (/^(?:\d\.|10\.(?:1?\d|2[0-5])\.)/.test(runManager(root, project, ['--version']).output)) return;
  const path = posix.join(project.folder, 'pnpm-workspace.yaml');
  const manifest = new JsonFile(project.manifest, draft.read(project.manifest));
  const list = 'onlyBuiltDependencies';
  const inWorkspace = parseYaml(draft.read(path) ?? '', path).has(list);
  const inManifest = inWorkspace ? undefined : manifest.get(['pnpm', list]);
  for (const key of pnpmKeys(source)) {
    if (inWorkspace) draft.write(path, withYamlItem(draft.read(path), path, list, key));
    else if (!Array.isArray(inManifest))
      draft.write(path, withYamlItem(draft.read(path), path, 'allowBuilds', key, 'flag'));
    else if (!inManifest.includes(key)) manifest.append(['pnpm', list], key);
  }
  draft.write(project.manifest, manifest.content);
}

function permitBerry(root: string, draft: WorkTreeEdits, project: Project, source: Source): void {
  // A Yarn that doesn't know a setting refuses to start.
  const setting = 'approvedGitRepositories';
  if (!runManager(root, project, ['config', 'get', setting]).ok) return;
  const path = posix.join(project.folder, '.yarnrc.yml');
  draft.write(path, withYamlItem(draft.read(path), path, setting, gitUrl(source)));
}

/** Lets the project's package manager build ruleseal from this one source, in place of the `previous` one. */
export function planBuildPermission(
  root: string,
  draft: WorkTreeEdits,
  project: Project,
  source: Source,
  previous?: Source,
): void {
  if (source.kind !== 'git') return;
  if (previous?.location === source.location && /^[0-9a-f]{40,}$/.test(previous.revision ?? '')) {
    for (const path of [project.manifest, posix.join(project.folder, 'pnpm-workspace.yaml')]) {
      const text = draft.read(path);
      if (text) draft.write(path, text.replaceAll(previous.revision ?? '', source.revision ?? ''));
    }
  }
  if (project.manager === 'npm') permitNpm(draft, project, source);
  if (project.manager === 'pnpm') permitPnpm(root, draft, project, source);
  if (project.manager === 'berry') permitBerry(root, draft, project, source);
}
