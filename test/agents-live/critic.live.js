import { test } from 'vitest';
import { CLIENTS } from '../../src/settings/backend-names.ts';
import { expectCriticThrough } from '../support/critic-client.js';

test.each(CLIENTS)('the real %s writes a patch for the critic, with no tool that writes', (name) =>
  expectCriticThrough(name),
);
