package outline

import (
	"cmp"
	"path"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Dialect is what a language adds to outlines.
type Dialect struct {
	// Lower outlines a node that is particular to the language, or gives nil.
	Lower func(*Builder, *syntax.Node) *Expr
	// LowerFile takes its place for a language with its own parser.
	LowerFile func(*Builder)
	// NamesFolder reports whether a file with this stem is the module of its folder.
	NamesFolder func(stem string) bool
	// Resolve gives the module that a file imports under a name. A library is not found.
	Resolve func(modules Modules, from *Facts, name string) (string, bool)
	// SharesNames says that what a file declares at its top is visible in the others.
	SharesNames bool
	// LibraryName gives the name by which rules know a library, if that is not the imported one. It may be nil.
	LibraryName func(imported string) string
}

// Modules holds the modules of a code base by their paths, which have no extension.
type Modules interface {
	Has(from *Facts, name string) bool
	// Nearest gives the module closest to a file, of those whose path has the ending.
	Nearest(from *Facts, ending string) (string, bool)
}

// ExportPrefix keeps an exported name apart from the file's own of the same spelling.
const ExportPrefix = "export "

var dialects = map[syntax.Language]*Dialect{}

// Register adds a language. Package lang calls it as the program starts.
func Register(language syntax.Language, dialect *Dialect) { dialects[language] = dialect }

// UnreadLanguage names a file's language, parsed or foreign, if routes and calls are not read in it.
func UnreadLanguage(parsed syntax.Language, foreign string) string {
	if dialects[parsed] != nil {
		return ""
	}
	return cmp.Or(string(parsed), foreign)
}

// Module gives the path by which other files import this one.
func (f *Facts) Module() string {
	stem := strings.TrimSuffix(strings.TrimSuffix(f.Path, path.Ext(f.Path)), ".d")
	if f.Dialect.NamesFolder(path.Base(stem)) {
		return path.Dir(stem)
	}
	return stem
}

// Scan outlines a file. It gives nil for tests, bundles and files with nothing to keep.
func Scan(file *syntax.File) *Facts {
	if file.IsTest || !file.IsParsed() || dialects[file.Language] == nil || isBundle(file) || IsScaffolding(file.Path) {
		return nil
	}
	facts := &Facts{
		Path: file.Path, Language: file.Language, Dialect: dialects[file.Language], Generated: file.IsGenerated, Globals: map[string]*Variable{},
	}
	l := &Builder{Facts: facts, scope: &scope{names: facts.Globals}, Source: file}
	if facts.Dialect.LowerFile != nil {
		facts.Dialect.LowerFile(l)
	} else {
		l.Shallow = !text.ContainsAny(file.Text, `"/`, `'/`, "`/", "}/", "api", "Api", "API", "fetch", "axios", "http", "oute", "equest", "lient",
			"lueprint", "register", ".use(", "json", "Json")
		l.Lower(file.Root)
		facts.Proxied, facts.GarbledLine = proxiedPrefixes(file), garbledLine(file)
		facts.WrapsReplies = text.ContainsAny(file.Text, "useGlobalInterceptors", "APP_INTERCEPTOR", "ResponseBodyAdvice")
	}
	l.finish()
	if len(facts.Globals)+len(facts.Calls)+len(facts.Wildcards)+len(facts.Methods)+int(facts.GarbledLine) == 0 {
		return nil
	}
	return facts
}

var routeWords = lazy.Regexp(`(?i)\b(?:map|http)?(?:get|post|put|patch|delete|route|resources?|group)(?:mapping)?(?:[ (]+["':]|<[A-Z])`)

func garbledLine(file *syntax.File) (line int32) {
	file.Root.Walk(func(node *syntax.Node) bool {
		if line == 0 && node.IsA(syntax.Unparsed) && routeWords().MatchString(node.Text) {
			line = int32(node.Line)
		}
		return node.Broken
	})
	return line
}

// Concerns reports whether a file that could not be parsed may hold routes or calls. A generated one must spell out a path.
func Concerns(file *syntax.File) bool {
	if dialects[file.Language] == nil || file.IsTest || file.IsMinified || IsScaffolding(file.Path) {
		return false
	}
	return !file.IsGenerated || text.ContainsAny(file.Text, `"/`, `'/`, "`/")
}

// isBundle tells minified output, which repeats its sources or is a library.
func isBundle(file *syntax.File) bool {
	const longLine = 200
	return file.IsGenerated && file.Language == syntax.JavaScript &&
		(strings.Contains(file.Path, ".min.") || len(file.Text) > longLine*(strings.Count(file.Text, "\n")+1))
}

// IsScaffolding tells files that serve tests, in any language.
func IsScaffolding(name string) bool {
	return text.ContainsAny("/"+name, "/tests/", "/e2e/", "/fixtures/", "/__fixtures__/", "/mocks/", "/testutil/", ".stories.")
}

var rewritePattern = lazy.Regexp(`\^((?:\\?/[\w-]+)+)|source:\s*['"\x60]((?:/[\w-]+)+)`)

func proxiedPrefixes(file *syntax.File) (prefixes []string) {
	if !text.ContainsAny(file.Text, "rewrite", "pathRewrite") ||
		!text.ContainsAny(path.Base(file.Path), "config", "roxy") && !strings.Contains(file.Text, "roxy") {
		return nil
	}
	for _, match := range rewritePattern().FindAllStringSubmatch(file.Text, -1) {
		prefixes = append(prefixes, strings.Clone(strings.ReplaceAll(match[1]+match[2], `\`, "")))
	}
	return prefixes
}

var scriptPattern = lazy.Regexp(`(?is)<script\b[^>]*>(.*?)</script>`)

// scanPage outlines the scripts of a Vue, Svelte or HTML file, each on its own lines.
func scanPage(name, written string) (facts *Facts, unread string) {
	const largest = 256 << 10 // A larger page has a library built into it.
	if len(written) > largest {
		return nil, ""
	}
	var script strings.Builder
	end := 0
	for _, at := range scriptPattern().FindAllStringSubmatchIndex(written, -1) {
		script.WriteString(strings.Repeat("\n", strings.Count(written[end:at[2]], "\n")) + written[at[2]:at[3]] + ";")
		end = at[3]
	}
	if strings.Trim(script.String(), "; \t\n") == "" {
		return nil, ""
	}
	file := syntax.Parse(name+".ts", script.String())
	file.Path = name
	if Concerns(file) {
		unread = file.Unavailable
	}
	return Scan(file), unread
}

// ScanPages outlines the scripts in a code base's pages, and says why the first that was not parsed was not.
func ScanPages(code *codebase.Codebase) (facts []*Facts, unread string) {
	for _, name := range code.Files {
		if !text.OneOf(path.Ext(name), ".vue", ".svelte", ".html") || IsScaffolding(name) {
			continue
		}
		written, _ := code.Read(name) // What is not written has no scripts.
		if page, why := scanPage(name, written); page != nil {
			facts = append(facts, page)
		} else if why != "" {
			unread = cmp.Or(unread, name+" was not read: "+why)
		}
	}
	return facts, unread
}
