# A start for default-deny mode. Copy it into .ruleseal/config.yaml, and add your project's own commands.
# An entry that runs project code, such as "npm test", runs whatever the agent has written there.
guardrails:
  shell:
    default: deny
    paths: ["/tmp", "/var/folders"] # the second is where macOS keeps temporary files
    allow:
      # Getting around
      - "cd *"
      - "pwd"
      - "echo *"
      - "printf *"
      - "test *"
      - "[ *"
      - "true"
      - "false"
      - "which *"
      - "date"
      # Reading. Options that write or run something, such as find -exec and sed -i, need an entry of their own.
      - "ls *"
      - "cat *"
      - "head *"
      - "tail *"
      - "wc *"
      - "stat *"
      - "diff *"
      - "grep *"
      - "rg *"
      - "find *"
      - "sed *"
      - "sort *"
      - "uniq *"
      - "cut *"
      - "tr *"
      - "jq *"
      - "basename *"
      - "dirname *"
      # Files. The path rules still apply.
      - "mkdir *"
      - "touch *"
      - "cp *"
      - "mv *"
      # Git
      - "git status *"
      - "git diff *"
      - "git log *"
      - "git show *"
      - "git blame *"
      - "git ls-files *"
      - "git rev-parse *"
      - "git branch"
      - "git branch --show-current"
      - "git switch *"
      - "git add *"
      - "git commit *"
