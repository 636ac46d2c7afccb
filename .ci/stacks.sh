# shellcheck shell=bash
# Installs the Ruby, PHP, Gradle and .NET tools that the gate's tests run, and puts them on PATH.
# Source it from the project's root, after toolchains.sh. It writes under $tools, and installs the Debian packages that are missing.
tools=${tools:-${XDG_CACHE_HOME:-$HOME/.cache}/referee-ci}

install_ruby_and_php() {
  local package missing=()
  for package in ruby bundler ruby-rspec ruby-minitest ruby-rack ruby-webrick rubocop \
    php-cli php-xml php-mbstring php-pcov phpunit php-codesniffer composer ruby-railties ruby-actionpack php-laravel-framework; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} == 0)) || install_debian "${missing[@]}"
}

# Only two programs are linked onto PATH, since the environment has its own JDK, OpenSSL and much else.
install_gradle_and_dotnet() {
  local gradle=9.3.1 prefix=$tools/conda
  local wanted=("gradle=$gradle" dotnet-sdk=10.0.401 ktlint=1.4.1) package missing=()
  for package in "${wanted[@]}"; do
    compgen -G "$prefix/conda-meta/${package/=/-}-*.json" >/dev/null || missing+=("$package")
  done
  if ((${#missing[@]})); then
    local action=create
    [[ ! -d $prefix/conda-meta ]] || action=install
    micromamba "$action" --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "${wanted[@]}" || return
  fi
  mkdir -p "$tools/stacks" &&
    ln -sf "$prefix/share/gradle-$gradle/bin/gradle" "$prefix/lib/dotnet/dotnet" "$tools/stacks"
}

# Works on a copy, so that no tool leaves anything in the project. The tests compile the C# with every warning an error.
lint_stacks() (
  copy=$(mktemp -d) || exit
  trap 'rm -r "$copy"' EXIT
  cp -R testdata/projects/{ruby,php,kotlin,csharp} testdata/dotnet-test-kit "$copy" &&
    cp -R internal/code/lang/ruby/scripts "$copy/ruby" &&
    cp -R internal/code/lang/php/scripts "$copy/php" &&
    cd "$copy" &&
    (cd ruby && rubocop --cache false --format quiet --except Metrics) &&
    (cd php && phpcs -q src tests scripts) &&
    (cd kotlin && java -jar "$tools/conda/libexec/ktlint/ktlint-cli-all.jar" --log-level=error) &&
    DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 dotnet format whitespace . --folder --verify-no-changes
)

export PATH=$tools/stacks:$PATH
install_ruby_and_php && install_gradle_and_dotnet
