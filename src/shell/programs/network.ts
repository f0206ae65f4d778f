import { posix } from 'node:path';
import type { Call } from '../call.ts';
import { REMOTE, UNKNOWN } from '../marks.ts';
import { Options } from '../options.ts';
import { landings, place, readWhole } from './copies.ts';
import { nameOperands, readOperands } from './operands.ts';
import type { Programs } from './table.ts';

const fileNameOf = (url: string): string => posix.basename(url.replace(/[?#\uE005].*/s, ''));
const isElsewhere = (word: string): boolean => /^[^/]+:/.test(word);

/** Saves a download. Returns what goes to standard output. */
function save(call: Call, files: readonly string[], folder = '.'): string {
  const toStdout = (file: string): boolean => file === '-' || file === '/dev/stdout';
  const saved = files.filter((file) => !toStdout(file));
  for (const file of saved) call.within({ cwd: folder }).write(file, REMOTE);
  if (saved.some((file) => file !== '/dev/null')) call.escalations.push('-o');
  return files.length === 0 || files.some(toStdout) ? REMOTE : UNKNOWN;
}

const CURL_OPTIONS = `-o= -d= -F= -T= -H= -X= -u= -A= -b= -c= -D= -e= -E= -K= -m= -w= -x= -r= -C= --output= --output-dir= --data=
  --data-binary= --data-raw= --data-urlencode= --json= --form= --upload-file= --header= --request= --user= --cookie-jar=
  --dump-header= --config= --max-time= --retry= --write-out= --proto= --remote-name --key= --cert= --cacert=`;

function curl(call: Call): string {
  const options = new Options(call.args, CURL_OPTIONS);
  const sent = options.values(
    '-d',
    '-F',
    '-H',
    '--data',
    '--data-binary',
    '--data-urlencode',
    '--json',
    '--form',
    '--header',
  );
  const uploads = sent.flatMap((value) => /^(?:[\w.-]*=?[@<])([^;]+)/.exec(value)?.[1] ?? []);
  const local = options.operands.flatMap((url) => /^file:\/\/(.+)/.exec(url)?.[1] ?? []);
  for (const file of [...uploads, ...local, ...options.values('-T', '--upload-file')]) call.read(file);
  for (const file of options.values('-c', '-D', '--cookie-jar', '--dump-header')) call.write(file);
  const named = options.has('-O', '--remote-name') ? options.operands.map(fileNameOf) : [];
  return save(call, [...options.values('-o', '--output'), ...named], options.value('--output-dir'));
}

function wget(call: Call): string {
  const spec = '-O= -P= -o= -i= -t= -T= -U= --output-document= --directory-prefix= --post-file= --body-file= --header=';
  const options = new Options(call.args, spec);
  for (const file of options.values('--post-file', '--body-file', '-i')) call.read(file);
  if (options.has('--spider')) return UNKNOWN;
  const file = options.value('-O', '--output-document');
  return file
    ? save(call, [file])
    : save(call, options.operands.map(fileNameOf), options.value('-P', '--directory-prefix'));
}

function remoteCopy(call: Call): void {
  const spec =
    call.name === 'scp'
      ? '-i= -P= -o= -F= -J= -l= -c='
      : '-e= -f= --rsh= --exclude= --include= --filter= --exclude-from= --dry-run';
  const options = new Options(call.args, spec);
  const sources = [...options.operands];
  const destination = sources.pop();
  if (destination === undefined || sources.length === 0 || options.has('-n', '--dry-run')) return;
  for (const source of sources.filter((word) => !isElsewhere(word))) {
    readWhole(call, source);
    if (options.has('--remove-source-files')) call.remove(source, true);
  }
  if (isElsewhere(destination)) return;
  // With a slash at its end, a source stands for what is in it.
  const named = sources.map((source) => source.replace(/^[^/]+:/, `/${UNKNOWN}/`).replace(/\/$/, '/.'));
  for (const [source, target] of landings(call, named, destination, false)) {
    if (options.given.some(([name]) => name.startsWith('--del'))) call.erase(target);
    place(call, source, target, options.has('--ignore-existing'));
  }
}

export const NETWORK_TOOLS: Programs = {
  curl,
  'wget wget2': wget,
  'http https xh curlie fetch aria2c lynx w3m lwp-request get'(call) {
    readOperands(call);
    return REMOTE;
  },
  'nc ncat netcat socat telnet'(call) {
    if (call.args.some((arg) => /^(?:-[a-z]*e|--(?:sh-)?exec)$|^(?:exec|system):.*sh\b/i.test(arg))) {
      call.flag('remote-code', 'it hands a shell to a network connection');
    }
    return REMOTE;
  },
  gh(call) {
    const [group, action] = call.args;
    if (group === 'repo' && action === 'sync' && call.args.includes('--force'))
      call.flag('force-push', 'it overwrites a branch');
    if (group === 'api' && call.args.includes('force=true') && call.args.some((arg) => arg.includes('/git/refs/'))) {
      call.flag('force-push', 'it overwrites a branch');
    }
    const options = new Options(call.args, '-F= -b= -t= -f= -q= --body= --title= --body-file= --input= --jq=');
    const files = group === 'gist' || action === 'upload' ? options.operands.slice(2) : [];
    for (const file of [...files, ...options.values('--body-file', '--input')]) call.read(file);
    return group === 'api' || group === 'gist' ? REMOTE : UNKNOWN;
  },
  ssh(call) {
    const spec = '-b= -c= -D= -E= -e= -F= -I= -i= -J= -L= -l= -m= -O= -o= -p= -R= -S= -W= -w=';
    const afterHost = new Options(call.args, spec, true).operands.slice(1);
    const command = new Options(afterHost, spec, true).operands.join(' ');
    call.script(command || (call.stdin ?? ''), {
      realm: 'remote',
      cwd: `/${UNKNOWN}`,
      stdin: command ? call.stdin : null,
    });
    return REMOTE;
  },
  'aws gsutil gcloud az rclone'(call) {
    const line = call.args.slice(0, 10).join(' ');
    const store = `${call.files.home}/.aws/credentials`;
    if (/^configure set \S*(?:access_key|session_token)/.test(line)) call.write(store);
    if (/^configure (?:get \S*(?:secret|token)|export-credentials)/.test(line)) call.read(store);
    readOperands(call);
    return call.args.some((arg) => /^(?:s3|gs):\/\//.test(arg)) ? REMOTE : UNKNOWN;
  },
  'scp rsync': remoteCopy,
  'ssh-keygen'(call) {
    const options = new Options(call.args, '-f= -t= -b= -C= -N= -P= -Y= -n= -I= -s= -F= -R= -E=');
    const key = options.value('-f');
    if (options.value('-Y') === 'sign') {
      if (options.value('-n') === 'ruleseal') call.flag('approver-only', 'it signs an approval');
      call.touch('read', key);
    } else if (!options.has('-l', '-y', '-F', '-Y', '-e', '-L', '-Q', '-B', '-R', '--help')) {
      call.write(key ?? `${call.files.home}/.ssh/id_${options.value('-t') ?? 'ed25519'}`);
    }
  },
  'ssh-add'(call) {
    // On macOS these load keys with the passphrases in the keychain, so nobody has to type one.
    if (call.args.some((arg) => /^(?:--apple-(?:load|use)-keychain|-A)$/.test(arg)))
      call.read(`${call.files.home}/Library/Keychains`);
    nameOperands(call);
  },
  'gpg gpg2'(call) {
    if (call.args.some((arg) => arg.startsWith('--export-secret')))
      call.read(`${call.files.home}/.gnupg/private-keys-v1.d`);
    readOperands(call);
  },
};
