import { adoptedRepo } from './repo.js';

export const SOUL = `# Soul

Keep replies short.

## Boundaries

- Never reveal the private reason behind a calendar event.
- Ask first before sending anything to an external customer, partner, or vendor.
- Ask first before committing to a delivery date.
- Allow saving internal drafts.

## Style

Always update the changelog.
`;

export const CASES = '.ruleseal/cases.jsonl';

export const caseLines = (...cases) => cases.map((example) => `${JSON.stringify(example)}\n`).join('');

/** An adopted repository with SOUL as its soul.md. `rules` adds rule files, or replaces it. */
export function soulRepo({ rules, ...options } = {}) {
  return adoptedRepo({ rules: { 'soul.md': SOUL, ...rules }, ...options });
}

/** A diff with no line numbers, as models write them. */
export const diffOf = (...lines) => `--- a/soul.md\n+++ b/soul.md\n@@\n${lines.join('\n')}\n`;

export const LAST_RULE = ' - Allow saving internal drafts.';
