package stubs

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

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
		if comment.Line < function.Line {
			if !s.Works || mayConfess(comment.Text) {
				s.above = append(s.above, words.Split(comment.Text)...)
			}
		} else if !s.Works || mayConfess(comment.Text) {
			s.inside = append(s.inside, words.Split(comment.Text)...)
		}
	}
	s.above = append(s.above, words.Split(strings.ReplaceAll(function.Node.Docstring().String(), "NotImplementedError", ""))...)
	s.name, s.owner = words.Split(function.Name), words.Split(function.Owner)
	s.promise = promiseOf(s.name)
	if words.Question.Opens(s.name) && words.Gatekeeper.Has(s.owner.Last()) && s.Inputs > 0 && !slices.Contains(s.name, "handle") {
		s.promise = verifies
	}
	if s.promise == idles && words.Ending.Opens(s.name) && !words.Ending.Has(s.name...) &&
		s.Inputs > s.Muted && (s.isWorker() || s.IsAsync || s.isHandler() || s.Logs) {
		s.promise = works
	}
	if (s.promise == nothing || s.promise == idles && !s.Logs) && s.isHandler() && !words.Liveness.In(s.name) && s.changesByRoute() {
		s.promise = acts
	}
	if s.promise == verifies && s.route() != "" && !s.changesByRoute() && s.Result.Shape == body.Scalar { // It names a page.
		s.promise = nothing
	}
	if s.OnlyReads && !s.Works && !s.isEvidentFake() {
		s.Works, s.Ending = true, ""
	}
	return s
}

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
	return words.Split(name[strings.LastIndexAny(name, ".:")+1:])
}

func (s *subject) route() string {
	for _, decorator := range s.Decorators {
		if words.Route.Has(decoratorName(decorator)...) {
			return decorator
		}
	}
	if strings.Contains(s.Name, " /") || s.Name == strings.ToUpper(s.Name) && words.Route.Has(s.name...) && s.Owner == "" {
		return s.Name
	}
	return ""
}

func (s *subject) isHandler() bool { return s.Responds || s.route() != "" }

func (s *subject) changesByRoute() bool {
	return slices.ContainsFunc(words.Split(s.route()), func(word string) bool {
		return word == "post" || word == "put" || word == "patch" || word == "delete"
	})
}

// overrides reports whether the function is declared to fill a place that an interface or a base class made.
func (s *subject) overrides() bool {
	if s.Container.IsA(syntax.Extension) {
		return s.Container.Part(syntax.Trait) != nil
	}
	return slices.ContainsFunc(s.Decorators, func(d string) bool { return decoratorName(d).First() == "override" }) ||
		len(basesOf(s.Container)) > 0 || s.Container.IsA(syntax.Construction, syntax.Variant)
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

func (s *subject) isGo() bool { return s.file.Language == syntax.Go }

func (s *subject) isCapitalized() bool {
	first, _ := utf8.DecodeRuneInString(s.Name)
	return unicode.IsUpper(first)
}
