import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import base from '../vitest.config.js';

// The tests that need only Node, git and OpenSSH, so that macOS and Windows can run them.
const NEEDS_MORE =
  /\.tools|neighbour|peer\(|chromium|\b(?:bwrap|unshare|tmux|shellcheck|fish|zsh|lfs|strace)\b|\/proc\//i;
const FOLDERS = /^(?:agents|boundaries|checks|compatibility|core|critic|gate|guard|review|secrets|shell)\//;

const files = readdirSync(new URL('.', import.meta.url), { recursive: true }).map((name) => name.replaceAll('\\', '/'));
const isPortable = (name) =>
  name.endsWith('.unit.test.js') ||
  (name.endsWith('.test.js') &&
    FOLDERS.test(name) &&
    !/sandbox|real-clients/.test(name) &&
    !NEEDS_MORE.test(readFileSync(new URL(name, import.meta.url), 'utf8')));

export default {
  ...base,
  root: fileURLToPath(new URL('..', import.meta.url)),
  test: {
    ...base.test,
    projects: undefined,
    globalSetup: 'test/support/global-setup.js',
    include: files.filter(isPortable).map((name) => `test/${name}`),
  },
};
