//go:build unix

package golang

import (
	"context"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

func TestRecordedAnswers(t *testing.T) {
	const (
		finding = `echo '{"Issues": [{"FromLinter": "revive", "Text": "bad", "Severity": "warning", "Pos": {"Filename": "shop.go", "Line": 4}}]}'`
		passed  = `echo '{"Action": "pass", "Package": "example.com/shop", "Test": "TestA"}'; `
		hung    = `printf '%s\n' '{"Action": "output", "Package": "p", "Test": "TestSlow", ` +
			`"Output": "panic: test timed out after 9m0s\n"}' '{"Action": "fail", "Package": "p"}'; exit 1`
	)
	golangciOf := func(version, flag string) files {
		return files{golangci: `[ "$1" = --version ] && echo golangci-lint has version ` + version + ` && exit
			for word; do case $word in ` + flag + `*) ` + finding + ` > "${word#` + flag + `}";; esac; done; exit 1`}
	}
	var chain Toolchain
	for name, c := range map[string]struct {
		step  func(context.Context, *toolchain.Project) toolchain.Outcome
		tools files
		file  string
		want  string
	}{
		"no go":              {chain.Build, nil, "", "BLOCKED go is not installed*"},
		"no go to list with": {chain.Smoke, nil, "", "BLOCKED go is not installed*"},
		"no dependency": {chain.Build, files{
			"go": `echo 'shop.go:3:8: module lookup disabled by GOPROXY=off' >&2; exit 1`,
		}, "", "BLOCKED Go could not get*"},
		"unknown complaint": {chain.Build, files{
			"go": `echo 'import cycle not allowed' >&2; exit 1`,
		}, "", "FAIL go build exited with 1: import cycle*"},
		"error of two lines": {chain.Build, files{
			"go": `printf './shop.go:3:8: too few\n\thave ()\n' >&2; exit 1`,
		}, "", "FAIL shop.go:3 too few\nhave ()"},
		"tests hang":           {chain.Test, files{"go": hung}, "", "BLOCKED *time limit in p TestSlow*"},
		"go dies after a test": {chain.Test, files{"go": passed + "exit 2"}, "", "FAIL go test exited with 2"},
		"analyser fails": {chain.Lint, files{
			"go": `printf '{\n"p": {"printf": {"error": "no"}}\n}\n'`,
		}, "", "BLOCKED go vet could not analyse*"},
		"golangci-lint 1":       {chain.Lint, golangciOf("1.64.8", "--out-format=json:"), "", "FAIL shop.go:4 bad"},
		"golangci-lint 2":       {chain.Lint, golangciOf("2.5.0", "--output.json.path="), ".golangci.yml", "FAIL shop.go:4 bad"},
		"asked for and missing": {chain.Lint, files{"go": ""}, ".golangci.yml", "BLOCKED golangci-lint is not installed*"},
		"unasked and broken":    {chain.Lint, files{"go": "", golangci: "exit 3"}, "", "PASS go vet"},
	} {
		t.Run(name, func(t *testing.T) {
			tree := files{"go.mod": goMod, "shop.go": "package shop\n"}
			if c.file != "" {
				tree[c.file] = ""
			}
			project := tooltest.Files(t, tree)
			tooltest.OnlyScripts(t, c.tools)
			tooltest.Says(t, c.step(t.Context(), project), c.want)
		})
	}
}
