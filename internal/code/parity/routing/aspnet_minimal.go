package routing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// identityRoutes are those that MapIdentityApi adds.
const identityRoutes = "POST register,POST login,POST refresh,GET confirmEmail,POST resendConfirmationEmail,POST forgotPassword," +
	"POST resetPassword,POST manage/2fa,GET manage/info,POST manage/info"

// addMapped reads a call of the minimal API, once for each way in which it is reached.
func (a *aspnet) addMapped(site *outline.Expr) {
	rest, isMap := strings.CutPrefix(site.Name(), "Map")
	if !isMap || site.Of.Kind != outline.Selector ||
		outline.VerbOf(rest) == "" && !text.OneOf(rest, "", "Methods", "HealthChecks", "Hub", "IdentityApi") {
		return
	}
	if a.server.read[site] = true; !a.isReached(site) {
		return
	}
	var placed, floating []func()
	a.Explore(site, func(*outline.Expr) (bool, func()) {
		regs := a.mapped(site, rest)
		places := a.places(a.Value(site.Of.Of), 0)
		isPlaced := slices.ContainsFunc(places, func(p place) bool { return !p.floating || p.hasPrefix })
		add := func() {
			for _, reg := range regs {
				a.server.addOrHide(a.Program, places, reg, site.At())
			}
		}
		return false, func() {
			if isPlaced {
				placed = append(placed, add)
			} else {
				floating = append(floating, add)
			}
		}
	})
	// Callers are also found by name alone, so those that tell no place may be another method's.
	if placed == nil {
		placed = floating[:min(1, len(floating))]
	}
	for _, add := range placed {
		add()
	}
}

func (a *aspnet) mapped(site *outline.Expr, kind string) (regs []registration) {
	reg := registration{site: site, methods: outline.VerbsOf(kind), traits: traits{foldsCase: true}}
	if kind == "IdentityApi" {
		for route := range strings.SplitSeq(identityRoutes, ",") {
			method, path, _ := strings.Cut(route, " ")
			reg.methods, reg.paths = []string{method}, []string{path}
			regs = append(regs, reg)
		}
		return regs
	}
	pattern, handler := site.Arg(0, "pattern"), cmp.Or(site.Arg(-1, "handler"), site.Last())
	// A project's own overload may take the handler first. The call in its body is the route.
	if v := a.Peek(pattern); pattern == nil || v.Kind == outline.Lambda ||
		kind == "" && (!v.IsText() || a.Peek(handler).Kind != outline.Lambda) {
		return nil
	}
	if kind == "Methods" {
		reg.methods = methodsIn(a.Program, site.Arg(1, "httpMethods"))
	}
	for _, spelling := range a.Spell(pattern, nil) {
		a.Want(spelling.Gaps...)
		reg.paths = append(reg.paths, lists.FlatMap(a.versioned(spelling.Text, nil, nil), aspnetPaths)...)
	}
	reg.handler = handlerOf(a.Program, handler)
	return []registration{reg}
}

// places gives where the routes of an application or a group end up.
func (a *aspnet) places(v evaluate.Value, hops int) []place {
	const longestChain = 40
	switch {
	case hops > longestChain:
	case v.Kind == outline.Parameter:
		owner := v.Variable.Owner
		if v.As.Name() == "WebApplication" && owner.Extends == nil ||
			owner.Name == "" && len(a.CallersOf(owner)) == 0 && a.isEndpointsBlock(owner) {
			return a.roots
		}
		if a.Want(v); v.As.Name() == "WebApplication" && len(a.CallersOf(owner)) > 0 {
			return a.roots
		}
	case v.Kind != outline.Invoke:
	case text.OneOf(v.Origin.Name(), "Build", "Create"):
		return a.roots
	case v.Receiver() != nil:
		return a.placesOfCall(v, hops)
	}
	return []place{{floating: true}}
}

func (a *aspnet) isEndpointsBlock(fn *outline.Function) bool {
	return slices.ContainsFunc(a.calls["UseEndpoints"], func(site *outline.Expr) bool { return a.Peek(site.Arg(0)).Func == fn })
}

func (a *aspnet) placesOfCall(v evaluate.Value, hops int) []place {
	name := v.Origin.Name()
	if name != "MapGroup" || !a.Argument(v, 0).IsText() {
		for _, own := range lists.FlatMap(filesIn(a.Program, syntax.CSharp),
			func(file *outline.Facts) []*outline.Function { return file.Extensions }) {
			if own.Name == name && len(own.Returns) > 0 && hops < evaluate.MaxHops && outline.VerbOf(strings.TrimPrefix(name, "Map")) == "" {
				callee := evaluate.Value{Expr: &outline.Expr{Kind: outline.Lambda, Func: own}}
				return a.places(a.First(own.Returns[0], evaluate.Entering(callee, v.Expr, v.Env)), hops+1)
			}
		}
	}
	places := a.places(*v.Receiver(), hops+1)
	if name != "MapGroup" {
		return places
	}
	var prefixes []string
	for _, spelling := range a.Spell(v.Arg(0, "prefix"), v.Env) {
		a.Want(spelling.Gaps...)
		for _, prefix := range a.versioned(spelling.Text, nil, nil) {
			prefixes = append(prefixes, aspnetPaths(prefix)[0])
		}
	}
	return below(places, prefixes)
}
