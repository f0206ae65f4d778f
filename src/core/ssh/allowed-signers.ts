import { messageOf, RulesealError } from '../../base/errors.ts';
import { decodeText, visible } from '../../base/text.ts';
import { SIGNERS_PATH } from '../policy/layout.ts';
import { formatPublicKey, type PublicKey, parsePublicKey } from './public-key.ts';
import { malformed, NAMESPACE } from './wire.ts';

/** One line of `allowed_signers`. A person with several keys has several. */
export interface Approver {
  name: string;
  key: PublicKey;
  line: number;
}

const KEY_START = /^(?:ssh|ecdsa|sk)-\S+\s+AAAA/;
const LINE = /^(?:"([^"]*)"|(\S+))\s*(.*)$/s;
const OPTIONS = /^((?:"[^"]*"|[^\s"])+)\s*(.*)$/s;

/** Two names that differ only in case or normal form are one person. */
export function personOf(name: string): string {
  return name.normalize('NFKC').toLowerCase();
}

/** Throws `format` unless the name can stand in `allowed_signers`. */
export function checkApproverName(name: string): void {
  if (/[“”‘’]/.test(name)) throw malformed('the name has curly quotes: use none, or straight ones (")');
  if (/[*?!,]/.test(name))
    throw malformed('patterns and lists of names are not supported: write one literal name on each line');
  if (name.trim() !== name || !/^[^"#][^"]{0,199}$/.test(name) || visible(name) !== name) {
    throw malformed('a name must have 1 to 200 visible characters, with no quotes, and no # first');
  }
}

function checkOptions(options: string): void {
  if (/cert-authority/i.test(options)) throw malformed('certificate authorities are not supported: list each key');
  if (/valid-(after|before)/i.test(options))
    throw malformed('validity dates are not supported: remove a key when it ends');
  if (/[“”]/.test(options)) throw malformed('the option has curly quotes: use straight ones (")');
  const namespaces = /^namespaces="([^"]*)"$/i.exec(options)?.[1];
  if (namespaces === undefined) throw malformed(`expected a key type or namespaces="${NAMESPACE}" after the name`);
  if (/[*?!]/.test(namespaces) || !namespaces.split(',').includes(NAMESPACE)) {
    throw malformed(`namespaces must list "${NAMESPACE}", with no patterns`);
  }
}

function parseLine(text: string): Omit<Approver, 'line'> {
  if (text.startsWith('-----')) parsePublicKey(text);
  if (KEY_START.test(text)) throw malformed("the approver's name is missing before the key");
  const [, quoted, bare, rest = ''] = LINE.exec(text) ?? [];
  const name = quoted ?? bare ?? '';
  checkApproverName(name);
  if (/^(?:ssh|ecdsa|sk)-/i.test(rest)) return { name, key: parsePublicKey(rest) };
  const [, options = '', key = ''] = OPTIONS.exec(rest) ?? [];
  checkOptions(options);
  return { name, key: parsePublicKey(key) };
}

/** Reads `allowed_signers`. A line that OpenSSH would read in a way that ruleseal doesn't is an error. */
export function parseSigners(bytes: Uint8Array, file: string = SIGNERS_PATH): Approver[] {
  return decodeText(bytes, file)
    .split('\n')
    .flatMap((raw, index) => {
      const text = raw.trim();
      if (text === '' || text.startsWith('#')) return [];
      try {
        return [{ ...parseLine(text), line: index + 1 }];
      } catch (error) {
        throw new RulesealError(
          'config',
          `${file}:${index + 1}: ${messageOf(error)}`,
          'Each line is: NAME KEY-TYPE KEY.',
        );
      }
    });
}

/** A line for `allowed_signers`, with its line break. */
export function formatSigner(name: string, key: PublicKey): string {
  return `${/\s/.test(name) ? `"${name}"` : name} namespaces="${NAMESPACE}" ${formatPublicKey(key)}\n`;
}

/** The name of the file that holds this approver's signature. It is only a label: the key says who signed. */
export function signatureFileName(name: string): string {
  return `${name
    .replace(/[^\w.@+-]/g, '_')
    .replace(/^[^A-Za-z0-9]/, 'x')
    .slice(0, 200)}.sig`;
}
