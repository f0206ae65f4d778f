// The built-in path list. History is judged by it, so a released edition never changes: new names go in a new one.
// The lists up to `Baseline` are edition 1.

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
  knownPrefixes: readonly string[];
  /** Known rule files at the root only. Deeper down, these names are as likely to be something else. */
  rootPaths: readonly string[];
  /** How the paths of settings files end, of which only the part in `signed-part.ts` needs a signature. */
  partEndings: readonly string[];
  worktreeHolders: readonly string[];
  /** Whether `exempt` can cover a core name in a sub-folder. */
  exemptsNestedCore: boolean;
}

export type Edition = 1 | 2;

const EDITION_1: Baseline = {
  coreNames: CORE_NAMES,
  corePaths: CORE_PATHS,
  knownPaths: KNOWN_PATHS,
  knownPrefixes: [KNOWN_PREFIX],
  rootPaths: [],
  partEndings: [],
  worktreeHolders: WORKTREE_HOLDERS,
  exemptsNestedCore: false,
};

const EDITION_2: Baseline = {
  ...EDITION_1,
  knownPaths: [
    ...KNOWN_PATHS,
    ...words(`
      AGENTS.local.md .ai/mcp .vibe .vibeignore .deepagents .hermes .hermes.md REASONIX.md reasonix.toml .reasonix .takt
      .gooseignore .codexignore .warpindexingignore .gitlab/duo
      .crush .crush.json CRUSH.local.md .continuerules .continuerc.json .continueignore .kilocodemodes .idx/airules.md
      .aiexclude AmazonQ.md .qoder .codebuddy .tabnine .codex-plugin .cursor-plugin .coderabbit.yaml .coderabbit.yml
      prek.toml .githooks
    `),
  ],
  knownPrefixes: [KNOWN_PREFIX, '.clinerules-', '.kilocoderules'],
  rootPaths: words('CRUSH.md crush.json REVIEW.md'),
  partEndings: words(`
    /.vscode/settings.json /.vscode/tasks.json /.zed/tasks.json /devcontainer.json /.devcontainer.json .code-workspace
    /gemini-extension.json
  `),
  exemptsNestedCore: true,
};

/** A tree is judged by the edition that its config names as `baseline`. */
export const BASELINES: Record<Edition, Baseline> = { 1: EDITION_1, 2: EDITION_2 };
