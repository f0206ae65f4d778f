import { type CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { asTyped } from '../anchor/invocation.ts';
import { version } from '../base/bundle.ts';
import { messageOf, RulesealError } from '../base/errors.ts';
import { visibleLines } from '../base/text.ts';
import type { Tool } from './tool.ts';
import { TOOLS } from './tools.ts';

const INSTRUCTIONS =
  "This project's rules are signed by a person. Check an action, command or path before you act on it. Never edit a rule file: propose a change.";

async function answer(tool: Tool, input: unknown): Promise<CallToolResult> {
  try {
    const { text, data, refused = false } = await tool.call(input);
    return { content: [{ type: 'text', text }], structuredContent: { ...data }, isError: refused };
  } catch (error) {
    const next = error instanceof RulesealError && error.next ? asTyped(error.next) : undefined;
    const lines = [messageOf(error), next, tool.readOnly && 'The check did not run, so do not go ahead.'];
    return { content: [{ type: 'text', text: visibleLines(lines.filter(Boolean).join('\n')) }], isError: true };
  }
}

function makeServer(): McpServer {
  const server = new McpServer({ name: 'ruleseal', version }, { instructions: INSTRUCTIONS });
  for (const tool of TOOLS) {
    const annotations = {
      readOnlyHint: tool.readOnly,
      destructiveHint: false,
      idempotentHint: true,
      openWorldHint: false,
    };
    const config = { description: tool.description, inputSchema: toStandardJsonSchema(tool.input), annotations };
    server.registerTool(tool.name, config, (input) => answer(tool, input));
  }
  return server;
}

/** Serves the repository of the current folder on stdin and stdout. The process lives until stdin ends. */
export function serve(): void {
  serveStdio(makeServer, { onerror: (error) => process.stderr.write(`${visibleLines(error.message)}\n`) });
}
