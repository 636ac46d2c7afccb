package stubs

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/stubs/body"
	"github.com/specreferee/referee/internal/code/syntax"
)

// peers shows the interfaces that a file's types have in common, where nothing declares them.
type peers struct {
	// owners counts the types that have a method, and shared those of a type's methods that another has too.
	owners, shared map[string]int
}

func peersIn(functions []*syntax.Function) peers {
	p, methods := peers{map[string]int{}, map[string]int{}}, map[method]bool{}
	for _, function := range functions {
		if m := (method{owner: function.Owner, name: function.Name}); m.owner != "" && !function.InTest &&
			!methods[m] && !slices.Contains([]string{"__init__", "constructor", "new"}, m.name) {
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
	if s.Result.Shape > body.Blank || s.Logs || s.Sleeps || len(s.inside) > 0 {
		return false
	}
	if s.isGo() && s.Owner != "" && s.promise == works && s.Inputs == 1 &&
		!s.isCapitalized() && strings.HasPrefix(s.Parameters[0].Type, "func(") {
		return true
	}
	return s.hasPeers && (s.promise >= makes || s.promise == nothing || s.name[0] == "get")
}
