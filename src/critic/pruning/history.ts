// Whether a path or a script is gone. Only what git once had counts: an example or a build's output never was there.

import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { splitFields } from '../../git/names.ts';
import type { Repository } from '../../git/repository.ts';
import { escapeRegex } from '../../reader/prose.ts';

export interface Loss {
  /** As the instruction file spells it. */
  name: string;
  /** The short id of the commit that removed it. */
  commit: string;
  /** Its new spelling, if it was only moved. */
  now?: string;
}

const RUNNERS: Array<{ command: RegExp; files: string[]; definition(name: string): string }> = [
  {
    command:
      /^(?:npm run|(?:pnpm|yarn|bun)(?: run)?) (?!(?:install|add|test|publish|version|update|link|pack|audit|dedupe|exec|dlx|run|ci)(?: |$))([a-z][\w:.-]*)(?: |$)/,
    files: ['*package.json'],
    definition: (name) => `"${name}" *:`,
  },
  {
    command: /^(?:make|just) ([a-z][\w-]*)(?: |$)/,
    files: ['*[Mm]akefile', '*.mk', '*[Jj]ustfile', '*.just'],
    definition: (name) => `^(alias |@)?${name}( [^:]*)?:`,
  },
];

export class History {
  readonly #repo: Repository;
  readonly #paths: readonly string[];
  readonly #known = new Map<string, Loss | undefined>();

  constructor(repo: Repository, paths: readonly string[]) {
    this.#repo = repo;
    this.#paths = paths.map((path) => `/${path}/`);
  }

  /** What a code span or a command line names that is gone. `folder` is that of the instruction file. */
  lossIn(span: string, folder: string): Loss | undefined {
    const key = `${folder}\0${span}`;
    if (!this.#known.has(key)) this.#known.set(key, this.#lostScript(span) ?? this.#lostPath(span, folder));
    return this.#known.get(key);
  }

  #succeeds(args: readonly string[]): boolean {
    return this.#repo.run(args, { accept: 'any' }).status === 0;
  }

  #lastCommit(...args: string[]): string {
    return this.#repo.text(['log', '-1', '--format=%H', '--no-show-signature', '--no-textconv', ...args]);
  }

  #lostScript(span: string): Loss | undefined {
    for (const { command, files, definition } of RUNNERS) {
      const name = command.exec(span)?.[1];
      if (!name) continue;
      const pattern = definition(escapeRegex(name));
      // A package manager also runs a dependency's program, and a recipe can be declared in many ways.
      const anywhere = files.length > 1 ? ['-w', '-F', '-e', name] : ['-E', '-e', `["/]${escapeRegex(name)}"`];
      if (this.#succeeds(['grep', '-q', ...anywhere, 'HEAD', '--', ...files])) return undefined;
      const commit = this.#lastCommit(`-G${pattern}`, 'HEAD', '--', ...files);
      return commit ? { name: span, commit: commit.slice(0, 8) } : undefined;
    }
    return undefined;
  }

  #lostPath(span: string, folder: string): Loss | undefined {
    const name = /^(?:(?:bash|sh|node|python3?|uv run|tsx) )?((?:\.\/)?[\w.@][\w.@/-]*)(?: |$)/.exec(span)?.[1] ?? '';
    const tail = name.replace(/^\.\/|\/$/g, '');
    // A bare name may be that of a file in any folder, or in a user's project.
    if (
      !name.includes('/') ||
      /(?:^|\/)\.\.?(?:\/|$)/.test(tail) ||
      this.#paths.some((path) => path.includes(`/${tail}/`))
    )
      return undefined;
    for (const base of new Set([folder, ''])) {
      const path = posix.join(base, tail);
      const isIgnored = (): boolean => this.#succeeds(['check-ignore', '--no-index', '--', path, `${path}/x`]);
      if (existsSync(join(this.#repo.root, path))) return undefined;
      const commit = this.#lastCommit('--diff-filter=D', '--no-renames', 'HEAD', '--', `:(literal)${path}`);
      if (!commit || isIgnored() || !this.#wasMeant(tail, path, commit)) continue;
      const moved = this.#movedTo(path, commit);
      const now = moved && name.replace(tail, () => posix.relative(base, moved));
      return { name, commit: commit.slice(0, 8), now };
    }
    return undefined;
  }

  /** False for a path that comes and goes, and for one that no text named while it was there. */
  #wasMeant(name: string, path: string, commit: string): boolean {
    const added = this.#lastCommit('--diff-filter=A', '--no-renames', `${commit}^`, '--', `:(literal)${path}`);
    const isBack =
      added &&
      !this.#succeeds(['cat-file', '-e', `${added}^:${path}`]) &&
      this.#succeeds(['cat-file', '-e', `${added}^`]) &&
      this.#lastCommit('--diff-filter=D', '--no-renames', `${added}^`, '--', `:(literal)${path}`);
    return !isBack && this.#succeeds(['grep', '-q', '-F', '-e', name, `${commit}^`, '--', '*.md', '*.mdc', '.*rules']);
  }

  /** Where the commit moved a file, or most of a folder, if that is still there. */
  #movedTo(path: string, commit: string): string | undefined {
    const fields = splitFields(
      this.#repo.run(['diff-tree', '-r', '-z', '-M', '--name-status', '--diff-filter=RD', `${commit}^`, commit], {
        accept: 'any',
      }).stdout,
    );
    const places: string[] = [];
    for (let at = 0; at < fields.length; at += fields[at] === 'D' ? 2 : 3) {
      const [from = '', to = ''] = fields.slice(at + 1, fields[at] === 'D' ? at + 2 : at + 3);
      const rest = from.slice(path.length);
      if (`${from}/`.startsWith(`${path}/`)) places.push(to.endsWith(rest) ? to.slice(0, to.length - rest.length) : '');
    }
    const usual = places.find((place) => places.filter((other) => other === place).length * 2 > places.length);
    return usual && this.#paths.some((other) => other.startsWith(`/${usual}/`)) ? usual : undefined;
  }
}
