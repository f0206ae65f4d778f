# shellcheck shell=sh disable=SC2154 # The caller sets $anchor and $runtime.

# Sets $node for running the given bundle, or says why it can't be run. The Node that installed ruleseal comes first:
# a GUI client has none on PATH, and a project may pin one that is too old.
find_node() {
  if [ ! -s "$runtime/$1" ]; then
    printf '✖ ruleseal cannot check this: its copy in the git folder is missing or damaged.\n\n  %s\n' \
      "Install the project's dependencies again, or run \`ruleseal install\`." >&2
    return 2
  fi
  node=
  { IFS= read -r node <"$anchor/node"; } 2>/dev/null
  if [ -f "$node" ] && [ -x "$node" ]; then return 0; fi
  node=node
  if command -v node >/dev/null; then return 0; fi
  printf '✖ ruleseal cannot check this: Node.js is not on PATH, and the one that installed ruleseal is gone.\n\n  %s\n' \
    "Run \`git ruleseal install\` in a terminal that has Node.js 20 or later." >&2
  return 2
}

# NODE_OPTIONS could load code into a check, and extra certificates cost 100 ms that no check needs.
plain_environment() {
  unset NODE_OPTIONS NODE_EXTRA_CA_CERTS
}

# run_node BUNDLE ARGS…
run_node() (
  find_node "$1" || exit
  script=$runtime/$1
  shift
  plain_environment
  exec "$node" "$script" "$@"
)
