//go:build unix

package rust

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

type files = map[string]string

// replay makes a project whose only tools are shell scripts, which answer as the real ones do.
// answers holds the arms of a shell case on cargo's command; a tool with an empty script is left out.
func replay(t *testing.T, answers string, tools files) *toolchain.Project {
	t.Helper()
	scripts := files{
		"cargo": `case $1 in metadata) echo "{\"target_directory\": \"$PWD/target\", ` +
			`\"packages\": [{\"manifest_path\": \"$PWD/Cargo.toml\"}]}";;` +
			answers + "\nesac",
		"rustc": `case $1 in -vV) echo 'LLVM version: 22.1.2';; *) echo "${0%/*}";; esac`, "libprofiler_builtins.rlib": ":",
		"llvm-profdata-22": ":",
		"llvm-cov": `case $1 in --version) echo 'LLVM version 22.1.8';; *) for file in src/main.rs src/tax.rs src/checks.rs examples/use.rs; do
			printf 'SF:%s\nDA:1,0\nDA:3,1\nend_of_record\n' "$PWD/$file"; done;; esac`,
	}
	maps.Copy(scripts, tools)
	maps.DeleteFunc(scripts, func(_, script string) bool { return script == "" })
	bin := t.TempDir()
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
	return tooltest.Files(t, files{
		"Cargo.toml": manifestOf("shop"), "Cargo.lock": "version = 3\n", "examples/use.rs": "", "src/checks.rs": "",
		"src/main.rs": "fn main() {}\nmod tax;\n#[cfg(test)]\nmod checks;\n",
		"src/tax.rs":  "fn rate() {}\n#[test]\nfn errs() {}\n",
	})
}

const testRun = `test) echo changed > Cargo.lock; echo '{"executable": "/target/shop-1", "target": {"src_path": "src/main.rs"}}
{"reason": "build-finished"}
running 4 tests
test checks::passes ... ok
test checks::waits ... ignored, slow
test tax::errs ... FAILED
test tax::panics ... FAILED
failures:
---- tax::panics stdout ----
thread panicked at src/tax.rs:1:5:
failures:
    tax::errs
    tax::panics
test result: FAILED.
running 1 test
test src/tax.rs - tax::rate (line 2) ... FAILED
test result: FAILED.'
printf '  Running unittests src/main.rs (target/shop-1)\n  Doc-tests shop\n' >&2; exit 101;;`

func TestTestReport(t *testing.T) {
	project := replay(t, testRun, nil)
	outcome := Toolchain{}.Test(t.Context(), project)
	wantTests(t, outcome, "src/checks.rs checks passes 1 :0", "src/checks.rs checks waits 3 :0",
		"src/tax.rs tax errs 2 src/tax.rs:3", "src/tax.rs tax panics 2 src/tax.rs:1", "src/tax.rs doc src/tax.rs - tax::rate 2 src/tax.rs:2")
	if got := outcome.Coverage; len(got) != 2 || got[0].Total != 2 || got[1].Total != 1 || got[1].Covered != 0 {
		t.Errorf("coverage: %+v %s", got, outcome.NoCoverage)
	}
	if lock, _ := os.ReadFile(project.Abs("Cargo.lock")); string(lock) != "version = 3\n" {
		t.Errorf("Cargo.lock changed: %s", lock)
	}
}

func TestTestsRunWithoutCoverage(t *testing.T) {
	for want, tools := range map[string]files{
		"rustup component add llvm-tools": {"llvm-cov": "echo 'LLVM version 14.0.6'"},
		"no profiler runtime":             {"libprofiler_builtins.rlib": ""},
		"no profile can be merged":        {"llvm-profdata-22": "echo no profile can be merged >&2; exit 1"},
	} {
		if outcome := (Toolchain{}).Test(t.Context(), replay(t, testRun, tools)); !strings.Contains(outcome.NoCoverage, want) ||
			len(outcome.Tests) != 5 {
			t.Errorf("want %q, got %+v", want, outcome)
		}
	}
}

func TestCompilerMessages(t *testing.T) {
	const inMacro = `echo '{"message": {"level": "error", "message": "mismatched types", ` +
		`"spans": [{"is_primary": true, "label": "expected u8",` +
		` "file_name": "/rustc/macros.rs", "expansion": {"span": {"file_name": "src/tax.rs", "line_start": 3}}}]}}'; `
	const warning = `echo '{"message": {"level": "warning", "message": "unused", ` +
		`"spans": [{"is_primary": true, "file_name": "src/tax.rs"}]}}'; `
	project := replay(t, `*) [ "$2" = --version ] && exit; `+inMacro+inMacro+warning+"exit 101;;", nil)
	for want, outcome := range map[int]toolchain.Outcome{
		1: Toolchain{}.Build(t.Context(), project), 2: Toolchain{}.Lint(t.Context(), project),
	} {
		if tooltest.FailsAt(t, outcome, "src/tax.rs", 3); len(outcome.Problems) != want {
			t.Errorf("want %d problems, got %+v", want, outcome)
		}
	}
}

func TestFailuresOfCargo(t *testing.T) {
	broken := replay(t, "", files{"cargo": `printf 'error: invalid string\n --> Cargo.toml:2:8\n' >&2; exit 101`})
	tooltest.FailsAt(t, Toolchain{}.Build(t.Context(), broken), "Cargo.toml", 2)
	for want, said := range map[string]string{"install a C compiler": "linker `cc` not found", "on this machine": "shop requires rustc 1.99"} {
		outcome := Toolchain{}.Build(t.Context(), replay(t, "build) echo '"+said+"' >&2; exit 101;;", nil))
		if !strings.Contains(outcome.Blocked, want) || outcome.HasFailure() {
			t.Errorf("want %q, got %+v", want, outcome)
		}
	}
	if outcome := (Toolchain{}).Lint(t.Context(),
		replay(t, "clippy) exit 101;;", nil)); !strings.Contains(outcome.Blocked, "rustup component add clippy") {
		t.Errorf("got %+v", outcome)
	}
}

func TestProgramsGetHelp(t *testing.T) {
	const built = `build) echo "{\"executable\": \"${0%/*}/shop\", \"target\": {\"src_path\": \"src/main.rs\"}}";;`
	tooltest.Passes(t, Toolchain{}.Smoke(t.Context(), replay(t, built, files{"shop": `[ "$1" = --help ]`})))
	tooltest.FailsAt(t, Toolchain{}.Smoke(t.Context(), replay(t, built, files{"shop": "exit 2"})), "src/main.rs", 0)
}
