package routing

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// place is where a router's routes end up.
type place struct {
	prefix string
	// floating says that more may come before the prefix.
	floating bool
	// hasPrefix says that the code sets what does, at run time.
	hasPrefix bool
	// isUnsure says that the router may be served by nothing.
	isUnsure bool
}

func (p place) subtree() Pattern { return Patterns(p.prefix + "/*")[0] }

// mount puts a router below another.
type mount struct {
	parent   *outline.Expr
	prefixes []string
	// overrides says that the router's own prefix is dropped, as Flask does.
	overrides bool
	// site is the call, where what is added after it does not count, as in Hono.
	site *outline.Expr
}

// routers follows routers from where they are made to where they are mounted.
// A router is known by the call that makes it or by the parameter that receives it.
type routers struct {
	*evaluate.Program
	mounts map[any][]mount
	placed map[any][]place
	// confined holds the call of Methods that follows a route's, as in gorilla/mux.
	confined map[*outline.Expr]*outline.Expr
	// decorated holds the class that each decorator of one marks.
	decorated map[*outline.Expr]*outline.Class
	// applications holds where each is made.
	applications []*pb.Location
	honos        honoUses
	// hidden are mounts of what is no router of this code base.
	hidden []hiddenMount
	// closed holds the languages with an application whose every mount was followed.
	closed map[syntax.Language]bool
}

type hiddenMount struct {
	mount
	site *outline.Expr
	// foreign says that it comes from a library, and so may be only middleware.
	foreign bool
}

// identity gives the key of the router behind a value, or nil.
func (r *routers) identity(v evaluate.Value) any {
	switch maker := r.maker(v); {
	case makesHono(maker) && v.Order() != nil: // One function often makes them all.
		return v.Order()
	case makesRouter(maker):
		return v.Expr
	case v.Kind == outline.Parameter:
		return v.Variable
	case v.Receiver() != nil && passesOn(v.Origin.Name()):
		return r.identity(*v.Receiver())
	}
	return nil
}

func (r *routers) placesOf(e *outline.Expr) (places []place) {
	for _, found := range lists.FlatMap(r.Eval(e, nil), r.places) {
		if !slices.Contains(places, found) {
			places = append(places, found)
		}
	}
	return places
}

// places gives where a value's routes end up: nowhere if it is no router.
func (r *routers) places(v evaluate.Value) (places []place) {
	switch {
	case v.Kind == outline.Library && text.OneOf(v.Text, "http", "http.DefaultServeMux") && v.File == nil:
		return []place{{}}
	case v.Kind == outline.Parameter:
		places = r.once(v.Variable, func() []place { return r.received(v.Variable) })
	case makesRouter(r.maker(v)):
		return r.once(r.identity(v), func() []place { return r.made(v) })
	case v.Kind == outline.Selector && v.Text == "RouterGroup":
		places = r.places(*v.Origin)
	case v.Receiver() != nil && narrows(v):
		places = below(r.places(*v.Receiver()), r.Texts(v.Arg(0), v.Env))
	case v.Receiver() != nil && (passesOn(v.Origin.Name()) || v.Origin.Name() == "Group"):
		return r.places(*v.Receiver())
	}
	if places == nil && (isRouterType(r.LibraryType(v)) || v.Kind == outline.Self && r.libraryBase(r.ClassOf(v), makesRouter) != "") {
		return []place{{floating: true}}
	}
	return places
}

// narrows tells a call that gives a router for a path below its own.
func narrows(v evaluate.Value) bool {
	name := v.Origin.Name()
	return v.Arg(0) != nil && v.Arg(0).Kind != outline.Lambda &&
		(text.OneOf(name, "Group", "PathPrefix", "Route", "basePath") || name == "route" && v.File.IsScript() && len(v.Items) == 1)
}

// once remembers a router's places, and ends a circle of mounts.
func (r *routers) once(key any, find func() []place) []place {
	if places, known := r.placed[key]; known {
		return places
	}
	r.placed[key] = nil
	r.Aside(func() {
		places := find()
		r.placed[key] = places[:min(len(places), evaluate.MaxAlternatives)]
	})
	return r.placed[key]
}

func (r *routers) made(v evaluate.Value) (places []place) {
	own := r.ownPrefixes(v)
	mounts := slices.Concat(r.mounts[r.identity(v)], r.impliedMounts(v))
	for _, m := range mounts {
		parents := r.placesOf(m.parent)
		if _, isMade := r.identity(r.Value(m.parent)).(*outline.Expr); parents == nil && !isMade {
			parents = []place{{floating: true}}
		} else if m.site != nil && r.comesTooLate(m.site) {
			continue
		}
		parents = below(parents, m.prefixes)
		if !m.overrides {
			parents = below(parents, own)
		}
		places = append(places, parents...)
	}
	switch {
	case places != nil:
		return places
	case makesHono(r.maker(v)):
		return r.unmountedHono(v, mounts != nil)
	case isApplication(r.maker(v)):
		return []place{{}}
	case r.closed[v.File.Family()]:
		return nil // Nothing mounts it, so it serves nothing.
	}
	return below([]place{{floating: true}}, own)
}

func (r *routers) received(param *outline.Variable) (places []place) {
	for _, m := range r.mounts[param] {
		places = append(places, below(r.placesOf(m.parent), m.prefixes)...)
	}
	for _, caller := range r.CallersOf(param.Owner) {
		if arg := caller.Site.Arg(param.Index, param.Name); arg != nil {
			places = append(places, r.placesOf(arg)...)
		}
	}
	if places == nil && param.Owner.File.IsScript() && text.OneOf(param.Name, "fastify", "app") && len(r.CallersOf(param.Owner)) == 0 {
		return []place{{floating: true}}
	}
	return places
}

func below(parents []place, paths []string) (places []place) {
	for _, parent := range parents {
		for _, path := range paths {
			next := parent
			next.prefix = strings.TrimRight(parent.prefix, "/") + "/" + strings.TrimLeft(path, "/")
			if rest, unknown := strings.CutPrefix(path, evaluate.Gap); unknown {
				next.prefix, next.floating, next.hasPrefix = rest, true, true
			}
			places = append(places, next)
		}
	}
	return places
}
