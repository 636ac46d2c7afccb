package stubs

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/stubs/body"
	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
)

// subject is a function under judgement.
type subject struct {
	*syntax.Function
	body.Summary
	file        *syntax.File
	name, owner words.Words
	promise     promise
	// above is the comment before it or its docstring, and inside the comments in its body.
	above, inside words.Words
	// hasPeers says that other types in the file have this method and more of its type's.
	hasPeers bool
}

func newSubject(file *syntax.File, function *syntax.Function, comments []syntax.Comment) *subject {
	s := &subject{Function: function, file: file, Summary: body.Summarize(file, function)}
	for _, comment := range comments {
		switch {
		case s.Works && !mayConfess(comment.Text):
		case comment.Line < function.Line:
			s.above = append(s.above, words.Split(comment.Text)...)
		default:
			s.inside = append(s.inside, words.Split(comment.Text)...)
		}
	}
	s.above = append(s.above, words.Split(strings.ReplaceAll(function.Node.Docstring().String(), "NotImplementedError", ""))...)
	s.name, s.owner = wordsOfName(file, function), words.Split(function.Owner)
	if !s.isProperty() {
		s.promise = promiseOf(s.name)
	}
	if s.isQuestion() && words.Gatekeeper.Has(s.owner.Last()) && s.Inputs > 0 && !s.name.Has("handle") {
		s.promise = verifies
	}
	if s.promise == verifies && s.isQuestion() && s.namesAttribute() && s.overrides() && !s.isWorker() && !words.Gatekeeper.In(s.owner) {
		s.promise = nothing // It tells what its kind of thing supports.
	}
	if s.promise == idles && words.Closing.Opens(s.name) && !words.Closing.Has(s.name...) &&
		s.Inputs > s.Muted && (s.isWorker() || s.IsAsync || s.isHandler() || s.Logs) {
		s.promise = works
	}
	if (s.promise == nothing || s.promise == idles && !s.Logs) && s.isHandler() && !words.Liveness.In(s.name) && s.changesByRoute() {
		s.promise = acts
	}
	if s.Passes && s.isIn(syntax.PHP) && words.Trust.In(s.owner) { // A middleware's class has the name.
		s.name = s.owner
	}
	if s.promise == verifies && s.route() != "" && !s.changesByRoute() && s.gives(body.Scalar) { // It names a page.
		s.promise = nothing
	}
	if s.route() != "" && s.Statements == 1 && onlyAnswers501().MatchString(s.Last) {
		s.Ending = "501"
	}
	if s.OnlyReads && !s.Works && !s.isEvidentFake() {
		s.Works, s.Ending = true, ""
	}
	return s
}

// onlyAnswers501 matches a statement that has the status and no condition, whatever a framework answers with.
var onlyAnswers501 = lazy.Regexp(`^(?:return )?[\w.$>-]+\((?:[^?|&()]*, *)?501\);?$`)

// commentsByFunction gives each comment to the innermost function around or below it.
func commentsByFunction(file *syntax.File, functions []*syntax.Function) map[*syntax.Function][]syntax.Comment {
	owners := make([]*syntax.Function, len(file.Comments))
	for _, function := range functions {
		i := sort.Search(len(owners), func(i int) bool { return file.Comments[i].Line >= function.FirstLine })
		for ; i < len(owners) && file.Comments[i].Line <= function.EndLine; i++ {
			owners[i] = function
		}
	}
	comments := map[*syntax.Function][]syntax.Comment{}
	for i, owner := range owners {
		if owner != nil && !isWaiver(file.Comments[i].Text) {
			comments[owner] = append(comments[owner], file.Comments[i])
		}
	}
	return comments
}

func isWaiver(text string) bool { return strings.Contains(text, "referee:ignore") }

// says reports whether the comments of the function hold an entry of the list.
func (s *subject) says(list words.List) bool { return list.In(s.inside) || list.In(s.above) }

