import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { RUNTIMES } from '../../src/core/policy/config/guardrails.ts';
import { configuredHook } from '../../src/setup/agents/inspection.ts';
import { detectAgents, planAgentRemoval, planAgents } from '../../src/setup/agents/settings.ts';
import { asFiles } from '../agents/guarded.js';

const CLAUDE = '.claude/settings.json';
const reading = (files) => (path) => files[path] ?? null;
const applied = (files, planned) =>
  Object.fromEntries(Object.entries({ ...files, ...asFiles(planned) }).filter(([, content]) => content !== null));
const register = (files, runtimes = RUNTIMES) => applied(files, planAgents(runtimes, reading(files)).files);
const unregister = (files) => applied(files, planAgentRemoval(reading(files)));

test('a new project gets the guard for each runtime, once, and loses every file again', () => {
  const files = register({});
  for (const runtime of RUNTIMES) {
    expect(configuredHook(runtime, reading(files))).toMatchObject({ current: true, partial: false });
    expect(configuredHook(runtime, reading({}))).toBeNull();
  }
  expect(JSON.parse(files['.mcp.json'])).toEqual({
    mcpServers: { ruleseal: { command: 'git', args: ['ruleseal', 'mcp'] } },
  });
  expect(parseToml(files['.codex/config.toml']).mcp_servers.ruleseal.args).toEqual(['ruleseal', 'mcp']);
  expect(JSON.parse(files['.gemini/settings.json']).hooks.BeforeTool[0].hooks[0].timeout).toBe(30_000);
  const { '.ruleseal/attach.cjs': fallback, ...settings } = files;
  expect(fallback).toContain('downloads nothing');
  expect(Object.values(settings).join('')).not.toMatch(/npx|node_modules/);
  expect(planAgents(RUNTIMES, reading(files)).files).toEqual([]);
  expect(unregister(files)).toEqual({});
});

test.each([
  ['tabs, CRLF and a BOM', '\uFEFF{\r\n\t"permissions": { "allow": ["a",   "b"] }\r\n}\r\n'],
  ['one line', '{"model":"m"}'],
  ['comments', '// mine\n{\n    "model": "m" // why\n    /* end */\n}\n'],
  ['trailing commas', '{\n  "hooks": {\n    "Stop": [1],\n  },\n}\n'],
  [
    'hooks of their own',
    '{\n "hooks": {\n  "PreToolUse": [\n   {"matcher": "Bash", "hooks": [{"command": "lint"}]}\n  ]\n }\n}',
  ],
])('settings with %s keep their bytes', (_, text) => {
  const files = register({ [CLAUDE]: text }, ['claude']);
  const errors = [];
  const merged = parseJsonc(files[CLAUDE].replace('\uFEFF', ''), errors, { allowTrailingComma: true });
  expect(errors).toEqual([]);
  expect(merged.hooks.PreToolUse.at(-1).hooks[0].onFailure).toBe('block');
  if (text.includes('\r\n')) expect(files[CLAUDE]).not.toMatch(/[^\r]\n|\n /);
  expect(unregister(files)).toEqual({ [CLAUDE]: text });
});

test('any settings come back as they were, and mean the same meanwhile', () => {
  const settings = fc.dictionary(fc.stringMatching(/^x\w{0,5}$/), fc.jsonValue({ maxDepth: 2 }), { minKeys: 1 });
  fc.assert(
    fc.property(settings, fc.constantFrom(0, 2, 4, '\t'), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      const files = register({ '.gemini/settings.json': text }, ['gemini']);
      const { hooks, mcpServers, ...rest } = JSON.parse(files['.gemini/settings.json']);
      expect([rest, Boolean(hooks && mcpServers)]).toEqual([JSON.parse(text), true]);
      expect(unregister(files)).toEqual({ '.gemini/settings.json': text });
    }),
    { numRuns: 60 },
  );
});

test('an older or narrowed entry is replaced, and its neighbours stay', () => {
  const group = { matcher: 'Bash', hooks: [{ command: 'ruleseal hook claude' }, { command: 'lint' }] };
  const old = { [CLAUDE]: JSON.stringify({ hooks: { PreToolUse: [group] } }, null, 2) };
  expect(configuredHook('claude', reading(old))).toMatchObject({ current: false, partial: true });

  const files = register(old, ['claude']);
  expect(configuredHook('claude', reading(files))).toMatchObject({ current: true, partial: false });
  expect(JSON.parse(unregister(files)[CLAUDE])).toEqual({
    hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ command: 'lint' }] }] },
  });
});

test("Codex's TOML and OpenCode's JSONC are edited in place", () => {
  const own = {
    '.codex/config.toml': '# mine\nmodel = "m"\n\n[mcp_servers.docs]\ncommand = "docs"\n',
    'opencode.jsonc': '{\n  // mine\n  "model": "m"\n}\n',
  };
  const files = register(own, ['codex', 'opencode']);
  expect(Object.keys(parseToml(files['.codex/config.toml']).mcp_servers)).toEqual(['docs', 'ruleseal']);
  expect(files).not.toHaveProperty(['opencode.json']);
  expect(unregister(files)).toEqual(own);

  const later = '\n# next\n[features]\napps = false\n';
  files['.codex/config.toml'] += later;
  expect(unregister(files)['.codex/config.toml']).toBe(own['.codex/config.toml'] + later);
});

test.each([
  [CLAUDE, '{\n"a": oops}', `${CLAUDE}:2: not valid`],
  [CLAUDE, '[]', 'must hold a JSON object'],
  [CLAUDE, '{"hooks": []}', '"hooks" must be an object'],
  [CLAUDE, '{"hooks": {"PreToolUse": {}}}', '"hooks.PreToolUse" must be an array'],
  [CLAUDE, '{"hooks": {},\n"hooks": {}}', ':2: the key "hooks" appears twice'],
  ['.codex/config.toml', 'mcp_servers = { a = {} }', '.codex/config.toml cannot take'],
])('%s holding %j is refused, not overwritten', (path, text, message) => {
  expect(() => register({ [path]: text })).toThrow(message);
  expect(unregister({ [path]: text })).toEqual({ [path]: text });
});

test('agents are detected by their own files', () => {
  expect(detectAgents((path) => ['CLAUDE.md', '.cursor', 'AGENTS.md'].includes(path))).toEqual(['claude', 'cursor']);
});
