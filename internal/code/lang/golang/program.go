package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/toolchain"
)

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
