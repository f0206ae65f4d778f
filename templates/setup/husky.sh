# Written by `ruleseal init`. The gate normally runs from the git folder, before husky does. Where git is not using it,
# this puts it back and runs it. It downloads nothing.
ruleseal_restore() {
  ruleseal_bin=$(git rev-parse --git-common-dir)/ruleseal/bin
  for ruleseal_program in "$ruleseal_bin/ruleseal" %package%; do
    if [ -x "$ruleseal_program" ] && "$ruleseal_program" install --quiet </dev/null; then return 0; fi
  done
  echo "✖ ruleseal guards this repository, and is not installed in this clone. Install the project's dependencies." >&2
  return 2
}

case $(git rev-parse --git-path hooks) in
  */ruleseal/hooks) ;;
  *)
    ruleseal_restore || exit
    if [ "${0##*/}" = pre-push ]; then
      # The rest of the script needs the same input.
      ruleseal_refs=$(cat)
      if [ -n "$ruleseal_refs" ]; then
        echo "$ruleseal_refs" | "$ruleseal_bin/gate" pre-push "$@" || exit
        exec <<END
$ruleseal_refs
END
      fi
    else
      "$ruleseal_bin/gate" "${0##*/}" "$@" || exit
    fi
    ;;
esac
