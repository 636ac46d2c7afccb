package golang

import (
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Programs in these folders are no product, and often rewrite source whatever their arguments.
var sideFolders = []string{"example", "examples", "tools", "scripts", "hack", "gen", "codegen"}

// listedPackage is what go list says of a package.
type listedPackage struct {
	ImportPath, Name, Dir   string
	GoFiles, CgoFiles, Deps []string
}

func (p listedPackage) files(project *toolchain.Project) (files []string) {
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		if file := project.Path(filepath.Join(p.Dir, name)); project.Code.Has(file) {
			files = append(files, file)
		}
	}
	return files
}

// Smoke starts each main package, as a server or with --help. A library that built passes.
func (Toolchain) Smoke(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	result, blocked := project.Run(ctx, installGo, goCommand(project,
		append([]string{"list", "-buildvcs=false", "-json=ImportPath,Name,Dir,GoFiles,CgoFiles,Deps"}, patterns(project)...)...))
	if blocked != "" || result.ExitCode != 0 {
		return conclude(project, toolchain.Outcome{Tool: "go list", Blocked: blocked, Output: result.Stderr}, result, result.Stderr)
	}
	var mains []listedPackage
	packages := map[string]listedPackage{}
	for decoder := json.NewDecoder(strings.NewReader(result.Stdout)); decoder.More(); {
		var pkg listedPackage
		if err := decoder.Decode(&pkg); err != nil {
			return toolchain.Outcome{Blocked: "the output of go list cannot be read: " + err.Error()}
		}
		if packages[pkg.ImportPath] = pkg; pkg.Name == "main" && len(pkg.files(project)) > 0 {
			mains = append(mains, pkg)
		}
	}
	products := slices.DeleteFunc(slices.Clone(mains), func(pkg listedPackage) bool {
		inside, _ := filepath.Rel(project.Abs("."), pkg.Dir) // Both are absolute.
		return slices.ContainsFunc(strings.Split(filepath.ToSlash(inside), "/"),
			func(folder string) bool { return slices.Contains(sideFolders, folder) })
	})
	var outcomes []toolchain.Outcome
	for i, pkg := range products {
		outcomes = append(outcomes,
			start(ctx, project, readProgram(project, pkg, packages), filepath.Join(project.Scratch, "bin", strconv.Itoa(i))))
	}
	if len(products) == 0 {
		outcomes = append(outcomes, toolchain.Outcome{Tool: "a library, and it builds"})
	}
	if left := len(mains) - len(products); left > 0 {
		outcomes = append(outcomes, toolchain.Outcome{Tool: fmt.Sprintf("examples and tools not started: %d", left)})
	}
	return toolchain.Join(outcomes...)
}

func start(ctx context.Context, project *toolchain.Project, p program, folder string) toolchain.Outcome {
	binary := filepath.Join(folder, path.Base(p.importPath))
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if err := contain.MkdirAll(folder, 0o700); err != nil {
		return toolchain.Outcome{Blocked: "there is no room for a binary: " + err.Error()}
	}
	if built := build(ctx, project, binary, []string{p.importPath}); built.HasFailure() || built.Blocked != "" {
		return built
	}
	command := proc.Command{Args: []string{binary}, Dir: project.RunFolder(".")}
	// A program with subcommands may still serve when it is given none; a health route makes that worth a try.
	if health := toolchain.HealthPaths(project, p.files); p.listens && (!p.hasSubcommands || len(health) > 0) {
		served := toolchain.ProbeServer(ctx, project, toolchain.Server{Command: command, HealthPaths: health, AnyProtocol: true})
		if isCLI := served.WantsArguments() || p.hasSubcommands && served.Exited(); !isCLI {
			return served.At(p.mainFile, p.mainLine)
		}
	}
	return toolchain.ProbeHelp(ctx, project, command).At(p.mainFile, p.mainLine)
}

// program is what the source of a main package, and of the project's packages under it, says that it is.
type program struct {
	importPath, mainFile    string
	mainLine                int
	files                   []string
	listens, hasSubcommands bool
}