// decoratorName gives the last part of a decorator's name: `app.get("/")` gives get.
func decoratorName(decorator string) words.Words {
	name, _, _ := strings.Cut(decorator, "(")
	name, _, _ = strings.Cut(name, "=")
	return words.Split(name[strings.LastIndexAny(name, `.:\`)+1:])
}

func (s *subject) isDecorated(matches func(name words.Words) bool) bool {
	return slices.ContainsFunc(s.Decorators, func(decorator string) bool { return matches(decoratorName(decorator)) })
}

func (s *subject) route() string {
	route := lists.Find(s.Decorators, func(decorator string) bool { return words.Route.Has(decoratorName(decorator)...) })
	if route == "" && (strings.Contains(s.Name, " /") || s.Name == strings.ToUpper(s.Name) && words.Route.Has(s.name...) && s.Owner == "") {
		return s.Name
	}
	return cmp.Or(route, s.railsRoute())
}

func (s *subject) isHandler() bool { return s.Responds || s.route() != "" }

func (s *subject) changesByRoute() bool {
	return words.Split(s.route()).Has("post", "put", "patch", "delete")
}

// overrides reports whether the function is declared to fill a place that an interface or a base class made.
func (s *subject) overrides() bool {
	if s.Container.IsA(syntax.Extension) {
		return s.Container.Part(syntax.Trait) != nil
	}
	return s.isDecorated(func(name words.Words) bool { return name.First() == "override" }) ||
		s.Node.HasModifier("override") || len(basesOf(s.Container)) > 0 || s.Container.IsA(syntax.Construction, syntax.Variant)
}

// basesOf gives the bare names of what a class extends or implements.
func basesOf(class *syntax.Node) []string {
	var bases []string
	for _, list := range class.All() {
		if list.Role != syntax.Bases {
			continue
		}
		list.Walk(func(node *syntax.Node) bool {
			if node.IsA(syntax.Identifier, syntax.TypeName, syntax.Property) && node.Text != "object" && node.Role != syntax.Owner {
				bases = append(bases, strings.Clone(node.Text))
			}
			return !node.IsA(syntax.TypeArguments)
		})
	}
	return bases
}

// gives reports whether the result has one of the shapes.
func (s *subject) gives(shapes ...body.Shape) bool { return slices.Contains(shapes, s.Result.Shape) }

func (s *subject) isIn(languages ...syntax.Language) bool {
	return slices.Contains(languages, s.file.Language)
}

// namesAttribute reports whether the name ends in a noun such as type or timeout, which promises no work.
func (s *subject) namesAttribute() bool { return words.Attribute.Has(s.name.Last()) }

func (s *subject) confesses() bool { return s.says(words.Confession) }

func (s *subject) isQuestion() bool { return words.Question.Opens(s.name) }

func (s *subject) logsOrSleeps() bool { return s.Logs || s.Sleeps }

func (s *subject) isGo() bool { return s.isIn(syntax.Go) }

func (s *subject) isCapitalized() bool {
	first, _ := utf8.DecodeRuneInString(s.Name)
	return unicode.IsUpper(first)
}

// promise is the kind of work that a function's name announces.
type promise int

const (
	nothing promise = iota
	// idles is for a function that logs, waits, tidies up or is a hook.
	idles
	verifies
	acts
	finds
	derives
	transforms
	makes
	// works is for a verb that interfaces often ask for where there is nothing to do.
	works
)

func promiseOf(name words.Words) promise {
	if len(name) > 1 && words.Prefix.Has(name[0]) && !words.Idle.Opens(name) {
		if rest := promiseOf(name[1:]); rest != nothing || name[0] != "handle" && name[0] != "perform" {
			return rest
		}
	}
	switch {
	case words.Page.Has(name.Last()) && (name[0] == "login" || name[0] == "signin"):
		return nothing
	case words.Verifier.Opens(name), (words.Question.Opens(name) || words.Guard.Has(name.Last()) ||
		name.Has("is", "has")) && words.Trust.In(name):
		return verifies
	case words.Idle.Opens(name), text.OneOf(name.Last(), "hook", "callback", "listener"):
		return idles
	}
	for i, verbs := range []words.List{words.Effect, words.Lookup, words.Derivation, words.Transform, words.Factory, words.Routine} {
		if verbs.Opens(name) {
			return acts + promise(i)
		}
	}
	return nothing
}
