version: "2"
run:
  timeout: 20m
  allow-serial-runners: true
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/specreferee/referee]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go$|^internal/(proc|testenv)/
        linters: [forbidigo]
  settings:
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    forbidigo:
      forbid:
        - pattern: ^exec\.Command
          msg: only the proc package starts processes
        - pattern: ^(log\.Fatal|fmt\.Print)
          msg: return errors and write to the writer that you were given
    # Imports point downward only; docs/architecture.md has the layers.
    depguard:
      rules:
        base:
          files:
            - "**/internal/workspace/**"
            - "**/internal/proc/**"
            - "**/internal/scratch/**"
            - "**/internal/egress/**"
            - "**/internal/redact/**"
            - "**/internal/refusal/**"
            - "**/internal/yamltree/**"
            - "**/internal/markdown/**"
            - "**/internal/version/**"
            - "**/internal/text/**"
            - "**/internal/lazy/**"
            - "**/internal/heap/**"
            - "!$test"
          deny:
            - pkg: github.com/specreferee/referee/internal/spec
            - pkg: github.com/specreferee/referee/internal/infer
            - pkg: github.com/specreferee/referee/internal/pins
            - pkg: github.com/specreferee/referee/internal/datamodel
            - pkg: github.com/specreferee/referee/internal/openapi
            - pkg: github.com/specreferee/referee/internal/syntax
            - pkg: github.com/specreferee/referee/internal/check
            - pkg: github.com/specreferee/referee/internal/code
            - pkg: github.com/specreferee/referee/internal/generate
            - pkg: github.com/specreferee/referee/internal/validate
            - pkg: github.com/specreferee/referee/internal/gate
            - pkg: github.com/specreferee/referee/internal/behavior
            - pkg: github.com/specreferee/referee/internal/trace
            - pkg: github.com/specreferee/referee/internal/render
            - pkg: github.com/specreferee/referee/internal/assist
            - pkg: github.com/specreferee/referee/internal/rules
            - pkg: github.com/specreferee/referee/internal/run
            - pkg: github.com/specreferee/referee/internal/server
            - pkg: github.com/specreferee/referee/internal/mcp
            - pkg: github.com/specreferee/referee/internal/cli
        readers:
          files:
            - "**/internal/spec/**"
            - "**/internal/infer/**"
            - "**/internal/pins/**"
            - "**/internal/datamodel/**"
            - "**/internal/openapi/**"
            - "**/internal/syntax/**"
            - "**/internal/check/**"
            - "**/internal/code/**"
            - "!$test"
          deny:
            - pkg: github.com/specreferee/referee/internal/generate
            - pkg: github.com/specreferee/referee/internal/validate
            - pkg: github.com/specreferee/referee/internal/gate
            - pkg: github.com/specreferee/referee/internal/behavior
            - pkg: github.com/specreferee/referee/internal/trace
            - pkg: github.com/specreferee/referee/internal/render
            - pkg: github.com/specreferee/referee/internal/assist
            - pkg: github.com/specreferee/referee/internal/rules
            - pkg: github.com/specreferee/referee/internal/run
            - pkg: github.com/specreferee/referee/internal/server
            - pkg: github.com/specreferee/referee/internal/mcp
            - pkg: github.com/specreferee/referee/internal/cli
        engines:
          files:
            - "**/internal/generate/**"
            - "**/internal/validate/**"
            - "**/internal/gate/**"
            - "**/internal/behavior/**"
            - "**/internal/trace/**"
            - "**/internal/render/**"
            - "**/internal/assist/**"
            - "!**/assisttest/**"
            - "!$test"
          deny:
            - pkg: github.com/specreferee/referee/internal/rules
            - pkg: github.com/specreferee/referee/internal/run
            - pkg: github.com/specreferee/referee/internal/server
            - pkg: github.com/specreferee/referee/internal/mcp
            - pkg: github.com/specreferee/referee/internal/cli
            - pkg: github.com/specreferee/referee/internal/generate$
            - pkg: github.com/specreferee/referee/internal/validate$
            - pkg: github.com/specreferee/referee/internal/gate$
            - pkg: github.com/specreferee/referee/internal/behavior$
            - pkg: github.com/specreferee/referee/internal/trace$
            - pkg: github.com/specreferee/referee/internal/render$
            - pkg: github.com/specreferee/referee/internal/assist$
            - pkg: google.golang.org/grpc
        runs:
          files:
            - "**/internal/run/**"
            - "!$test"
          deny:
            - pkg: github.com/specreferee/referee/internal/generate$
            - pkg: github.com/specreferee/referee/internal/validate$
            - pkg: github.com/specreferee/referee/internal/gate$
            - pkg: github.com/specreferee/referee/internal/behavior$
            - pkg: github.com/specreferee/referee/internal/trace$
            - pkg: github.com/specreferee/referee/internal/server
            - pkg: github.com/specreferee/referee/internal/mcp
            - pkg: github.com/specreferee/referee/internal/cli
        catalogue:
          files:
            - "**/internal/rules/**"
            - "!$test"
          deny:
            - pkg: github.com/specreferee/referee/internal/run
            - pkg: github.com/specreferee/referee/internal/server
            - pkg: github.com/specreferee/referee/internal/mcp
            - pkg: github.com/specreferee/referee/internal/cli
        services:
          files:
            - "**/internal/server/**"
            - "**/internal/mcp/**"
            - "!$test"
          deny:
            - pkg: github.com/specreferee/referee/internal/cli
