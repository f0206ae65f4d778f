# Refuses rule changes that no approver signed. GitLab takes a pipeline from the branch that it tests, so this job is
# binding only where the project's CI configuration comes from another project, or from a pipeline execution policy.
# In such a policy, give it the stage .pipeline-policy-pre, which no branch can leave out.
# The CI/CD variable RULESEAL_TRUST holds the fingerprints of the keys that may adopt ruleseal, or replace a lost key.
# Leave "Protect variable" off for it, or merge request pipelines don't get it.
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
        case ${#CI_COMMIT_SHA} in 64) hash=sha256 ;; *) hash=sha1 ;; esac
        git init --quiet --bare --object-format="$hash" history.git
        git --git-dir=history.git fetch --quiet --no-tags "${CI_MERGE_REQUEST_PROJECT_URL:-$CI_PROJECT_URL}.git" \
          "refs/heads/$BASE_BRANCH:refs/remotes/origin/$BASE_BRANCH" || {
          echo "This job cannot read $BASE_BRANCH of the target project. For a private fork, run the pipeline in that project, or add the fork to its job token allowlist." >&2
          exit 1
        }
        git --git-dir=history.git fetch --quiet --no-tags "$CI_PROJECT_URL.git" "$CI_COMMIT_SHA" ${previous:+"$previous"}
      )
      %install%
      cd history.git
      GIT_DIR=$PWD node ../verifier/dist/runtime/ruleseal.cjs verify "$@" --head "$CI_COMMIT_SHA" \
        ${RULESEAL_TRUST:+--trust "$RULESEAL_TRUST"}