// Marks that stand in the graph of names for what a declaration does. No identifier can clash with them.
const (
	listensMark     = "<listens>"
	subcommandsMark = "<subcommands>"
)

var (
	// webFrameworks holds, by the start of its import path, the method that makes each listen.
	webFrameworks = [][2]string{
		{"github.com/gin-gonic/gin", "Run"},
		{"github.com/labstack/echo", "Start"},
		{"github.com/gofiber/fiber", "Listen"},
		{"github.com/beego/", "Run"},
		{"github.com/kataras/iris", "Listen"},
		{"github.com/cloudwego/hertz", "Spin"},
	}
	subcommandNames = []string{"AddCommand", "Subcommands", "Commands", "NArg"}
)

// nameGraph holds the names that each top-level name's declarations mention.
// It knows no types, so it finds more reachable than is.
type nameGraph map[string][]string

func readProgram(project *toolchain.Project, main listedPackage, packages map[string]listedPackage) program {
	p := program{importPath: main.ImportPath, files: main.files(project)}
	for _, dependency := range main.Deps {
		p.files = append(p.files, packages[dependency].files(project)...)
	}
	graph, positions := nameGraph{}, token.NewFileSet()
	for _, name := range p.files {
		text, _ := project.Code.Read(name)
		file, err := parser.ParseFile(positions, name, text, parser.SkipObjectResolution)
		if err != nil {
			continue // It built, so it only has syntax that is newer than ours.
		}
		for _, declaration := range file.Decls {
			graph.add(main.Deps, declaration)
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil && function.Name.Name == "main" && file.Name.Name == "main" {
				p.mainFile, p.mainLine = name, positions.Position(function.Pos()).Line
			}
		}
	}
	reached := graph.reach("main", "init")
	p.listens, p.hasSubcommands = reached[listensMark], reached[subcommandsMark]
	return p
}

func (g nameGraph) add(imports []string, declaration ast.Decl) {
	switch declaration := declaration.(type) {
	case *ast.FuncDecl:
		g[declaration.Name.Name] = append(g[declaration.Name.Name], mentions(imports, declaration)...)
	case *ast.GenDecl:
		for _, spec := range declaration.Specs {
			if value, ok := spec.(*ast.ValueSpec); ok {
				g[value.Names[0].Name] = append(g[value.Names[0].Name], mentions(imports, value)...)
			}
		}
	}
}

func mentions(imports []string, declaration ast.Node) (names []string) {
	for node := range ast.Preorder(declaration) {
		switch node := node.(type) {
		case *ast.Ident:
			if names = append(names, node.Name); slices.Contains(subcommandNames, node.Name) {
				names = append(names, subcommandsMark)
			}
		case *ast.SelectorExpr:
			if listens(imports, node) {
				names = append(names, listensMark)
			} else if isFrom(node, "kong") || isFrom(node, "kingpin") {
				names = append(names, subcommandsMark)
			}
		}
	}
	return names
}

func isFrom(selector *ast.SelectorExpr, pkg string) bool {
	owner, ok := selector.X.(*ast.Ident)
	return ok && owner.Name == pkg
}

func listens(imports []string, selector *ast.SelectorExpr) bool {
	name := selector.Sel.Name
	if strings.HasPrefix(name, "ListenAndServe") ||
		isFrom(selector, "net") && slices.Contains([]string{"Listen", "ListenTCP", "ListenConfig"}, name) {
		return true
	}
	return slices.ContainsFunc(webFrameworks, func(framework [2]string) bool {
		return name == framework[1] && slices.ContainsFunc(imports,
			func(imported string) bool { return strings.HasPrefix(imported, framework[0]) })
	})
}

func (g nameGraph) reach(pending ...string) map[string]bool {
	reached := map[string]bool{}
	for len(pending) > 0 {
		name := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !reached[name] {
			reached[name], pending = true, append(pending, g[name]...)
		}
	}
	return reached
}
