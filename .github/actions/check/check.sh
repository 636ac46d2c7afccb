#!/usr/bin/env bash
# Builds Referee unless one is named, and runs the check. Its exit code is the step's.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=.github/actions/check/common.sh
source "$here/common.sh"

[[ ${CHECK_CLAIMED:=true} == true || $CHECK_CLAIMED == false ]] || fail "The input claimed is true or false."
own=$(mktemp -d "${RUNNER_TEMP:-${TMPDIR:-/tmp}}/referee.XXXXXX")

binary=${CHECK_BINARY:-}
if [[ -z $binary ]]; then
  binary=$own/referee
  command -v go >/dev/null || fail "Go is not installed. Add actions/setup-go, or name an installed Referee with the input binary."
  # The job's settings of Go are meant for the judged project.
  (cd "$here/../../.." && env -u GOOS -u GOARCH -u GOFLAGS CGO_ENABLED=1 GOTOOLCHAIN=auto GOWORK=off \
    go build -buildvcs=false -o "$binary" ./cmd/referee) || fail "Referee could not be built. It needs Go 1.21 or later, and a C compiler."
fi

# Fresh folders hold no acceptance, and no result that an earlier job on this runner could have written.
# The project's commands are not told of the files that steer later steps.
code=0
env -u GITHUB_ENV -u GITHUB_PATH -u GITHUB_OUTPUT -u GITHUB_STATE -u GITHUB_STEP_SUMMARY \
  XDG_STATE_HOME="$own/state" REFEREE_CACHE="$own/cache" "$binary" ci --dir="${CHECK_DIRECTORY:-.}" --base="$CHECK_BASE" \
  --claimed="$CHECK_CLAIMED" --category="${CHECK_CATEGORY:-}" --label="${CHECK_LABEL:-}" --accepted-by="${CHECK_ACCEPTED_BY:-}" \
  --summary="$GITHUB_STEP_SUMMARY" --sarif="$own/referee.sarif" -- ${CHECK_FEATURE:+"$CHECK_FEATURE"} || code=$?

echo "exit-code=$code" >>"$GITHUB_OUTPUT"
if [[ -f $own/referee.sarif ]]; then echo "sarif=$own/referee.sarif" >>"$GITHUB_OUTPUT"; fi
exit "$code"
