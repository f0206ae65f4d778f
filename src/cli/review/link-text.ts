import type { ReviewLink } from '../../review/web/links.ts';

/** What to do about something that waits. The link itself follows, in the form that suits the output. */
export function linkLead({ proposal, link }: ReviewLink, command: string): string {
  const id = proposal?.slice(0, 8);
  if (!link) return `Proposal ${id} is signed. Anyone can apply it on the branch: ${command} review ${id} --apply`;
  return `Review and sign ${id ? `proposal ${id}` : 'this change'} with a passkey`;
}

/** A link stands alone on its line, so that a terminal or a log makes all of it clickable. */
export function linkLines(one: ReviewLink, command: string): string[] {
  return one.link ? [`  ${linkLead(one, command)}:`, `  ${one.link}`] : [`  ${linkLead(one, command)}`];
}
