import type { Decision } from '../base/decision.ts';
import type { GuardContext } from '../guard/context.ts';
import type { ToolUse } from './protocol/tools.ts';

/** One spelling for `mcp__srv__tool`, `mcp_srv_tool`, `srv-tool` and `srv_tool`, which runtimes use for one tool. */
function plain(name: string): string {
  return name
    .slice(0, 500)
    .toLowerCase()
    .replace(/[_:-]+/g, '_')
    .replace(/^mcp_(?!\*$)/, '');
}

/** Whether the text is the pattern, where `*` stands for anything. */
function fits(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = text.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const found = at < 0 ? -1 : text.indexOf(part, at);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0 && text.slice(at).endsWith(last);
}

function matches(entry: string, name: string): boolean {
  if (plain(entry) === 'mcp_*') return /^mcp[_:]/i.test(name);
  // Cursor leaves the server out.
  const [, server, tool] = /^mcp__(.+?)(?:__(.+))?$/.exec(entry) ?? [];
  if (name.startsWith('MCP:') && tool && !tool.includes('*') && plain(tool) === plain(name)) return true;
  // Where the name shows its server, `mcp__mail` is not `mcp__mail_archive`.
  const [, ownServer] = /^mcp__(.+?)__/.exec(name.slice(0, 500)) ?? [];
  if (server && !tool && ownServer && !server.includes('*')) return plain(server) === plain(ownServer);
  return fits(plain(server && !tool ? `${entry}__*` : entry), plain(name));
}

/** The rules about a tool as such, whatever it is given: `disallowed_tools`, `ask_tools` and `read_only`. */
export function judgeTool(name: string, use: ToolUse, { guardrails, policySource: source }: GuardContext): Decision[] {
  const names = [name, ...use.aliases];
  const listed = (entries: readonly string[] = []): string | undefined =>
    entries.find((entry) => names.some((candidate) => matches(entry, candidate)));
  const [denied, asked] = [listed(guardrails.disallowed_tools), listed(guardrails.ask_tools)];
  const reason = `it uses ${use.aliases.find((alias) => alias.startsWith('Skill(')) ?? name}`;
  const decisions: Decision[] = [];
  if (denied) {
    const next = 'Leave this step undone, and tell the user that it needs this tool.';
    decisions.push({ verdict: 'NEVER', rule: `disallowed_tools has ${denied}`, source, reason, next });
  }
  if (guardrails.read_only && use.changes) {
    const next = 'Describe the change to the user instead of making it.';
    decisions.push({ verdict: 'NEVER', rule: 'read_only allows no change', source, reason, next });
  }
  if (asked) {
    const rule = `ask_tools has ${asked}, which needs a person each time`;
    decisions.push({ verdict: 'ASK_FIRST', rule, source, reason, next: 'Ask the user to confirm this call.' });
  }
  return decisions;
}
