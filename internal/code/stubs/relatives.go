package stubs

import (
	"path"
	"slices"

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
