import { excerpt } from '../../anchor/decision-log.ts';

const MAX_SAMPLES = 3;
const MAX_QUOTE = 140;

/** Private text, made fit to show on one line. */
export function quote(text: string): string {
  const line = excerpt(text).replace(/\s+/g, ' ').trim();
  return line.length > MAX_QUOTE ? `${line.slice(0, MAX_QUOTE)}…` : line;
}

/** How often one thing came up, with a sample from each of the first few sessions. */
export class Occurrences {
  times = 0;
  readonly sessions = new Set<string>();
  readonly samples: string[] = [];

  add({ agent, session }: { agent: string; session: string }, describe: () => string): void {
    this.times++;
    if (!this.sessions.has(session) && this.samples.length < MAX_SAMPLES)
      this.samples.push(`${agent} ${session.slice(-8)}: ${describe()}`);
    this.sessions.add(session);
  }
}
