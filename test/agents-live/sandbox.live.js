import { test } from 'vitest';
import { expectClientConfined } from '../sandbox/real-client.js';

test.each(['codex', 'gemini', 'copilot', 'opencode'])(
  'the real %s works in the sandbox, and its script cannot write a rule',
  (name) => expectClientConfined(name),
);
