package routing

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/listing"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Adopt takes an application's own listing. What the source tells of a listed route, such as its handler, is kept.
// If the listing is whole, a route that only the source has is in doubt, and so is nothing that the source could not tell.
func (s *Server) Adopt(p *evaluate.Program, l *listing.Listing) {
	isOwn := func(at *pb.Location) bool {
		return syntax.LanguageOf(at.GetPath()) == l.Language && (l.Folder == "." || strings.HasPrefix(at.GetPath(), l.Folder+"/"))
	}
	listed, isConfirmed := readListing(p, l), map[*Route]bool{}
	var routes []*Route
	for _, r := range listed.Routes {
		known := s.sourcesOf(r)
		for _, source := range known {
			isConfirmed[source] = true
			both := *r
			both.At, both.Handler, both.Bodies, both.traits = source.At, source.Handler, source.Bodies, source.traits
			if both.Method = cmp.Or(r.Method, source.Method); both.doubt != NoAction {
				both.doubt = Certain
			}
			routes = append(routes, &both)
		}
		if known == nil {
			r.Method, routes = cmp.Or(r.Method, unknownMethod), append(routes, r)
		}
	}
	isWhole := l.Language != "" && lists.Count(s.applications, isOwn) <= 1
	for _, r := range s.Routes {
		isExact := !r.floating && !r.gapped && r.Method != unknownMethod
		switch {
		case isExact && isConfirmed[r]:
		case !isWhole || !isOwn(r.At):
			routes = append(routes, r)
		case isExact: // It may be registered only under other settings.
			r.doubt, routes = Unlisted, append(routes, r)
		}
	}
	s.unseen = slices.DeleteFunc(s.unseen, func(r *Route) bool { return isWhole && r.Framework == "" && isOwn(r.At) })
	s.Routes, s.unseen = routes, append(s.unseen, listed.unseen...)
	s.Table, s.unseenTable = NewTable(s.Routes), NewTable(s.unseen)
}

// sourcesOf gives the routes of the source that are a listed one. Where that takes any method, the source may know which.
func (s *Server) sourcesOf(listed *Route) []*Route {
	found := lists.Filter(s.Table.At(listed.Path, false), func(r *Route) bool {
		isSame := slices.Equal(r.Path, listed.Path) || (r.floating && r.Path.Literals() > 0 || r.gapped) && !r.Path.IsSubtree()
		return isSame && (listed.Method == "" || text.OneOf(r.Method, listed.Method, "", unknownMethod))
	})
	if listed.Method == "" {
		return found
	}
	return found[:min(1, len(found))]
}

func readListing(p *evaluate.Program, l *listing.Listing) *Server {
	s, at := &Server{read: map[*outline.Expr]bool{}}, &pb.Location{Path: l.Home, Line: 1}
	for _, r := range l.Routes {
		reg := registration{methods: methodsNamed(r.Methods...), paths: []string{r.Path}}
		if slices.Contains(reg.methods, http.MethodGet) {
			reg.methods = slices.DeleteFunc(reg.methods, func(method string) bool { return method == http.MethodHead })
		}
		switch l.Source {
		case listing.Django:
			reg.paths = []string{fromRegexp(r.Path)}
		case listing.Rails:
			reg.paths, reg.takesFormat = railsPaths(r.Path), true
		case listing.Laravel:
			reg.paths, reg.takesFormat = laravelPaths(r.Path), optionalEnding().MatchString(r.Path)
		}
		if r.IsMount {
			s.hide(place{prefix: reg.paths[0]}, at)
		} else {
			s.add(p, []place{{}}, reg, at)
		}
	}
	return s
}
