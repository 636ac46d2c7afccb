package javascript

import (
	"encoding/json"
	"errors"
	"html"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// usesBun reports whether the project's code is meant to run on Bun, and can.
func (p *project) usesBun() bool { return p.namedManager() == "bun" && proc.Installed("bun") }

func bunTool() tool {
	return tool{
		Name: "bun test", Program: `/shims/bun\.cjs$`, Subcommand: "test", read: bunResults,
		Switches: []string{"--watch", "--update-snapshots", "-u", "--coverage"},
		Options:  []string{"--reporter", "--reporter-outfile", "--coverage-reporter", "--coverage-dir"},
		Flags:    []string{"--reporter=junit", "--reporter-outfile=" + resultsPath},
		Coverage: []string{"--coverage", "--coverage-reporter=lcov", "--coverage-dir=" + coveragePath},
	}
}

// writeBunShim sends `bun test` through Node, since Bun does not load the hook.
func (p *project) writeBunShim(shims string) error {
	if !p.hasTool("bun") {
		return nil
	}
	bun, err := json.Marshal(p.find("bun"))
	relay := filepath.Join(shims, "bun.cjs")
	script := `process.exit(require("node:child_process").spawnSync(` +
		string(bun) + `, process.argv.slice(2), {stdio: "inherit"}).status ?? 1)`
	shim := "#!/bin/sh\n" + `[ "$1" = test ] && exec node ` + shellWord(relay) +
		` "$@"` + "\nexec " + shellWord(p.find("bun")) + ` "$@"` + "\n"
	return errors.Join(err, contain.WriteFile(relay, []byte(script), 0o600),
		contain.WriteFile(filepath.Join(shims, "bun"), []byte(shim), 0o700))
}

// bunResults mends the titles around a test, which Bun escapes twice and lists from the inside out.
func bunResults(files *reports.Locator, data []byte) ([]toolchain.TestResult, error) {
	tests, err := files.JUnit(data)
	for i, test := range tests {
		titles := strings.Split(html.UnescapeString(test.Suite), " > ")
		if slices.Reverse(titles); files.File(test.Suite) == test.Path {
			titles = nil
		}
		tests[i].Suite = strings.Join(titles, " > ")
	}
	return tests, err
}
