import { gzipSync } from 'node:zlib';
import { FRAGMENT, type Job, MAX_JOB_BYTES } from './job.ts';

/** The longest link that is printed. Longer ones get cut by mail, chat and some browsers. */
export const MAX_LINK_CHARACTERS = 60_000;

function pack(page: string, json: string): string {
  return `${page}#${FRAGMENT.job}${gzipSync(json, { level: 9 }).toString('base64url')}`;
}

/** The link to a job on the page at `page`. A change that doesn't fit gets a link that says so, and what to do. */
export function linkTo(page: string, job: Job, limit = MAX_LINK_CHARACTERS): string {
  const json = JSON.stringify(job);
  const link = Buffer.byteLength(json) <= MAX_JOB_BYTES ? pack(page, json) : null;
  if (link && link.length <= limit) return link;
  return pack(
    page,
    JSON.stringify(job.kind === 'sign' ? { kind: 'too-large', claims: { ...job.claims, passkeys: [] } } : job),
  );
}
