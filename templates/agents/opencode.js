import { connect } from './guard.js';

// prettier-ignore
export const Ruleseal = async ({ client, directory }) => {
  const guard = connect('opencode');
  const turns = new Map();
  const about = ({ sessionID, tool, callID }, args) => ({
    session_id: sessionID,
    cwd: directory,
    turn: turns.get(sessionID),
    tool_name: tool,
    tool_input: args,
    tool_use_id: callID,
  });

  return {
    'chat.message': async (input) => {
      turns.set(input.sessionID, 0);
      await guard('UserPromptSubmit', about(input));
    },

    // This runs once for each request to the model, also for those that only name or shorten the session.
    'chat.params': async ({ sessionID, agent }) => {
      if (!['title', 'summary', 'compaction'].includes(agent)) turns.set(sessionID, (turns.get(sessionID) ?? 0) + 1);
    },

    'tool.execute.before': async (input, { args }) => {
      const { decision, reason, halt } = await guard('PreToolUse', about(input, args));
      if (halt) client.session.abort({ path: { id: input.sessionID } }).catch(() => {});
      if (decision) throw new Error(reason);
    },

    'tool.execute.after': async (input, result) => {
      const { decision, reason, output } = await guard('PostToolUse', {
        ...about(input, input.args),
        tool_response: result,
      });
      Object.assign(result, decision ? { output: reason, content: [{ type: 'text', text: reason }] } : output);
    },
  };
};
