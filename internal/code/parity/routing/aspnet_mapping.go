package routing

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// mapping is where an application puts its controllers' routes: nowhere, if it does not map them.
type mapping struct {
	places []place
	doubt  Doubt
}

// controllerMappers are the calls without which no controller is served.
const controllerMappers = "MapControllers MapControllerRoute MapDefaultControllerRoute MapAreaControllerRoute MapDynamicControllerRoute " +
	"MapFallbackToController MapFallbackToAreaController UseMvc UseMvcWithDefaultRoute MapHttpAttributeRoutes MapMvcAttributeRoutes"

func folderOf(file *outline.Facts) string {
	return strings.TrimSuffix(path.Dir("/"+file.Path), "/") + "/"
}

// hostOf gives the folder of the application that a file is in, or "" for a library's file.
func (a *aspnet) hostOf(file *outline.Facts) (host string) {
	for _, folder := range a.hosts {
		if strings.HasPrefix(folderOf(file), folder) && len(folder) > len(host) {
			host = folder
		}
	}
	return host
}

func (a *aspnet) mappingOf(class *outline.Class) mapping {
	host := a.hostOf(class.File)
	m, isKnown := a.mappings[host]
	if !isKnown {
		m = a.withConventions(a.mapControllers(host))
		a.mappings[host] = m
	}
	switch {
	case slices.ContainsFunc(a.parts[class.Name], func(part *outline.Class) bool { return outline.Marked(part.Marks, "public") != nil }):
		return m
	case slices.ContainsFunc(a.calls["Add"], func(site *outline.Expr) bool {
		return site.Of.Of.Name() == "FeatureProviders"
	}):
		return mapping{m.places, max(m.doubt, Unreached)} // The application chooses its controllers in its own way.
	}
	return mapping{}
}

// mapControllers follows the calls that map a host's controllers. Any host may take those of a library.
func (a *aspnet) mapControllers(host string) (m mapping) {
	concerns := func(site *outline.Expr) bool {
		return (host == "" || text.OneOf(a.hostOf(site.File), host, "")) && a.isReached(site)
	}
	for name := range strings.FieldsSeq(controllerMappers) {
		for _, site := range lists.Filter(a.calls[name], concerns) {
			m.places = append(m.places, a.placesOfMapper(site)...)
		}
	}
	switch {
	case m.places != nil:
		return mapping{places: lists.DistinctBy(m.places, func(p place) string { return fmt.Sprint(p) })}
	case a.hosts == nil: // A class library, whose host is elsewhere.
		return mapping{places: []place{{floating: true}}}
	case host == "", slices.ContainsFunc(filesIn(a.Program, syntax.CSharp), func(file *outline.Facts) bool {
		return slices.ContainsFunc(file.Calls, func(site *outline.Expr) bool { return a.mayMap(site) && concerns(site) })
	}):
		return mapping{a.roots, Unreached}
	}
	return mapping{}
}

func (a *aspnet) placesOfMapper(site *outline.Expr) (found []place) {
	if !strings.Contains(site.Name(), "Controller") || site.Of.Kind != outline.Selector { // The older calls know no groups.
		return a.roots
	}
	a.Explore(site, func(*outline.Expr) (bool, func()) {
		places := a.places(a.Value(site.Of.Of), 0)
		return false, func() { found = append(found, places...) }
	})
	return found
}

// plainSetup matches the calls on an application that are known to map no controller.
var plainSetup = lazy.Regexp(
	`^(?:Use(?:|When|Middleware|Routing|Endpoints|Auth(?:entication|orization)|Cors|Hsts|HttpsRedirection|PathBase|` +
		`(?:Static|Default)Files|Exception\w*|DeveloperExceptionPage|StatusCodePages\w*|Swagger\w*|OpenApi|ReDoc|Re(?:quest|sponse)\w+|` +
		`RateLimiter|OutputCache|Session|Antiforgery|WebSockets|ForwardedHeaders|HttpLogging|CookiePolicy|SerilogRequestLogging)|` +
		`Map(?:|Get|Post|Put|Patch|Delete|Methods|Group|When|Fallback|FallbackToFile|HealthChecks|Hub|IdentityApi|OpenApi|Swagger|` +
		`ScalarApiReference|StaticAssets|Razor\w+|BlazorHub|GrpcService|Carter)|Run|RunAsync|Start|StartAsync)(?:<.*)?$`)

// mayMap tells a library's call that is handed the application, and so may map its controllers.
func (a *aspnet) mayMap(site *outline.Expr) bool {
	if site.Of.Kind != outline.Selector || plainSetup().MatchString(site.Name()) || a.Peek(site.Of).Kind == outline.Lambda {
		return false
	}
	isOwn := func(file *outline.Facts) bool {
		return slices.ContainsFunc(file.Extensions, func(fn *outline.Function) bool { return fn.Name == site.Name() })
	}
	return slices.ContainsFunc(append([]*outline.Expr{site.Of.Of}, site.Items...), a.isApplication) && !slices.ContainsFunc(a.Facts, isOwn)
}

func (a *aspnet) isApplication(e *outline.Expr) bool {
	v := a.Peek(e)
	for v.Receiver() != nil && strings.HasPrefix(v.Origin.Name(), "Use") {
		v = *v.Receiver()
	}
	return v.Kind == outline.Invoke && v.Origin.Name() == "Build" || v.Made() == "WebApplication.Create" ||
		v.Kind == outline.Parameter && (text.OneOf(v.As.Name(), "WebApplication", "IApplicationBuilder", "IEndpointRouteBuilder") ||
			a.isEndpointsBlock(v.Variable.Owner))
}

// withConventions allows for a convention that rewrites templates, as one that puts a prefix before them all does.
func (a *aspnet) withConventions(m mapping) mapping {
	rewrites := func(file *outline.Facts) bool {
		return slices.ContainsFunc(file.Stores, func(s outline.Store) bool {
			return s.Target.Text == "AttributeRouteModel" || s.Target.Text == "Template" && s.Target.Of.Name() == "AttributeRouteModel"
		})
	}
	if m.places != nil && (a.calls["CombineAttributeRouteModel"] != nil || slices.ContainsFunc(a.Facts, rewrites) ||
		slices.ContainsFunc(slices.Concat(a.calls["Add"], a.calls["Insert"]), a.addsUnreadConvention)) {
		return mapping{[]place{{floating: true}}, PrefixUnknown}
	}
	return m
}

// addsUnreadConvention leaves out the libraries' conventions for tokens, versions and Razor Pages, which move no controller.
func (a *aspnet) addsUnreadConvention(site *outline.Expr) bool {
	if site.Of.Of.Name() != "Conventions" {
		return false
	}
	convention := a.Value(site.Last())
	return a.ClassOf(convention) == nil && !text.ContainsAny(convention.Name(), "RouteTokenTransformer", "Version", "Page")
}
