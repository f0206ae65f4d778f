import { type Call, programName } from '../call.ts';
import { Options } from '../options.ts';
import type { Program } from '../session.ts';
import { checkClientOptions } from './git-settings.ts';
import { readOperands } from './operands.ts';
import type { Programs } from './table.ts';

// Runners start a command with other tools, variables or output: `mise exec -- npm test`.

const GIT_SUBCOMMAND =
  /^(?:-[Cc]|--no-pager|push|commit(?:-tree)?|reset|restore|checkout|switch|clean|stash|config|rm|mv|apply|am|merge|pull|rebase|worktree|history|replay|ruleseal)$/;
const NEVER_A_SUBCOMMAND = /^(?:sudo|ruleseal|npx|xargs|chmod|curl|terraform|tofu|kubectl|psql|mysql)$/;
const COMMON_PROGRAM = /^(?:rm|cp|mv|tee|sed|dd|find|env|(?:ba|z|da)?sh|python|node|npm|pnpm|yarn|docker|helm|aws)$/;

/** Whether the argument at this index starts a command, as far as the words alone can tell. */
function startsCommand(args: readonly string[], at: number): boolean {
  const [name, before, next] = [programName(args[at] ?? ''), args[at - 1], args[at + 1]];
  if (next === undefined) return false;
  if (name === 'git') return GIT_SUBCOMMAND.test(next);
  if (before === '--') return NEVER_A_SUBCOMMAND.test(name) || COMMON_PROGRAM.test(name);
  if (before !== undefined && before !== 'run' && before !== 'exec') return false;
  return NEVER_A_SUBCOMMAND.test(name) || /^(?:rm -[rRf]+|(?:ba|z|da)?sh -\w*c)$/.test(`${name} ${next}`);
}

/**
 * A program with no model may be a runner too. So may the value of a wrapper's unknown option, which is taken for the
 * program: `N` in `xargs --new-option N git clean -f`.
 */
export function unknownProgram(call: Call): string | undefined {
  readOperands(call);
  const at = call.args.slice(0, 20).findIndex((_, index) => startsCommand(call.args, index));
  return at < 0 ? undefined : call.run(call.args.slice(at));
}

interface Runner {
  /** The words that come before the command, such as `run`. Without them, it always runs one. */
  verbs?: string;
  /** Its options that take a value. */
  values?: string;
  /** Its options that take a shell script. */
  scripts?: string;
  /** How many operands of its own come before the command. */
  skip?: number;
  /** The command runs on another machine, or in a container. */
  elsewhere?: boolean;
}

const list = (text: string): string[] => text.split(' ').filter(Boolean);

const runner =
  ({ verbs = '', values = '', scripts = '', skip = 0, elsewhere }: Runner): Program =>
  (call) => {
    const verbAt = call.args.slice(0, 8).findIndex((arg) => list(verbs).includes(arg));
    if (verbs && verbAt < 0) return readOperands(call);
    const spec = list(`${values} ${scripts} -C --cd --directory`).map((name) => `${name}=`);
    const launch = elsewhere ? { realm: 'container' as const } : {};
    // Options may follow each operand of its own, and tools such as `node@22` are not the command yet.
    let [words, own, there] = [call.args.slice(verbAt + 1), skip, call];
    for (;;) {
      const options = new Options(words, spec.join(' '), true);
      there = there.within({ cwd: options.value('-C', '--cd', '--directory') });
      const script = options.value(...list(scripts));
      if (script !== undefined) return there.script(script, launch);
      words = options.operands;
      const isOwn = own-- > 0 || /^[+\w:/.-]*[@#+]/.test(words[0] ?? '') || words[1] === '--';
      if (options.dashesAt === 0 || !isOwn || own < -20) return there.run(words, launch);
      words = words.slice(1);
    }
  };

/** rtk shortens the output of the program that it is given. A few of its subcommands are its own. */
function rtk(call: Call): string {
  const [name = '', ...rest] = new Options(call.args, '', true).operands;
  if (name === 'read' || name === 'smart' || name === 'json' || name === 'log') return call.run(['cat', ...rest]);
  if (!/^(?:proxy|run|err|test|summary)$/.test(name)) return call.run(name ? [name, ...rest] : []);
  const options = new Options(rest, '-c= --command= --shell=', true);
  // All but `proxy` join their arguments, and hand them to a shell.
  const joins = name !== 'proxy' || options.operands.length === 1;
  const script = options.value('-c', '--command') ?? (joins ? options.operands.join(' ') : undefined);
  return script === undefined ? call.run(options.operands) : call.script(script);
}

const onePassword = runner({ verbs: 'run', values: '--env-file --account --environment' });

export const RUNNERS: Programs = {
  rtk,
  'mise rtx': runner({ verbs: 'exec x', values: '-E -j --env --jobs', scripts: '-c --command' }),
  op(call) {
    const line = new Options(call.args, '--account=').operands.slice(0, 2).join(' ');
    if (/^(?:read|inject|document get)\b/.test(line) || (line === 'item get' && call.args.includes('--reveal')))
      call.read(`${call.files.home}/.config/op`);
    return onePassword(call);
  },
  'doppler infisical dotenvx teller bws railway varlock secretspec': runner({
    verbs: 'run',
    values: '-p -c -e -f -s --project --config --env --env-file --path --service --environment',
    scripts: '--command',
  }),
  'aws-vault chamber fnox': runner({ verbs: 'exec', values: '-d --duration --region', skip: 1 }),
  envchain: runner({ skip: 1 }),
  'devbox devenv flox': runner({ verbs: 'run shell activate', values: '-c -d -e --config --env' }),
  nix(call) {
    const at = call.args.findIndex((arg) => arg === '-c' || arg === '--command');
    return at < 0 ? readOperands(call) : call.run(call.args.slice(at + 1));
  },
  'volta proto': runner({ verbs: 'run exec', values: '--node --npm --pnpm --yarn --env' }),
  'rustup nvm': runner({ verbs: 'run exec', skip: 1 }),
  'opam stack cabal goenv nodenv jenv': runner({ verbs: 'exec', values: '--switch --scope' }),
  'pkgx xcrun arch gtime dotenv-run entr': runner({ values: '-sdk --sdk -arch' }),
  lerna(call) {
    checkClientOptions(call, call.args);
    return runner({ verbs: 'exec', values: '--scope' })(call);
  },
  repeat: runner({ skip: 1 }),
  'adb heroku multipass lxc incus limactl distrobox toolbox devcontainer': runner({
    verbs: 'shell exec run enter',
    elsewhere: true,
  }),
};
