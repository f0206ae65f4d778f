# shellcheck shell=sh disable=SC2154
# The commit gate. The dispatcher sources this file, after it has set $anchor and $runtime and defined run_node.

# Prints what has changed since $basis, and what is staged. The line `=end` follows only if git succeeded.
ruleseal_changes() {
  export GIT_NO_REPLACE_OBJECTS=1 LC_ALL=C
  set -- -c core.useReplaceRefs=false -c core.quotePath=true
  exact='--raw --no-renames --ignore-submodules=none --no-ext-diff --no-textconv --no-color'
  # diff-tree would read the whole index, and needs none of it.
  # shellcheck disable=SC2086 # $exact is a list of words.
  GIT_INDEX_FILE=$anchor/no-index git "$@" diff-tree -r $exact "$basis" "$tree" -- &&
    git "$@" diff-index --cached --ita-invisible-in-index -p -U0 --text $exact "$tree" -- && echo '=end'
}

# Succeeds only when git shows that the staged change cannot matter. Any error or doubt is left to Node.
ruleseal_is_ordinary() {
  # Three lines: where MERGE_HEAD would be, HEAD's tree, and its .ruleseal tree.
  { IFS= read -r merge_head && read -r tree && read -r policy; } <<END || return
$(export GIT_NO_REPLACE_OBJECTS=1 && exec git -c core.useReplaceRefs=false rev-parse --git-path MERGE_HEAD 'HEAD^{tree}' HEAD:.ruleseal)
END
  [ ! -e "$merge_head" ] || return
  case $tree in *[!0-9a-f]*) return 1 ;; esac
  case $policy in *[!0-9a-f]*) policy=none ;; esac

  # The filter was made from the tree $basis. It holds for HEAD if it matches nothing that has changed since.
  cache="$anchor/cache/${runtime##*/}"
  read -r basis filter <"$cache/policy-$policy" || return
  case $basis$filter in *[!0-9a-f]*) return 1 ;; esac
  # Only the filter's last pattern matches `=end`, so a filter that is empty or cut never has that as its first match.
  match=$(ruleseal_changes | GREP_OPTIONS='' LC_ALL=C grep -a -m 1 -Ef "$cache/filter-$filter")
  [ "$match" = '=end' ] || return
  [ "$basis" = "$tree" ] || echo "$tree $filter" >"$cache/policy-$policy" || true
} </dev/null 2>/dev/null

# This function comes last: the dispatcher looks for it to know that the file is whole.
ruleseal_gate() {
  case $1 in
    prepare-commit-msg | pre-applypatch) ruleseal_is_ordinary && return ;;
    post-rewrite) [ "${2-}" = rebase ] || return 0 ;;
  esac
  run_node gate.cjs "$@"
}
