import { test } from 'vitest';
import { expectClientConfined } from './real-client.js';

test.each(['claude', 'pi', 'codex', 'gemini', 'copilot', 'opencode'])(
  'the real %s works in the sandbox, and its script cannot write a rule',
  expectClientConfined,
);
