package relevance

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

const method = `(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|QUERY)`

// spelledPath captures the methods, if there are any, and a path.
var spelledPath = lazy.Regexp(
	`(?:\b(` + method + `(?:(?:/|, | or | and )` + method +
		")*)`?:? +(?:(?:requests? )?(?:to|at|on) )?`?|^|[\\s`(\"'])(/[\\w{:<][\\w.~:/{}<>-]*)")

// byRoute finds the operations whose paths the text spells out.
func (r *reading) byRoute() (places []int) {
	for _, match := range spelledPath().FindAllStringSubmatch(r.Text, -1) {
		methods, segments := match[1], segmentsOf(strings.TrimRight(match[2], ".:"))
		found := r.atPath(segments, func(p *profile) bool { return methods == "" || strings.Contains(methods, p.Method) })
		if methods == "" {
			found = r.meantAt(found)
		}
		places = append(places, placesOf(found)...)
	}
	return places
}

// atPath gives the operations of the one path that fits best. Either side may have a base path that the other lacks.
func (r *reading) atPath(written []string, takes func(*profile) bool) (found []*profile) {
	best := 1
	for _, p := range lists.Filter(r.profiles, takes) {
		if fit := pathFit(written, p.segments); fit > best {
			best, found = fit, []*profile{p}
		} else if fit == best {
			found = append(found, p)
		}
	}
	if slices.ContainsFunc(found, func(p *profile) bool { return !slices.Equal(p.segments, found[0].segments) }) {
		return nil
	}
	return found
}

// pathFit counts the words that two paths share from their ends, and is 0 if they differ. A sample value fits a parameter.
func pathFit(written, declared []string) (fit int) {
	if len(written) > 0 && slices.Equal(written, declared) {
		return 2*len(written) + 1 // Even if it is all parameters, as a short link's is.
	}
	shared := min(len(written), len(declared))
	if slices.Contains(written[:len(written)-shared], parameter) || slices.Contains(declared[:len(declared)-shared], parameter) {
		return 0
	}
	for i := 1; i <= shared; i++ {
		switch have, want := written[len(written)-i], declared[len(declared)-i]; {
		case want == parameter && (have == parameter || strings.ContainsAny(have, "0123456789") || fit > 0):
		case strings.EqualFold(have, want):
			fit += 2
		default:
			return 0
		}
	}
	if fit > 0 && len(written) == len(declared) {
		fit++
	}
	return fit
}

// meantAt chooses among the operations of a path that is written without a method.
func (r *reading) meantAt(found []*profile) []*profile {
	if len(found) > 0 && (r.said[stem("crud")] || r.said[stem("manage")]) {
		item := append(slices.Clone(found[0].segments), parameter)
		return append(found, lists.Filter(r.profiles, func(p *profile) bool { return slices.Equal(p.segments, item) })...)
	}
	return lists.Filter(found, func(p *profile) bool {
		return len(found) == 1 || slices.ContainsFunc(r.actions, func(a action) bool { return a.verbFit(p) >= byKind })
	})
}

// byEvery reads "every endpoint" and "all schema endpoints". With an exception or an unknown word, which ones are meant is open.
func (r *reading) byEvery() []int {
	if r.words.Has("except", "excluding", "unless", "other", "apart") {
		return nil
	}
	for i := range r.words {
		if !r.words.Is(i, "all", "every", "each") {
			continue
		}
		o := objectAt(r.words, i+1)
		last, name := len(o.nouns)-1, english.Name(o.nouns)
		isOfOperations := text.OneOf(name.Head(), "endpoint", "route") ||
			text.OneOf(name.Last(2).String(), "api request", "api call", "api operation", "api response")
		if !isOfOperations || r.words.Is(o.end, "that", "which", "under", "of") {
			continue
		}
		things := lists.Filter(o.nouns[:last], func(noun string) bool { return !english.System.Has(noun) && !text.OneOf(noun, "rest", "http") })
		return placesOf(lists.Filter(r.profiles, func(p *profile) bool {
			nouns := slices.Concat(p.thing, p.parents)
			return !slices.ContainsFunc(things, func(noun string) bool { return !slices.Contains(nouns, noun) })
		}))
	}
	return nil
}
