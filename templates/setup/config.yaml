# yaml-language-server: $schema=%schema%
# The rules that guard this repository's rule files. Changing this file needs a signed approval too.
version: 2
repo: "%repo%" # binds approvals to this repository
baseline: 2 # the edition of the built-in list of protected paths
default_branch: %branch%

# More paths that need an approval, such as "docs/policy/**".
protect: []

# Known or imported rule files to leave alone, such as "package.json".
exempt: []

approvals:
  threshold: 1 # how many signatures, from the people in allowed_signers

# How many turns an agent may take after one prompt, in a chat and in a headless task: 1 to 500, or none.
guardrails:
  max_turns_chat: 500
  max_turns_task: 500
