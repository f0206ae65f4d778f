import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '../../base/files.ts';
import { splitFields } from '../../git/names.ts';
import type { Repository } from '../../git/repository.ts';
import type { WorkTreeEdits } from '../edit/file-edits.ts';
import { hooksFolders } from '../hooks-path.ts';

const MANAGERS = 'lefthook|simple-git-hooks|overcommit|prek|yorkie|ghooks|captainhook|grumphp|rusty-hook|cargo-husky';

/** A manager's settings, or a folder of hooks that the project keeps itself. React's `hooks/` is neither. */
const SETTINGS = new RegExp(
  String.raw`(?:^|/)(?:\.?(?:${MANAGERS}|pre-commit-config|huskyrc)(?:[-.][\w.-]+)?|husky\.config\.\w+|hk\.pkl|\.trunk/trunk\.yaml)$` +
    String.raw`|(?:^|/)(?:\.?git[-_]?hooks|\.hooks|\.vite-hooks|\.cargo-husky)/|hooks/(?:pre-commit|commit-msg|pre-push)$`,
);
/** In a package.json: a manager as a dependency, a key or a script, or a script that installs hooks by hand. */
const IN_MANIFEST = new RegExp(
  String.raw`\b(?:${MANAGERS})\b|"(?:@[\w-]+/)?(?:(?:\w+-)?git-?hooks(?:-\w+)?|pre-(?:commit|push|git))"\s*:\s*(?:[[{]|"(?:[\d^~*]|latest|catalog:))` +
    String.raw`|"husky"\s*:\s*(?:\{|"\D*[0-8]\b)|pre-commit install|hookspath|\.git/hooks`,
  'i',
);
const IN_HOOK = new RegExp(String.raw`\b(?:${MANAGERS}|pre-commit\.com|hk run)\b`, 'i');
const NOT_THE_PROJECT = /(?:^|\/)(?:node_modules|vendor|third[-_]party|(?:__)?fixtures(?:__)?|examples?|templates?)\//;

/** Whether the project's files, in any of its packages, or this clone's hooks show a hook manager other than husky 9. */
export function usesAnotherHookManager(repo: Repository, draft: WorkTreeEdits): boolean {
  const { configured, own } = hooksFolders(repo);
  if (
    configured &&
    configured.scope !== 'global' &&
    configured.scope !== 'system' &&
    !/husky\/_$/.test(configured.value)
  )
    return true;
  const listed = splitFields(repo.run(['ls-files', '-z', '-co', '--exclude-standard']).stdout);
  // One person's own settings, such as lefthook-local.yml, are usually ignored.
  const files = [...listed, ...draft.list('.')].filter((path) => !NOT_THE_PROJECT.test(path));
  const manifests = files.filter((path) => /(?:^|\/)package\.json$/.test(path));
  const hooks = ['pre-commit', 'commit-msg', 'pre-push'].map((name) => join(own.folder, name));
  return (
    files.some((path) => SETTINGS.test(path)) ||
    manifests.some((path) => IN_MANIFEST.test(draft.read(path) ?? '')) ||
    hooks.some(
      (path) => statSync(path, { throwIfNoEntry: false })?.isFile() && IN_HOOK.test(String(readIfPresent(path))),
    )
  );
}
