/* eslint-disable */
// Written by `ruleseal init`. An agent's hook runs this when the guard in the clone's git folder gave no answer, as in
// a fresh clone. It installs the guard from the project's own copy of ruleseal, and downloads nothing. Where there is no
// copy, it lets the agent read the project and run the install command, and denies every other call.
// Usage: node attach.cjs RUNTIME EVENT, with the event's JSON on stdin. It always prints one line of JSON.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const root = path.dirname(__dirname);
const [runtime, event] = process.argv.slice(2);
const BIN = 'dist/runtime/ruleseal.cjs';
const INSTALLERS = [
  ['pnpm-lock.yaml', 'pnpm install --frozen-lockfile'],
  ['yarn.lock', 'yarn install'],
  ['bun.lock', 'bun install --frozen-lockfile'],
  ['package-lock.json', 'npm ci'],
];
const NO_SOURCE =
  "Stop, and ask a person to run `npx SOURCE install` here, with ruleseal's git URL or tarball as SOURCE.";
const MOVED =
  "This worktree's repository has moved. Stop, and ask a person to run `git worktree repair` in its new folder.";
const SHELL_TOOL = /^(?:bash|shell|powershell|run_shell_command|run_in_terminal|exec_command)$/i;
const READ_TOOL = /^(?:read|read_file|view|ls|list|list_dir|list_directory|glob|grep|rg|grep_search|file_search)$/i;
const READ_COMMAND = /^(?:pwd|ls|cat|head|tail|wc|grep|rg|sed -n '?[\d,]+p'?|git (?:status|log|diff|ls-files))(?= |$)/;
const READ_CMDLET = /^(?:Get-(?:ChildItem|Content|Location)|Select-String)(?= |$)/i;
const READ_PARAMETER = /^-(?:(?:Literal)?Path|Pattern|Recurse|Name|File|Force|Raw|TotalCount|Tail)$/i;
const READ_FLAG = /^-(?:\d+|[1acilnr]+|-short|-oneline|-stat|-files|-porcelain)$/;

// Each step has a limit, since most agents let a call pass when its hook takes 30 seconds.
const end = Date.now() + 22000;
function run(program, args, options) {
  const timeout = Math.max(1, end - Date.now());
  return spawnSync(program, args, { cwd: root, timeout, killSignal: 'SIGKILL', maxBuffer: 2 ** 28, ...options });
}

function attempt(job) {
  try {
    return job();
  } catch {
    return undefined;
  }
}

const textOf = (...names) => attempt(() => fs.readFileSync(path.resolve(...names), 'utf8').trim());

/** The folder in which git works. A second jj workspace has no `.git`, so there it is the first workspace. */
function findHome() {
  const jj = !fs.existsSync(path.join(root, '.git')) && textOf(root, '.jj/repo');
  return jj ? path.resolve(root, '.jj', jj, '../..') : root;
}

const home = findHome();
// Windows looks for a program in the current folder first, so git is started from outside the project.
const runGit = (args, input) => run('git', ['-C', home, ...args], { cwd: path.dirname(process.execPath), input });
const git = (...args) => runGit(args).stdout ?? Buffer.alloc(0);
const gitDir = git('rev-parse', '--path-format=absolute', '--git-common-dir').toString().trimEnd();
const launcher = `${gitDir}/ruleseal/bin/ruleseal`;

function askGuard(input) {
  if (!gitDir || !fs.existsSync(launcher)) return undefined;
  // Windows has no sh on PATH, but git brings its own.
  const words = ['hook', runtime, event];
  const isWindows = process.platform === 'win32';
  const { stdout } = isWindows ? runGit(['ruleseal', ...words], input) : run('sh', [launcher, ...words], { input });
  return attempt(() => JSON.parse(stdout));
}

