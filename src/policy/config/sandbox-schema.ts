import * as v from 'valibot';
import { described, listOf, oneOf, section, text } from './fields.ts';
import { NETWORK_MODES } from './sandbox.ts';

export const sandboxSchema = section({
  network: v.optional(described(oneOf(NETWORK_MODES), 'What a sandboxed command can connect to.')),
  allow_hosts: v.optional(described(listOf(text, 200), 'Hosts that pass the proxy without a question.')),
});
