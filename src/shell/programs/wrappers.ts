import type { Call, Launch } from '../call.ts';
import { Options, splitAssignment } from '../options.ts';
import type { Program } from '../session.ts';
import { nameOperands, readOperands } from './operands.ts';
import type { Programs } from './table.ts';

/** Runs a command that may start with `NAME=value` words. */
function runWithVariables(call: Call, words: readonly string[], launch: Launch = {}): string {
  const first = words.findIndex((word) => !/^[A-Za-z_]\w*=/.test(word));
  const env = words.slice(0, first < 0 ? words.length : first).map((word): [string, string] => {
    const [name, value = ''] = splitAssignment(word);
    call.assigned.set(name, value);
    return [name, value];
  });
  return call.run(words.slice(env.length), { ...launch, env: [...(launch.env ?? []), ...env] });
}

/** A program that runs its operands as a command, after `skip` operands of its own. */
export const wrapper =
  (spec = '', skip = 0): Program =>
  (call) =>
    runWithVariables(call, new Options(call.args, spec, true).operands.slice(skip));

/** A program that runs a command after one of these subcommands: `uv run …`. */
const wrapperAfter =
  (subcommand: string, spec = '', skip = 0): Program =>
  (call) => {
    const [verb, ...rest] = new Options(call.args, `${spec} -C= --directory=`, true).operands;
    if (verb !== subcommand) return nameOperands(call);
    return call.run(new Options(rest, spec, true).operands.slice(skip));
  };