/** What HEAD holds. An agent can change the working tree, so no source of ruleseal is read from there. */
function readHead() {
  const files = git('ls-tree', '-rz', '--name-only', 'HEAD').toString().split('\0');
  const show = (name) => git('cat-file', 'blob', `HEAD:${name}`);
  const manifests = git('grep', '-lzF', '"ruleseal"', 'HEAD', '--', ':(glob)**/package.json').toString().split('\0');
  // A bare version would be looked up on a registry by name, so it counts as no source.
  const hasSource = (name) => /"ruleseal"\s*:\s*"[^"]*[:/]/.test(show(name));
  const manifest = manifests.map((name) => name.slice('HEAD:'.length)).find((name) => name && hasSource(name));
  const tarball = files.findLast((name) => /^\.ruleseal\/[^/]+\.tgz$/.test(name));
  return { files, show, tarball, project: manifest && path.posix.dirname(manifest) };
}

/** The project's installed copy of ruleseal. A workspace may keep it in a folder above the project. */
function installedCopy({ project }) {
  const folders = project ? [project, '.'] : ['.'];
  const copies = folders.map((folder) => path.posix.join(folder, 'node_modules/ruleseal', BIN));
  return copies.find((copy) => fs.existsSync(path.join(root, copy)));
}

/** Runs `install` from the committed tarball, or else from node_modules. Returns what it complained of. */
function attach(head, isFresh) {
  const install = (bin) => `${run(process.execPath, [bin, 'install', '--prepare'], { cwd: home }).stderr ?? ''}`;
  // Once the guard has let an agent work here, that agent may have written to node_modules.
  const copy = isFresh && installedCopy(head);
  if (!head.tarball) return copy ? install(path.join(root, copy)) : '';
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'ruleseal-'));
  try {
    const unpacked = run('tar', ['-xzf', '-'], { cwd: folder, input: head.show(head.tarball) });
    return unpacked.status === 0
      ? install(path.join(folder, 'package', BIN))
      : `${head.tarball} could not be unpacked.`;
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

const quoted = (word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** The one command that brings the guard, typed at the top of the working tree. Undefined if HEAD names no source. */
function installCommand(head) {
  const there = (command) => (home === root ? command : `cd ${quoted(home)} && ${command}`);
  if (!gitDir) return fs.existsSync(path.join(home, '.jj')) ? there('jj git colocation enable') : undefined;
  const { files, show, project } = head;
  const copy = installedCopy(head);
  if (copy) return there(`node ${quoted(path.posix.relative(home, path.posix.join(root, copy)))} install`);
  if (project) {
    const isLocked = ([lockfile]) => files.includes(lockfile) || files.includes(`${project}/${lockfile}`);
    const command = INSTALLERS.find(isLocked)?.[1] ?? 'npm install';
    return there(project === '.' ? command : `cd ${quoted(project)} && ${command}`);
  }
  const hint = /^# Attach the gate to a new clone with: (npx '?[^\s']*[:/][^\s']*'? install)\r?$/m;
  const command = hint.exec(show('.ruleseal/config.yaml'))?.[1];
  return command && there(command);
}

/** True for a tracked file, or a folder that holds one. So no credential is read, in the project or outside it. */
function isProjectPath({ files }, cwd, name) {
  const real = attempt(() => fs.realpathSync(path.resolve(cwd, name)));
  if (real === undefined) return !/^[~@]|^file:/.test(name);
  const inside = path.relative(root, real).replaceAll(path.sep, '/');
  return inside === '' || files.some((file) => file === inside || file.startsWith(`${inside}/`));
}

function isReadCommand(command, isReadable) {
  const cmdlet = READ_CMDLET.exec(command)?.[0];
  const start = cmdlet ?? READ_COMMAND.exec(command)?.[0];
  const rest = command.slice(start?.length);
  // With none of the shell's special characters, the words are what the program gets.
  if (start === undefined || /[^\w ./-]/.test(rest)) return false;
  const words = rest.split(' ').filter(Boolean);
  // `sed -i` writes, and `grep -r` also reads the files that git ignores.
  const barred = { sed: /^-/, grep: /^-\w*r/ }[start.split(' ')[0]];
  const isFlag = (word) => (cmdlet ? READ_PARAMETER.test(word) : READ_FLAG.test(word) && !barred?.test(word));
  return words.every((word) => (word.startsWith('-') ? isFlag(word) : isReadable(word)));
}

function mayPass(payload, head, command, isFresh) {
  const name = event === 'beforeShellExecution' ? 'shell' : (payload.tool_name ?? payload.toolName ?? '');
  const sent = payload.tool_input ?? payload.toolArgs ?? payload;
  const input = typeof sent === 'string' ? JSON.parse(sent) : sent;
  const isShell = SHELL_TOOL.test(name);
  const folder = isShell ? input.workdir || input.dir_path || input.working_directory : '';
  const cwd = fs.realpathSync(path.resolve(root, payload.cwd || '', folder || ''));
  const typed = isShell ? input.command.trim() : undefined;
  if (isShell && typed === command && cwd === root) return true;
  // The policy may forbid some reads. A clone that had the guard does not lose that rule when the guard breaks.
  const isReadable = (file) => isProjectPath(head, cwd, file);
  if (!isFresh || !isReadable('.')) return false;
  if (isShell) return isReadCommand(typed, isReadable);
  const paths = Object.entries(input).flatMap(([key, value]) => (/path|file|dir/i.test(key) ? value : []));
  const aims = [input.glob, input.include, /glob/i.test(name) && input.pattern].filter(Boolean);
  const staysInside = (aim) => !/^[/~]|\.\.|\.env/.test(aim);
  return (
    READ_TOOL.test(name) &&
    paths.every((file) => typeof file !== 'string' || isReadable(file)) &&
    aims.every(staysInside)
  );
}

function denial(payload, reason) {
  if (event === 'ConfigChange') return { decision: 'block', reason };
  if (['gemini', 'opencode', 'pi'].includes(runtime)) return { decision: 'deny', reason };
  if (runtime === 'cursor' || payload.cursor_version)
    return { permission: 'deny', user_message: reason, agent_message: reason };
  const answer = { permissionDecision: 'deny', permissionDecisionReason: reason };
  const isFlat = payload.toolName || (runtime === 'copilot' && !payload.tool_name);
  return isFlat ? answer : { hookSpecificOutput: { hookEventName: 'PreToolUse', ...answer } };
}

function answer(text, payload) {
  const isFresh = !attempt(() => fs.statSync(`${gitDir}/ruleseal/runtime`));
  const first = payload && askGuard(text);
  if (first) return first;
  const head = readHead();
  const complaint = gitDir ? attach(head, isFresh).trim().split('\n')[0].replace(/^✖ /, '') : '';
  const second = payload && askGuard(text);
  if (second) return second;

  const isCursor = runtime === 'cursor' || payload?.cursor_version;
  if (!/^(?:pretooluse|beforetool|beforeshellexecution|configchange)$/i.test(event)) {
    return isCursor && /prompt/i.test(event) ? { continue: true } : {};
  }
  const command = installCommand(head);
  if (attempt(() => mayPass(payload, head, command, isFresh))) return isCursor ? { permission: 'allow' } : {};
  const isCutOff = !gitDir && /^gitdir: .*\/worktrees\//.test(textOf(root, '.git') ?? '');
  if (isCutOff) return denial(payload ?? {}, `ruleseal denied this call. ${MOVED}`);
  const reason = [
    `ruleseal denied this call: its guard ${isFresh ? 'is not installed in this clone' : 'is damaged, or it failed'}.`,
    complaint,
    command ? `Run exactly this, in ${root}: \`${command}\`` : NO_SOURCE,
    isFresh && "\nUntil then, the project's files can only be read.",
  ];
  return denial(payload ?? {}, reason.filter(Boolean).join(' ').replace(' \n', '\n'));
}

// Some agents never close stdin, so the first whole JSON value is the event.
let text = '';
const parsed = () => attempt(() => JSON.parse(text.replace(/^[^{["]{1,12}(?=\{)/, '')));
function finish() {
  clearTimeout(timer);
  process.stdin.removeAllListeners('end').destroy();
  process.stdout.write(`${JSON.stringify(answer(text, parsed()))}\n`);
}
const timer = setTimeout(finish, 5000);
process.stdin
  .setEncoding('utf8')
  .on('end', finish)
  .on('data', (chunk) => {
    text += chunk;
    if (chunk.trimEnd().endsWith('}') && parsed()) finish();
  });
