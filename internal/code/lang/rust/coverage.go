package rust

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// meter measures the coverage of a test run with rustc's own instrumentation.
type meter struct {
	*workspace
	profdata, cov string
	// profiles is the folder that the tests write to, as env tells them.
	profiles string
	env      []string
}

var llvmVersion = lazy.Regexp(`LLVM version:? (\d+)`)

// newMeter prepares a measured run, or says why there can be none.
func (w *workspace) newMeter(ctx context.Context) (m meter, unmeasured string) {
	about, _ := w.run(ctx, nil, "rustc", "-vV")
	printed, _ := w.run(ctx, nil, "rustc", "--print", "target-libdir")
	version, libraries := llvmVersion().FindStringSubmatch(about.Stdout), strings.TrimSpace(printed.Stdout)
	if runtimes, _ := filepath.Glob(filepath.Join(libraries, "libprofiler_builtins*")); version == nil || runtimes == nil {
		return m, "this rustc has no profiler runtime; " + install
	}
	m.workspace = w
	m.profdata, m.cov = w.llvmTool(ctx, "llvm-profdata", libraries, version[1]), w.llvmTool(ctx, "llvm-cov", libraries, version[1])
	if m.profdata == "" || m.cov == "" {
		return m, fmt.Sprintf("llvm-profdata and llvm-cov of LLVM %s are not installed; "+
			"run rustup component add llvm-tools, or install the package llvm-%[1]s", version[1])
	}
	wrapper, err := w.writeWrapper()
	if err == nil {
		m.profiles, err = os.MkdirTemp(w.project.Scratch, "profiles")
	}
	if err != nil {
		return m, "the tests cannot be instrumented: " + err.Error()
	}
	m.env = []string{"RUSTC_WORKSPACE_WRAPPER=" + wrapper, "LLVM_PROFILE_FILE=" + filepath.Join(m.profiles, "%4m.profraw")}
	return m, ""
}

// llvmTool finds a tool of rustc's own LLVM version, since no other reads its profiles.
func (w *workspace) llvmTool(ctx context.Context, name, libraries, version string) string {
	for _, candidate := range []string{filepath.Join(libraries, "..", "bin", name), name + "-" + version, name} {
		if !proc.Installed(candidate) {
			continue
		}
		if candidate != name {
			return candidate
		}
		result, _ := w.run(ctx, nil, name, "--version")
		if match := llvmVersion().FindStringSubmatch(result.Stdout); match != nil && match[1] == version {
			return name
		}
	}
	return ""
}

// writeWrapper makes the script that instruments the workspace's own crates.
// RUSTFLAGS would override the project's flags and rebuild every dependency.
// Cargo keys its cache by the script's path, so that stays the same.
func (w *workspace) writeWrapper() (string, error) {
	shell := "sh"
	if proc.Installed("bash") {
		shell = "bash" // Debian's sh drops variables such as CARGO_BIN_EXE_my-tool.
	}
	name, script := "rustc-coverage", "#!/usr/bin/env "+shell+"\nexec \"$@\" -Cinstrument-coverage\n"
	if runtime.GOOS == "windows" {
		name, script = "rustc-coverage.cmd", "@%* -Cinstrument-coverage\r\n"
	}
	name = filepath.Join(w.TargetDir, "referee", name)
	if present, _ := contain.ReadFile(name); string(present) == script {
		return name, nil
	}
	if err := contain.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return "", err
	}
	return name, contain.WriteFile(name, []byte(script), 0o755)
}

func (m meter) read(ctx context.Context, programs []message) (files []toolchain.FileCoverage, unmeasured string) {
	merged := filepath.Join(m.project.Scratch, "rust.profdata")
	export := []string{m.cov, "export", "-format=lcov", "-skip-functions", "-instr-profile=" + merged}
	for _, program := range programs {
		export = append(export, "-object="+program.Executable)
	}
	var result proc.Result
	for _, args := range [][]string{{m.profdata, "merge", "-sparse", "-failure-mode=all", "-o", merged, m.profiles}, export} {
		if result, unmeasured = m.run(ctx, nil, args...); unmeasured != "" || result.ExitCode != 0 || result.Truncated {
			return nil, cmp.Or(unmeasured,
				toolchain.Failure(filepath.Base(args[0]), proc.Result{ExitCode: result.ExitCode, Stderr: result.Stderr}).Message)
		}
	}
	files, err := reports.LCOV(m.project, []byte(result.Stdout))
	if err != nil {
		return nil, err.Error()
	}
	return m.withoutTests(files), ""
}

var testModule = lazy.Regexp(`#\[cfg\(test\)\]\s*(?:pub(?:\(\w+\))? )?mod (\w+);`)

// withoutTests leaves out test code and examples, which would flatter or dilute the figure.
func (w *workspace) withoutTests(files []toolchain.FileCoverage) (kept []toolchain.FileCoverage) {
	apart := map[string]bool{}
	for _, crate := range w.Packages {
		apart[w.project.Path(filepath.Join(filepath.Dir(crate.Manifest), "examples"))] = true
	}
	for _, name := range w.project.Files() {
		if path.Ext(name) != ".rs" {
			continue
		}
		folder := strings.TrimSuffix(name, ".rs")
		if slices.Contains([]string{"lib", "main", "mod"}, path.Base(folder)) {
			folder = path.Dir(name)
		}
		for _, match := range testModule().FindAllStringSubmatch(w.text(name), -1) {
			apart[path.Join(folder, match[1])] = true
		}
	}
	for _, file := range files {
		isApart := syntax.IsTestPath(file.Path)
		for outer := strings.TrimSuffix(file.Path, ".rs"); outer != "."; outer = path.Dir(outer) {
			isApart = isApart || apart[outer]
		}
		if !isApart {
			w.dropTestLines(&file)
			kept = append(kept, file)
		}
	}
	return slices.DeleteFunc(kept, func(file toolchain.FileCoverage) bool { return file.Total == 0 })
}

func (w *workspace) dropTestLines(file *toolchain.FileCoverage) {
	if !strings.Contains(w.text(file.Path), "test") {
		return
	}
	for _, function := range syntax.Functions(syntax.Parse(file.Path, w.text(file.Path))) {
		for line := function.FirstLine; function.InTest && line <= function.EndLine; line++ {
			if file.Lines[line] {
				file.Covered--
			}
			delete(file.Lines, line)
		}
	}
	file.Total = len(file.Lines)
}
