import * as v from 'valibot';
import { VERDICTS } from '../base/decision.ts';
import { RulesealError } from '../base/errors.ts';
import { parseStrictJson } from '../base/json.ts';
import { FILE_ACCESSES } from '../checks/check.ts';
import { MAX_REASON_CHARACTERS } from '../core/policy/limits.ts';

export const PROPOSAL_TYPE = 'ruleseal-proposal/1';
export const MAX_PROPOSAL_BYTES = 256 * 1024;

const time = v.pipe(
  v.string(),
  v.check((text) => /^\d{4}-/.test(text) && new Date(text).toJSON() === text),
);
const words = v.pipe(v.string(), v.maxLength(MAX_REASON_CHARACTERS));

const criticSchema = v.strictObject({
  spec: v.string(),
  miss: v.string(),
  diagnosis: v.string(),
  backend: v.string(),
  case: v.nullish(
    v.strictObject({ action: v.string(), recipient: v.optional(v.string()), expect: v.picklist(VERDICTS) }),
  ),
  call: v.optional(
    v.strictObject({
      verb: v.picklist(['run', ...FILE_ACCESSES]),
      subject: v.string(),
      text: v.optional(v.string()),
      branch: v.optional(v.string()),
      afterEdit: v.optional(v.boolean()),
      expect: v.optional(v.picklist(VERDICTS)),
    }),
  ),
});

const proposalSchema = v.strictObject({
  type: v.literal(PROPOSAL_TYPE),
  created: time,
  author: words,
  reason: words,
  critic: v.optional(criticSchema),
  rejected: v.optional(v.strictObject({ at: time, by: words, reason: words })),
});

/** What the critic says of its own patch. `review` checks it again. */
export type CriticClaim = v.InferOutput<typeof criticSchema>;

/** `proposal.json`. Anyone can write one, so nothing in it is more than a claim. */
export type ProposalRecord = v.InferOutput<typeof proposalSchema>;

/** Reads `proposal.json`. Anything that the format doesn't describe throws `format`. */
export function parseProposal(bytes: Uint8Array): ProposalRecord {
  const result = v.safeParse(proposalSchema, parseStrictJson(bytes));
  if (result.success) return result.output;
  const field = v.getDotPath(result.issues[0])?.slice(0, 40);
  throw new RulesealError(
    'format',
    field ? `its field "${field}" is missing, unknown or malformed` : 'it is no object',
  );
}

export function formatProposal(record: ProposalRecord): Buffer {
  const bytes = Buffer.from(`${JSON.stringify(record, null, 2)}\n`);
  if (bytes.length > MAX_PROPOSAL_BYTES)
    throw new RulesealError('limit', `A proposal's description may have at most ${MAX_PROPOSAL_BYTES} bytes.`);
  parseProposal(bytes);
  return bytes;
}

/** The reason, trimmed. Throws `usage` if it is empty or too long. */
export function checkReason(reason: string): string {
  const text = reason.trim();
  if (text && text.length <= MAX_REASON_CHARACTERS) return text;
  throw new RulesealError('usage', `A reason must have 1 to ${MAX_REASON_CHARACTERS} characters.`);
}
