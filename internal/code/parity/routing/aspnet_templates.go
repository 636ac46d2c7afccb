package routing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

var (
	aspnetToken     = lazy.Regexp(`(?i)\[(controller|action|area)\]`)
	aspnetParameter = lazy.Regexp(`\{(\**)(\w+)((?:[^{}]|\{\{.*?\}\})*)\}`)
	aspnetVersion   = lazy.Regexp(`\{\w+:apiVersion\}`)
)

// withTokens fills in [controller] and its like. A transformer of tokens is taken to write them in kebab case, as nearly all do.
func (a *aspnet) withTokens(template string, values map[string]string) string {
	return aspnetToken().ReplaceAllStringFunc(template, func(token string) string {
		value := values[strings.ToLower(strings.Trim(token, "[]"))]
		if a.calls["RouteTokenTransformerConvention"] != nil {
			return separated(value, "-")
		}
		return value
	})
}

// versioned adds the template with each declared version in place of its parameter, as contracts mostly write it.
func (a *aspnet) versioned(template string, own, inherited []*outline.Expr) []string {
	if !aspnetVersion().MatchString(template) {
		return []string{template}
	}
	if outline.Marked(own, "MapToApiVersion", "ApiVersion") == nil {
		own = inherited
	}
	var versions []string
	for _, mark := range lists.Filter(own, func(mark *outline.Expr) bool { return strings.HasSuffix(mark.Name(), "ApiVersion") }) {
		version := a.Text(mark.Arg(0))
		if number := a.Value(mark.Arg(0)); number.Kind == outline.Numeric {
			version = number.Text
		}
		major := strings.TrimSuffix(version, ".0")
		if versions = append(versions, major); !strings.Contains(major, ".") {
			versions = append(versions, major+".0")
		}
	}
	if versions == nil {
		versions = []string{"1", evaluate.Gap}
	}
	return append(lists.Map(versions, func(version string) string {
		return aspnetVersion().ReplaceAllLiteralString(template, version)
	}), template)
}

// aspnetPaths takes the constraints off a template's parameters, and gives it with and without those that are optional.
func aspnetPaths(template string) []string {
	const optional = "\x01"
	plain := aspnetParameter().ReplaceAllStringFunc(strings.TrimPrefix(template, "~"), func(parameter string) string {
		match := aspnetParameter().FindStringSubmatch(parameter)
		switch rest := match[3][strings.LastIndexByte(match[3], ')')+1:]; {
		case match[1] != "":
			return "{*" + match[2] + "}"
		case strings.HasSuffix(rest, "?") || strings.Contains(rest, "="):
			return "{" + match[2] + "}" + optional
		}
		return "{" + match[2] + "}"
	})
	segments := strings.Split(strings.TrimRight(plain, "/"), "/")
	forms := optionalForms(segments, func(i int) bool {
		return strings.HasSuffix(segments[i], optional) && strings.Count(segments[i], "{") == 1
	})
	return lists.Map(forms, func(form string) string { return strings.ReplaceAll(form, optional, "") })
}

// conventional gives the templates of MapControllerRoute and its like that lead to an action.
func (a *aspnet) conventional(values map[string]string) (templates []string) {
	if a.calls["MapDefaultControllerRoute"] != nil || a.calls["UseMvcWithDefaultRoute"] != nil {
		templates = fillConvention("{controller=Home}/{action=Index}/{id?}", map[string]string{}, values)
	}
	for _, site := range slices.Concat(a.calls["MapControllerRoute"], a.calls["MapRoute"], a.calls["MapAreaControllerRoute"]) {
		defaults, position := map[string]string{}, 1
		if site.Name() == "MapAreaControllerRoute" {
			defaults["area"], position = a.Text(site.Arg(1, "areaName")), 2
		}
		given := a.Value(site.Arg(position+1, "defaults"))
		for _, key := range []string{"controller", "action", "area"} {
			if value := a.Option(given, key); value != nil {
				defaults[key] = a.TextsOf(*value)[0]
			}
		}
		templates = append(templates, fillConvention(a.Text(site.Arg(position, "pattern", "template", "url")), defaults, values)...)
	}
	return templates
}

// fillConvention gives nothing if the pattern cannot lead to the action. What has its default may be left off the end.
func fillConvention(pattern string, defaults, values map[string]string) []string {
	if pattern == evaluate.Gap {
		return []string{pattern}
	}
	segments := strings.Split(pattern, "/")
	isOptional, isFilled := make([]bool, len(segments)), map[string]bool{}
	for i, segment := range segments {
		match := aspnetParameter().FindStringSubmatch(segment)
		if match == nil || !text.OneOf(match[2], "controller", "action", "area") {
			isOptional[i] = match != nil && strings.ContainsAny(match[3], "?=")
			continue
		}
		key, value := match[2], values[match[2]]
		if value == "" {
			return nil
		}
		_, byDefault, _ := strings.Cut(match[3], "=")
		isOptional[i], isFilled[key] = strings.EqualFold(value, cmp.Or(byDefault, defaults[key])), true
		if strings.Contains(match[3], "slug") {
			value = separated(value, "-")
		}
		segments[i] = strings.Replace(segment, match[0], value, 1)
	}
	for _, key := range []string{"controller", "action", "area"} {
		if !isFilled[key] && !strings.EqualFold(values[key], defaults[key]) {
			return nil
		}
	}
	forms := optionalForms(segments, func(i int) bool { return isOptional[i] })
	return lists.Map(forms, func(form string) string { return strings.NewReplacer("?}", "}", "=", ":").Replace(form) })
}
