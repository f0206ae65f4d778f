import { posix } from 'node:path';
import { slashed } from '../../base/platform.ts';
import type { Call } from '../call.ts';
import { ENCODED, isGlob, isKnown, REMOTE, UNKNOWN } from '../marks.ts';
import { splitCommandLine } from '../windows/command-line.ts';
import { replaced } from './operators.ts';
import { derived, type Host, isBlock, isKnownValue, textOf, textsOf, type Value } from './values.ts';

/** `target` is the object, and is empty for a static method. Each argument is one text. */
// biome-ignore lint/suspicious/noConfusingVoidType: most effects have no result
type Effect = (call: Call, args: string[], target: string[]) => Value | undefined | void;

const FOLDERS: Record<string, string> = {
  userprofile: 'env:userprofile',
  applicationdata: 'env:appdata',
  localapplicationdata: 'env:localappdata',
  windows: 'env:systemroot',
};

const transfer =
  (moves: boolean): Effect =>
  (call, args, target) => {
    const [source = '', destination] = [...target.slice(0, 1), ...args];
    if (moves) call.remove(source, true);
    call.write(destination, moves ? UNKNOWN : call.read(source));
  };

const write: Effect = (call, [path, text = UNKNOWN]) => call.write(path, text);
const read: Effect = (call, [path = '']) => [call.read(path)];

/** By `type.method`, or by `.method` for any object. Names are in lower case, and a type has no namespace. */
const EFFECTS: ReadonlyArray<[RegExp, Effect]> = [
  [/^file\.write/, write],
  [/^file\.append/, (call, [path, text = UNKNOWN]) => call.write(path, text, true)],
  [
    /^(?:file\.(?:create\w*|openwrite|set\w+)|streamwriter\.new|\.save(?:tofile)?)$/,
    (call, [path]) => call.write(path),
  ],
  [
    /^(?:file\.open|filestream\.new)$/,
    (call, args) => (/^Read$/i.test(args[2] ?? '') ? read : write)(call, args.slice(0, 1), []),
  ],
  [/^(?:file\.(?:read\w+|openread|opentext)|streamreader\.new)$/, read],
  [/^(?:file|filesystem)\.delete(?:file)?$|^\.deletefile$/, (call, [path = '']) => call.remove(path, false)],
  [/^directory\.delete$|\.delete(?:directory|folder)$/, (call, [path = '']) => call.erase(path)],
  [
    /^\.delete$/,
    (call, [recursive], target) =>
      target.forEach((path) => void (recursive ? call.erase(path) : call.remove(path, false))),
  ],
  [/^(?:file\.(?:move|replace)|directory\.move|\.moveto)$/, transfer(true)],
  [/^(?:file\.copy|\.copyto)$/, transfer(false)],
  [/^directory\.createdirectory$/, (call, [path = '']) => call.makeFolder(path)],
  [/^zipfile\.extracttodirectory$/, (call, [, path]) => call.touch('write', path)],
  [/^\.(?:download(?:string|data)\w*|get(?:string|bytearray)async)$/, () => [REMOTE]],
  [/^\.downloadfile/, (call, [, path]) => call.write(path, REMOTE)],
  [/^\.uploadfile/, (call, args) => read(call, args.slice(-1), [])],
  [/^process\.start$/, (call, [program = '', line = '']) => void call.run([program, ...splitCommandLine(line)])],
];

/** Base64 is decoded here, so `GetString` has only the zero bytes of UTF-16 left to drop. */
function decoded(text: string): string {
  if (isKnown(text)) return Buffer.from(text, 'base64').toString('latin1').replaceAll('\0', '');
  return text.includes(REMOTE) ? REMOTE : ENCODED;
}

function computed(host: Host, method: string, target: Value, args: Value[]): Value | undefined {
  const texts = args.map((arg) => textOf(arg));
  const [first = '', second = ''] = texts;
  switch (method) {
    case 'path.combine':
    case 'path.join':
      return [texts.join('/')];
    case 'path.gettemppath':
      return [`${textOf(host.get('env:temp'))}/`];
    case 'path.gettempfilename':
      return [`${textOf(host.get('env:temp'))}/${UNKNOWN}`];
    case 'path.getfullpath':
    case 'fileinfo.new':
    case 'directoryinfo.new':
    case '.getstring':
      return [first];
    case 'environment.getfolderpath':
      return host.get(FOLDERS[first.toLowerCase()] ?? '');
    case 'environment.getenvironmentvariable':
      return host.get(`env:${first.toLowerCase()}`);
    case 'environment.setenvironmentvariable':
      host.set(`env:${first.toLowerCase()}`, [second]);
      return [];
    case 'convert.frombase64string':
      return [decoded(first)];
    case 'string.join':
      return [textOf(args.slice(1).flat(), first)];
    case 'string.concat':
      return [texts.join('')];
    case '.replace':
      return replaced(target, first, second, false);
    case '.trim':
    case '.trimend':
    case '.tostring':
    case '.tolower':
    case '.getnewclosure':
      return target;
    case '.foreach':
    case '.where':
      return args
        .flat()
        .filter(isBlock)
        .flatMap((block) => host.runBlock(block, target));
    case '.invoke':
      return target.filter(isBlock).flatMap((block) => host.runBlock(block));
    default:
      return undefined;
  }
}

/** Judges a method call, and returns what is known of its result. `type` is empty for an object's method. */
export function callMethod(host: Host, type: string, name: string, target: Value, args: Value[]): Value {
  const method = `${type.slice(type.lastIndexOf('.') + 1)}.${name}`;
  const texts = args.map((arg) => textOf(arg, '\n'));
  const words = [type ? `[${type}]::${name}` : `.${name}`, ...texts];
  if (/^(?:scriptblock\.create|\.(?:invokescript|addscript))$/.test(method))
    return host.perform(words, (call) => host.runText(call, texts[0] ?? ''));
  const effect = EFFECTS.find(([pattern]) => pattern.test(method))?.[1];
  if (effect) return host.perform(words, (call) => effect(call, texts, textsOf(target)) ?? []);
  const result = computed(host, method, target, args);
  if (result) return result;
  // An unknown static method can do anything, so under default-deny it needs an entry as a command does.
  if (type && !/^(?:math|string|regex|datetime|guid|path|console|u?int\d*)\./.test(method))
    host.perform(words, () => []);
  for (const block of args.flat().filter(isBlock)) host.runBlock(block);
  const isRewritten = !type && target.length > 0 && isKnownValue(target) && /^(?:substring|remove|insert)$/.test(name);
  return isRewritten ? [ENCODED] : derived(target, ...args);
}

/** What is known of a property. A file object stands as its path. */
export function propertyOf(target: Value, name: string): Value {
  return target.flatMap((item): Value => {
    if (item instanceof Map) return item.get(name) ?? [UNKNOWN];
    if (isBlock(item)) return [UNKNOWN];
    if (/^(?:fullname|path|pspath|providerpath|source|content|current\w+hosts?)$/.test(name)) return [item];
    const path = slashed(item);
    if (name === 'name' && isKnown(path) && !isGlob(path)) return [posix.basename(path)];
    return /^(?:directory(?:name)?|parent)$/.test(name) && isKnown(path) ? [posix.dirname(path)] : derived([item]);
  });
}
