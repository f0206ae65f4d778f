import { parse } from 'smol-toml';
import { messageOf, RulesealError } from '../../base/errors.ts';

const HEADER = '[mcp_servers.ruleseal]';
// The table and its sub-tables, each up to its last key, with the blank line above.
const TABLES =
  /(?:^\r?\n)?^\[mcp_servers\.ruleseal(?:\.[^\]\n]+)?\].*(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[^\s[#].*)*(?:\r?\n)?/gm;

function hasServer(path: string, text: string): boolean {
  try {
    const servers = parse(text.replace(/^\uFEFF/, '')).mcp_servers;
    return typeof servers === 'object' && 'ruleseal' in servers;
  } catch (error) {
    const [cause] = messageOf(error).split('\n');
    throw new RulesealError(
      'config',
      `${path} cannot take a ${HEADER} table: ${cause}.`,
      'Repair the file, and give each MCP server a table of its own. Then run this again.',
    );
  }
}

/** Codex's config with the MCP server's table at its end. One that has the table is left as it is. */
export function addTomlServer(path: string, content: string | null, [command, ...args]: readonly string[]): string {
  const text = content ?? '';
  if (hasServer(path, text)) return text;
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const gap = text === '' ? '' : eol.repeat(text.endsWith('\n') ? 1 : 2);
  const words = args.map((word) => JSON.stringify(word)).join(', ');
  const result = text + gap + [HEADER, `command = ${JSON.stringify(command)}`, `args = [${words}]`, ''].join(eol);
  hasServer(path, result);
  return result;
}

/** The config without that table; null if nothing else was in it. */
export function removeTomlServer(content: string): string | null {
  const rest = content.replace(TABLES, '');
  return rest === content || rest.trim() ? rest : null;
}
