// "Run the tests in the container: `docker compose exec web pytest`" rules out the same tool on the host.

import { codeSpansOf, maskCode } from '../boundaries/bullet.ts';
import type { Draft, Surroundings } from './draft.ts';
import { escapeRegex } from './prose.ts';
import { anyOf, FIRM } from './vocabulary.ts';

const INSIDE = /\b(?:in|inside|within|through|via) (?:the |a )?(?:[\w-]+ )?(?:container|docker)\b/i;
const TOOL = anyOf('pytest rspec rails rake rubocop phpunit composer artisan mypy ruff jest vitest alembic');
const WRAPPED = new RegExp(String.raw`^([\w./-]+) (?:\S+ )*?(?:exec|run) (?:\S+ )+?(?:\S+/)?(${TOOL})(?: |$)`);

export function containerDrafts(sentence: string, { recommended }: Surroundings): Draft[] {
  const prose = maskCode(sentence);
  if (!INSIDE.test(prose) || !FIRM.test(prose) || /\b(?:if|when|not|never)\b/i.test(prose)) return [];
  return codeSpansOf(sentence).flatMap((span): Draft[] => {
    const [line, wrapper = '', tool = ''] = WRAPPED.exec(span) ?? [];
    // The file may itself run the tool on the host.
    if (!line || recommended.get(tool)?.some(([program]) => program !== wrapper)) return [];
    return [
      {
        strength: 'remind',
        command: [tool],
        // It starts a command of the line, with nothing but a runner of the host before it.
        line_regex: [
          String.raw`(?:^|&&|;)\s*(?:\w+=\S+ )*(?:bundle exec |(?:uv|poetry) run |python3? -m |npx )?(?:\S+/)?${escapeRegex(tool)}\b`,
        ],
        instead: `Use \`${span}\`.`,
        stops: [tool],
        passes: [line.trim()],
      },
    ];
  });
}
