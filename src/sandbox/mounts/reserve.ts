import { resolveLinks } from '../paths.ts';
import type { Placeholder, Placeholders } from '../placeholders.ts';
import type { MountPlan } from './plan.ts';

/** Locks paths that must hold whether they exist or not. A missing one that could be created gets a placeholder. */
export async function reserve(plan: MountPlan, placeholders: Placeholders, wanted: Placeholder[]): Promise<void> {
  const resolved = wanted.map(({ path, content }) => ({ path: resolveLinks(path).real, content }));
  await placeholders.hold(resolved.filter(({ path }) => plan.isWritable(path)));
  for (const { path } of wanted) plan.lock(path);
}
