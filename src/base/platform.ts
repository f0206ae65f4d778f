import { posix } from 'node:path';

// The guard has one spelling for a path on every system: absolute, with forward slashes. A Windows drive is the first
// name, as in `/C:/src`, and a network share is `/UNC:/server/share`.

/** What differs between systems. It is passed in as a value, so that any system can test the others. */
export interface Platform {
  readonly name: NodeJS.Platform;
  /** The controlling terminal. */
  readonly terminal: { input: string | Buffer; output: string | Buffer };
  /** The guard's spelling of a path that a tool or Node gave. A relative path starts from `cwd`, if that is given. */
  portable(path: string, cwd?: string): string;
  /** The way back, for Node's file functions. */
  native(path: string): string;
}

const DRIVE = /^\/[A-Z]:(?=\/|$)/;
/** Git Bash has these of its own, outside any drive. */
const UNIX_FOLDER = /^\/(?:tmp|dev|proc|etc|usr|bin|UNC:)(?:\/|$)|^\/$/;

export const slashed = (path: string): string => path.replaceAll('\\', '/');

export const absolutePath = (path: string, cwd?: string): string =>
  cwd === undefined || path.startsWith('/') ? path : `${cwd}/${path}`;

/** The guard's spelling of a path as Windows, Git Bash, Cygwin or WSL write it. */
export function windowsPath(typed: string, cwd?: string): string {
  const drive = DRIVE.exec(cwd ?? '')?.[0];
  const path = slashed(typed)
    .replace(/^\/(?:\/[?.]|\?\?)\/UNC\//i, '//')
    .replace(/^\/(?:\/[?.]|\?\?)\/(?=[a-z]:)|^\/(?=[a-z]:)/i, '')
    .replace(/^\/\/(?:localhost|127\.0\.0\.1)\/([a-z])\$/i, '$1:');
  if (/^\/\/\.\/physicaldrive/i.test(path)) return '/dev/disk0';
  if (/^\/\/[^/]+\/./.test(path)) return `/UNC:${path.slice(1)}`;
  const mounted = drive && /^\/(?:mnt\/|cygdrive\/)?([a-z])(\/.*|)$/is.exec(path);
  const [, letter, rest = ''] = /^([a-z]):(.*)$/is.exec(path) ?? (mounted || []);
  if (letter) {
    const root = `/${letter.toUpperCase()}:`;
    // `C:src` starts from the current folder, if that is on the drive.
    return rest === '' || rest.startsWith('/') ? root + rest : `${root === drive ? cwd : root}/${rest}`;
  }
  const isOnDrive = drive && path.startsWith('/') && (typed.startsWith('\\') || !UNIX_FOLDER.test(path));
  return isOnDrive ? drive + path : absolutePath(path, cwd);
}

export function platformNamed(name: NodeJS.Platform): Platform {
  if (name !== 'win32')
    return {
      name,
      terminal: { input: '/dev/tty', output: '/dev/tty' },
      portable: absolutePath,
      native: (path) => path,
    };
  return {
    name,
    // Given as text, these would get a backslash at their end from some releases of Node.
    terminal: { input: Buffer.from('\\\\.\\CONIN$'), output: Buffer.from('\\\\.\\CONOUT$') },
    portable: windowsPath,
    native: (path) =>
      posix
        .normalize(path)
        .replace(/^\/UNC:/, '/')
        .replace(/^\/([A-Z]:)\/?/, '$1/'),
  };
}

export const HOST_PLATFORM = platformNamed(process.platform);
