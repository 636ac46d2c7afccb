#!/usr/bin/env bash
# Names the maintainer who has accepted this very commit by a label, if one has. In any doubt it names nobody.
# shellcheck source=.github/actions/check/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

accept_nothing() {
  say warning "The label $LABEL accepts nothing here: $1"
  exit 0
}

api() {
  local path=$1
  shift
  printf 'Authorization: Bearer %s\n' "${TOKEN:-}" |
    curl --silent --show-error --fail --max-time 30 --get --header @- "$@" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$path"
}

of_pull() { jq --raw-output "$1 // empty" <<<"$pull"; }

# find_pull prints the pull request that the event is of, that is in the merge queue, or that the push has merged.
find_pull() {
  if [[ -n $(event .pull_request.number) ]]; then
    event .pull_request
  elif [[ $(event .merge_group.head_ref) =~ /pr-([0-9]+)-[0-9a-f]+$ ]]; then
    api "pulls/${BASH_REMATCH[1]}"
  elif [[ ${GITHUB_EVENT_NAME:-} == push ]]; then
    api "commits/$head/pulls" | jq --arg head "$head" 'map(select(.merged_at != null and .merge_commit_sha == $head))[0] // empty'
  fi
}

# last_labelling prints the event by which the label was last given, unless the pull request has changed its base since.
last_labelling() {
  local page batch events=
  for page in {1..30}; do
    batch=$(api "issues/$(of_pull .number)/events" --data per_page=100 --data "page=$page") || return
    events+=$batch
    if (($(jq length <<<"$batch") < 100)); then
      jq --slurp --exit-status --arg name "$LABEL" \
        'add | map(select(.event == "labeled" and .label.name == $name or .event == "base_ref_changed"))
        | last | select(.label)' <<<"$events"
      return
    fi
  done
  return 1
}

# was_tip_at TIME goes by the runs that pushes have started, since a commit's own dates are its author's word.
# The last run before that time and all later ones must be of the pull request's present commit.
was_tip_at() {
  api actions/runs --data per_page=100 --data event=pull_request --data-urlencode "branch=$(of_pull .head.ref)" |
    jq --exit-status --arg time "$1" --arg tip "$tip" --arg source "$(of_pull .head.repo.id)" '
      .workflow_runs | map(select(.head_repository.id | tostring == $source)) | sort_by(.created_at)
      | (map(select(.created_at < $time)) | last) as $before
      | $before.head_sha == $tip and all(.[]; .created_at < $time or .head_sha == $tip)' >/dev/null
}

[[ -n ${LABEL:-} ]] || exit 0
enter "${DIRECTORY:-}"
head=$(git rev-parse HEAD)
pull=$(find_pull) || accept_nothing "the pull request cannot be read. Give the job the permission pull-requests: read."
[[ -n $pull ]] || exit 0
jq --exit-status --arg name "$LABEL" 'any(.labels[]?; .name == $name)' <<<"$pull" >/dev/null || exit 0

tip=$(of_pull .head.sha)
if [[ -n $(event .pull_request.number) && $head != "$tip" && $(parent 2) != "$tip" ]]; then
  accept_nothing "the commit that is checked out is not the one that was labelled."
fi
if [[ $(event .action) == labeled && $(event .label.name) == "$LABEL" ]]; then
  giver=$(event .sender)
else
  labelling=$(last_labelling) || accept_nothing "it is not known when it was given, or the base has changed since. Give it again."
  was_tip_at "$(jq --raw-output .created_at <<<"$labelling")" ||
    accept_nothing "it was given before the last push, or the job lacks the permission actions: read. Remove it, and give it again."
  giver=$(jq .actor <<<"$labelling")
fi

login=$(jq --raw-output 'select(.type == "User").login // empty' <<<"$giver")
[[ $login =~ ^[A-Za-z0-9_-]+$ ]] || accept_nothing "no person gave it."
if [[ $login == "$(of_pull .user.login)" && ${AUTHOR_MAY_ACCEPT:-} != true ]]; then
  accept_nothing "the pull request's author gave it."
fi
permission=$(api "collaborators/$login/permission" | jq --raw-output .permission) || accept_nothing "the rights of $login cannot be read."
[[ $permission == admin || $permission == write ]] || accept_nothing "$login may not write to the repository."
echo "accepted-by=$login" >>"$GITHUB_OUTPUT"
