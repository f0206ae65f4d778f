// The committed .husky scripts, which restore the gate in a clone where only husky has run.

import { posix } from 'node:path';
import { readTemplate } from '../../base/bundle.ts';
import { shellQuote } from '../../base/text.ts';
import { splitFields } from '../../git/names.ts';
import type { Repository } from '../../git/repository.ts';
import type { WorkTreeEdits } from '../edit/file-edits.ts';
import { JsonFile } from '../edit/json-file.ts';
import { withLines } from '../edit/text-edits.ts';
import { HUSKY_LINE, hooksFolders } from '../hooks-path.ts';
import { usesAnotherHookManager } from './hook-managers.ts';
import { declaredSpecifier, type Project } from './project.ts';

export const HUSKY_VERSION = '^9.1.7';
const HELPER = 'ruleseal.sh';
const SCRIPTS = ['prepare-commit-msg', 'pre-applypatch', 'pre-push'];
/** With core.autocrlf=true, git would check the scripts out with CRLF. */
const ATTRIBUTES = [HELPER, ...SCRIPTS].map((name) => `/${name} text eol=lf`);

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

/** The line goes before the script's first command, since any of them may end it. sh cannot run CRLF lines. */
function withOurLine(text: string): string {
  const script = text.replaceAll('\r\n', '\n');
  if (script.includes(HUSKY_LINE)) return script;
  const [head = ''] = /^(?:#!.*\n)?(?:\. .*_\/husky\.sh"?\n)?/.exec(script) ?? [];
  return `${head}${HUSKY_LINE}\n${script.slice(head.length)}`;
}

export function planHuskyScripts(draft: WorkTreeEdits, folder: string, project: Project): void {
  const program = `./${posix.join(project.folder, 'node_modules/.bin/ruleseal')}`;
  draft.write(
    `${folder}/${HELPER}`,
    readTemplate('setup/husky.sh').replace('%package%', () => shellQuote(program)),
  );
  for (const name of SCRIPTS) draft.write(`${folder}/${name}`, withOurLine(draft.read(`${folder}/${name}`) ?? ''));
  draft.write(`${folder}/.gitattributes`, withLines(draft.read(`${folder}/.gitattributes`), ATTRIBUTES));
}

/** Takes ruleseal out of the scripts. Returns true if that leaves husky with none. */
export function planHuskyRemoval(draft: WorkTreeEdits, folder: string): boolean {
  if (!draft.exists(`${folder}/${HELPER}`)) return false;
  for (const name of [...SCRIPTS, '.gitattributes']) {
    const lines = draft.read(`${folder}/${name}`)?.split(/(?<=\n)/) ?? [];
    const kept = lines.filter((line) => ![HUSKY_LINE, ...ATTRIBUTES].includes(line.trim()));
    draft.write(`${folder}/${name}`, kept.join('') || null);
  }
  draft.write(`${folder}/${HELPER}`, null);
  return draft.list(folder).every((name) => name === '_' || !draft.exists(`${folder}/${name}`));
}
