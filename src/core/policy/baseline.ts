// Edition 1 of the built-in path list. History is judged by it, so it never changes: new names go in a new edition.

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Protected at any depth, with everything below them. Nothing exempts these. */
export const CORE_NAMES: readonly string[] = ['.agents', '.muse', '.husky', '.ruleseal'];

/** Protected at the root only. Nothing exempts these. */
export const CORE_PATHS: readonly string[] = ['.envrc', '.github/workflows/ruleseal.yml'];

/** Instruction files that don't end in a Markdown extension. */
export const PLAIN_INSTRUCTION_NAMES: readonly string[] = words(`
  .cursorrules .clinerules .windsurfrules .roorules .goosehints .augment-guidelines .rules
`);

/** Protected at any depth, with everything below them, unless exempt. */
export const KNOWN_PATHS: readonly string[] = [
  ...PLAIN_INSTRUCTION_NAMES,
  ...words(`
    AGENTS.md AGENTS.override.md AGENT.md soul.md .agent .mcp.json .ruler .rulesync
    CLAUDE.md CLAUDE.local.md .claude .claude-plugin
    .codex
    GEMINI.md .gemini .geminiignore
    .github/copilot-instructions.md .github/instructions .github/agents .github/prompts .github/skills .github/hooks
    .github/extensions .github/copilot .github/plugin .github/chatmodes .github/mcp.json .github/lsp.json
    .github/workflows/copilot-setup-steps.yml .vscode/mcp.json
    .cursor .cursorignore
    opencode.json opencode.jsonc .opencode .pi
    .cline .roo .roomodes .kilo kilo.json kilo.jsonc .kilocode .kiro .junie .aiassistant .devin .augment .amp .factory
    .goose .grok .qwen QWEN.md QWEN.local.md .kimi-code .rovodev .warp WARP.md .zed/settings.json replit.md .windsurf
    .aider.conf.yml .aiderignore .continue .amazonq .trae .openhands
    .aiignore .clineignore .rooignore .kiroignore .kilocodeignore .qwenignore .augmentignore .codeiumignore
    .windsurfignore .devinignore
    .lefthook .lefthook-local .pre-commit-config.yaml .pre-commit-config.yml
  `),
  ...['lefthook', '.lefthook', '.config/lefthook'].flatMap((stem) =>
    words('yml yaml toml json jsonc').flatMap((extension) => [`${stem}.${extension}`, `${stem}-local.${extension}`]),
  ),
];

/** Any name that starts with this is a known rule file: `.roorules-code`. */
export const KNOWN_PREFIX = '.roorules';

/** `<one of these>/worktrees/<name>/` holds a whole checkout, whose files are judged by their own relative paths. */
export const WORKTREE_HOLDERS: readonly string[] = ['.claude', '.gemini'];

/** One edition of the built-in path list. */
export interface Baseline {
  coreNames: readonly string[];
  corePaths: readonly string[];
  knownPaths: readonly string[];
  knownPrefix: string;
  worktreeHolders: readonly string[];
}

export type Edition = 1;

/** A tree is judged by the edition that its config names as `baseline`. */
export const BASELINES: Record<Edition, Baseline> = {
  1: {
    coreNames: CORE_NAMES,
    corePaths: CORE_PATHS,
    knownPaths: KNOWN_PATHS,
    knownPrefix: KNOWN_PREFIX,
    worktreeHolders: WORKTREE_HOLDERS,
  },
};
