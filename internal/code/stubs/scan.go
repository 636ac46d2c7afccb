package stubs

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Facts is what the checks keep of one file.
type Facts struct {
	path string
	// judged says that the file is neither a test nor generated.
	judged    bool
	functions int
	suspects  []suspect
	mentions  []mention
	classes   []class
	// variants names the functions of a Go file that is built only for some platforms.
	variants []string
	// unparsed holds the parts that a syntax error keeps from being judged.
	unparsed []syntax.Lines

	isNamedAsSupport bool
	supportImports   []string
}

// Unparsed gives the functions, and the parts that may be functions, that a syntax error keeps from being judged.
func (f *Facts) Unparsed() []syntax.Lines {
	if f == nil {
		return nil
	}
	return f.unparsed
}

// HasFunctions reports whether a file that is neither a test nor generated has any.
func (f *Facts) HasFunctions() bool { return f != nil && f.functions > 0 }

// suspect is a function that breaks a rule, unless another file explains it.
type suspect struct {
	name, owner              string
	line, firstLine, endLine int
	rule                     check.Rule
	message                  string
	// owed says that the code itself calls the work unfinished.
	owed bool
}

// class is a class that extends others.
type class struct {
	name           string
	bases, methods []string
}

// Scan judges the functions of a file and finds its keywords.
func Scan(file *syntax.File) *Facts { return ScanWith(file, routeHandlers) }

// ScanWith is Scan with the caller's choice of the nameless functions to judge.
func ScanWith(file *syntax.File, nameless func(*syntax.File) []*syntax.Function) *Facts {
	if !file.IsParsed() {
		return nil
	}
	functions := syntax.Functions(file)
	facts := &Facts{path: file.Path, classes: classesIn(functions)}
	constraint := ConstraintOf(file)
	if constraint != "" {
		facts.variants = lists.Map(functions, func(function *syntax.Function) string { return function.Owner + "." + function.Name })
	}
	isHelper := mayBeImportedFromTests(file)
	if file.IsTest && !isHelper || file.IsGenerated {
		if facts.classes == nil && facts.variants == nil {
			return nil
		}
		return facts
	}
	facts.judged, facts.unparsed = true, file.Reader.Unparsed(file)
	if facts.isNamedAsSupport = isHelper || IsNamedAsSupport(file.Path); !facts.isNamedAsSupport {
		facts.supportImports = supportImports(file)
	}
	functions = append(slices.Clone(functions), nameless(file)...)
	slices.SortStableFunc(functions, func(a, b *syntax.Function) int { return a.Line - b.Line })
	facts.mentions = outsideTests(mentionsIn(file), functions)
	comments, peers := commentsByFunction(file, functions), peersIn(functions)
	for _, function := range functions {
		if function.InTest && !isHelper {
			continue
		}
		isWhole, suspects := !function.Broken, len(facts.suspects)
		if isWhole || function.Node != nil {
			s := newSubject(file, function, comments[function])
			s.hasPeers = peers.share(function)
			facts.judge(s, isFallback(constraint))
		}
		// A body that does work is no stub, whatever else it holds. One that seems not to may do so where it was not parsed.
		if !isWhole && (function.Node == nil || len(facts.suspects) > suspects) {
			facts.suspects = facts.suspects[:suspects]
			facts.unparsed = append(facts.unparsed, syntax.Lines{First: function.Line, Last: function.EndLine})
		} else {
			facts.functions++
		}
	}
	return facts
}

func (f *Facts) judge(s *subject, inFallback bool) {
	rule, message := s.judge()
	if message == "" {
		if macro := pendingMacro(s); macro != "" {
			rule, message = saysSo, "A path through the body ends in `"+quote(macro)+"`."
		}
	}
	owed := s.owes() || words.Unfinished.In(words.Split(s.Ending)) || rule == confessed && s.confesses()
	if message != "" && (owed || !inFallback) {
		f.suspects = append(f.suspects,
			suspect{strings.Clone(s.Name), strings.Clone(s.Owner), s.Line, s.FirstLine, s.EndLine, rule, message, owed})
	}
}

// barePending matches Kotlin's call with no message, or with the one that editors write.
var barePending = lazy.Regexp(`^TODO\((?:"Not\syet\simplemented")?\)$`)

// pendingMacro finds the calls by which Rust and Kotlin mark unwritten code, wherever they stand.
// In a branch, one with a message of its own is how Kotlin refuses a case.
func pendingMacro(s *subject) (macro string) {
	if s.Node == nil || !text.ContainsAny(s.Node.Text, "todo!", "TODO(") || s.isDouble() {
		return ""
	}
	s.Node.Part(syntax.Body).Walk(func(node *syntax.Node) bool {
		if node.IsA(syntax.MacroCall) && node.Part(syntax.Callee).String() == "todo" ||
			s.isIn(syntax.Kotlin) && node.IsA(syntax.Call) && barePending().MatchString(node.Text) {
			macro = node.Text
		}
		return !node.IsA(syntax.Routine)
	})
	return macro
}

func outsideTests(mentions []mention, functions []*syntax.Function) []mention {
	inTest := map[int]bool{}
	for _, function := range functions {
		for line := function.FirstLine; function.InTest && line <= function.EndLine; line++ {
			inTest[line] = true
		}
	}
	return slices.DeleteFunc(mentions, func(m mention) bool { return inTest[m.line] })
}

func classesIn(functions []*syntax.Function) []class {
	var classes []class
	indexes := map[*syntax.Node]int{}
	for _, function := range functions {
		if function.Container == nil {
			continue
		}
		if _, known := indexes[function.Container]; !known {
			indexes[function.Container] = len(classes)
			classes = append(classes, class{name: strings.Clone(function.Owner), bases: basesOf(function.Container)})
		}
		if c := &classes[indexes[function.Container]]; c.bases != nil {
			c.methods = append(c.methods, strings.Clone(function.Name))
		}
	}
	return slices.DeleteFunc(classes, func(c class) bool { return c.bases == nil })
}

// routeHandlers gives the nameless functions of calls such as app.post("/loans", ...), each at the line of its route.
func routeHandlers(file *syntax.File) (handlers []*syntax.Function) {
	if file.Root == nil {
		return nil
	}
	for _, handler := range file.Reader.Handlers(file) {
		method, _, _ := strings.Cut(strings.ToLower(handler.Name), " ")
		if route := handler.Node.Parent.At(0); words.Route.Has(method) && !route.IsA(syntax.Template) {
			handler.Line, handler.FirstLine = route.Line, route.Line
			handlers = append(handlers, handler)
		}
	}
	return handlers
}
