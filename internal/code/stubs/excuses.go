package stubs

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/stubs/body"
	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
)

// isDouble reports whether the function or its type is named as a stand-in.
func (s *subject) isDouble() bool {
	return words.Double.In(s.owner) || words.Double.Opens(s.name) || words.Double.Has(s.name.Last()) || words.NullObject.Opens(s.owner) ||
		s.owner.Has("null") || s.owner.Last() == "none" || s.name.First() == "null" || words.Invention.Opens(s.name) ||
		words.FixedResult.Has(s.name.Last()) && !s.isQuestion() && !s.name.Has("or") || words.FixedAnswer.Opens(s.name)
}

// isDeclaration reports whether the body is only there because the language wants one.
func (s *subject) isDeclaration() bool {
	for node := s.Node; node != nil; node = node.Parent {
		if node.IsA(syntax.If) && strings.HasSuffix(node.Part(syntax.Condition).String(), "TYPE_CHECKING") {
			return true
		}
	}
	return slices.Contains(basesOf(s.Container), "Protocol") || s.Name == "_" || s.isDecorated(func(name words.Words) bool {
		return strings.HasPrefix(name.First(), "abstract") || text.OneOf(name.First(), "overload", "singledispatch", "singledispatchmethod")
	})
}

// isExtensible reports whether subclasses or implementers are meant to supply the body.
func (s *subject) isExtensible() bool {
	if s.Container == nil || s.Container.IsA(syntax.Extension, syntax.Object) {
		return false
	}
	isBase := func(name string) bool { return name == "ABC" || name == "ABCMeta" || name == "Interface" }
	return s.Container.IsA(syntax.Abstract) ||
		len(s.owner) > 1 && s.owner[0] == "i" || words.Base.Has(s.owner.First()) || words.Base.Has(s.owner.Last()) && !s.overrides() ||
		strings.Contains(s.Container.Child(syntax.Modifiers).String(), "abstract") ||
		slices.ContainsFunc(basesOf(s.Container), isBase) || s.says(words.Extensible) || s.isLeftToIncluders() ||
		!s.overrides() && s.isDocumentedBase()
}

// isDocumentedBase reports whether the documentation of the class leaves its methods to others.
func (s *subject) isDocumentedBase() bool {
	doc := s.Container.Docstring().String()
	line := s.Container.Line
	if i, found := slices.BinarySearchFunc(s.file.Comments, line-1, func(c syntax.Comment, line int) int { return c.EndLine - line }); found {
		doc += s.file.Comments[i].Text
	}
	summary, _, _ := strings.Cut(doc, ".")
	return words.Extensible.In(words.Split(doc)) || words.Split(summary).Last() == "interface" || words.Split(summary).First() == "optional"
}

// isDeclined reports whether the class has a method that tells callers whether this one works.
func (s *subject) isDeclined() bool {
	return s.Container != nil && text.ContainsAny(s.Container.Text, "def can_"+s.Name+"(", "def supports_"+s.Name+"(", "def "+s.Name+"able(")
}

// isConditional reports whether the function is compiled or defined only on some platforms.
func (s *subject) isConditional() bool {
	return slices.ContainsFunc(s.Decorators, func(d string) bool { return strings.HasPrefix(d, "cfg(") }) || s.file.IsConditional(s.Function)
}

// ConstraintOf gives the build constraint of a Go file, or the platform in its name.
func ConstraintOf(file *syntax.File) string {
	if file.Language != syntax.Go {
		return ""
	}
	for _, comment := range file.Comments {
		if constraint, ok := strings.CutPrefix(comment.Text, "//go:build "); ok {
			return constraint
		}
	}
	stem := strings.TrimSuffix(file.Path, ".go")
	if i := strings.LastIndexByte(stem, '_'); i > 0 && words.Platform.Has(stem[i+1:]) {
		return stem[i+1:]
	}
	return ""
}

// isFallback reports whether a build constraint selects platforms other than the usual one.
func isFallback(constraint string) bool {
	terms := words.Split(constraint)
	return strings.Contains(constraint, "!") ||
		words.Platform.In(terms) && !terms.Has("linux", "amd64")
}