const isRoot = (user: string | undefined): boolean => user === undefined || /^(?:root|#?0)$/.test(user);

function sudo(call: Call): string {
  const spec = '-u= -g= -h= -p= -C= -D= -R= -T= -U= --user= --group= --chdir= --prompt= --login --shell --edit --list';
  const options = new Options(call.args, spec, true);
  const user = options.value('-u', '--user');
  if (options.has('-l', '--list', '-v', '-V', '--help', '--version')) return '';
  if (options.has('-e', '--edit')) return call.run(['sudoedit', ...options.operands]);
  const launch = {
    cwd: options.value('-D', '--chdir'),
    env: [['USER', isRoot(user) ? 'root' : (user ?? '')] as const],
  };
  const opensShell = options.has('-i', '-s', '--login', '--shell') || call.name === 'pkexec' || call.name === 'run0';
  if (isRoot(user) && options.has('-i', '--login')) call.flag('root-shell', "it starts root's login shell");
  return runWithVariables(call, opensShell && options.operands.length === 0 ? ['sh'] : options.operands, launch);
}

function su(call: Call): string {
  const dashes = call.args.indexOf('--');
  const options = new Options(
    dashes < 0 ? call.args : call.args.slice(0, dashes),
    '-c= -s= -g= -u= --command= --shell= --user=',
  );
  if (options.has('-u', '--user')) return call.run(dashes < 0 ? options.operands : call.args.slice(dashes + 1));
  const command = options.value('-c', '--command');
  const user = options.operands.find((word) => word !== '-');
  if (isRoot(user) && !options.has('--help', '--version')) call.flag('root-shell', 'it starts a shell as root');
  return call.script(command ?? call.stdin ?? '');
}

function env(call: Call): string {
  const options = new Options(call.args, '-u= -C= -S= -P= --unset= --chdir= --split-string=', true);
  const operands = options.operands[0] === '-' ? options.operands.slice(1) : options.operands;
  const split = options.value('-S', '--split-string');
  if (split !== undefined) return call.script([split, ...operands].join(' '));
  return runWithVariables(call, operands, { cwd: options.value('-C', '--chdir') });
}

/** A program that hands the value of `-c` to a shell, and otherwise runs its operands after the first. */
function withCommandOption(call: Call): string {
  const at = call.args.findIndex((arg) => /^(?:-[a-z]*c|--command|--run)$/.test(arg));
  const { operands } = new Options(call.args, '-w= -E= --timeout=', true);
  const isOwn =
    at >= 0 &&
    call.args.slice(0, at).filter((arg) => !arg.startsWith('-')).length <= (call.name === 'nix-shell' ? 99 : 1);
  return isOwn ? call.script(call.args[at + 1] ?? '') : call.run(call.name === 'nix-shell' ? [] : operands.slice(1));
}

function tmux(call: Call): void {
  const [subcommand = '', ...rest] = new Options(call.args, '-L= -S= -f=', true).operands;
  const { operands } = new Options(rest, '-s= -n= -t= -c= -e= -x= -y=', true);
  if (/^send/.test(subcommand)) {
    const keys = operands.filter((key) => !/^(?:Enter|Escape|[CM]-.)$/.test(key)).join(' ');
    // Keys may be meant for any program, so text that isn't shell is let through.
    if (!/[()]/.test(keys) && keys.split(/['"`]/).length % 2 === 1) call.script(keys);
  } else if (/^(?:new|split|respawn|run)/.test(subcommand)) {
    if (operands.length === 1) call.script(operands[0] ?? '');
    else call.run(operands);
  }
}

/** Runs a command in a container, where only packs and the project's own rules apply. */
function inContainer(call: Call, words: readonly string[]): string {
  return call.run(words, { realm: 'container' });
}

const CONTAINER_OPTIONS = `-e= -u= -w= -v= -p= -l= -m= -h= --env= --env-file= --user= --workdir= --volume= --name= --network= --net=
  --mount= --platform= --entrypoint= --publish= --label= --memory= --cpus= --restart= --add-host= --gpus= --pid=`;

const docker: Program = (call) => {
  const at = call.args.findIndex((arg) => arg === 'exec' || arg === 'run');
  if (at < 0) return nameOperands(call);
  const options = new Options(call.args.slice(at + 1), CONTAINER_OPTIONS, true);
  const mountsRoot = options.values('-v', '--volume').some((volume) => volume.startsWith('/:'));
  const [, program = ''] = options.operands;
  if ((mountsRoot && program === 'chroot') || (options.value('--pid') === 'host' && program === 'nsenter')) {
    call.flag('root-shell', 'it enters the host as root from a container');
  }
  nameOperands(
    call,
    options.values('-v', '--volume', '--env-file').map((value) => value.replace(/:.*/s, '')),
  );
  return inContainer(call, options.operands.slice(1));
};

export const WRAPPERS: Programs = {
  'sudo doas pkexec run0': sudo,
  'su runuser': su,
  env,
  'nohup setsid busybox toybox unbuffer chronic fakeroot caffeinate cross-env cross-env-shell shx noglob nocorrect torsocks proxychains proxychains4 systemd-run firejail dbus-run-session valgrind corepack':
    wrapper(),
  exec: wrapper('-a='),
  time: wrapper('-f= -o= --format= --output='),
  timeout: wrapper('-k= -s= --kill-after= --signal=', 1),
  'nice ionice': wrapper('-n= -c= --adjustment='),
  stdbuf: wrapper('-i= -o= -e='),
  'strace ltrace': wrapper('-e= -o= -p= -s='),
  'taskset chrt': wrapper('', 1),
  'xvfb-run': wrapper('-s= -n= --server-args='),
  'dotenv env-cmd': wrapper('-e= -f= -v= -c='),
  sshpass: wrapper('-p= -f='),
  screen: wrapper('-S= -t= -c='),
  'chroot nsenter unshare'(call) {
    const { operands } = new Options(call.args, '-t= --target=', true);
    const command = operands.slice(call.name === 'chroot' ? 1 : 0);
    return call.run(command.length > 0 ? command : ['sh']);
  },
  watch: (call) => call.script(new Options(call.args, '-n= --interval=', true).operands.join(' ')),
  'concurrently hyperfine'(call) {
    const spec =
      '-n= -c= -p= -w= -r= --names= --prefix= --prefix-colors= --warmup= --runs= --export-json= --export-markdown=';
    for (const command of new Options(call.args, spec).operands) call.script(command);
  },
  'flock script sg nix-shell': withCommandOption,
  tmux,
  'uv poetry pipenv pdm hatch rye pipx conda mamba micromamba pixi': wrapperAfter(
    'run',
    '-n= -p= --with= --python= --project= --name= --group= --extra=',
  ),
  'bundle asdf rbenv pyenv fnm': wrapperAfter('exec'),
  direnv: wrapperAfter('exec', '', 1),
  'docker podman nerdctl docker-compose': docker,
  'kubectl oc'(call) {
    const dashes = call.args.indexOf('--');
    return dashes < 0 ? readOperands(call) : inContainer(call, call.args.slice(dashes + 1));
  },
};
