// The edits to package.json that make a teammate's install attach the gate.

import { join, posix } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import type { WorkTreeEdits } from '../edit/file-edits.ts';
import { JsonFile } from '../edit/json-file.ts';
import { replaceJsonValue } from '../edit/text-edits.ts';
import { parseSource, type Source, specifierOf } from '../source.ts';
import { planBuildPermission } from './build-permission.ts';
import { HUSKY_VERSION, huskyFolder, huskyRole, planHuskyScripts } from './husky.ts';
import { declaredSpecifier, type Project } from './project.ts';

// A production install lacks ruleseal and husky. The brackets keep `|| exit 0` from hiding a failure of other steps.
const INSTALL_STEP = '(ruleseal install --prepare || exit 0)';
const HUSKY_STEP = /\((?:cd [./]+ && )?husky \|\| exit 0\)/;

function huskyStep({ folder }: Project): string {
  return `(${folder === '.' ? '' : `cd ${posix.relative(`/${folder}`, '/')} && `}husky || exit 0)`;
}

/** The source that the project's package.json names, if it names ruleseal. */
export function declaredSource(root: string, draft: WorkTreeEdits, project: Project): Source | undefined {
  const declared = declaredSpecifier(new JsonFile(project.manifest, draft.read(project.manifest)));
  try {
    return declared ? parseSource(declared.specifier, join(root, project.folder)) : undefined;
  } catch {
    return undefined;
  }
}

function setValue(draft: WorkTreeEdits, { manifest }: Project, path: string[], value: string): void {
  const file = new JsonFile(manifest, draft.read(manifest));
  file.add(path, value);
  draft.write(manifest, file.get(path) === value ? file.content : replaceJsonValue(file.content, path, value));
}

function withSteps(script: string, steps: string[]): string {
  const own = script.replace(/[\s;]+$/, '');
  if (!own) return steps.join(' && ');
  // After a `cd`, an `exit` or a comment, a step that follows would run elsewhere or not at all.
  return (/\b(?:cd|exit)\b|#|&$/.test(own) ? [...steps, own] : [own, ...steps]).join(' && ');
}

/** Adds the dev dependency, husky and the script. Returns what the user must know. */
export function planPackage(repo: Repository, draft: WorkTreeEdits, project: Project, source: Source): string[] {
  const manifest = new JsonFile(project.manifest, draft.read(project.manifest));
  const previous = declaredSource(repo.root, draft, project);
  const role = huskyRole(repo, draft, project);
  const section = declaredSpecifier(manifest)?.section ?? 'devDependencies';
  // Yarn 2 and later never run `prepare`, and `postinstall` would run for everyone who installs a published package.
  const event = project.manager === 'berry' ? 'postinstall' : 'prepare';
  const scripted = event === 'prepare' || manifest.get(['private']) === true;
  const addsHusky = role === 'wanted' && scripted;

  if (addsHusky) setValue(draft, project, ['devDependencies', 'husky'], HUSKY_VERSION);
  setValue(draft, project, [section, 'ruleseal'], specifierOf(source, repo.root, join(repo.root, project.folder)));
  planBuildPermission(repo.root, draft, project, source, previous);
  if (addsHusky || role === 'present') planHuskyScripts(draft, huskyFolder(repo), project);
  if (!scripted) {
    return [
      'Yarn runs no install script for just this project unless it is private: each clone runs `yarn ruleseal install`.',
    ];
  }
  const script = String(manifest.get(['scripts', event]) ?? '');
  const steps = [
    ...(addsHusky && !/\bhusky\b/.test(script) ? [huskyStep(project)] : []),
    ...(script.includes('ruleseal install') ? [] : [INSTALL_STEP]),
  ];
  if (steps.length > 0) setValue(draft, project, ['scripts', event], withSteps(script, steps));
  return [];
}

/** Takes out the script's steps. The dependencies stay, for the package manager to remove with their lockfile entries. */
export function planScriptRemoval(draft: WorkTreeEdits, project: Project, { husky }: { husky: boolean }): void {
  for (const event of ['prepare', 'postinstall']) {
    const manifest = new JsonFile(project.manifest, draft.read(project.manifest));
    const script = manifest.get(['scripts', event]);
    if (typeof script !== 'string' || !script.includes(INSTALL_STEP)) continue;
    const steps = [INSTALL_STEP, ...(husky ? (HUSKY_STEP.exec(script) ?? []) : [])];
    const rest = steps.reduce(
      (text, step) => text.replace(` && ${step}`, '').replace(`${step} && `, '').replace(step, ''),
      script,
    );
    if (rest) setValue(draft, project, ['scripts', event], rest);
    else {
      manifest.remove(['scripts', event]);
      draft.write(project.manifest, manifest.content);
    }
  }
}
