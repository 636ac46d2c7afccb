#!/usr/bin/env bash
# Finds the commit that the change is compared with, and fetches the history between it and HEAD.
# shellcheck source=.github/actions/check/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# As a base, it has every file judged.
empty_tree=4b825dc642cb6eb9a060e54bf8d69288fbee4904

# The token goes in the environment, so that it is neither on a command line nor left in the checkout.
fetch() (
  if [[ -n ${TOKEN:-} ]]; then
    key="http.${GITHUB_SERVER_URL:-https://github.com}/.extraheader"
    # The empty value drops a header that actions/checkout has left.
    export GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=$key GIT_CONFIG_VALUE_0='' GIT_CONFIG_KEY_1=$key
    GIT_CONFIG_VALUE_1="Authorization: Basic $(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')"
    export GIT_CONFIG_VALUE_1
  fi
  GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags --no-recurse-submodules "$@"
)

is_shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }

# obtain NAME prints the commit that a hash or a name of the remote stands for.
obtain() {
  local depth=()
  if [[ $1 =~ ^[0-9a-f]{40,64}$ ]] && git rev-parse --quiet --verify "$1^{commit}"; then return; fi
  if is_shallow; then depth=(--depth=1); fi
  fetch ${depth[@]+"${depth[@]}"} -- origin "$1" && git rev-parse --verify 'FETCH_HEAD^{commit}'
}

# is_whole COMMIT reports whether the clone has each commit of the change. One at its edge would seem to add every file.
is_whole() {
  git merge-base "$1" HEAD >/dev/null && [[ -z $(git rev-list --max-parents=0 "$1..HEAD") ]]
}

# fork_point COMMIT prints the last commit that it shares with HEAD, or nothing. It fails if the history cannot be had.
fork_point() {
  local depth
  for depth in --depth=50 --depth=1000 --unshallow; do
    if ! is_shallow || is_whole "$1"; then break; fi
    fetch "$depth" -- origin "$head" "$1" || return
  done
  git merge-base "$1" HEAD || true
}

# compare_with NAME sets base, or ends the job: with a wrong base, the change could set its own rules.
compare_with() {
  local commit
  if ! commit=$(obtain "$1") || ! base=$(fork_point "$commit"); then
    fail "The base $1 cannot be fetched. Give the job the permission contents: read, or check out with fetch-depth: 0."
  fi
  [[ -n $base ]] || fail "The base $1 shares no history with the commit that is checked out."
}

of_pull_request() {
  local tip
  tip=$(event .pull_request.head.sha)
  if [[ $head != "$tip" && $(parent 2) == "$tip" ]]; then
    compare_with "$(parent 1)" # GitHub's trial merge may be newer than the event.
  else
    compare_with "$(event .pull_request.base.sha)"
  fi
  [[ $base != "$head" ]] || fail "The commit that is checked out has nothing of the pull request. Leave ref out of actions/checkout."
}

# A branch is judged whole, so that a harmless push does not turn it green. The default branch is judged by what the push adds.
of_branch() {
  local default before commit
  default=refs/heads/$(event .repository.default_branch) before=$(event .before)
  if [[ ${GITHUB_REF:-} != "$default" && $default != refs/heads/ ]] && commit=$(obtain "$default"); then
    base=$(fork_point "$commit") || fail "The history cannot be fetched. Check out with fetch-depth: 0."
  elif [[ $before =~ [1-9a-f] ]] && commit=$(obtain "$before"); then
    base=$(fork_point "$commit") || fail "The history cannot be fetched. Check out with fetch-depth: 0."
  fi
  if [[ -z $base || $base == "$head" ]]; then
    base=$empty_tree
    say notice "There is no earlier commit to compare with, so every file is judged."
  fi
}

case ${GITHUB_EVENT_NAME:-} in
  pull_request_target | workflow_run)
    fail "A check runs the change's code, which $GITHUB_EVENT_NAME would give the repository's secrets. Use pull_request."
    ;;
esac
enter "${DIRECTORY:-}"
head=$(git rev-parse --quiet --verify HEAD) || fail "No commit is checked out. Run actions/checkout first."
base=
if [[ -n ${BASE:-} ]]; then
  [[ $BASE != *[:*[:space:]]* ]] || fail "The input base takes a commit, a branch or a tag."
  compare_with "${BASE#origin/}"
elif [[ -n $(event .pull_request.head.sha) ]]; then
  of_pull_request
elif [[ -n $(event .merge_group.base_sha) ]]; then
  compare_with "$(event .merge_group.base_sha)"
else
  of_branch
fi
echo "base=$base" >>"$GITHUB_OUTPUT"