// isIdiom reports whether the language or a framework explains a body that does nothing.
func (s *subject) isIdiom() bool {
	doesTheWork := func(name words.Words) bool { return !words.Plain.Has(name...) && !words.Route.Has(name...) }
	consumesSelf := s.Node.Part(syntax.Parameters).Child(syntax.Receiver).String() == "self" && s.Inputs == 0
	isSpecial := strings.HasPrefix(s.Name, "__") && (strings.HasSuffix(s.Name, "__") || s.isIn(syntax.PHP) && s.Name != "__invoke")
	isDecorated := s.isDecorated(doesTheWork) && s.route() == "" && !s.feignsWork() && (!s.isFixedRecord() || s.promise == nothing)
	catches := s.isDecorated(func(name words.Words) bool { return words.OnException.Has(name...) })
	namesChallenge := s.gives(body.Scalar) && basesOf(s.Container) != nil && text.OneOf(s.name.Last(), "header", "scheme", "realm")
	return isDecorated || catches || consumesSelf || isSpecial || namesChallenge || s.isConstructor() || s.isDefaultCallback()
}

// isDefaultCallback reports whether a function is put somewhere only so that there is one to call.
func (s *subject) isDefaultCallback() bool {
	switch {
	case s.Container.IsA(syntax.Construction),
		s.Container.IsA(syntax.Object) && (s.owner.First() == "default" || s.owner.First() == "initial"):
		return true
	case s.Container.IsA(syntax.Object) && s.Container.Parent.IsA(syntax.ArgumentList) &&
		strings.HasSuffix(s.Container.Parent.Parent.Part(syntax.Callee).String(), "createContext"):
		return true
	case s.isIn(syntax.Python) && s.Node.IsA(syntax.Routine) && s.Node.Parent.Parent.IsA(syntax.Routine):
		return s.isEmpty()
	case s.Node.IsA(syntax.Lambda) && s.Node.Parent.IsA(syntax.Pair) && !s.Node.Parent.Part(syntax.Key).IsA(syntax.String):
		return true // An entry of a table has no name.
	case !s.IsValue || s.Statements > 1 || s.Logs || s.Responds:
		return false
	case s.isGo():
		return (s.Result.Shape <= body.True || s.gives(body.Input) ||
			s.gives(body.Record) && s.Result.Literals == 0) && (s.promise != verifies || s.Inputs == s.Unnamed)
	}
	return s.gives(body.Null) && s.Inputs == 0 && (s.Container != nil || s.Node.Parent.IsA(syntax.Assignment, syntax.Binding))
}

// isOptionalStep reports whether a routine step is left idle for others to replace: a public
// method that its own Python class calls, or one that is put on a JavaScript object to switch the step off.
func (s *subject) isOptionalStep() bool {
	if s.promise != works || s.isWorker() || s.logsOrSleeps() || s.isGo() {
		return false
	}
	if target := s.Node.Parent.Part(syntax.Target); s.Node.Parent.IsA(syntax.Assignment) && target.IsA(syntax.Member) {
		return s.gives(body.Input) && !text.ContainsAny(target.Text, "exports", "prototype")
	}
	return s.isIn(syntax.Python) && s.Result.Shape <= body.Blank && !strings.HasPrefix(s.Name, "_") &&
		strings.Contains(s.Container.String(), "self."+s.Name+"(")
}

func (s *subject) isConstructor() bool {
	return s.Node.IsA(syntax.Constructor) || s.Name == "constructor" || s.Name == "__init__"
}

// isLiveness reports whether the function only tells that the service is there.
func (s *subject) isLiveness() bool {
	route := words.Split(s.route())
	if words.HomePage.In(route) || words.HomePage.In(s.name) &&
		(s.isHandler() || len(s.name) == 1 || s.Inputs == 0 && !s.confesses()) {
		return true
	}
	return words.Liveness.In(route) || !s.changesByRoute() && (route.Last() == "status" && s.Inputs <= 1 ||
		s.route() == "GET /" || strings.Contains(s.route(), `("/")`) && s.promise != finds) ||
		words.Liveness.In(s.name) && (s.isHandler() || s.Inputs == 0 || len(s.name) == 2 && s.name.Has("handle", "handler") ||
			s.promise == nothing && (len(s.name) == 1 || s.reportsSuccess())) ||
		s.owner.First() == "health" && slices.Equal(s.name, words.Words{"check"}) ||
		s.Name == "GET" && words.Liveness.In(words.Split(s.file.Path))
}
