// Written by `ruleseal init`. It puts each tool call to ruleseal's guard, which lives in this clone's git folder.
// A change to this file needs a signed approval, so formatters are asked to leave it alone.

// prettier-ignore
import { execFile } from 'node:child_process';
// prettier-ignore
import { fileURLToPath } from 'node:url';

// prettier-ignore
export function connect(runtime) {
  const project = fileURLToPath(new URL('../..', import.meta.url));
  const run = (program, args, input) =>
    new Promise((resolve, reject) => {
      const options = { cwd: project, timeout: 30_000, killSignal: 'SIGKILL', maxBuffer: 2 ** 28 };
      const child = execFile(program, args, options, (error, stdout) => (error ? reject(error) : resolve(stdout)));
      child.stdin.on('error', () => {}).end(input);
    });
  let gitFolder;

  /** Sends one event, and resolves to the guard's answer. If the guard gives none, the answer is a denial. */
  return async (event, payload) => {
    try {
      gitFolder ??= (await run('git', ['rev-parse', '--path-format=absolute', '--git-common-dir'])).trimEnd();
      const words = [`${gitFolder}/ruleseal/bin/ruleseal`, 'hook', runtime, event];
      return JSON.parse(await run('sh', words, JSON.stringify(payload)));
    } catch {
      const reason =
        'ruleseal denied this call: its guard is not installed in this clone, or it failed. ' +
        'Stop, and ask a person to run ruleseal install here.';
      return { decision: 'deny', reason };
    }
  };
}
