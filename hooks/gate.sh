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
  [ -s "$cache/filter-$filter" ] || exit
  set -- --raw --no-renames --ignore-submodules=none --no-ext-diff --no-textconv --no-color
  staged() { exact_git diff-index --cached --ita-invisible-in-index -p -U0 --text "$@" "$tree" -- || printf '\n!\n'; }
  since() { exact_git diff-tree -r "$@" "$basis" "$tree" -- || printf '\n!\n'; }
  # The two diffs run side by side, and grep reads one after the other.
  staged "$@" | { since "$@" | grep -aqEf "$cache/filter-$filter" - /dev/fd/3; } 3<&0
  [ $? -eq 1 ] || exit
  [ "$basis" = "$tree" ] || echo "$tree $filter" >"$cache/policy-$policy" || true
) </dev/null 2>/dev/null

ruleseal_gate() {
  case $1 in
    prepare-commit-msg | pre-applypatch) ruleseal_is_ordinary && return ;;
    post-rewrite) [ "${2-}" = rebase ] || return 0 ;;
  esac
  run_node gate.cjs "$@"
}
