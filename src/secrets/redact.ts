import { RulesealError } from '../base/errors.ts';
import { secretMatches } from './matches.ts';
import { PATTERNS, PRIVATE_KEY } from './patterns.ts';
import { endOfKey } from './private-key.ts';

export interface Redaction {
  text: string;
  /** The names of the patterns that were found, each once. */
  patterns: string[];
}

/** Replaces each secret with `[redacted:<pattern>]`, and a private key as a whole. No inline allow excuses one. */
export function redactSecrets(text: string): Redaction {
  if (typeof text !== 'string') throw new RulesealError('usage', 'Only text can be redacted.');
  const patterns = new Set<string>();
  let redacted = '';
  let done = 0;
  for (const { pattern, start, end } of [...secretMatches(text)].sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (end <= done) continue;
    patterns.add(pattern);
    redacted += `${text.slice(done, start)}[redacted:${pattern}]`;
    done = pattern === PRIVATE_KEY ? endOfKey(text, end) : end;
  }
  return { text: redacted + text.slice(done), patterns: [...patterns] };
}

/** The masks in a text that `redactSecrets` could have made. Prose such as `[redacted:name]` has none. */
export function masksIn(text: string): string[] {
  if (!text.includes('[redacted:')) return [];
  return PATTERNS.map(({ name }) => `[redacted:${name}]`).filter((mask) => text.includes(mask));
}
