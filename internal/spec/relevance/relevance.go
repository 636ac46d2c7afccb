// Package relevance finds the operations that a requirement or a scenario is about.
// It would rather be unsure than wrong, since a sure link can decide a verdict.
package relevance

import (
	"cmp"
	"math"
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// Operation is an operation of a contract, or a route of the code. Only the method and the path are needed.
type Operation struct {
	// Method is in capitals. The path's parameters may be written {id}, :id or <id>.
	Method, Path string
	// Name is the operation's id, or its handler's name.
	Name, Summary, Description string
	// Fields names its parameters, and the fields of what it takes and gives.
	Fields []string
	// RequirementIDs are those that it says it serves, as x-fr-id does.
	RequirementIDs []string
}

// Query is a requirement or a scenario.
type Query struct {
	// ID is a requirement's.
	ID string
	// Text says what is done: a requirement's statement, or a scenario's When.
	Text string
	// Context is what stands around that, such as the other steps, details and a story's title. It only chooses among operations that fit.
	Context string
}

// Basis is what a sure link rests on.
type Basis int

// The bases, the strongest first.
const (
	Unsure Basis = iota
	// Route is a path that the text spells out.
	Route
	// Citation is the requirement's id on the operation.
	Citation
	// Every is a text about all operations, or all of one resource.
	Every
	// Wording is a verb with its object.
	Wording
)

// Link is the answer to a query. It names operations by their place in the linker's list.
type Link struct {
	Basis Basis
	// Sure holds the one operation that clearly fits, or the several that do. It is empty if the basis is Unsure.
	Sure []int
	// Leading holds, if none is sure, those that stand out in the ranking. That is right too seldom to decide a verdict.
	Leading []int
	// Ranked holds each operation that has anything in common with the query, the likeliest first.
	Ranked []int
	// IsPlain says that the text asks only that the sure operations exist, and states no rule about them.
	IsPlain bool
}

// Linker answers queries about a list of operations. It is safe for concurrent use.
type Linker struct {
	profiles []*profile
	// uses counts the operations that have a stem anywhere.
	uses map[string]int
	// verbs holds the stems of the verbs by which operations are called, known to the vocabulary or not.
	verbs map[string]bool
}

// New prepares a linker.
func New(operations []Operation) *Linker {
	l := &Linker{uses: map[string]int{}, verbs: map[string]bool{}}
	for i, operation := range operations {
		p := newProfile(i, operation)
		l.profiles = append(l.profiles, p)
		for word := range p.weights {
			l.uses[word]++
		}
		for verb := range p.verbs {
			l.verbs[verb] = true
		}
	}
	return l
}

// Link ranks the operations for a query.
func (l *Linker) Link(query Query) Link {
	r := l.read(query)
	worded, isPlain := r.byWording()
	var link Link
	for _, way := range []Link{
		{Basis: Route, Sure: r.byRoute()},
		{Basis: Citation, Sure: l.citing(query.ID)},
		{Basis: Every, Sure: r.byEvery()},
		{Basis: Wording, Sure: worded},
	} {
		if len(way.Sure) > 0 {
			link = Link{Basis: way.Basis, Sure: distinct(way.Sure)}
			break
		}
	}
	link.IsPlain = isPlain && slices.Equal(link.Sure, distinct(worded))
	if link.Basis == Unsure {
		link.Leading = r.byLead()
	}
	if len(link.Leading) == 1 && r.names(l.profiles[link.Leading[0]]) {
		link = Link{Basis: Wording, Sure: link.Leading}
	}
	link.Ranked = r.rank(slices.Concat(link.Sure, link.Leading))
	return link
}

func distinct(places []int) []int { return slices.Compact(slices.Sorted(slices.Values(places))) }

func placesOf(profiles []*profile) []int {
	return lists.Map(profiles, func(p *profile) int { return p.place })
}

func (l *Linker) citing(id string) []int {
	return placesOf(lists.Filter(l.profiles, func(p *profile) bool {
		return id != "" && slices.ContainsFunc(p.RequirementIDs, func(cited string) bool { return ids.Key(cited) == ids.Key(id) })
	}))
}

// reading is a query, read for one linker.
type reading struct {
	*Linker
	Query
	words   english.Words
	actions []action
	// said and around hold the stems of the text and of its context.
	said, around map[string]bool
}

func (l *Linker) read(query Query) *reading {
	const mostWords = 400 // What a text is about stands at its start.
	r := &reading{Linker: l, Query: query, words: english.Split(query.Text).First(mostWords)}
	r.said, r.around = lists.Set(stemsOf(withoutSystem(query.Text))), lists.Set(stemsOf(query.Context))
	for _, sentence := range r.words.Sentences() {
		// Later sentences only say more about the first, unless they are further steps.
		if len(r.actions) == 0 || sentence.Is(0, "when") {
			r.actions = append(r.actions, l.actionsIn(sentence)...)
		}
	}
	return r
}

// rarity is near 0 for a word that all operations have, and 1 for one that a single operation has.
func (l *Linker) rarity(word string) float64 {
	count := float64(len(l.profiles) + 1)
	return math.Log(count/float64(max(l.uses[word], 1))) / math.Log(count)
}

// overlap weighs the words that an operation shares with the query.
func (r *reading) overlap(p *profile) (sum float64) {
	const contextShare = 0.4
	for _, word := range p.words {
		if r.said[word] {
			sum += p.weights[word] * r.rarity(word)
		} else if r.around[word] {
			sum += contextShare * p.weights[word] * r.rarity(word)
		}
	}
	return sum
}

func (r *reading) rank(sure []int) (ranked []int) {
	scores := make([]float64, len(r.profiles))
	for i, p := range r.profiles {
		if scores[i] = r.likelihood(p); scores[i] > 0 && !slices.Contains(sure, i) {
			ranked = append(ranked, i)
		}
	}
	likelier := func(a, b int) int { return cmp.Compare(scores[b], scores[a]) }
	return slices.Concat(slices.SortedStableFunc(slices.Values(sure), likelier), slices.SortedStableFunc(slices.Values(ranked), likelier))
}
