import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Runtime } from '../../core/policy/config/guardrails.ts';
import type { GuardContext } from '../../guard/context.ts';

/** Every file that a runtime's tool may open when it is given this path. */
export function pathsMeantBy(path: string, tool: string, runtime: Runtime, context: GuardContext): string[] {
  const typed = [path, path.trim()];
  // Gemini and Pi drop the @ of a file mention.
  if (runtime === 'gemini' || runtime === 'pi') typed.push(path.trim().replace(/^@/, ''));
  const paths = typed.map((name) => (/^file:\//i.test(name) ? fileURLToPath(name) : name));
  // Gemini edits the one file whose path ends this way, if nothing is at the path itself.
  if (runtime === 'gemini' && tool === 'replace' && !existsSync(resolve(context.cwd, path))) {
    const guessed = context.ruleFiles.filter((file) => paths.some((name) => file.endsWith(`/${name}`)));
    paths.push(...guessed.map((file) => resolve(context.workspace, file)));
  }
  return [...new Set(paths)].filter(Boolean);
}
