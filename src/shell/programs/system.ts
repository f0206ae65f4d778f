import type { Call } from '../call.ts';
import { Options } from '../options.ts';
import { nameOperands } from './operands.ts';
import type { Programs } from './table.ts';

const asksForHelp = ({ args }: Call): boolean => args.some((arg) => /^(?:--help|--version|-V)$/.test(arg));
const devicesOf = ({ args }: Call): string[] =>
  args.filter((arg) => /^(?:\/dev\/(?!null|zero|shm\/)|disk\d)/.test(arg));

function powerOff(call: Call): void {
  if (!asksForHelp(call)) call.flag('kill-system', 'it shuts the machine down or restarts it');
}

/** A disk tool changes the device that it is given, unless one of these arguments makes it only look. */
const diskTool =
  (looks?: RegExp) =>
  (call: Call): void => {
    if (devicesOf(call).length > 0 && !call.args.some((arg) => looks?.test(arg)))
      call.flag('raw-disk', 'it rewrites a disk');
  };

function kill(call: Call): void {
  const [first = '', ...rest] = call.args;
  const named = first === '-s' || first === '-n' || first === '--signal';
  const signal = named ? rest.shift() : /^-[^-]/.test(first) ? first.slice(1) : undefined;
  if (signal === '0' || signal === 'l' || signal === 'L') return;
  const targets = signal === undefined ? call.args : rest;
  if (targets.some((target) => /^[-+]?0*1$/.test(target)))
    call.flag('kill-system', 'it signals init, or every process');
}

function killByName(call: Call): void {
  const args = call.args.filter((arg) => !/^-(?:[1-9]\d*|[A-Z]{3,})$/.test(arg));
  const options = new Options(args, '-u= -U= -P= -g= -G= -t= -s= -F= --signal= --user=');
  if (options.has('-0')) return;
  const everything =
    options.operands.length === 0 && options.has('-u', '-U', '--user') && !options.has('-P', '-g', '-t');
  const vital = options.operands.some((name) =>
    /^\^?(?:(?:\/s?bin\/)?(?:init|systemd|launchd)|\.[*+]?)?\$?$/.test(name),
  );
  if (everything || vital) call.flag('kill-system', 'it signals init, or every process');
}

export const SYSTEM_TOOLS: Programs = {
  'reboot halt poweroff killall5': powerOff,
  shutdown(call) {
    if (!call.args.some((arg) => /^(?:-c|--show|[-/]a|\/\?)$/.test(arg))) powerOff(call);
  },
  'init telinit'(call) {
    if (/^[016sS]$/.test(call.args[0] ?? '')) powerOff(call);
  },
  'systemctl loginctl launchctl'(call) {
    const [verb = '', unit = ''] = new Options(call.args, '-H= -M= -p= -t=').operands;
    const target = /^(?:start|isolate)$/.test(verb) ? (/^(\w+)\.target$/.exec(unit)?.[1] ?? '') : verb;
    if (/^(?:(?:soft-)?reboot|poweroff|halt|shutdown|kexec|rescue|emergency|suspend|hibernate)$/.test(target))
      powerOff(call);
  },
  kexec(call) {
    if (new Options(call.args).has('-e', '--exec')) powerOff(call);
  },
  osascript(call) {
    if (call.args.some((arg) => /"(?:System Events|Finder)" to (?:shut down|restart)/i.test(arg))) powerOff(call);
    const script = [...call.args, call.stdin ?? ''].join('\n');
    for (const [, command = ''] of script.matchAll(/\bdo (?:shell )?script\s+"((?:\\.|[^"\\])*)"/gi))
      call.script(command.replace(/\\(["\\])/g, '$1'));
  },
  kill,
  'pkill killall': killByName,
  'mkfs newfs mke2fs mkswap mkdosfs mkntfs'(call) {
    // An image file is formatted in many an ordinary build.
    const onImage = devicesOf(call).length === 0 && call.args.some((arg) => /\.(?:img|raw|iso|bin|ext\d)$/.test(arg));
    if (call.args.length > 0 && !onImage && !asksForHelp(call)) call.flag('raw-disk', 'it formats a disk');
  },
  'fdisk sfdisk cfdisk gdisk': diskTool(/^(?:-l\w*|--list|-d|--dump|-J|--json|-s)$/),
  sgdisk: diskTool(/^(?:-p|--print|-v|-i)$/),
  parted: diskTool(/^(?:-l|--list|print)$/),
  'blkdiscard pvcreate pvremove lvremove': diskTool(),
  wipefs(call) {
    const options = new Options(call.args);
    if (options.has('-a', '--all', '-o', '--offset') && !options.has('-n', '--no-act')) diskTool()(call);
  },
  'diskutil cryptsetup nvme hdparm badblocks mdadm'(call) {
    const destroys =
      /^(?:(?:erase|zero|random|secureErase|partition|reformat|luksFormat|luksErase|format|sanitize|--security-erase|--zero-superblock|--create).*|-[a-z]*w[a-z]*)$/;
    if (call.args.some((arg) => destroys.test(arg))) diskTool()(call);
  },
  'lsblk blkid smartctl mount umount findmnt': (call) => nameOperands(call),
  'visudo vipw vigr'(call) {
    if (!new Options(call.args, '-f=').has('-c', '--check') && !asksForHelp(call))
      call.flag('root-shell', 'it edits who can become root');
  },
  'usermod useradd adduser gpasswd'(call) {
    if (call.args.some((arg) => /(?:^|,)(?:sudo|wheel|admin)(?:,|$)/.test(arg)))
      call.flag('root-shell', 'it lets a user become root');
  },
  passwd(call) {
    if (call.args.includes('root') && !call.args.includes('-S')) call.flag('root-shell', "it changes root's password");
  },
  security(call) {
    const reveals =
      call.args[0] === 'dump-keychain' ||
      (/^find-.*password$/.test(call.args[0] ?? '') && call.args.some((arg) => /^-\w?[wg]\w?$/.test(arg)));
    if (reveals) call.read(`${call.files.home}/Library/Keychains`);
  },
};
