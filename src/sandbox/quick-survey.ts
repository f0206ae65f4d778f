import { AnchorCache } from '../anchor/cache.ts';
import type { Workspace } from './workspace.ts';
import { startSurvey, type WorkspaceScan } from './workspace-scan.ts';

const CACHE_NAME = 'sandbox-folders';

/** Each folder on the way to something guarded, or guarded itself. */
function foldersOnTheWay({ borders, files }: WorkspaceScan): Set<string> {
  const folders = new Set(borders.keys());
  for (const path of [...borders.keys(), ...files.keys()]) {
    for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) folders.add(path.slice(0, end));
  }
  return folders;
}

/**
 * A survey that leaves for later the folders in which the last run found nothing to guard, so that they can be read
 * while bubblewrap is at work. Nothing may start in a sandbox that was made from it until `confirm` has returned true.
 */
export class QuickSurvey {
  readonly #workspace: Workspace;
  readonly #cache: AnchorCache | null;
  /** Null where no folder is left for later. */
  #expected: Set<string> | null;
  #hasMissed = false;
  #taken: ReturnType<typeof startSurvey> | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#cache = workspace.checkout && new AnchorCache(workspace.checkout.commonDir);
    const kept = this.#cache?.get<{ root: string; folders: string[] }>(CACHE_NAME);
    this.#expected = kept?.root === workspace.root ? new Set(kept.folders) : null;
  }

  take(): WorkspaceScan {
    const expected = this.#expected;
    this.#hasMissed = false;
    this.#taken = startSurvey(this.#workspace, (folder) => expected !== null && !expected.has(folder));
    const { survey, finish } = this.#taken;
    // Another name for a rule file could be anywhere.
    if ([...survey.files.values()].some((stats) => stats.isFile() && stats.nlink > 1)) finish();
    return survey;
  }

  /** Reads the rest. If that holds anything to guard, it returns false until a new `take`, which leaves nothing out. */
  confirm(): boolean {
    if (!this.#taken) return true;
    const { survey, finish } = this.#taken;
    this.#hasMissed ||= finish();
    if (this.#hasMissed || !this.#expected) {
      this.#cache?.set(CACHE_NAME, { root: this.#workspace.root, folders: [...foldersOnTheWay(survey)] });
    }
    this.#expected = null;
    return !this.#hasMissed;
  }
}
