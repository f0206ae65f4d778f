# Refuses rule changes that no approver signed. Make the check "ruleseal" required, or it is only advice.
# In a public repository, a policy under Settings, Actions, Policies must allow this file's three events.
# A pull request runs the default branch's copy of this file. Its commits are fetched into a bare repository and read
# as data: never add a step that checks them out.
name: ruleseal

on:
  pull_request_target:
    branches: [%branchPattern%]
    types: [opened, synchronize, reopened, edited]
  merge_group:
    branches: [%branchPattern%]
  push:
    branches: [%branchPattern%]

permissions:
  actions: read
  contents: read

jobs:
  ruleseal:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    env:
      %variables%
      HEAD_COMMIT: ${{ github.event.pull_request.head.sha || github.sha }}
      PREVIOUS_COMMIT: ${{ github.event_name == 'push' && !github.event.created && github.event.before || '' }}
    defaults:
      run:
        shell: bash
    steps:
      - name: Fetch the commits
        working-directory: ${{ runner.temp }}
        env:
          TOKEN: ${{ github.token }}
        run: |
          GIT_CONFIG_VALUE_0="Authorization: Basic $(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')"
          export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="http.$GITHUB_SERVER_URL/.extraHeader" GIT_CONFIG_VALUE_0
          case ${#HEAD_COMMIT} in 64) hash=sha256 ;; *) hash=sha1 ;; esac
          git init --quiet --bare --object-format="$hash" history.git
          git --git-dir=history.git fetch --quiet --no-tags "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            "refs/heads/$BASE_BRANCH:refs/remotes/origin/$BASE_BRANCH" "$HEAD_COMMIT" ${PREVIOUS_COMMIT:+"$PREVIOUS_COMMIT"}

      # A push with [skip ci], or with a workflow's token, starts no run. So this run goes back to where the last one ended.
      - name: Find the last commit that was checked
        if: env.PREVIOUS_COMMIT != ''
        working-directory: ${{ runner.temp }}
        env:
          TOKEN: ${{ github.token }}
        run: |
          curl --fail --silent --show-error --retry 2 --get --header "Authorization: Bearer $TOKEN" --output runs.json \
            --data event=push --data status=completed --data-urlencode "branch=$BASE_BRANCH" \
            "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/actions/workflows/ruleseal.yml/runs" ||
            { echo '::warning title=ruleseal::Earlier runs could not be listed, so only this push is checked.'; exit; }
          for commit in $(node -p 'require("./runs.json").workflow_runs
              .filter((run) => ["success", "failure"].includes(run.conclusion)).map((run) => run.head_sha).join(" ")'); do
            if git --git-dir=history.git merge-base --is-ancestor "$commit" "$PREVIOUS_COMMIT" 2>/dev/null; then
              echo "LAST_CHECKED=$commit" >>"$GITHUB_ENV"
              break
            fi
          done

      - name: Install the pinned verifier
        working-directory: ${{ runner.temp }}
        run: |
          %install%

      - name: Verify
        working-directory: ${{ runner.temp }}
        env:
          # Fingerprints of the keys that may adopt ruleseal, or replace a lost key.
          RULESEAL_TRUST: ${{ vars.RULESEAL_TRUST }}
        run: |
          case $GITHUB_EVENT_NAME:$PREVIOUS_COMMIT in
            push:) scope=(--all) ;;
            push:*) scope=(--since "${LAST_CHECKED:-$PREVIOUS_COMMIT}") ;;
            merge_group:*) scope=(--since "origin/$BASE_BRANCH") ;;
            *) scope=(--base "origin/$BASE_BRANCH") ;;
          esac
          cd history.git
          GIT_DIR=$PWD node ../verifier/dist/runtime/ruleseal.cjs verify "${scope[@]}" --head "$HEAD_COMMIT" --format github \
            ${RULESEAL_TRUST:+--trust "$RULESEAL_TRUST"}
