import { createHash } from 'node:crypto';
import { readdirSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { slashed } from '../base/platform.ts';

export interface TranscriptFile {
  path: string;
  bytes: number;
}

const MAX_DEPTH = 8;
/** These hold no session of their own. */
const OTHER_FOLDERS = /^(?:tool-results|node_modules|\.git)$/;

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Where the five agents keep sessions that may have run in one of these folders. */
export function agentPlaces(roots: readonly string[]): string[] {
  const { env } = process;
  const at = (variable: string | undefined, usual: string): string => variable || join(homedir(), usual);
  const dashed = (path: string): string => path.replace(/[^a-z\d]/gi, '-').slice(0, 200);
  const claude = join(at(env.CLAUDE_CONFIG_DIR, '.claude'), 'projects');
  const gemini = join(env.GEMINI_CLI_HOME || homedir(), '.gemini/tmp');
  const opencode = join(at(env.XDG_DATA_HOME, '.local/share'), 'opencode');
  return [
    ...namesIn(claude)
      .filter((name) => roots.some((root) => name.startsWith(dashed(root))))
      .map((name) => join(claude, name)),
    ...['sessions', 'archived_sessions'].map((name) => join(at(env.CODEX_HOME, '.codex'), name)),
    ...namesIn(gemini).map((name) => join(gemini, name, 'chats')),
    resolve(opencode, env.OPENCODE_DB || 'opencode.db'),
    join(opencode, 'storage/session'),
    join(at(env.PI_CODING_AGENT_DIR, '.pi/agent'), 'sessions'),
  ];
}

/** The one of `roots` that holds a session's folder. Gemini records only the hash of that folder. */
export function rootOf(cwd: string, roots: readonly string[]): string | undefined {
  const holds = (root: string): boolean =>
    `${slashed(cwd)}/`.startsWith(`${slashed(root)}/`) ||
    cwd === createHash('sha256').update(resolve(root)).digest('hex');
  return roots.filter(holds).sort((a, b) => b.length - a.length)[0];
}

/** The transcript files at or under these paths, each once, the newest first. */
export function filesAt(places: readonly string[]): TranscriptFile[] {
  const found = new Map<string, TranscriptFile & { time: number }>();
  const visit = (path: string, depth: number): void => {
    const stats = statOf(path);
    if (stats?.isFile() && /(?<!\.meta)\.(?:jsonl?|db)$/i.test(path))
      found.set(`${stats.dev} ${stats.ino || path}`, { path, bytes: stats.size, time: stats.mtimeMs });
    if (!stats?.isDirectory() || depth > MAX_DEPTH || OTHER_FOLDERS.test(basename(path))) return;
    const names = namesIn(path);
    // opencode's messages and parts are read through their session.
    const isStorage = ['session', 'message', 'part'].every((name) => names.includes(name));
    for (const name of isStorage ? ['session'] : names) visit(join(path, name), depth + 1);
  };
  for (const place of places) visit(resolve(place), 0);
  return [...found.values()].sort((a, b) => b.time - a.time || a.path.localeCompare(b.path));
}
