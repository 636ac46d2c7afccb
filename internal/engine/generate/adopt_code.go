package generate

import (
	"net/http"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/adopt"
	"github.com/specreferee/referee/internal/spec/infer"
)

// habits is what a run took from the code. It is recorded, so that a run that is not told of the code gives the same bytes.
type habits struct {
	adopt.Style
	Security string `json:"security,omitempty"`
	// IsGuarded says that most of the code's routes demand that credential.
	IsGuarded bool `json:"guarded,omitempty"`
}

var schemeNames = map[pb.SecurityScheme]string{
	pb.SecurityScheme_SECURITY_SCHEME_BEARER: bearerScheme, pb.SecurityScheme_SECURITY_SCHEME_API_KEY: apiKeyScheme,
	pb.SecurityScheme_SECURITY_SCHEME_BASIC: basicScheme, pb.SecurityScheme_SECURITY_SCHEME_COOKIE: cookieScheme,
}

// followCode writes the inferred routes as the code writes its own or, if it has none, as the feature's other files do.
func (job *featureJob) followCode() {
	h := job.habitsOfCode()
	var hasChanged bool
	if job.readings, hasChanged = h.Apply(job.readings); !hasChanged {
		h.Style = adopt.Style{}
	}
	if !slices.ContainsFunc(infer.AllRoutes(job.readings), func(route infer.Route) bool { return !route.Spelled }) ||
		securitySchemes[h.Security] == nil || h.Security == bearerScheme && !h.IsGuarded {
		h.Security, h.IsGuarded = "", false
	}
	if !h.IsPlain() || h.Security != "" {
		job.habits = &h
	}
	if !hasChanged && len(job.pages.Routes) > 0 {
		prefix := adopt.StyleOf(lists.Map(job.pages.Routes, (*adopt.Route).String), nil).Prefix
		job.readings, _ = adopt.Style{Prefix: prefix}.Apply(job.readings)
	}
}

func (job *featureJob) habitsOfCode() habits {
	if job.code != nil {
		return habits{adopt.StyleOf(job.code.GetRoutes(), job.readings), schemeNames[job.code.GetSecurity()], job.code.GetGuarded()}
	}
	now := newRecord(job.Source, summaryName)
	for _, file := range job.earlier {
		if r := recordIn(file, job.Source); r != nil && r.Code != nil && !r.isOfAnotherSpec(now) && r.Code.IsWellFormed() {
			return *r.Code
		}
	}
	return habits{}
}

// followGuard gives an inferred operation the code's credential, unless the spec names one or opens it to all.
func (job *featureJob) followGuard(op *operation) {
	if job.habits == nil || job.habits.Security == "" || op.Spelled || op.precedesSignIn() {
		return
	}
	if op.security == bearerScheme && !job.namesTokens() {
		op.security = job.habits.Security
	} else if op.security == "" && job.habits.IsGuarded && !slices.ContainsFunc(op.requirements, func(e *endpoint) bool { return e.open }) {
		op.security = job.habits.Security
		op.failOnce(http.StatusUnauthorized, "", infer.Medium)
	}
}

// namesTokens tells a spec that asks for a bearer token from one that only asks for a sign-in.
func (job *featureJob) namesTokens() bool {
	return slices.ContainsFunc(job.readings, func(r infer.Reading) bool { return r.Words.Has("bearer", "jwt", "jwts", "token", "tokens") })
}

func (h *habits) describe() []string {
	lines := lists.Map(h.Describe(), quote)
	switch {
	case h.IsGuarded:
		lines = append(lines, "Most routes demand a credential, which is "+h.Security+".")
	case h.Security != "":
		lines = append(lines, "The credential is "+h.Security+".")
	}
	return lines
}
