package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/infer"
)

// group is a route with all the places where it is written, the most exact first.
type group struct {
	method   string
	segments []string
	mentions []*mention
}

// fold makes one route of the mentions that differ in sample values, the names of parameters, or a prefix that some leave out.
func fold(mentions []*mention) []*group {
	order := map[*mention]int{}
	for i, m := range mentions {
		order[m] = i
	}
	// Whole templates come first, so that samples and parts of paths find them.
	sorted := slices.SortedStableFunc(slices.Values(mentions), func(a, b *mention) int {
		return cmp.Or(cmp.Compare(a.form, b.form), cmp.Compare(len(b.segments), len(a.segments)))
	})
	var groups []*group
	for _, m := range sorted {
		if home := homeOf(m, groups); home != nil {
			home.add(m)
		} else {
			groups = append(groups, &group{m.method, templateFor(m, groups), []*mention{m}})
		}
	}
	for _, g := range groups {
		slices.SortStableFunc(g.mentions, func(a, b *mention) int {
			return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(order[a], order[b]))
		})
		g.nameParameters()
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(order[a.mentions[0]], order[b.mentions[0]]) })
	completePrefixes(groups)
	markOtherPorts(groups)
	return groups
}

func (m *mention) rank() int {
	switch {
	case m.mark != nil:
		return 3
	case m.isDefinition:
		return 0
	case m.form == stated:
		return 1
	}
	return 2
}

func (g *group) add(m *mention) {
	g.mentions = append(g.mentions, m)
	if extra := len(m.segments) - len(g.segments); extra > 0 && m.mark == nil {
		g.segments = slices.Concat(m.segments[:extra], g.segments)
	} else if extra < 0 && portOf(m.host) != "" && m.mark == nil && isOperational(m.segments) {
		g.segments = g.segments[-extra:] // A request shows that the stated base does not hold for it.
	}
}

// homeOf gives the route that a mention is of, or nil.
func homeOf(m *mention, groups []*group) (home *group) {
	best, isTied := 0, false
	for _, g := range groups {
		if g.method != m.method {
			continue
		}
		if score := fit(m, g.segments); score > best {
			home, best, isTied = g, score, false
		} else if score == best {
			isTied = true
		}
	}
	if isTied && best < samePrefix {
		return nil
	}
	return home
}

// templateFor gives a request the template that another method has for its path.
func templateFor(m *mention, groups []*group) []string {
	segments, best := m.segments, 0
	for _, g := range groups {
		if m.form != called || len(g.segments) != len(m.segments) {
			continue
		}
		if score := fit(m, g.segments); score > best {
			segments, best = g.segments, score
		}
	}
	return slices.Clone(segments)
}

// How well a mention fits a path. Each word that they share adds one.
const (
	partOfPath = 1000 * (iota + 1)
	bySample
	samePrefix
	samePath
)

func fit(m *mention, known []string) int {
	shared := min(len(m.segments), len(known))
	own, other := m.segments[len(m.segments)-shared:], known[len(known)-shared:]
	words, values := 0, 0
	for i := range own {
		switch {
		case isSameSegment(own[i], other[i]):
			if !isParameter(own[i]) {
				words++
			}
		case isParameter(other[i]) && m.form == called && mayBeValue(own[i], shared):
			values++
		default:
			return 0
		}
	}
	extra := slices.Concat(m.segments[:len(m.segments)-shared], known[:len(known)-shared])
	isPrefixed := len(prefixOf(extra)) == len(extra) && (len(extra) == 0 || words > 0)
	switch {
	case isPrefixed && values > 0:
		return bySample + words
	case len(extra) == 0:
		return samePath + words
	case isPrefixed:
		return samePrefix + words
	case values > 0 || len(known) < len(m.segments) || len(own) == 0 || len(prefixOf(own)) > 0:
	case m.form == coded:
		return partOfPath + words
	case m.host == "" && !m.isTitle && slices.ContainsFunc(extra, isPrefix) && (words > 0 || isID(own[0])):
		return partOfPath + words
	}
	return 0
}

func isSameSegment(a, b string) bool {
	return a == b || strings.Contains(a, "{") && strings.Contains(b, "{") && infer.Shape(a) == infer.Shape(b)
}

// mayBeValue is false for the words that name a route beside an item's: /users/me.
func mayBeValue(segment string, length int) bool {
	return !isPrefix(segment) && (length > 1 || !isOperational([]string{segment})) &&
		!text.OneOf(segment, "me", "search", "stats", "count", "export", "import", "bulk", "batch", "current", "summary")
}

// nameParameters takes each name from the most exact place that gives one.
func (g *group) nameParameters() {
	for _, m := range slices.Backward(g.mentions) {
		for i := 1; i <= min(len(m.segments), len(g.segments)); i++ {
			if segment := m.segments[len(m.segments)-i]; strings.Contains(segment, "{") && !strings.Contains(segment, sample) {
				g.segments[len(g.segments)-i] = segment
			}
		}
	}
}

// completePrefixes finds the pages that always leave out a prefix, and adds it to the routes that only they have.
func completePrefixes(groups []*group) {
	omitted, written := map[*page][]string{}, map[*page]bool{}
	for _, g := range groups {
		for _, m := range g.mentions {
			if len(prefixOf(m.segments)) > 0 {
				written[m.page] = true
			} else if prefix := prefixOf(g.segments); len(prefix) > 0 {
				omitted[m.page] = prefix
			}
		}
	}
	for _, g := range groups {
		isWhole := func(m *mention) bool { return written[m.page] || omitted[m.page] == nil || portOf(m.host) != "" }
		if !isOperational(g.segments) && !slices.ContainsFunc(g.mentions, isWhole) && len(prefixOf(g.segments)) == 0 {
			g.segments = slices.Concat(omitted[g.mentions[0].page], g.segments)
		}
	}
}

// serverPorts are the defaults of Qdrant, Elasticsearch, Meilisearch, CouchDB, Neo4j, Ollama, RabbitMQ, MailHog, Jaeger,
// LocalStack and Supabase, which a quickstart calls to see that they are up.
var serverPorts = []string{"6333", "9200", "7700", "5984", "7474", "11434", "15672", "8025", "16686", "4566", "54321"}

// markOtherPorts takes a request for a neighbour's, such as a database's, if the declared routes are called on other ports only.
func markOtherPorts(groups []*group) {
	own := map[string]bool{}
	for _, g := range groups {
		for _, m := range g.mentions {
			if port := portOf(m.host); port != "" && g.mentions[0].form == stated && g.mentions[0].mark == nil {
				own[port] = true
			}
		}
	}
	for _, m := range lists.FlatMap(groups, func(g *group) []*mention { return g.mentions }) {
		if port := portOf(m.host); port != "" && !own[port] && (len(own) > 0 || slices.Contains(serverPorts, port)) {
			m.mark = cmp.Or(m.mark, ofOtherHost)
		}
	}
}
