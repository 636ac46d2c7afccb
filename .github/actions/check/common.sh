# shellcheck shell=bash
set -euo pipefail

# say LEVEL TEXT writes an annotation. The text stays text.
say() {
  local text=${2//%/%25}
  text=${text//$'\r'/%0D}
  echo "::$1 title=Referee::${text//$'\n'/%0A}"
}

fail() {
  say error "$1"
  exit 2
}

# event FILTER reads the event that started the job. A missing field is empty.
event() { jq --raw-output "$1 // empty" "$GITHUB_EVENT_PATH"; }

# parent N gives a parent of the checked-out commit, which a shallow clone hides from rev-parse.
parent() { git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p' | sed -n "$1p"; }

enter() { cd -- "${1:-.}" 2>/dev/null || fail "There is no folder $1. Check the repository out first."; }
