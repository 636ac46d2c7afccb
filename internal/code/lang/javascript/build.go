package javascript

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// Build checks the types and runs the build script. With neither, it checks the syntax.
func (Toolchain) Build(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	return open(base).withMembers(ctx, (*project).build)
}

func (p *project) build(ctx context.Context) toolchain.Outcome {
	switch {
	case p.broken != nil:
		return toolchain.Outcome{Tool: "package.json", Problems: []toolchain.Problem{*p.broken}}
	case p.hasTypes():
		return p.buildTyped(ctx)
	case p.Scripts["build"] != "":
		return p.runBuildScript(ctx, p.Abs("."))
	case !slices.ContainsFunc(p.files, func(name string) bool { return isSource(name) && isTypeScript(name) }):
		return p.checkSyntax(ctx)
	}
	if config := p.nearest("tsconfig.json"); config != "" {
		return p.checkTypes(ctx, filepath.Join(p.Code.Dir, config), map[string]bool{})
	}
	return toolchain.Outcome{
		Tool: "tsc", Blocked: "the TypeScript files have no tsconfig.json and no build script; add one, as with `tsc --init`",
	}
}

func (p *project) buildTyped(ctx context.Context) toolchain.Outcome {
	checked := toolchain.Join(p.checkTypes(ctx, p.Abs("tsconfig.json"), map[string]bool{}), p.checkSyntax(ctx))
	if checked.HasFailure() || checked.Blocked != "" || p.Scripts["build"] == "" {
		return checked
	}
	// In the tree, compiled tests would be run a second time. But some builds work only there.
	_, built := p.stage(ctx, true)
	if built.HasFailure() || built.Blocked != "" {
		built = p.runBuildScript(ctx, p.Abs("."))
	}
	return toolchain.Join(checked, built)
}

func isTypeScript(name string) bool { return syntax.LanguageOf(name) == syntax.TypeScript }

// hasTypes is false for a workspace root whose tsconfig.json only holds the settings that its members extend.
func (p *project) hasTypes() bool {
	return p.Code.Exists(p.File("tsconfig.json")) && (!p.hasInner && !p.testsMembers || p.holdsCode())
}

func (p *project) runBuildScript(ctx context.Context, dir string) toolchain.Outcome {
	r := p.runScript(ctx, "build", dir)
	if r.Blocked == "" && r.Result.ExitCode != 0 {
		if r.Problems = append(typeErrors(p.Project, r.Output), r.eslintProblems()...); !r.HasFailure() {
			problem := toolchain.Failure(r.Tool, r.Result)
			if problem.Path, problem.Line = reports.NewLocator(p.Project).Place(r.Output, ""); problem.Path != "" {
				r.Problems = append(r.Problems, problem)
			}
		}
	}
	return r.finish()
}

// checkTypes runs the compiler on a configuration and on those that it refers to. `tsc --build` would write into the tree.
func (p *project) checkTypes(ctx context.Context, config string, seen map[string]bool) toolchain.Outcome {
	seen[config] = true
	compiler := "tsc"
	if p.dependsOn("vue-tsc") {
		compiler = "vue-tsc"
	}
	scratch, err := p.scratch()
	if err != nil {
		return cannot(err)
	}
	r := p.runTool(ctx, compiler, "--noEmit", "--project", config, "--pretty", "false", "--emitDeclarationOnly", "false",
		"--incremental", "--tsBuildInfoFile", filepath.Join(scratch, "tsbuildinfo"))
	r.Problems = typeErrors(p.Project, r.Result.Stdout)
	if slices.ContainsFunc(r.Problems, func(problem toolchain.Problem) bool { return problem.Code == "TS6305" }) {
		r.Problems, r.Blocked = nil, "a project that tsconfig.json refers to is not built; run `tsc --build` first"
	}
	outcomes := []toolchain.Outcome{r.finish()}
	for _, reference := range p.references(ctx, compiler, config) {
		if !seen[reference] {
			outcomes = append(outcomes, p.checkTypes(ctx, reference, seen))
		}
	}
	return toolchain.Join(outcomes...)
}

