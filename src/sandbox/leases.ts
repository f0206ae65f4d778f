// Marks that other runs can see, and that the kernel takes back when their holder dies: abstract Unix sockets.
// A run announces that it holds a path and then looks for a sweep; a sweep announces itself and then looks for holders.
// So whichever way they interleave, one sees the other.
import { readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:net';

const HOLD = 'ruleseal-hold';
const SWEEP = 'ruleseal-sweep-';
const MAX_WAIT_MS = 5000;
/** A socket's name has 107 bytes. */
const PATHS_IN_A_NAME = 8;

/** A socket's name is too short for a path. If two paths share one, a placeholder only stays a little longer. */
function markOf(path: string): string {
  let hash = 0;
  for (let index = 0; index < path.length; index++) hash = (hash * 257 + path.charCodeAt(index)) % (2 ** 44 - 17);
  return hash.toString(36);
}

/** The kernel's table of the Unix sockets that are bound on this machine. */
export function socketTable(): string {
  return readFileSync('/proc/net/unix', 'utf8');
}

function announce(name: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).unref();
  const path = `\0${name}${Math.random().toString(36).slice(2, 12)}`;
  return new Promise((resolve, reject) => server.on('error', reject).listen({ path }, () => resolve(server)));
}

/** Once this resolves, no sweep touches the paths until the servers are closed. */
export async function holdPaths(paths: readonly string[]): Promise<Server[]> {
  const names: string[] = [];
  for (let index = 0; index < paths.length; index += PATHS_IN_A_NAME) {
    const marks = paths.slice(index, index + PATHS_IN_A_NAME).map(markOf);
    names.push(`${HOLD}.${marks.join('.')}.`);
  }
  const leases = await Promise.all(names.map(announce));
  for (const end = Date.now() + MAX_WAIT_MS; socketTable().includes(`@${SWEEP}`) && Date.now() < end; ) {
    await new Promise((resolve) => setTimeout(resolve, 2));
  }
  return leases;
}

/** Calls `remove`, in order, for each of the paths that no run holds. */
export async function sweepPaths(paths: readonly string[], remove: (path: string) => void): Promise<void> {
  const claim = await announce(SWEEP);
  try {
    const names = socketTable().match(new RegExp(`@${HOLD}\\S*`, 'g')) ?? [];
    const held = new Set(names.flatMap((name) => name.split('.')));
    for (const path of paths) if (!held.has(markOf(path))) remove(path);
  } finally {
    claim.close();
  }
}
