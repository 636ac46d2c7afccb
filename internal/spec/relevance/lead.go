package relevance

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// What the first operation must score to lead, and the share of its score from which another is as likely.
const (
	leadingScore = 1.5
	rivalShare   = 0.8
)

var spelledMethod = lazy.Regexp(`\b` + method + `\b`)

// byLead gives the operation that stands out in the ranking, with its rivals if they all act on the same thing.
func (r *reading) byLead() []int {
	const mostRivals = 3
	if !r.isOfServer() {
		return nil
	}
	methods := spelledMethod().FindAllString(r.Text, -1)
	candidates := lists.Filter(r.profiles, func(p *profile) bool {
		return (methods == nil || slices.Contains(methods, p.Method)) && !r.rulesOut(p)
	})
	if candidates == nil {
		return nil
	}
	scores := map[*profile]float64{}
	for _, p := range candidates {
		scores[p] = r.likelihood(p)
	}
	best := slices.MaxFunc(candidates, func(a, b *profile) int { return cmp.Compare(scores[a], scores[b]) })
	rivals := lists.Filter(candidates, func(p *profile) bool { return scores[p] >= rivalShare*scores[best] })
	isOther := func(p *profile) bool { return !slices.Equal(p.thing, best.thing) }
	if scores[best] < leadingScore || len(rivals) > mostRivals || slices.ContainsFunc(rivals, isOther) {
		return nil
	}
	return placesOf(rivals)
}

// rulesOut reports whether the text is about something missing, which a list at a fixed path never is.
func (r *reading) rulesOut(p *profile) bool {
	return p.kind == enumerates && !slices.Contains(p.segments, parameter) && r.words.Has("404")
}

// likelihood counts a verb only if it is the operation's own, or its object is a word of the operation: any GET "shows" something.
func (r *reading) likelihood(p *profile) float64 {
	fit := 0.0
	for _, a := range r.actions {
		if a.mayMean(p) {
			fit = max(fit, a.verbFit(p))
		}
	}
	overlap := r.overlap(p)
	return overlap + when(overlap > 0, fit/2)
}

// names reports whether a caller does an operation's own verb, or the text asks for its endpoint by name: "a health check endpoint".
func (r *reading) names(p *profile) bool {
	for i := range r.words {
		if r.words.Is(i, "endpoint") && p.thing != nil && !slices.ContainsFunc(p.thing, func(noun string) bool {
			return !r.words.Is(i-1, noun) && !r.words.Is(i-2, noun)
		}) {
			return true
		}
	}
	return slices.ContainsFunc(r.actions, func(a action) bool { return !a.isOwn && a.verbFit(p) > byKind && a.mayMean(p) })
}

func (a action) mayMean(p *profile) bool {
	return p.session != "" || len(a.nouns) == 0 || slices.ContainsFunc(a.nouns, func(noun string) bool { return p.weights[stem(noun)] >= 1 })
}

// isOfServer is false for a text about a program that calls the operations, or about what is kept of all of them.
func (r *reading) isOfServer() bool {
	const verbAndObject = 5
	modal := slices.IndexFunc(r.words, isModal)
	if modal < 0 {
		return true
	}
	isCaller := func(word english.Word) bool {
		return text.OneOf(strings.ToLower(word.Text), "ui", "cli", "frontend", "browser", "client-side", "docker", "workflow", "interface")
	}
	isKept := r.words.Is(modal+1, "log", "audit") && !r.words.Is(modal+2, "in", "out")
	return !isKept && !slices.ContainsFunc(r.words.First(modal+verbAndObject), isCaller)
}

// withoutSystem blanks the subject of "the system must", which would else fit a path such as /system.
func withoutSystem(statement string) string { return systemSubject().ReplaceAllString(statement, "$1") }

var systemSubject = lazy.Regexp(`(?i)\b(?:system|service|server|api|application|app|backend) (must|shall|should|will)\b`)
