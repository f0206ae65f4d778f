import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { asTyped, invocation } from '../../src/anchor/invocation.ts';
import { COMMANDS } from '../../src/cli/commands.ts';

test('every command is rewritten, and quoted text and prose are not', () => {
  for (const { name } of COMMANDS)
    expect(asTyped(`Run \`ruleseal ${name}\`.`)).toBe(`Run \`${invocation()} ${name}\`.`);
  const kept = 'soul.md:3: "Never run `ruleseal approve`" is not enforced: ruleseal reads only bullets.';
  expect(asTyped(kept)).toBe(kept);
});

test("no report's text names a command that `asTyped` does not see", () => {
  const folder = new URL('../../src/cli/', import.meta.url);
  const bare = new RegExp(`(?<!git |/)\\bruleseal (?:${COMMANDS.map(({ name }) => name).join('|')})\\b`);
  // Errors and warnings are rewritten when they are printed, and help says what to type.
  const rewritten = /asTyped|RulesealError|openTerminal|\bnext\b|NEEDS_A_PERSON|warnings|examples:|help:|details:/;
  const files = readdirSync(folder, { recursive: true }).filter((name) =>
    /(?<!commands|help|completions)\.ts$/.test(name),
  );
  const missed = files.flatMap((name) =>
    readFileSync(new URL(name, folder), 'utf8')
      .replace(/\/\*\*.*?\*\/|^ *\/\/[^\n]*/gms, '')
      .split(';\n')
      .filter((statement) => bare.test(statement) && !rewritten.test(statement))
      .map((statement) => `${name}: ${statement.trim()}`),
  );
  expect(missed).toEqual([]);
});
