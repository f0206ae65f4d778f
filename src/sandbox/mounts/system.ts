import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { socketTable } from '../leases.ts';
import { resolveLinks } from '../paths.ts';
import { pathFolders } from '../programs.ts';
import type { MountPlan } from './plan.ts';

/** Where programs keep their temporary files and their sockets. */
const SHARED_FOLDERS = ['/tmp', '/var/tmp', '/run'];

/** Gives the command its own temporary and runtime folders. */
export function mountPrivateFolders(plan: MountPlan, env: NodeJS.ProcessEnv): void {
  for (const folder of [...SHARED_FOLDERS, env.XDG_RUNTIME_DIR]) {
    if (folder?.startsWith('/')) plan.set(folder, { kind: 'private' });
  }
}

/** Brings back what programs need from the private folders: themselves, and the name resolver's settings. */
export function showPrograms(plan: MountPlan, env: NodeJS.ProcessEnv, program: string | undefined): void {
  // NixOS and Guix reach every program through a link here.
  const systemLinks = plan.mounts.has('/run') ? readdirSync('/run').filter((name) => name.endsWith('-system')) : [];
  const programs = [...pathFolders(env), program ?? ''].filter((path) => path.startsWith('/'));
  for (const path of programs) {
    // What is installed in a temporary folder has its libraries somewhere around it.
    const { real } = resolveLinks(path);
    const installation = /^(\/var)?\/tmp\/[^/]+/.exec(real)?.[0];
    if (installation && plan.kindAt(real) === 'private') plan.show(installation);
  }
  for (const path of ['/etc/resolv.conf', ...systemLinks.map((name) => join('/run', name)), ...programs])
    plan.show(path);
}

/** A read-only mount doesn't close a socket, so each one that is still in sight is covered, unless it was asked for. */
export function hideSockets(plan: MountPlan, env: NodeJS.ProcessEnv): void {
  const bound = [...socketTable().matchAll(/^(?:\S+ +){7}(\/.*)$/gm)].map(([, path]) => path);
  // A socket that a container was handed is not in its table.
  const named = [env.SSH_AUTH_SOCK, env.DOCKER_HOST?.replace(/^unix:\/\//, '')];
  for (const path of new Set([...bound, ...named])) {
    if (!path?.startsWith('/') || path.startsWith('/dev/')) continue;
    const { real, stats } = resolveLinks(path);
    if (stats?.isSocket() && plan.mounts.get(real)?.kind !== 'writable') plan.hide(real);
  }
}
