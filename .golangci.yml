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
    - lll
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
      - path: _test\.go$|^internal/(base/proc|dev/testenv)/
        linters: [forbidigo]
      - path: ^internal/code/(lang/|syntax/(node|grammar|parser|reshape)\.go$)
        linters: [forbidigo]
        text: names a grammar
  settings:
    gocognit:
      min-complexity: 25
    lll:
      line-length: 140
    nolintlint:
      require-explanation: true
      require-specific: true
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^exec\.Command
          msg: only the proc package starts processes
        - pattern: ^syntax\.Node\.(Is|Get|First|Symbol|Field)$
          msg: only code/lang names a grammar's nodes; use the shared kinds and roles
        - pattern: ^(log\.Fatal|fmt\.Print)
          msg: return errors and write to the writer that you were given
    # Each folder imports only those below it, and no engine another. docs/architecture.md has the tree.
    # In lax mode the longer prefix wins, so a folder that no list allows is denied.
    depguard:
      rules:
        base:
          list-mode: lax
          files: ["**/internal/base/**", "!$test", "!**/*test/*.go"]
          allow:
            - github.com/specreferee/referee/internal/base
          deny:
            - pkg: github.com/specreferee/referee/internal
        check:
          list-mode: lax
          files: ["**/internal/check/**", "!$test", "!**/*test/*.go"]
          allow:
            - github.com/specreferee/referee/internal/base
            - github.com/specreferee/referee/internal/check
          deny:
            - pkg: github.com/specreferee/referee/internal
        spec:
          list-mode: lax
          files: ["**/internal/spec/**", "!$test", "!**/*test/*.go"]
          allow:
            - github.com/specreferee/referee/internal/base
            - github.com/specreferee/referee/internal/check
            - github.com/specreferee/referee/internal/spec
          deny:
            - pkg: github.com/specreferee/referee/internal
        code:
          list-mode: lax
          files: ["**/internal/code/**", "!$test", "!**/*test/*.go"]
          allow:
            - github.com/specreferee/referee/internal/base
            - github.com/specreferee/referee/internal/check
            - github.com/specreferee/referee/internal/spec
            - github.com/specreferee/referee/internal/code
          deny:
            - pkg: github.com/specreferee/referee/internal
        generate:
          list-mode: lax
          files: ["**/internal/engine/generate/**", "!$test", "!**/*test/*.go"]
          allow:
            - github.com/specreferee/referee/internal/base
            - github.com/specreferee/referee/internal/check
            - github.com/specreferee/referee/internal/spec
            - github.com/specreferee/referee/internal/code
            - github.com/specreferee/referee/internal/engine/generate
          deny:
            - pkg: github.com/specreferee/referee/internal
        validate:
          list-mode: lax
          files: ["**/internal/engine/validate/**", "!$test", "!**/*test/*.go"]
          allow:
            - github.com/specreferee/referee/internal/base
            - github.com/specreferee/referee/internal/check
            - github.com/specreferee/referee/internal/spec
            - github.com/specreferee/referee/internal/code
            - github.com/specreferee/referee/internal/engine/validate
          deny:
            - pkg: github.com/specreferee/referee/internal
        gate:
          list-mode: lax
          files: ["**/internal/engine/gate/**", "!$test", "!**/*test/*.go"]
          allow:
            - github.com/specreferee/referee/internal/base
            - github.com/specreferee/referee/internal/check
            - github.com/specreferee/referee/internal/spec
            - github.com/specreferee/referee/internal/code
            - github.com/specreferee/referee/internal/engine/gate
          deny:
            - pkg: github.com/specreferee/referee/internal
        behavior:
          list-mode: lax
          files: ["**/internal/engine/behavior/**", "!$test", "!**/*test/*.go"]
          allow:
            - github.com/specreferee/referee/internal/base
            - github.com/specreferee/referee/internal/check
            - github.com/specreferee/referee/internal/spec
            - github.com/specreferee/referee/internal/code
            - github.com/specreferee/referee/internal/engine/behavior
          deny:
            - pkg: github.com/specreferee/referee/internal
        trace:
          list-mode: lax
          files: ["**/internal/engine/trace/**", "!$test", "!**/*test/*.go"]
          allow:
            - github.com/specreferee/referee/internal/base
            - github.com/specreferee/referee/internal/check
            - github.com/specreferee/referee/internal/spec
            - github.com/specreferee/referee/internal/code
            - github.com/specreferee/referee/internal/engine/trace
          deny:
            - pkg: github.com/specreferee/referee/internal
        assist:
          list-mode: lax
          files: ["**/internal/engine/assist/**", "!$test", "!**/*test/*.go"]
          allow:
            - github.com/specreferee/referee/internal/base
            - github.com/specreferee/referee/internal/check
            - github.com/specreferee/referee/internal/spec
            - github.com/specreferee/referee/internal/code
            - github.com/specreferee/referee/internal/engine/assist
          deny:
            - pkg: github.com/specreferee/referee/internal
        engine:
          list-mode: lax
          files: ["**/internal/engine/**", "!$test", "!**/*test/*.go"]
          allow:
            - github.com/specreferee/referee/internal/base
            - github.com/specreferee/referee/internal/check
            - github.com/specreferee/referee/internal/spec
            - github.com/specreferee/referee/internal/code
            - github.com/specreferee/referee/internal/engine
          deny:
            - pkg: github.com/specreferee/referee/internal
        service:
          list-mode: lax
          files: ["**/internal/service/**", "!$test", "!**/*test/*.go"]
          allow:
            - github.com/specreferee/referee/internal/base
            - github.com/specreferee/referee/internal/check
            - github.com/specreferee/referee/internal/spec
            - github.com/specreferee/referee/internal/code
            - github.com/specreferee/referee/internal/engine
            - github.com/specreferee/referee/internal/service
          deny:
            - pkg: github.com/specreferee/referee/internal
        door:
          list-mode: lax
          files: ["**/internal/door/**", "!$test", "!**/*test/*.go"]
          allow:
            - github.com/specreferee/referee/internal/base
            - github.com/specreferee/referee/internal/check
            - github.com/specreferee/referee/internal/spec
            - github.com/specreferee/referee/internal/code
            - github.com/specreferee/referee/internal/engine
            - github.com/specreferee/referee/internal/service
            - github.com/specreferee/referee/internal/door
          deny:
            - pkg: github.com/specreferee/referee/internal
        only-languages:
          files: ["**/internal/**", "!**/internal/code/lang/**", "!**/internal/dev/**", "!$test"]
          deny:
            - pkg: go/ast
            - pkg: github.com/smacker/go-tree-sitter/
        only-doors:
          files: ["**/internal/**", "!**/internal/door/**", "!**/internal/dev/**", "!$test"]
          deny:
            - pkg: google.golang.org/grpc
            - pkg: github.com/grpc-ecosystem
            - pkg: github.com/spf13/cobra
            - pkg: github.com/modelcontextprotocol
