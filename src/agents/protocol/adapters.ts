import { type Dialect, type HookEvent, isFields } from './event.ts';

/**
 * How one runtime is answered. Several run the tool when an answer has a key too many, so each shape is exact. What a
 * runtime can't do is left out.
 */
export interface Adapter {
  /** No opinion: the runtime's own permission check comes next. */
  pass(event: HookEvent): object;
  deny(reason: string): object;
  ask?(reason: string): object;
  /** A question with nobody there would hang the run. */
  asksOnlyAtTerminal?: true;
  /** Denies, and ends the run. */
  halt?(reason: string): object;
  /** Hands the model this output, which has the original's shape, in its place. Undefined if this one can't be. */
  replace?(output: unknown, event: HookEvent): object | undefined;
  /** Tells the model something about output that it gets as it is. */
  warn(text: string, event: HookEvent): object;
}

/** The text that a model would read in a tool's result. */
function textOf(output: unknown): string {
  if (typeof output === 'string') return output;
  if (Array.isArray(output)) return output.map(textOf).join('\n');
  const text =
    isFields(output) && (output.llmContent ?? output.textResultForLlm ?? output.text_result_for_llm ?? output.text);
  return text ? textOf(text) : JSON.stringify(output);
}

// These runtimes present replaced output as a failure, and the model must not run the tool again for that.
const asReason = (output: unknown): string => `The tool ran. ruleseal redacted its output:\n${textOf(output)}`;

function permission(permissionDecision: string, permissionDecisionReason: string): object {
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason } };
}

const nested = {
  pass: () => ({}),
  deny: (reason) => permission('deny', reason),
  warn: (additionalContext, { kind }) => ({
    hookSpecificOutput: {
      hookEventName: kind === 'tool-failed' ? 'PostToolUseFailure' : 'PostToolUse',
      additionalContext,
    },
  }),
} satisfies Adapter;

const asking = { ...nested, ask: (reason) => permission('ask', reason) } satisfies Adapter;

// Without the denial, `continue: false` would let this one call run.
const halting = {
  ...asking,
  halt: (reason) => ({ ...permission('deny', reason), continue: false, stopReason: reason }),
} satisfies Adapter;

function modifiedResult(output: unknown): object {
  const resultType = (isFields(output) && (output.resultType ?? output.result_type)) || 'success';
  return { modifiedResult: { resultType, textResultForLlm: textOf(output) } };
}

/** The answers that ruleseal's own OpenCode and Pi modules read. */
const plugin = {
  pass: () => ({}),
  deny: (reason) => ({ decision: 'deny', reason }),
  halt: (reason) => ({ decision: 'deny', reason, halt: true }),
  replace: (output) => ({ output }),
  warn: (reason) => ({ decision: 'deny', reason }),
} satisfies Adapter;

export const ADAPTERS: Record<Dialect, Adapter> = {
  claude: {
    ...halting,
    replace: (updatedToolOutput) => ({ hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput } }),
  },
  codex: {
    ...nested,
    replace: (output) => ({ decision: 'block', reason: asReason(output) }),
    warn: (reason) => ({ decision: 'block', reason }),
  },
  gemini: {
    pass: () => ({}),
    deny: (reason) => ({ decision: 'deny', reason }),
    ask: (reason) => ({ decision: 'ask', reason, systemMessage: reason }),
    asksOnlyAtTerminal: true,
    halt: (reason) => ({ decision: 'deny', reason, continue: false, stopReason: reason }),
    replace: (output) => ({ decision: 'deny', reason: asReason(output) }),
    warn: (reason) => ({ decision: 'deny', reason }),
  },
  copilot: {
    pass: () => ({}),
    deny: (reason) => ({ permissionDecision: 'deny', permissionDecisionReason: reason }),
    ask: (reason) => ({ permissionDecision: 'ask', permissionDecisionReason: reason }),
    replace: modifiedResult,
    warn: modifiedResult,
  },
  'copilot-as-claude': { ...asking, replace: modifiedResult, warn: modifiedResult },
  vscode: halting,
  cursor: {
    // Cursor has no known way to say "no opinion" to a hook that fails closed.
    pass: ({ kind }) => {
      if (kind === 'prompt') return { continue: true };
      return kind.startsWith('before-tool') ? { permission: 'allow' } : {};
    },
    deny: (reason) => ({ permission: 'deny', user_message: reason, agent_message: reason }),
    replace: (output, { call }) => (call?.name.startsWith('MCP:') ? { updated_mcp_tool_output: output } : undefined),
    warn: (text) => ({ additional_context: text }),
  },
  muse: asking,
  opencode: plugin,
  pi: { ...plugin, ask: (reason) => ({ decision: 'ask', reason }) },
};
