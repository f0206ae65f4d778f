import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { isFields } from '../../agents/protocol/event.ts';
import type { ProtectedPaths } from '../../core/policy/protected-paths.ts';
import { JsonFile } from '../../setup/edit/json-file.ts';

/** A file that a protected config runs, and that anyone can change without a signature. */
export interface LaunchedScript {
  path: string;
  launchedBy: string;
  /** The line for the config that would protect it; null for an installed package, which git does not track. */
  config: string | null;
}

const COMMAND_KEYS = ['command', 'args', 'bash', 'powershell', 'run', 'entry', 'apiKeyHelper', 'notify'];
const HUSKY_SCRIPT = /(?:^|\/)\.husky\/[a-z-]+$/;
const SETTINGS = /\.(?:jsonc?|toml|ya?ml)$/;
const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|pl|php|go|jar|(?:ba|z)?sh|ps1|cmd|bat)$/;
/** `$CLAUDE_PROJECT_DIR/`, `${workspaceFolder}/`, `$(git rev-parse --show-toplevel)/` and their like. */
const PROJECT_ROOT =
  /(?:\$\{?\w*(?:PROJECT|ROOT|PWD|workspace)\w*(?::-\.)?\}?|\$\(git rev-parse --show-toplevel\))"?\//gi;
const WORD = /"([^"]*)"|'([^']*)'|[^\s"';&|()<>=]+/g;
const PACKAGE_SCRIPT = /\b(?:npm|pnpm|yarn|bun) +(?:run|run-script|test|start)\b/;

export function mayLaunch(path: string): boolean {
  return HUSKY_SCRIPT.test(path) || (SETTINGS.test(path) && !/^\.(?:ruleseal|github\/workflows)\//.test(path));
}

function commandsIn(value: unknown, isCommand = false): string[] {
  if (typeof value === 'string') return isCommand ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => commandsIn(item, isCommand));
  return Object.entries(isFields(value) ? value : {}).flatMap(([key, item]) =>
    commandsIn(item, COMMAND_KEYS.includes(key)),
  );
}

function commandsOf(path: string, text: string): string[] {
  if (HUSKY_SCRIPT.test(path)) return text.split('\n').filter((line) => !line.trimStart().startsWith('#'));
  if (path.endsWith('.toml')) return commandsIn(parseToml(text));
  return commandsIn(/\.ya?ml$/.test(path) ? parseYaml(text, { logLevel: 'error' }) : new JsonFile(path, text).get([]));
}

/** A command's words, those inside its quotes, and the command whole, since `args` holds unquoted paths. */
function wordsOf(command: string): string[] {
  const inner = [...command.matchAll(WORD)].flatMap(([word, double, single]) => {
    const quoted = double ?? single;
    return quoted === undefined ? [word] : wordsOf(quoted);
  });
  return [command, ...inner];
}

function isScript(root: string, path: string): boolean {
  if (/^(?:\/|\.\.(?:\/|$)|\.git\/)|[\0\n]/.test(path) || path.length > 255) return false;
  try {
    const stats = statSync(join(root, path));
    return stats.isFile() && (SCRIPT.test(path) || (stats.mode & 0o111) !== 0);
  } catch {
    return false;
  }
}

/** The unprotected files of the project that a hook or MCP config names. Throws if the config doesn't parse. */
export function launchedScripts(file: string, text: string, root: string, paths: ProtectedPaths): LaunchedScript[] {
  // A config in a package's own folder is run from there.
  const project = /^(.*?)(?:^|\/)(?:\.[^/]+(?:\/.*)?|[^/]+)$/.exec(file)?.[1] || '.';
  const named = commandsOf(file, text).flatMap((command) => {
    const plain = command.replace(PROJECT_ROOT, (prefix) => (prefix.includes('"') ? '"./' : './'));
    const words = wordsOf(plain).filter((word) => !word.startsWith('/'));
    const scripts = words.map((word) => posix.join(project, word)).filter((path) => isScript(root, path));
    return PACKAGE_SCRIPT.test(command) ? [...scripts, posix.join(project, 'package.json')] : scripts;
  });
  return [...new Set(named)]
    .filter((path) => !paths.protectionOf(path))
    .map((path) => ({
      path,
      launchedBy: file,
      config: path.split('/').includes('node_modules') ? null : `protect: [${JSON.stringify(path)}]`,
    }));
}
