const SIMPLE: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\', '"': '"', "'": "'" };

/** Reads the backslash escapes that printf and most languages share. */
export function unescaped(text: string): string {
  return text.replace(/\\(?:x([\da-f]{2})|u([\da-f]{4})|0?([0-7]{1,3})|(.))/gis, (whole, byte, unit, octal, other) => {
    if (other !== undefined) return SIMPLE[other] ?? whole;
    return String.fromCharCode(octal === undefined ? Number.parseInt(byte ?? unit, 16) : Number.parseInt(octal, 8));
  });
}