// references lets the compiler read the file, which may have comments. Its faults were reported by the check.
func (p *project) references(ctx context.Context, compiler, config string) []string {
	if text, err := p.Code.Read(p.Path(config)); err != nil || !strings.Contains(text, `"references"`) {
		return nil
	}
	var shown struct{ References []struct{ Path string } }
	_ = json.Unmarshal([]byte(p.runTool(ctx, compiler, "--showConfig", "--project", config).Result.Stdout), &shown)
	var configs []string
	for _, reference := range shown.References {
		name := filepath.Join(filepath.Dir(config), reference.Path)
		if filepath.Ext(name) != ".json" {
			name = filepath.Join(name, "tsconfig.json")
		}
		configs = append(configs, name)
	}
	return configs
}

var typeError = lazy.Regexp(`(?m)^(?:(\S.*)\((\d+),(\d+)\): )?error (TS\d+): (.*(?:\n  .*)*)`)

func typeErrors(project *toolchain.Project, output string) []toolchain.Problem {
	var problems []toolchain.Problem
	for _, match := range typeError().FindAllStringSubmatch(output, -1) {
		problem := toolchain.Problem{Code: match[4], Message: strings.TrimSpace(match[5])}
		if match[1] != "" {
			problem.Path, problem.Line, problem.Column = project.Path(match[1]), toolchain.Number(match[2]), toolchain.Number(match[3])
		}
		problems = append(problems, problem)
	}
	return problems
}

//go:embed syntax.cjs
var syntaxScript string

// checkSyntax has one Node process compile the JavaScript files without running them.
func (p *project) checkSyntax(ctx context.Context) toolchain.Outcome {
	names := slices.DeleteFunc(slices.Clone(p.files), func(name string) bool { return isTypeScript(name) || !isSource(name) })
	if len(names) == 0 && p.hasTypes() {
		return toolchain.Outcome{}
	}
	r := p.run(ctx, "node --check", proc.Command{
		Args:  []string{"node", "--experimental-vm-modules", "--no-warnings", "--input-type=commonjs", "--eval", syntaxScript},
		Stdin: strings.Join(names, "\n"),
	})
	for line := range strings.Lines(r.Result.Stdout) {
		var problem toolchain.Problem
		if json.Unmarshal([]byte(line), &problem) == nil {
			if problem.Path = p.File(problem.Path); !isValidJSX(p.Code.Parse(problem.Path)) {
				r.Problems = append(r.Problems, problem)
			}
		}
	}
	return r.finish()
}

// isValidJSX reports whether a file is sound but for JSX, which Node cannot read.
func isValidJSX(file *syntax.File) bool {
	hasJSX := false
	file.Root.Walk(func(node *syntax.Node) bool {
		hasJSX = hasJSX || strings.HasPrefix(node.Symbol, "jsx_")
		return !hasJSX
	})
	return hasJSX && file.ErrorLine == 0
}

// stage copies the package to the scratch folder, and builds it there if asked. So what
// starts is today's source, and neither the build nor the program writes into the tree.
func (p *project) stage(ctx context.Context, build bool) (dir string, built toolchain.Outcome) {
	top, err := p.scratch()
	if dir = filepath.Join(top, p.Dir); err == nil && p.nearest(yarnMap) != "" { // Yarn's map holds only for the whole workspace.
		err = codebase.CopyFolder(ctx, p.Code.Dir, top)
	} else if err == nil {
		err = errors.Join(codebase.CopyFolder(ctx, p.Abs("."), dir), p.linkSurroundings(top))
	}
	switch {
	case err != nil:
		return "", cannot(err)
	case build && p.Scripts["build"] != "":
		built = p.runBuildScript(ctx, dir)
	case build && p.hasTypes():
		built = p.run(ctx, "tsc", proc.Command{Args: []string{p.find("tsc"), "--project", "."}, Dir: dir}).finish()
	}
	return dir, built
}

// linkSurroundings links what lies beside and above the package, such as a workspace's modules and shared settings.
func (p *project) linkSurroundings(top string) error {
	for dir := p.Dir; dir != "."; dir = path.Dir(dir) {
		parent := path.Dir(dir)
		entries, err := os.ReadDir(filepath.Join(p.Code.Dir, parent))
		for _, entry := range entries {
			if entry.Name() != path.Base(dir) {
				err = errors.Join(err, os.Symlink(filepath.Join(p.Code.Dir, parent, entry.Name()), filepath.Join(top, parent, entry.Name())))
			}
		}
		if err != nil {
			return err
		}
	}
	// The gate may have been given one member of a workspace.
	places := p.upward("node_modules")
	if at := slices.IndexFunc(places, exists); at >= 0 && !exists(filepath.Join(top, "node_modules")) {
		return os.Symlink(places[at], filepath.Join(top, "node_modules"))
	}
	return nil
}
