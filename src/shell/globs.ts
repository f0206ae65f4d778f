import type { Budget } from './budget.ts';
import type { Files } from './files.ts';
import { isGlob, STAR } from './marks.ts';
import { fits } from './wildcard.ts';

/** The paths that an absolute pattern matches on disk. `**` stands for one folder or none. */
export function matchesOf(pattern: string, files: Files, budget: Budget, limit = Number.POSITIVE_INFINITY): string[] {
  let found = [''];
  for (const segment of pattern.split('/').slice(1)) {
    const entries = (folder: string): string[] => {
      if (!isGlob(segment)) return [`${folder}/${segment}`];
      const names = files.list(folder || '/');
      budget.spend(2 + (names.length * (1 + segment.length / 16)) / 8);
      const matching = names.filter(
        (name) => (segment.startsWith('.') || !name.startsWith('.')) && fits(segment, name),
      );
      return [...(segment === STAR + STAR ? [folder] : []), ...matching.map((name) => `${folder}/${name}`)];
    };
    budget.spend(found.length);
    found = found.flatMap(entries).slice(0, limit);
  }
  return found;
}
