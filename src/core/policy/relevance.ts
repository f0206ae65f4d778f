import { MODE } from '../../git/tree.ts';
import { foldName } from './fold.ts';
import { isWithin, POLICY_DIR } from './layout.ts';
import type { ProtectedPaths } from './protected-paths.ts';

export function isAttributesName(name: string): boolean {
  return /^\.gitattributes$|^gitatt~\d+$/.test(foldName(name));
}

/**
 * False only if a change to this path cannot affect the step check. `paths` is the policy before the change, or null
 * where there is none; `modes` are the path's git modes before and after, `000000` for absent.
 */
export function mayMatter(paths: ProtectedPaths | null, path: string, modes: readonly string[]): boolean {
  if (isWithin(path, POLICY_DIR)) return true;
  if (!paths) return false;
  if (modes.includes(MODE.link) || modes.includes(MODE.submodule)) {
    // A new link can bend any lookup that goes through its name.
    return modes.some((mode) => mode !== modes[0]) || paths.protectionOfLink(path) !== null;
  }
  return paths.protectionOf(path) !== null || isAttributesName(path.slice(path.lastIndexOf('/') + 1));
}
