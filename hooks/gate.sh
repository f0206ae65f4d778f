# shellcheck shell=sh disable=SC2154
# The commit gate. The dispatcher sources this file, after it has set $anchor and $runtime and defined run_node.

# Succeeds only when git shows that the staged change cannot matter. Any error or doubt is left to Node.
ruleseal_is_ordinary() (
  export GIT_NO_REPLACE_OBJECTS=1 LC_ALL=C
  unset GREP_OPTIONS
  exact_git() { git -c core.useReplaceRefs=false -c core.quotePath=true "$@"; }

  # Three lines: where MERGE_HEAD would be, HEAD's tree, and its .ruleseal tree.
  { IFS= read -r merge_head && read -r tree && read -r policy; } <<END || exit
$(exec git -c core.useReplaceRefs=false rev-parse --git-path MERGE_HEAD 'HEAD^{tree}' HEAD:.ruleseal)
END
  [ ! -e "$merge_head" ] || exit
  case $tree in *[!0-9a-f]*) exit 1 ;; esac
  case $policy in *[!0-9a-f]*) policy=none ;; esac

  # The filter was made from the tree $basis. It holds for HEAD if it matches nothing that has changed since.
  cache="$anchor/cache/${runtime##*/}"
  read -r basis filter <"$cache/policy-$policy" || exit
  case $basis$filter in *[!0-9a-f]*) exit 1 ;; esac
  set -- --raw --no-renames --ignore-submodules=none --no-ext-diff --no-textconv --no-color
  staged() { exact_git diff-index --cached --ita-invisible-in-index -p -U0 --text "$@" "$tree" -- && echo '=end'; }
  since() { exact_git diff-tree -r "$@" "$basis" "$tree" -- || printf '\n!\n'; }
  # The two diffs run side by side, and grep reads one after the other. Only the filter's last pattern matches the
  # line `=end`, so a filter that is empty or cut never gives that line as its one match.
  match=$(staged "$@" | { since "$@" | exec grep -ah -m 1 -Ef "$cache/filter-$filter" - /dev/fd/3; } 3<&0)
  [ "$match" = '=end' ] || exit
  [ "$basis" = "$tree" ] || echo "$tree $filter" >"$cache/policy-$policy" || true
) </dev/null 2>/dev/null

# This function comes last: the dispatcher looks for it to know that the file is whole.
ruleseal_gate() {
  case $1 in
    prepare-commit-msg | pre-applypatch) ruleseal_is_ordinary && return ;;
    post-rewrite) [ "${2-}" = rebase ] || return 0 ;;
  esac
  run_node gate.cjs "$@"
}
