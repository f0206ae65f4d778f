/** How to allow a finding that is no secret. `inlineAllow` is the policy's `secrets.inline_allow`. */
export function falseFindingAdvice(inlineAllow: boolean): string {
  const ignore = 'have its path approved under `secrets.ignore` in the ruleseal config.';
  return `If it is no secret, ${inlineAllow ? `put \`ruleseal:allow\` in a comment on its line, or ${ignore}` : ignore}`;
}
