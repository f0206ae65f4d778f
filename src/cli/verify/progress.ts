const REDRAW_MS = 100;

/** Runs a walk with a progress line on standard error, if that is a terminal, and clears the line afterwards. */
export async function withProgress<T>(
  work: (onProgress?: (done: number, total: number) => void) => Promise<T>,
): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === 'dumb') return work();
  let drawn = 0;
  try {
    return await work((done, total) => {
      if (done >= total - 1 || Date.now() - drawn < REDRAW_MS) return;
      drawn = Date.now();
      stderr.write(`\rChecking commits: ${Math.floor((100 * done) / total)}% (${done}/${total})\x1b[K`);
    });
  } finally {
    if (drawn > 0) stderr.write('\r\x1b[K');
  }
}
