// The committed .husky scripts, which restore the gate in a clone where only husky has run.

import { posix } from 'node:path';
import { readTemplate } from '../../base/bundle.ts';
import { shellQuote } from '../../base/text.ts';
import { splitFields } from '../../git/names.ts';
import type { Repository } from '../../git/repository.ts';
import type { WorkTreeEdits } from '../edit/file-edits.ts';
import { JsonFile } from '../edit/json-file.ts';
import { lineEndingOf } from '../edit/text-edits.ts';
import { HUSKY_LINE, hooksFolders } from '../hooks-path.ts';
import { usesAnotherHookManager } from './hook-managers.ts';
import { declaredSpecifier, type Project } from './project.ts';

export const HUSKY_VERSION = '^9.1.7';
const HELPER = 'ruleseal.sh';
const SCRIPTS = ['prepare-commit-msg', 'pre-applypatch', 'pre-push'];
/** The folder of the project's husky scripts. */
export function huskyFolder(repo: Repository): string {
  const configured = /^(?![/~]|\.\.)(.+)\/_$/.exec(hooksFolders(repo).configured?.value ?? '')?.[1];
  if (configured) return posix.normalize(configured);
  const [tracked] = splitFields(repo.run(['ls-files', '-z', '--', ':(glob)**/.husky/*']).stdout).sort(
    (a, b) => a.length - b.length,
  );
  return tracked ? posix.dirname(tracked) : '.husky';
}

/** Husky takes over core.hooksPath, so it is never added beside another hook manager, or an older husky. */
export function huskyRole(repo: Repository, draft: WorkTreeEdits, project: Project): 'present' | 'wanted' | 'unwanted' {
  const manifest = new JsonFile(project.manifest, draft.read(project.manifest));
  const husky = declaredSpecifier(manifest, 'husky');
  if (husky) return /^\D*[0-8](?:\.|$)/.test(husky.specifier) ? 'unwanted' : 'present';
  return usesAnotherHookManager(repo, draft) ? 'unwanted' : 'wanted';
}

/** The line goes before the script's first command, since any of them may end it. */
function withOurLine(script: string): string {
  if (script.includes(HUSKY_LINE)) return script;
  const [head = ''] = /^(?:#!.*\r?\n)?(?:\. .*_\/husky\.sh"?\r?\n)?/.exec(script) ?? [];
  return head + HUSKY_LINE + lineEndingOf(script) + script.slice(head.length);
}

export function planHuskyScripts(draft: WorkTreeEdits, folder: string, project: Project): void {
  const program = `./${posix.join(project.folder, 'node_modules/.bin/ruleseal')}`;
  draft.write(
    `${folder}/${HELPER}`,
    readTemplate('setup/husky.sh').replace('%package%', () => shellQuote(program)),
  );
  for (const name of SCRIPTS) draft.write(`${folder}/${name}`, withOurLine(draft.read(`${folder}/${name}`) ?? ''));
}

/** Takes ruleseal out of the scripts. Returns true if that leaves husky with none. */
export function planHuskyRemoval(draft: WorkTreeEdits, folder: string): boolean {
  if (!draft.exists(`${folder}/${HELPER}`)) return false;
  for (const name of SCRIPTS) {
    const lines = draft.read(`${folder}/${name}`)?.split(/(?<=\n)/) ?? [];
    draft.write(`${folder}/${name}`, lines.filter((line) => line.trim() !== HUSKY_LINE).join('') || null);
  }
  draft.write(`${folder}/${HELPER}`, null);
  return draft.list(folder).every((name) => name === '_' || !draft.exists(`${folder}/${name}`));
}
