import { connect } from './guard.js';

// prettier-ignore
export default function ruleseal(pi) {
  const guard = connect('pi');
  let turn = 0;
  const about = (context, event = {}) => ({
    session_id: context.sessionManager.getSessionId(),
    cwd: context.cwd,
    interactive: context.hasUI,
    turn,
    tool_name: event.toolName,
    tool_input: event.input,
    tool_use_id: event.toolCallId,
  });

  pi.on('input', async (event, context) => {
    if (event.source === 'extension') return;
    turn = 0;
    await guard('UserPromptSubmit', about(context));
  });

  pi.on('turn_start', () => {
    turn++;
  });

  pi.on('tool_call', async (event, context) => {
    const { decision, reason, halt } = await guard('PreToolUse', about(context, event));
    if (!decision) return undefined;
    if (decision === 'ask' && context.hasUI && (await context.ui.confirm('Allow this once?', reason))) return undefined;
    return { block: true, reason, terminate: halt === true };
  });

  pi.on('tool_result', async (event, context) => {
    const { content, details, structuredContent } = event;
    const result = { content, details, structuredContent };
    const { decision, reason, output } = await guard('PostToolUse', {
      ...about(context, event),
      tool_response: result,
    });
    return decision ? { content: [{ type: 'text', text: reason }], details: {} } : output;
  });
}
