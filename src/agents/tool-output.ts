import { redactSecrets } from '../secrets/redact.ts';
import { isFields } from './protocol/event.ts';

/** A tool's result in the same shape with its secrets replaced, and the names of the patterns that were found. */
export function redactOutput(original: unknown): { output: unknown; patterns: string[] } {
  const found = new Set<string>();
  const visit = (value: unknown): unknown => {
    if (typeof value === 'string') {
      const { text, patterns } = redactSecrets(value);
      for (const pattern of patterns) found.add(pattern);
      return text;
    }
    if (Array.isArray(value)) return value.map(visit);
    if (!isFields(value)) return value;
    // A chance match in an encoded picture is no secret, and replacing it would spoil the picture.
    const isPicture = /^image\//.test(String(value.mimeType ?? value.media_type ?? value.type));
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => [
        key,
        isPicture && /^(data|base64)$/.test(key) ? member : visit(member),
      ]),
    );
  };
  return { output: visit(original), patterns: [...found] };
}
