package rust

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func manifestOf(name string) string {
	return fmt.Sprintf("[package]\nname = %q\nversion = \"0.1.0\"\nedition = \"2021\"\n", name)
}

func needCoverage(t *testing.T) {
	t.Helper()
	testenv.Tool(t, "cargo")
	outcome := inWorkspace(t.Context(), tooltest.Sample(t, "rust"), "cargo", func(w *workspace) toolchain.Outcome {
		_, unmeasured := w.newMeter(t.Context())
		return toolchain.Outcome{Blocked: unmeasured}
	})
	if outcome.Blocked != "" {
		testenv.Lacks(t, outcome.Blocked)
	}
}

// wantTests compares the tests, each as its file, suite, name, status and place of failure.
func wantTests(t *testing.T, outcome toolchain.Outcome, want ...string) {
	t.Helper()
	var got []string
	for _, test := range outcome.Tests {
		got = append(got, fmt.Sprintf("%s %s %s %d %s:%d", test.Path, test.Suite, test.Name, test.Status, test.FailurePath, test.FailureLine))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\n%s", got, outcome.Output)
	}
}

func TestSample(t *testing.T) {
	needCoverage(t)
	testenv.Tool(t, "cargo-clippy")
	plant := func(old, text, at string) tooltest.Plant {
		return tooltest.Plant{Edits: []tooltest.Edit{{File: "src/money.rs", Old: old, New: text}}, At: at}
	}
	const anchor = "/// Writes cents"
	tooltest.Suite{
		Toolchain: Toolchain{}, Sample: "rust", Caches: []string{"target"},
		BuildError:  plant("cents / 100", "pennies / 100", "pennies"),
		FailingTest: plant(`"7.05"`, `"7.5"`, `"7.5"`),
		LintError:   plant("cents.len() != 2", "cents.len() != 2 || whole != whole", "whole != whole"),
		CoverageGap: plant(anchor, "pub fn tip(cents: u64) -> u64 {\n    let mut tip = cents / 10;\n"+
			strings.Repeat("    tip += tip % 5;\n", 6)+"    tip\n}\n\n"+anchor, "let mut tip"),
	}.Run(t)
}

func TestWorkspace(t *testing.T) {
	needCoverage(t)
	const staleLock = "version = 3\n"
	project := tooltest.Files(t, map[string]string{
		"Cargo.toml": "[workspace]\nmembers = [\"a\", \"b\"]\nresolver = \"2\"\n", "Cargo.lock": staleLock,
		".cargo/config.toml": "[build]\nrustflags = [\"--cfg\", \"ours\"]\nrustdocflags = [\"--cfg\", \"ours\"]\n",
		"a/Cargo.toml":       manifestOf("a") + "[[test]]\nname = \"own\"\nharness = false\n",
		"a/src/lib.rs": "/// ```\n/// assert_eq!(a::one(), 2);\n/// ```\n" +
			"#[cfg(ours)]\npub fn one() -> u8 { 1 }\n#[cfg(test)]\nmod checks;\n",
		"a/src/checks.rs": "#[test]\nfn passes() { assert_eq!(crate::one(), 1); }\n#[test]\n#[ignore = \"slow\"]\nfn waits() {}\n" +
			"#[test]\n#[should_panic]\nfn calm() {}\n#[test]\nfn loud() {\n" +
			"    println!(\"test fake ... ok\\ntest result: ok.\");\n    panic!(\"no\");\n}\n",
		"a/tests/own.rs": "fn main() {}\n",
		"b/Cargo.toml":   manifestOf("b"),
		"b/src/lib.rs":   "#[cfg(test)]\nmod tests {\n    #[test]\n    fn errs() -> Result<(), u8> { Err(7) }\n}\n",
	})
	outcome := Toolchain{}.Test(t.Context(), project)
	wantTests(t, outcome,
		"a/src/checks.rs checks calm 2 a/src/checks.rs:8", "a/src/checks.rs checks loud 2 a/src/checks.rs:12",
		"a/src/checks.rs checks passes 1 :0", "a/src/checks.rs checks waits 3 :0", "b/src/lib.rs tests errs 2 b/src/lib.rs:4",
		"a/src/lib.rs doc a/src/lib.rs - one 2 a/src/lib.rs:1",
	)
	if files := outcome.Coverage; len(files) != 1 || files[0].Covered != 1 || files[0].Total != 1 {
		t.Errorf("coverage: %+v %s", files, outcome.NoCoverage)
	}
	tooltest.Passes(t, Toolchain{}.Smoke(t.Context(), project))
	if lock, _ := project.Code.Read("Cargo.lock"); lock != staleLock {
		t.Errorf("Cargo.lock changed: %s", lock)
	}
}

