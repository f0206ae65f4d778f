import { describeClient } from '../agents/client-suite.js';

for (const name of ['codex', 'gemini', 'copilot', 'opencode']) describeClient(name);
