package routing

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

// honoUses tells applications from their parts, which Hono makes alike. Routers are held by their identities.
type honoUses struct {
	// makers holds the files that make a Hono, and entries those that serve one.
	makers, entries []*outline.Facts
	// served are handed to a server, exported may be loaded by one, and imported are named by another file.
	served, exported, imported map[any]bool
}

// entryFile matches the files whose default export a runtime or a host serves.
var entryFile = lazy.Regexp(`^(?:(?:apps|packages|services|workers)/[^/]+/|(?:backend|server|api|worker)/)?` +
	`(?:src/|api/)?(?:index|main|server|app|_?worker)\.\w+$|(?:^|/)app/routes/`)

func (r *routers) findHonoUses(ctx context.Context) {
	h := &r.honos
	h.served, h.exported, h.imported = map[any]bool{}, map[any]bool{}, map[any]bool{}
	serve := func(e *outline.Expr, file *outline.Facts) {
		if r.noteHonos(h.served, r.Value(e), 0) {
			h.entries = append(h.entries, file)
		}
	}
	r.EachCall(ctx, func(site *outline.Expr) {
		switch name := site.Name(); {
		case !site.File.IsScript(), outline.VerbOf(name) != "", text.OneOf(name, "route", "showRoutes", "inspectRoutes", "testClient", "log"):
		case text.OneOf(name, "fetch", "fire") && site.Of.Kind == outline.Selector:
			serve(site.Of.Of, site.File)
		case r.Value(site.Of).IsForeign():
			for _, item := range site.Items {
				serve(item, site.File)
			}
		}
	})
	for _, file := range lists.Filter(r.Facts, (*outline.Facts).IsScript) {
		for name, v := range file.Globals {
			switch {
			case len(v.Values) == 0:
			case v.Values[0].Kind == outline.Selector && v.Values[0].Text == "fetch":
				serve(v.Values[0], file)
			case name == outline.ExportPrefix+"default" && (entryFile().MatchString(file.Path) || r.Option(r.Value(v.Values[0]), "fetch") != nil):
				serve(v.Values[0], file)
			case name == outline.ExportPrefix+"default":
				r.noteHonos(h.exported, r.Value(v.Values[0]), 0)
			case v.IsImport() || v.Values[0].Kind == outline.Selector && v.Values[0].Of.Kind == outline.Imported:
				r.noteHonos(h.imported, r.Value(v.Values[0]), 0)
			}
		}
	}
}

// noteHonos adds the routers behind a value: app itself, app.fetch, { fetch: app.fetch } or a parameter for one of those.
func (r *routers) noteHonos(set map[any]bool, v evaluate.Value, hops int) (isFound bool) {
	v = r.Unwrap(v)
	switch made, isMade := r.identity(v).(*outline.Expr); {
	case hops > evaluate.MaxHops:
	case isMade && makesHono(r.maker(rootOf(v))):
		set[made], set[rootOf(v).Expr] = true, true
		return true
	case v.Kind == outline.Selector && v.Text == "fetch":
		return r.noteHonos(set, *v.Origin, hops+1)
	case v.Kind == outline.Invoke && v.Origin.Name() == "bind":
		return r.noteHonos(set, r.Argument(v, 0), hops+1)
	case v.Kind == outline.Record:
		fetch := r.Option(v, "fetch", "app")
		return fetch != nil && r.noteHonos(set, *fetch, hops+1)
	case v.Kind == outline.Parameter:
		for _, caller := range r.CallersOf(v.Variable.Owner) {
			isFound = r.noteHonos(set, r.Value(caller.Site.Arg(v.Variable.Index, v.Variable.Name)), hops+1) || isFound
		}
	}
	return isFound
}

// unmountedHono gives the places of one that no mount leads to, or only one that has no effect.
func (r *routers) unmountedHono(v evaluate.Value, hasMounts bool) []place {
	h, made := &r.honos, cmp.Or(v.Order(), v.Expr)
	isApart := func(file *outline.Facts) bool { return !liesAmongRouters(file) }
	isPart := liesAmongRouters(made.File) && slices.ContainsFunc(h.makers, isApart)
	hasEntry := slices.ContainsFunc(h.entries, func(entry *outline.Facts) bool { return isInProjectOf(entry, made.File) })
	switch key := r.identity(v); {
	case h.served[key], !hasMounts && !isPart && !hasEntry:
		return []place{{}}
	case hasMounts:
		return nil
	case !r.closed[made.File.Family()]: // It may be what a mount that was not followed takes.
		return []place{{floating: true}}
	case !isPart && (made.Func != nil || h.exported[key] && !h.imported[key]):
		return []place{{isUnsure: true}}
	}
	return nil
}

// isInProjectOf reports whether a file lies in the folder of an entry, or below it.
func isInProjectOf(entry, file *outline.Facts) bool {
	project, _, _ := strings.Cut(folderOf(entry), "/src/")
	return strings.HasPrefix(folderOf(file), strings.TrimSuffix(project, "/")+"/")
}

// liesAmongRouters leaves out Next.js's route.ts, which is an entry, and the app/routes that HonoX mounts by itself.
func liesAmongRouters(file *outline.Facts) bool {
	name := "/" + file.Path
	return text.ContainsAny(name, "/routes/", "/routers/", "/controllers/",
		".route", ".controller.") && !strings.Contains(name, "/app/routes/")
}

// comesTooLate tells a call that adds to a Hono after each of its mounts. A mount copies the routes that are there by then.
func (r *routers) comesTooLate(site *outline.Expr) bool {
	key := r.identity(r.Value(site.Of.Of))
	return len(r.mounts[key]) > 0 && !r.honos.served[key] && !slices.ContainsFunc(r.mounts[key], func(m mount) bool {
		return m.site == nil || m.site.File != site.File || m.site.Func != site.Func ||
			slices.Index(site.File.Calls, m.site) >= slices.Index(site.File.Calls, site)
	})
}
