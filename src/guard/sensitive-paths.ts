// Files outside a repository that matter to the guard and the sandbox. An entry covers everything below it.
// Entries are relative to a home folder, except in the SYSTEM_ tables.

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Keys, tokens and passwords: never read, never written. */
export const CREDENTIAL_STORES: readonly string[] = words(`
  .ssh .gnupg .aws .gcp .azure .config/gcloud .oci .kube/config .docker/config.json .config/containers/auth.json
  .netrc .git-credentials .config/git/credentials .config/gh/hosts.yml .config/glab-cli/config.yml .config/hub
  .npmrc .pypirc .gem/credentials .cargo/credentials .cargo/credentials.toml .pgpass .my.cnf .boto .s3cfg
  .vault-token .terraform.d/credentials.tfrc.json .pulumi/credentials.json .config/doctl .config/rclone/rclone.conf
  .config/sops/age .config/op .password-store .local/share/keyrings Library/Keychains
  _netrc AppData/Roaming/gcloud AppData/Roaming/gnupg AppData/Roaming/Microsoft/Credentials AppData/Roaming/Microsoft/Protect
  AppData/Local/Microsoft/Credentials AppData/Roaming/postgresql/pgpass.conf AppData/Roaming/NuGet/NuGet.Config
`).concat('AppData/Roaming/GitHub CLI/hosts.yml');

/** Parts of the credential stores that hold no secret, and so may be read. So may any `*.pub`. */
export const PUBLIC_PARTS: readonly string[] = words(`
  .ssh/config .ssh/config.d .ssh/known_hosts .ssh/known_hosts.old .ssh/authorized_keys .ssh/allowed_signers
  .aws/config .gnupg/gpg.conf .gnupg/gpg-agent.conf .gnupg/pubring.kbx .azure/config
  .config/gcloud/configurations .config/gcloud/active_config .config/gcloud/logs
`);

/** Where agent runtimes keep their logins. A runtime reads its own, but no tool call does. */
export const LOGIN_FILES: readonly string[] = words(`
  .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .gemini/google_accounts.json
  .gemini/mcp-oauth-tokens.json .config/github-copilot .config/cursor/auth.json .cursor/auth.json
  .local/share/opencode/auth.json .pi/agent/auth.json .config/muse/auth.json
`);

/** What a shell, git or a hook runner executes or obeys when it starts. */
export const STARTUP_FILES: readonly string[] = words(`
  .profile .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .bashrc.d
  .zshrc .zshenv .zprofile .zlogin .zlogout .kshrc .cshrc .tcshrc .login .xprofile .pam_environment
  .config/fish .config/zsh .config/nushell .config/powershell .config/environment.d .config/direnv .direnvrc
  .gitconfig .config/git/config .config/git/attributes .config/git/hooks .huskyrc .config/husky
  .config/ruleseal Library/LaunchAgents
`).concat(
  'AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup',
  ...['Documents', 'OneDrive/Documents'].flatMap((folder) => [`${folder}/PowerShell`, `${folder}/WindowsPowerShell`]),
);

/** Agents' user-level settings and instructions. */
export const AGENT_SETTINGS: readonly string[] = words(`
  .claude/settings.json .claude/settings.local.json .claude/CLAUDE.md .claude/rules .claude/skills .claude/agents
  .claude/commands .claude/plugins .claude/hooks .claude/output-styles .claude.json
  .codex .gemini .copilot .cursor .config/opencode .config/muse .pi/agent .agents
`);

/** Working files that agents keep beside their settings. */
export const AGENT_STATE: readonly string[] = words(`
  .codex/worktrees .codex/tmp .codex/log .codex/sessions .gemini/tmp .gemini/history .copilot/session-state
  .copilot/logs .cursor/worktrees .cursor/projects .cursor/plans .pi/agent/sessions
`);

/** Files among an agent's settings that change only how it looks. */
export const AGENT_COSMETICS: readonly string[] = words(`
  .pi/agent/themes .pi/agent/keybindings.json .codex/themes .gemini/themes .gemini/keybindings.json
  .config/opencode/themes .config/muse/themes .copilot/themes
`);

/** Editors' user-level settings, which hold their agents' approvals, hooks and MCP servers. */
export const EDITOR_SETTINGS: readonly string[] = ['.config', 'Library/Application Support', 'AppData/Roaming'].flatMap(
  (folder) =>
    ['Code', 'Code - Insiders', 'Cursor'].flatMap((editor) =>
      ['settings.json', 'mcp.json', 'prompts'].map((name) => `${folder}/${editor}/User/${name}`),
    ),
);

/** Downloads and build output that a tool fetches or makes again. So is any folder named as a cache. */
export const HOME_CACHES: readonly string[] = words(`
  .npm .pnpm-store .local/share/pnpm/store Library/pnpm/store .node-gyp .m2/repository .nuget/packages .cargo/registry
  .cargo/git go/pkg .gradle/daemon .gradle/wrapper .cocoapods/repos Library/Developer/Xcode/DerivedData
  .codex/tmp .gemini/tmp AppData/Local/pnpm/store AppData/Local/node-gyp
`);

export const SYSTEM_CACHES: readonly string[] = ['/var/lib/apt/lists'];

export const TEMPORARY_FOLDERS: readonly string[] = words(
  '/tmp /var/tmp /var/folders /dev/shm /C:/Windows/Temp /C:/Temp /C:/tmp',
);

export const SYSTEM_CREDENTIALS: readonly string[] = words(`
  /etc/shadow /etc/gshadow /etc/ssl/private /etc/ssh/ssh_host_rsa_key /etc/ssh/ssh_host_ecdsa_key
  /etc/ssh/ssh_host_ed25519_key /C:/Windows/System32/config
`);

/** Who may log in, and who may become root. */
export const SYSTEM_ACCOUNTS: readonly string[] = words(`
  /etc/sudoers /etc/sudoers.d /etc/doas.conf /etc/passwd /etc/group /etc/pam.d
`);

export const SYSTEM_STARTUP_FILES: readonly string[] = words(`
  /etc/profile /etc/profile.d /etc/bash.bashrc /etc/bashrc /etc/zsh /etc/zshrc /etc/zshenv /etc/zprofile
  /etc/environment /etc/gitconfig /etc/ld.so.preload /Library/LaunchAgents /Library/LaunchDaemons
`).concat('/C:/Program Files/Git/etc');

export const SYSTEM_AGENT_SETTINGS: readonly string[] = [
  ...words('/etc/claude-code /etc/codex /etc/gemini-cli /etc/github-copilot /etc/cursor'),
  ...words('ClaudeCode GeminiCli Cursor').map((name) => `/Library/Application Support/${name}`),
  ...words('ClaudeCode gemini-cli Cursor OpenAI/Codex').map((name) => `/C:/ProgramData/${name}`),
  '/C:/Program Files/ClaudeCode',
];
