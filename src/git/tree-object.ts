import { RulesealError } from '../base/errors.ts';
import { decodePath } from './names.ts';
import { type Entry, type Listing, MODE, type Tree } from './tree.ts';

// An entry is "<octal mode> <name>\0<binary id>". The keys are the lengths of an id in hex.
const ENTRY: Record<number, RegExp> = {
  40: /[0-7]{1,7} [^\0/]+\0.{20}/gsy,
  64: /[0-7]{1,7} [^\0/]+\0.{32}/gsy,
};

/** As git reads a mode: any that it doesn't know is a submodule. */
function canonicalMode(mode: number): string {
  const type = mode & 0o170000;
  if (type === 0o100000) return mode & 0o100 ? MODE.executable : MODE.file;
  if (type === 0o040000) return MODE.folder;
  return type === 0o120000 ? MODE.link : MODE.submodule;
}

/** Parses a tree object. One that git would not write, such as one with a name twice, is refused. */
export function parseTree(oid: string, bytes: Buffer, folder: (oid: string) => Tree): Listing {
  const idBytes = oid.length / 2;
  const raws = bytes.toString('latin1').match(ENTRY[oid.length] ?? /$^/) ?? [];
  const items = new Map<string, string>();
  let length = 0;
  raws.forEach((raw) => {
    const name = raw.slice(raw.indexOf(' ') + 1, -idBytes - 1);
    items.set(/[\x80-\xff]/.test(name) ? decodePath(Buffer.from(name, 'latin1')) : name, raw);
    length += raw.length;
  });
  if (length !== bytes.length || items.size !== raws.length || items.has('.') || items.has('..')) {
    throw new RulesealError('format', `Tree ${oid} is malformed: git would not have written it.`, 'Run `git fsck`.');
  }
  const decode = (raw: string): Entry => {
    const mode = canonicalMode(Number.parseInt(raw, 8));
    const id = Buffer.from(raw.slice(-idBytes), 'latin1').toString('hex');
    return mode === MODE.folder ? folder(id) : { mode, oid: id };
  };
  return { items, decode };
}
