package api

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// record is an object somewhere in a response, inside whatever envelopes.
type record struct {
	fields map[string]any
	parent *record
	inList bool
}

// records lists the objects in a value, the outermost first.
func records(value any) (all []*record) {
	var add func(value any, parent *record, inList bool)
	add = func(value any, parent *record, inList bool) {
		switch value := value.(type) {
		case map[string]any:
			all = append(all, &record{value, parent, inList})
		case []any:
			for _, item := range value {
				add(item, parent, true)
			}
		}
	}
	add(value, nil, false)
	for done := 0; done < len(all); {
		next := all[done]
		done++
		for _, name := range slices.Sorted(maps.Keys(next.fields)) {
			add(next.fields[name], next, false)
		}
	}
	return all
}

// same compares what was sent with what came back, allowing for what honest servers do:
// trimming, a change of case, another form of a time, number, colour or link, an item in place of its id, more fields and another order.
func same(sent, got any) bool {
	switch sent := sent.(type) {
	case map[string]any:
		fields, isObject := got.(map[string]any)
		return isObject && len(differing(sent, fields)) == 0
	case []any:
		items, isList := got.([]any)
		return isList && !slices.ContainsFunc(sent, func(wanted any) bool {
			return !slices.ContainsFunc(items, func(item any) bool { return same(wanted, item) })
		})
	case bool:
		return got == sent || sent && got == json.Number("1") || !sent && got == json.Number("0")
	}
	if expanded, isObject := got.(map[string]any); isObject && sent != nil {
		return slices.ContainsFunc([]string{"id", "name", "slug", "username"}, func(name string) bool { return same(sent, expanded[name]) })
	}
	a, b := strings.TrimSpace(step.Text(sent)), strings.TrimSpace(step.Text(got))
	if link, err := url.Parse(b); strings.HasPrefix(a, "/") && err == nil && link.IsAbs() {
		b = link.RequestURI()
	}
	x, isNumberA := step.Number(a)
	y, isNumberB := step.Number(b)
	return strings.EqualFold(strings.TrimSuffix(a, "/"), strings.TrimSuffix(b, "/")) || b != "" && strings.EqualFold(a, "#"+b) ||
		isNumberA && isNumberB && x.Cmp(y) == 0 || sameTime(a, b)
}

func sameTime(a, b string) bool {
	parse := func(text string) time.Time {
		for _, layout := range []string{time.RFC3339Nano, "2006-01-02T15:04:05.999999999", time.DateTime, time.DateOnly, time.TimeOnly, "15:04"} {
			if moment, err := time.Parse(layout, text); err == nil {
				return moment
			}
		}
		return time.Time{}
	}
	sent, got := parse(a), parse(b)
	isEndOfDay := got.Format(time.DateTime) == sent.In(got.Location()).Format(time.DateOnly)+" 23:59:59" // As a due date may be kept.
	return !sent.IsZero() && (sent.Equal(got) || isEndOfDay)
}

func differing(wanted, fields map[string]any) (names []string) {
	for name, value := range wanted {
		if got, has := fields[name]; !has || !same(value, got) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// closest gives the record that has most of some fields' values, or else most of their names, and those that it lacks.
func closest(value any, wanted map[string]any) (best *record, lacking []string) {
	most := -1
	for _, r := range records(value) {
		names, score := differing(wanted, r.fields), 0
		for name := range wanted {
			if _, has := r.fields[name]; has {
				score++
			}
		}
		if score += (len(wanted) - len(names)) * len(wanted); score > most {
			best, lacking, most = r, names, score
		}
	}
	return best, lacking
}

func bodyHolds(scene *step.Scene, e *exchange, fields any) error {
	wanted, isObject := fields.(map[string]any)
	best, lacking := closest(e.value, wanted)
	switch {
	case !isObject && same(fields, e.value), isObject && best != nil && len(lacking) == 0:
		return nil
	case !isObject || best == nil || e.status/100 != 2:
		return step.Fail("%s did not come back: %s answered %d %s", scene.Show(fields), e, e.status, e.shown(scene))
	}
	var parts []string
	for _, name := range lacking {
		if got, has := best.fields[name]; redact.IsSecretName(name) {
			parts = append(parts, name+" differs")
		} else if has {
			parts = append(parts, name+" should be "+scene.Show(wanted[name])+" and is "+scene.Show(got))
		} else {
			parts = append(parts, name+" should be "+scene.Show(wanted[name])+" and is missing")
		}
	}
	return step.Fail("what was sent did not come back from %s: %s", e, strings.Join(parts, "; "))
}

// scalar finds the first of some fields, in any spelling, that is a text or a number.
func scalar(fields map[string]any, names ...string) any {
	for _, wanted := range names {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			_, isNumber := fields[name].(json.Number)
			if word, _ := fields[name].(string); text.Fold(name) == text.Fold(wanted) && (isNumber || word != "") {
				return fields[name]
			}
		}
	}
	return nil
}

// unwrapped gives the fields of {"note": {…}}.
func unwrapped(fields map[string]any) map[string]any {
	for _, only := range fields {
		if inner, isObject := only.(map[string]any); isObject && len(fields) == 1 {
			return inner
		}
	}
	return fields
}

// token finds the credential in the answer to a sign-in.
func (e *exchange) token() (any, bool, error) {
	for _, r := range records(e.value) {
		if token := scalar(r.fields, "accessToken", "token", "jwt", "authToken",
			"sessionToken", "apiKey", "idToken", "access", "key", "sessionId"); token != nil {
			return token, true, nil
		}
	}
	if header := cmp.Or(e.header.Get("Authorization"), e.header.Get("X-Auth-Token")); header != "" {
		return strings.TrimPrefix(header, "Bearer "), true, nil
	}
	return nil, false, step.Block("the answer to %s holds no token; supply one with --auth-env", e)
}
