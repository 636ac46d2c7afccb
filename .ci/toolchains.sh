# shellcheck shell=bash
# Installs the Go, JavaScript, Python and Rust tools that the gate's tests run, and puts them on PATH.
# Source it from the project's root. It writes under $tools, and installs the Debian packages that are missing.
tools=${tools:-${XDG_CACHE_HOME:-$HOME/.cache}/referee-ci}

install_debian() {
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

install_python_tools() {
  [[ -x $tools/python/bin/pip ]] || python3 -m venv "$tools/python" || return
  "$tools/python/bin/pip" install --quiet --disable-pip-version-check --requirement .ci/python-requirements.txt
}

# The sample project's lock file pins most of them. The tests link this node_modules into their copies.
install_node_tools() {
  local others=(jest@29.7.0 @types/node@20.19.0 express@4.22.3 @types/express@4.17.25 zod@3.25.76
    @cucumber/cucumber@11.3.0 @playwright/test@1.66.1 c8@10.1.3 pnpm@10.34.10 yarn@1.22.22)
  local quietly=(--prefix "$tools/node" --loglevel=error --ignore-scripts --no-audit --no-fund) wanted
  if ! node -e 'const [major, minor] = process.versions.node.split(".").map(Number); process.exit(major * 100 + minor < 2011 ? 1 : 0)'; then
    echo "the tests need Node.js 20.11 or later" >&2
    return 1
  fi
  wanted="${others[*]} $(cksum <testdata/projects/node/package-lock.json)"
  [[ -f $tools/node/installed && $(<"$tools/node/installed") == "$wanted" ]] && return
  mkdir -p "$tools/node" &&
    cp testdata/projects/node/package{,-lock}.json "$tools/node" &&
    npm ci "${quietly[@]}" &&
    npm install "${quietly[@]}" "${others[@]}" &&
    echo "$wanted" >"$tools/node/installed"
}

# These two have their own folders: Poetry's packages are not the tests', and Yarn 4 has the name of Yarn 1.
install_package_managers() {
  [[ -x $tools/managers/bin/pip ]] || python3 -m venv "$tools/managers" || return
  "$tools/managers/bin/pip" install --quiet --disable-pip-version-check poetry==2.5.4 uv==0.14.0 &&
    npm install --prefix "$tools/managers" --loglevel=error --ignore-scripts --no-audit --no-fund @yarnpkg/cli-dist@4.19.0 &&
    { [[ -x $tools/bun/bin/bun ]] || micromamba create --quiet --yes --prefix "$tools/bun" --override-channels --channel conda-forge bun=1.3.11; } &&
    ln -sf "$tools"/managers/bin/{poetry,uv} "$tools/bun/bin/bun" "$tools/bin" &&
    ln -sf "$tools/managers/node_modules/.bin/yarn" "$tools/bin/yarn4"
}

# Rust itself is the machine's. Only the tools of its own LLVM version read its coverage profiles.
install_rust_tools() {
  local llvm
  if ! command -v cargo >/dev/null; then
    # Debian 12's plain packages are too old, and later releases may have no others.
    install_debian rustc-web cargo-web rust-web-clippy || install_debian rustc cargo rust-clippy || return
  fi
  cargo clippy --version >/dev/null 2>&1 || rustup component add clippy || return
  llvm=$(rustc -vV | sed -n 's/^LLVM version: \([0-9]*\).*/\1/p')
  [[ -x $(rustc --print target-libdir)/../bin/llvm-cov ]] || command -v "llvm-cov-$llvm" >/dev/null ||
    install_debian "llvm-$llvm" || rustup component add llvm-tools
}

# Works on a copy, so that no tool leaves anything in the project.
lint_other_languages() (
  copy=$(mktemp -d) || exit
  trap 'rm -r "$copy"' EXIT
  cp -R testdata/projects/{node,python,rust} testdata/check .ci/eslint.config.mjs "$copy" &&
    cp internal/code/lang/python/*.py internal/code/lang/javascript/{reporter.mjs,syntax.cjs,hook.cjs} "$copy" &&
    cp -R internal/engine/behavior/web/scripts "$copy" &&
    cp internal/door/render/html/filter.js "$copy/scripts/report-filter.js" &&
    ln -s "$tools/node/node_modules" "$copy" &&
    cd "$copy" &&
    ruff check --target-version py39 ./*.py python &&
    ruff format --check ./*.py python &&
    mypy --strict ./*.py python/src python/tests &&
    eslint --max-warnings 0 reporter.mjs syntax.cjs hook.cjs &&
    tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --module nodenext --types node reporter.mjs syntax.cjs hook.cjs &&
    eslint --max-warnings 0 scripts &&
    tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --target es2022 --module es2022 --moduleResolution bundler \
      --lib es2022,dom,dom.iterable scripts/*.js &&
    (cd node && eslint --max-warnings 0 . && tsc --noEmit) &&
    (cd check/python-kiro && ruff check . && mypy --strict app) &&
    (cd check/python-library && ruff check . && mypy --strict invoicing) &&
    (cd check/typescript-openspec && cp ../../node/eslint.config.* . && eslint --max-warnings 0 . && tsc --noEmit) &&
    (cd rust && cargo clippy --quiet --all-targets -- -D warnings)
)

export PATH=$tools/python/bin:$tools/node/node_modules/.bin:$PATH
install_python_tools && install_node_tools && install_package_managers && install_rust_tools &&
  go mod download -modfile=.ci/ginkgo.mod
