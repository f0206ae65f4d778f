// The files of this folder stand in for Node's modules, so that the page runs the same code as the terminal.
import { Buffer } from 'buffer/index.js';

export { Buffer };

export function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}
