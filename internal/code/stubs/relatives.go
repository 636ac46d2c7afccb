package stubs

import (
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/stubs/body"
	"github.com/specreferee/referee/internal/code/syntax"
)

// method is a method of a class, in one language.
type method struct {
	language    syntax.Language
	owner, name string
}

// relatives knows what other files say about a function.
type relatives struct {
	overridden map[method]bool
	// variants counts the platforms' definitions of a function, by folder and name.
	variants map[[2]string]int
}

func relativesIn(facts []*Facts) relatives {
	r := relatives{map[method]bool{}, map[[2]string]int{}}
	bases := map[method][]string{}
	for _, file := range facts {
		for _, name := range file.variants {
			r.variants[[2]string{path.Dir(file.path), name}]++
		}
		for _, c := range file.classes {
			key := method{language: syntax.LanguageOf(file.path), owner: c.name}
			bases[key] = append(bases[key], c.bases...)
		}
	}
	var override func(method, []string)
	override = func(m method, owners []string) {
		for _, m.owner = range owners {
			if !r.overridden[m] {
				r.overridden[m] = true
				override(m, bases[method{language: m.language, owner: m.owner}])
			}
		}
	}
	for _, file := range facts {
		for _, c := range file.classes {
			for _, name := range c.methods {
				override(method{language: syntax.LanguageOf(file.path), name: name}, c.bases)
			}
		}
	}
	return r
}

// stubsOf gives the suspects of a file that no subclass or other platform explains.
func (r relatives) stubsOf(file *Facts) []suspect {
	// A class that leaves one method to its subclasses is an abstract base.
	isBase := map[string]bool{}
	for _, s := range file.suspects {
		isBase[s.owner] = isBase[s.owner] || r.overridden[method{syntax.LanguageOf(file.path), s.owner, s.name}]
	}
	return slices.DeleteFunc(slices.Clone(file.suspects), func(s suspect) bool {
		hasSibling := file.variants != nil && r.variants[[2]string{path.Dir(file.path), s.owner + "." + s.name}] > 1
		return s.rule != confession && (hasSibling || !s.owed && isBase[s.owner])
	})
}

// peers shows the interfaces that a file's types have in common, where nothing declares them.
type peers struct {
	// owners counts the types that have a method, and shared those of a type's methods that another has too.
	owners, shared map[string]int
}

func peersIn(functions []*syntax.Function) peers {
	p, methods := peers{map[string]int{}, map[string]int{}}, map[method]bool{}
	for _, function := range functions {
		m := method{owner: function.Owner, name: function.Name}
		if m.owner != "" && !function.InTest && !methods[m] && !text.OneOf(m.name, "__init__", "constructor", "new") {
			methods[m] = true
			p.owners[m.name]++
		}
	}
	for m := range methods {
		if p.owners[m.name] > 1 {
			p.shared[m.owner]++
		}
	}
	return p
}

func (p peers) share(function *syntax.Function) bool {
	return p.owners[function.Name] > 1 && p.shared[function.Owner] > 1
}

// isIdleAmongPeers reports whether a silent method is one for which its type has no use:
// a routine step of a common interface, or a walk over the parts of what has none.
func (s *subject) isIdleAmongPeers() bool {
	if s.Result.Shape > body.Blank || s.logsOrSleeps() || len(s.inside) > 0 {
		return false
	}
	if s.isGo() && s.Owner != "" && s.promise == works && s.Inputs == 1 &&
		!s.isCapitalized() && strings.HasPrefix(s.Parameters[0].Type, "func(") {
		return true
	}
	return s.hasPeers && (s.promise >= makes || s.promise == nothing || s.name[0] == "get")
}