func TestFaultsOutsideAssertions(t *testing.T) {
	testenv.Tool(t, "cargo")
	const server = `use std::io::{Read, Write};
fn main() {
    let address = format!("127.0.0.1:{}", std::env::var("PORT").unwrap());
    for mut stream in std::net::TcpListener::bind(address).unwrap().incoming().flatten() {
        let mut request = [0; 1024];
        let _ = stream.read(&mut request);
        let status = if request.starts_with(b"GET /health ") { STATUS } else { 404 };
        let _ = write!(stream, "HTTP/1.1 {status} X\r\nContent-Length: 0\r\n\r\n");
    }
}`
	rust := Toolchain{}
	of := func(manifest, main string) *toolchain.Project {
		return tooltest.Files(t, map[string]string{"Cargo.toml": manifestOf("a") + manifest, "src/main.rs": main})
	}
	tooltest.FailsAt(t, rust.Build(t.Context(), of("publish = maybe\n", "fn main() {}")), "Cargo.toml", 5)
	tooltest.FailsAt(t, rust.Test(t.Context(), of("", "fn main() {}\n#[test]\nfn t() { assert_eq!(1, \"1\"); }")), "src/main.rs", 3)
	tooltest.FailsAt(t, rust.Test(t.Context(), of("", "fn main() {}\n#[test]\nfn t() { std::process::exit(0) }")), "src/main.rs", 0)
	tooltest.FailsAt(t, rust.Smoke(t.Context(), of("", "fn main() { std::process::exit(2) }")), "src/main.rs", 0)
	tooltest.FailsAt(t, rust.Smoke(t.Context(), of("", strings.Replace(server, "STATUS", "500", 1))), "src/main.rs", 0)
	tooltest.Passes(t, rust.Smoke(t.Context(), of("", strings.Replace(server, "STATUS", "200", 1))))

	testenv.Tool(t, "cargo-clippy")
	unused := of("", "fn main() {\n    let spare = 1;\n}\n")
	tooltest.Passes(t, rust.Build(t.Context(), unused))
	if problems := rust.Lint(t.Context(), unused).Problems; len(problems) != 1 || !problems[0].Warning || problems[0].Line != 2 {
		t.Errorf("want one warning, got %+v", problems)
	}
}

func TestMissingCargoBlocks(t *testing.T) {
	project := tooltest.Sample(t, "rust")
	t.Setenv("PATH", t.TempDir())
	if outcome := (Toolchain{}).Build(t.Context(), project); !strings.Contains(outcome.Blocked, "rustup") || outcome.HasFailure() {
		t.Errorf("got %+v", outcome)
	}
}

func TestDetect(t *testing.T) {
	project := tooltest.Files(t, map[string]string{
		"app/Cargo.toml":          "[workspace]\nmembers = [\"crates/*\"]\nexclude = [\"tools\"]\n",
		"app/crates/a/Cargo.toml": manifestOf("a"), "app/tools/b/Cargo.toml": manifestOf("b"),
		"app/own/Cargo.toml": manifestOf("own") + "[workspace]\n", "cli/Cargo.toml": "broken = ",
	})
	if got, want := (Toolchain{}).Detect(project.Code), []string{"app", "app/own", "app/tools/b", "cli"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSectionsSurviveStrayOutput(t *testing.T) {
	sections := readSections("running 2 tests\ntest a ... noise\nFAILED\n" +
		"test b ... more noise\nok\n\nfailures:\n\n---- a stdout ----\nwhy\n\nfailures:\n    a\n\n" +
		"test result: FAILED.\n\nrunning 2 tests\ntest c ... \nrunning 0 tests\n\ntest result: ok.\n")
	if len(sections) != 3 || !sections[0].ended || sections[1].ended || !sections[2].ended {
		t.Fatalf("got %+v", sections)
	}
	if a, b, c := sections[0].tests[0], sections[0].tests[1], sections[1].tests[0]; a.Status != toolchain.Failed || a.Message != "why\n" ||
		b.Status != toolchain.Passed || c.Status != toolchain.Failed {
		t.Errorf("got %+v", sections)
	}
}
