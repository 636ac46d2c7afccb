# shellcheck shell=bash
# Installs actionlint and pre-commit, which the tests of the action and of the pre-commit hooks run.
# Source it from the project's root. It writes under $tools, whose bin must be on PATH.
tools=${tools:-${XDG_CACHE_HOME:-$HOME/.cache}/referee-ci}

install_loop_tools() {
  GOBIN=$tools/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12 || return
  # It has an environment of its own, so that the projects which the tests judge do not see its packages.
  [[ -x $tools/pre-commit/bin/pip ]] || python3 -m venv "$tools/pre-commit" || return
  "$tools/pre-commit/bin/pip" install --quiet --disable-pip-version-check pre-commit==4.7.0 &&
    ln -sf "$tools/pre-commit/bin/pre-commit" "$tools/bin"
}

install_loop_tools
