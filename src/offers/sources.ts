import { posix } from 'node:path';
import { isContentFault } from '../base/errors.ts';
import { readText } from '../clone/specs.ts';
import type { Snapshot } from '../core/approval/snapshot.ts';
import { PLAIN_INSTRUCTION_NAMES } from '../core/policy/baseline.ts';
import { importsOf, isInstructionFile } from '../core/policy/imports.ts';
import type { BlobSource } from '../git/objects.ts';
import type { InstructionFile } from '../reader/reading.ts';

// Skills, commands and subagents are left out: their sentences hold for one task, not for every call.
const STANDING = new RegExp(
  `^(.*?)(?:^|/)(?:${[
    String.raw`(?:\.(?:agents|claude|gemini|codex|github)/)?(?:agents|agent|claude|gemini|qwen|warp|replit|soul)(?:\.override|\.local)?\.md`,
    String.raw`\.github/(?:copilot-instructions|instructions/.+)\.md`,
    String.raw`\.(?:agents?|claude|cursor|windsurf|roo|kilocode|augment|amazonq|continue|trae)/rules/.+\.mdc?`,
    String.raw`\.(?:clinerules/.+|kiro/steering/.+|junie/guidelines|ruler/.+)\.md`,
    ...PLAIN_INSTRUCTION_NAMES.map((name) => name.replace('.', '\\.')),
  ].join('|')})$`,
  'i',
);
const FOR_ONE_TASK = /(?:^|\/)\.[\w-]+\/(?:skills|commands|agents|prompts|plugins)\//i;
const FRONT_MATTER = /^---\n(.*?)\n---\s*$/ms;
const MAX_FILES = 500;

/** The files that a rule file's front matter limits it to; null if an agent loads it only on request. */
function filesOf(path: string, text: string): string[] | undefined | null {
  const match = FRONT_MATTER.exec(text);
  const matter = match?.index === 0 ? (match[1] ?? '') : '';
  if (/^(?:alwaysApply: *true|trigger: *always_on|inclusion: *always)/m.test(matter)) return undefined;
  // Cursor's globs are often no valid YAML, so the value is cut up by hand.
  const value = /^(?:globs|paths|applyTo|fileMatchPattern):(.*(?:\n[ -].*)*)/m.exec(matter)?.[1] ?? '';
  const globs = value.replace(/^\s*- /gm, '').match(/(?:\{[^}]*\}|[^\s,"'[\]])+/g) ?? [];
  if (globs.some((glob) => /^\*\*?(?:\/\*)?$/.test(glob))) return undefined;
  if (globs.length > 0) return globs.map((glob) => (glob.includes('/') ? glob : `**/${glob}`));
  const isOnRequest = /^(?:alwaysApply|trigger|inclusion):/m.test(matter) || (matter && /\.mdc$/i.test(path));
  return isOnRequest ? null : undefined;
}

const depthOf = (folder: string): number => (folder ? folder.split('/').length : 0);

/**
 * The snapshot's standing instructions, each text once, with the widest folder that it holds for. `unread` says why a
 * file was left out.
 */
export async function findInstructionFiles(
  blobs: BlobSource,
  { files: ruleFiles, policy, tree }: Snapshot,
  among: Iterable<string> = ruleFiles.keys(),
): Promise<{ sources: InstructionFile[]; unread: string[] }> {
  const files = new Set(among);
  const queue = [
    ...(policy?.config.spec ?? []).map((name) => ({ name, folder: STANDING.exec(name)?.[1] ?? '' })),
    ...[...files].flatMap((name) => {
      const folder = FOR_ONE_TASK.test(name) ? undefined : STANDING.exec(name)?.[1];
      return folder === undefined ? [] : [{ name, folder }];
    }),
  ].sort(
    (a, b) =>
      depthOf(a.folder) - depthOf(b.folder) ||
      Number(b.name.endsWith('AGENTS.md')) - Number(a.name.endsWith('AGENTS.md')),
  );
  const sources = new Map<string, InstructionFile>();
  const unread = new Set<string>();
  for (let next = queue.shift(); next && sources.size < MAX_FILES; next = queue.shift()) {
    const { name, folder } = next;
    const file = await readText(blobs, tree, name).catch((error: unknown) => {
      if (!isContentFault(error)) throw error;
      if (files.has(name)) unread.add(`${name} was not read: ${error.message}`);
      return null;
    });
    const limit = file && filesOf(name, file.text);
    if (!file || limit === null || sources.has(file.path)) continue;
    sources.set(file.path, { path: file.path, text: file.text, folder, files: limit });
    const imported = importsOf(file.text, name).filter((path) => isInstructionFile(path) && files.has(path));
    // An instruction file of a sub-folder keeps its own scope, even when the root's file points to it.
    const scopeOf = (path: string): string =>
      [folder, STANDING.exec(path)?.[1] ?? ''].sort((a, b) => depthOf(b) - depthOf(a))[0] ?? '';
    queue.unshift(...imported.map((path) => ({ name: posix.normalize(path), folder: scopeOf(path) })));
  }
  if (queue.length > 0) unread.add(`Only the first ${MAX_FILES} instruction files were read.`);
  return { sources: [...sources.values()], unread: [...unread] };
}
