import { relative } from 'node:path';
import { asTyped, invocation } from '../../anchor/invocation.ts';
import type { Colours } from '../../base/colour.ts';
import { count, visible } from '../../base/text.ts';
import { CONFIG_PATH, POLICY_DIR } from '../../core/policy/layout.ts';
import type { Repository } from '../../git/repository.ts';
import type { FileChange } from '../../setup/edit/file-edits.ts';
import type { Installation } from '../../setup/install.ts';
import { jjNote, preCommitNote } from '../../setup/other-tools.ts';
import type { ServerInstallation } from '../../setup/server-hook.ts';
import type { Coverage } from '../../setup/survey.ts';
import type { Removal } from '../../setup/uninstall.ts';

const MAX_LISTED = 8;

export function paragraphs(...parts: Array<string | false | null | undefined>): string {
  return parts.filter(Boolean).join('\n\n');
}

export function listed(items: readonly string[]): string {
  const more = items.length > MAX_LISTED ? `, and ${items.length - MAX_LISTED} more` : '';
  return items.slice(0, MAX_LISTED).map(visible).join(', ') + more;
}

function shortPath(path: string): string {
  const near = relative(process.cwd(), path);
  return visible(near.startsWith('..') ? path : near);
}

export function changeList(changes: readonly FileChange[]): string {
  return changes.map(({ path, action }) => `  ${action}  ${visible(path)}`).join('\n');
}

export function installText({ changed, chained }: Installation, colours: Colours): string {
  const head = `${colours.green('✔')} The commit gate is ${changed ? '' : 'already '}attached to this clone.`;
  if (chained.hooks.length === 0) return head;
  return `${head}\n  Your hooks in ${shortPath(chained.folder)} still run: ${chained.hooks.join(', ')}`;
}

export function installWarnings(repo: Repository, { moved, chained }: Installation, quiet: boolean): string[] {
  const idle = moved.filter(({ folder }) => folder !== chained.folder);
  const warnings = idle.map(
    ({ name, folder }) =>
      `Another tool's ${name} hook is now in ${folder}. It does not run, since core.hooksPath names ${chained.folder}.`,
  );
  const notes = quiet ? [] : [preCommitNote(repo, chained.hooks), jjNote(repo)];
  return [...warnings, ...notes.flatMap((note) => (note ? [`${note.message} ${note.next}`] : []))];
}

export function serverText({ changed, hook, chained, trust }: ServerInstallation, colours: Colours): string {
  return [
    `${colours.green('✔')} Every push is ${changed ? 'now' : 'already'} verified by ${shortPath(hook)}.`,
    ...(chained ? [`  The server's own hook runs after it, as ${shortPath(chained)}.`] : []),
    trust.length > 0
      ? `  May adopt ruleseal or replace a lost key: ${trust.join(', ')}`
      : '  If the default branch has no policy yet, name the key that will adopt ruleseal with --trust FINGERPRINT.',
  ].join('\n');
}

export function removalText({ changed, files, command, hooksFolder, kept }: Removal, dryRun: boolean): string {
  if (!changed) return 'ruleseal is not installed in this clone.';
  return paragraphs(
    dryRun
      ? `The gate would be taken out, and git would run the hooks in ${shortPath(hooksFolder)} again.`
      : `The gate is out of this clone, and git runs the hooks in ${shortPath(hooksFolder)} again.`,
    files.length > 0 && `${dryRun ? 'It would edit' : 'Edited, and not staged'}:\n${changeList(files)}`,
    files.length > 0 &&
      `While CI or a server verifies, these edits need an approval: stage them, and run \`${visible(command ?? invocation())} approve\`.\n` +
        `To remove ruleseal from the project, turn those checks off first; then delete ${POLICY_DIR}/, the CI job and the dependency.`,
    files.length > 0 &&
      dryRun &&
      'To leave the project as it is, and turn ruleseal off for yourself, add --clone-only.',
    kept && `The local records stay in ${shortPath(kept)}.`,
  );
}

export function optOutText({ hooksFolder }: Removal, dryRun: boolean): string {
  return paragraphs(
    `The gate and the tool guard ${dryRun ? 'would be' : 'are'} off in this clone, and git ${dryRun ? 'would run' : 'runs'} the hooks in ${shortPath(hooksFolder)}.\n` +
      'No file of the project changes. CI and servers still refuse a rule change that has no approval.',
    !dryRun && asTyped('To turn them on again, run `ruleseal install`.'),
  );
}

export function coverageWarnings({ reached, ignored, untracked }: Coverage): string[] {
  const leads = reached.map(({ path, from }) => `${path} (from ${from})`);
  return [
    reached.length > 0 &&
      `Protected because a rule file imports or links to them: ${listed(leads)}. Every change to these needs a signature. ` +
        `To leave one alone, list it under \`exempt\` in ${CONFIG_PATH}, and stage that before you approve.`,
    ignored.length > 0 &&
      `Git ignores ${count(ignored.length, 'rule file')}: ${listed(ignored)}. No commit shows a change to an ignored file.`,
    untracked.length > 0 &&
      `Git does not track ${count(untracked.length, 'rule file')} yet: ${listed(untracked)}. Adding one needs an approval.`,
  ].filter((warning) => warning !== false);
}
