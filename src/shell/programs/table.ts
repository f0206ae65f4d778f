import type { Program } from '../session.ts';

/** Models by program name. A key may list several names, separated by spaces. */
export type Programs = Record<string, Program>;

export function byName(...tables: Programs[]): Map<string, Program> {
  const models = new Map<string, Program>();
  for (const table of tables) {
    for (const [names, model] of Object.entries(table)) for (const name of names.split(/\s+/)) models.set(name, model);
  }
  return models;
}
