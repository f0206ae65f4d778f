// A classic BPF program for seccomp, which closes what mounts cannot:
// - typing into the terminal, whose input the person's shell would run once the command has ended;
// - new user namespaces, in which a process could drop the mounts that pin rule files in place;
// - the kernel's keyrings, which hold credentials.
import { SandboxError } from './failure.ts';

/** One system call convention: its AUDIT_ARCH value, and its numbers for the calls that matter. */
interface Convention {
  arch: number;
  ioctl: number;
  clone: number;
  unshare: number;
  keyring: number[];
}

const CONVENTIONS: Partial<Record<string, Convention[]>> = {
  x64: [
    { arch: 0xc000003e, ioctl: 16, clone: 56, unshare: 272, keyring: [248, 249, 250] },
    { arch: 0x40000003, ioctl: 54, clone: 120, unshare: 310, keyring: [286, 287, 288] },
  ],
  arm64: [{ arch: 0xc00000b7, ioctl: 29, clone: 220, unshare: 97, keyring: [217, 218, 219] }],
};

const CLONE3 = 435;
const X32_CALLS = 0x40000000;
const CLONE_NEWUSER = 0x10000000;
const TIOCSTI = 0x5412;
const TIOCLINUX = 0x541c;

/** Offsets in `struct seccomp_data`. An argument's low half comes first, and is all that these calls read. */
const FIELD = { call: 0, arch: 4, first: 16, second: 24 };
const TEST = { equals: 0x15, atLeast: 0x35, hasBit: 0x45 };

type Instruction = [code: number, skipIfTrue: number, skipIfFalse: number, operand: number];

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const answer = (action: number): Instruction => [0x06, 0, 0, action];
const ALLOW = answer(0x7fff0000);
const EPERM = answer(0x00050001);
const ENOSYS = answer(0x00050026);

function when(test: number, operand: number, ...body: Instruction[]): Instruction[] {
  return [[test, 0, body.length, operand], ...body];
}

function rulesFor({ arch, ioctl, clone, unshare, keyring }: Convention): Instruction[] {
  const noUserNamespace = [load(FIELD.first), ...when(TEST.hasBit, CLONE_NEWUSER, EPERM), ALLOW];
  const noTyping = [load(FIELD.second), ...[TIOCSTI, TIOCLINUX].flatMap((id) => when(TEST.equals, id, EPERM)), ALLOW];
  return when(
    TEST.equals,
    arch,
    load(FIELD.call),
    ...when(TEST.atLeast, X32_CALLS, ENOSYS),
    ...when(TEST.equals, ioctl, ...noTyping),
    ...[clone, unshare].flatMap((call) => when(TEST.equals, call, ...noUserNamespace)),
    // A filter cannot read clone3's flags. On this answer, C libraries fall back to clone.
    ...[CLONE3, ...keyring].flatMap((call) => when(TEST.equals, call, ENOSYS)),
    ALLOW,
  );
}

/** The filter for a platform, as bubblewrap reads it. Throws where there is no sandbox. */
export function seccompFilter(platform: string = process.platform, arch: string = process.arch): Buffer {
  const conventions = platform === 'linux' ? CONVENTIONS[arch] : undefined;
  if (!conventions) {
    throw new SandboxError(
      'unsupported-platform',
      `There is no sandbox for ${platform} on ${arch}: it needs Linux on x64 or arm64.`,
      platform === 'darwin'
        ? "Use the agent's own sandbox (Claude Code: /sandbox; Codex: --sandbox workspace-write; Gemini CLI: --sandbox), or a Linux virtual machine. The hooks and the tool guard need neither."
        : 'Run it in a Linux virtual machine, or under WSL 2.',
    );
  }
  const program = [load(FIELD.arch), ...conventions.flatMap(rulesFor), ENOSYS];
  const bytes = Buffer.alloc(program.length * 8);
  program.forEach(([code, skipIfTrue, skipIfFalse, operand], index) => {
    bytes.writeUInt16LE(code, index * 8);
    bytes.set([skipIfTrue, skipIfFalse], index * 8 + 2);
    bytes.writeUInt32LE(operand, index * 8 + 4);
  });
  return bytes;
}
