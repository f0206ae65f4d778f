# Refuses rule changes that no approver signed. GitLab takes a pipeline from the branch that it tests, so this job is
# binding only where the project's CI configuration comes from another project, or from a pipeline execution policy.
# The CI/CD variable RULESEAL_TRUST holds the fingerprints of the keys that may adopt ruleseal, or replace a lost key.
ruleseal:
  stage: %stage%
  image: node:22
  needs: []
  inherit:
    default: [tags]
    variables: false
  rules:
    %rules%
  variables:
    GIT_STRATEGY: none
    %variables%
  script:
    - |
      set -eu
      cd "$(mktemp -d)"
      case $CI_COMMIT_BEFORE_SHA in *[!0]*) previous=$CI_COMMIT_BEFORE_SHA ;; *) previous= ;; esac
      if [ "${CI_COMMIT_BRANCH:-}" != "$BASE_BRANCH" ] || [ "$CI_PIPELINE_SOURCE" != push ]; then
        previous=
        set -- --base "origin/$BASE_BRANCH"
      elif [ -n "$previous" ]; then
        set -- --since "$previous"
      else
        set -- --all
      fi
      (
        GIT_CONFIG_VALUE_0="Authorization: Basic $(printf 'gitlab-ci-token:%s' "$CI_JOB_TOKEN" | base64 | tr -d '\n')"
        export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="http.$CI_SERVER_URL/.extraHeader" GIT_CONFIG_VALUE_0
        git init --quiet --bare history.git
        git -C history.git fetch --quiet --no-tags "${CI_MERGE_REQUEST_PROJECT_URL:-$CI_PROJECT_URL}.git" \
          "refs/heads/$BASE_BRANCH:refs/remotes/origin/$BASE_BRANCH"
        git -C history.git fetch --quiet --no-tags "$CI_PROJECT_URL.git" "$CI_COMMIT_SHA" ${previous:+"$previous"}
      )
      %install%
      cd history.git
      node ../verifier/dist/runtime/ruleseal.cjs verify "$@" --head "$CI_COMMIT_SHA" \
        ${RULESEAL_TRUST:+--trust "$RULESEAL_TRUST"}
