# shellcheck shell=bash
# Installs the code generators and the Gherkin runner that the tests feed generated files to, under $REFEREE_GENERATORS.
# Source it from the project's root. It writes only under $tools.
tools=${tools:-${XDG_CACHE_HOME:-$HOME/.cache}/referee-ci}

install_generators() (
  commands=(github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 github.com/cucumber/godog/cmd/godog@v0.15.1)
  runtime=github.com/oapi-codegen/runtime@v1.10.0
  packages=(openapi-typescript@7.9.1 typescript@5.9.2)
  wanted="${commands[*]} $runtime ${packages[*]}"
  mkdir -p "$REFEREE_GENERATORS" && cd "$REFEREE_GENERATORS" || exit
  [[ -f installed && $(<installed) == "$wanted" ]] && exit
  for command in "${commands[@]}"; do
    GOBIN=$PWD/bin go install "$command" || exit
  done
  # The tests build generated Go with this go.mod and go.sum.
  rm -f go.mod go.sum && go mod init generated && go get "$runtime" &&
    npm install --prefix . --loglevel=error --ignore-scripts --no-audit --no-fund "${packages[@]}" &&
    echo "$wanted" >installed
)

export REFEREE_GENERATORS=$tools/generators
install_generators
