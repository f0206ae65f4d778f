// What the review page is asked to do, and what it answers. Anyone can write a link, so the page trusts only the
// statement, and the contents that have the statement's hashes.
import * as v from 'valibot';
import { FORGES } from '../core/policy/config/review-page.ts';
import { RECORD_ID } from '../core/policy/layout.ts';

/** What a fragment starts with: a packed job, the token of a waiting command, or an answer on its way to that command. */
export const FRAGMENT = { job: 'v1.', token: 'token.', answer: 'answer.' } as const;

export const MAX_JOB_BYTES = 16 * 1024 * 1024;

const words = v.pipe(v.string(), v.maxLength(500));
const listOf = <Item extends v.GenericSchema>(item: Item) => v.pipe(v.array(item), v.maxLength(2000));
/** Each character is one byte. */
const bytes = v.string();

/** The loopback address of the command that waits for the answer. */
const terminal = v.optional(v.pipe(v.string(), v.regex(/^http:\/\/localhost:\d{1,5}$/)));

const claimsSchema = v.object({
  repository: v.optional(words),
  /** The repository's web address, and whose software serves it. */
  forge: v.optional(v.object({ kind: v.picklist(FORGES), url: v.pipe(words, v.regex(/^https?:\/\/[^\s?#@\\]+$/)) })),
  branch: v.optional(words),
  author: v.optional(words),
  /** The id of the proposal that holds the change, if the branch does not. */
  proposal: v.optional(v.pipe(v.string(), v.regex(RECORD_ID))),
  passkeys: listOf(v.object({ name: words, key: words })),
  signedBy: listOf(words),
  /** The signatures that are still missing. */
  needs: listOf(v.object({ more: v.number(), from: v.optional(listOf(words)) })),
  /** An earlier version of the change was signed. */
  hasMovedOn: v.boolean(),
});

export const jobSchema = v.variant('kind', [
  v.object({ kind: v.literal('sign'), statement: bytes, contents: listOf(bytes), claims: claimsSchema, terminal }),
  v.object({ kind: v.literal('too-large'), claims: claimsSchema }),
  v.object({ kind: v.literal('enrol'), name: words, project: v.optional(words), terminal }),
]);

export const answerSchema = v.variant('kind', [
  v.object({ kind: v.literal('signature'), file: v.string() }),
  v.object({ kind: v.literal('passkey'), key: words }),
  v.object({ kind: v.literal('declined') }),
]);

export type Claims = v.InferOutput<typeof claimsSchema>;
export type Job = v.InferOutput<typeof jobSchema>;
export type SignJob = Extract<Job, { kind: 'sign' }>;
export type Answer = v.InferOutput<typeof answerSchema>;

/** What a waiting command hands to its page. */
export interface Opening {
  job: Job;
  /** The same job on the team's published page, whose passkeys work only there. */
  published?: { link: string; isOnlyWay: boolean };
}

/** What a waiting command made of the answer. */
export interface Receipt {
  status: 'accepted' | 'moved-on' | 'refused';
  message: string;
}
