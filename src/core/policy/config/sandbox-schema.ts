import * as v from 'valibot';
import { described, listOf, oneOf, section, text } from './fields.ts';
import { HOST_RULE_FORMS, NETWORK_MODES, parseHostRule } from './sandbox.ts';

const hostRule = v.pipe(
  text,
  v.check((value) => parseHostRule(value) !== null, `must be ${HOST_RULE_FORMS}`),
);

export const sandboxSchema = section({
  network: v.optional(described(oneOf(NETWORK_MODES), 'What a sandboxed command can connect to.')),
  allow_hosts: v.optional(
    described(listOf(hostRule, 200), 'Hosts that pass the proxy without a question. With no port: 80 and 443.'),
  ),
});
