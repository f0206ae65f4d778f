import { test } from 'vitest';
import { expectClientConfined } from './real-client.js';

test.each(['claude', 'pi'])('the real %s works in the sandbox, and its script cannot write a rule', (name) =>
  expectClientConfined(name),
);
