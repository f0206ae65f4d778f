import { RulesealError } from './errors.ts';

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"\s*(:?)/g;

function countKeys(root: unknown): number {
  let total = 0;
  for (const open = [root]; open.length > 0; ) {
    const value = open.pop();
    if (typeof value !== 'object' || value === null) continue;
    const children = Object.values(value);
    if (!Array.isArray(value)) total += children.length;
    for (const child of children) open.push(child);
  }
  return total;
}

/** Parses JSON that every parser reads alike: UTF-8 with no BOM, and no key twice. Anything else throws `format`. */
export function parseStrictJson(bytes: Uint8Array): unknown {
  let text: string;
  let value: unknown;
  try {
    text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
    value = JSON.parse(text);
  } catch {
    throw new RulesealError('format', 'it is not valid UTF-8 JSON');
  }
  let written = 0;
  for (const [, colon] of text.matchAll(STRING)) if (colon) written++;
  if (written !== countKeys(value)) throw new RulesealError('format', 'it has a duplicate key');
  return value;
}
