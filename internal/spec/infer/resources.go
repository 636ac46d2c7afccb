package infer

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// resource is a key entity as the whole spec treats it.
type resource struct {
	// name is the entity's, and noun what its path calls it.
	name, noun english.Name
	// place is its position among the key entities.
	place int
	// weight counts the requirements and When-clauses that speak of it.
	weight int
	// titled says that the spec's title names it.
	titled bool
	// part says that it is a section of a larger document, with no life of its own.
	part bool
	// identified says that its description gives it an identifier.
	identified bool
}

// isInternal reports whether its name is that of a payload, a value, a log or a part of the machinery.
func (r *resource) isInternal() bool {
	return english.List("internal-entity").Has(r.noun.Head()) || english.NotResource.Has(r.noun.Head())
}

// isPassing reports whether it is sent or called, and seldom kept under an address of its own.
func (r *resource) isPassing() bool { return english.List("passing").Has(r.noun.Head()) }

func (r *resource) isJob() bool { return english.List("job").Has(r.noun.Head()) }

// isSettings reports whether a caller has one of it, named in the plural.
func (r *resource) isSettings() bool { return english.List("plural-singleton").Has(r.noun.Head()) }

// salience rates how much the spec is about the resource. Authors list their main entity first.
func (r *resource) salience() float64 {
	salience := float64(r.weight) / float64(r.place+2)
	if r.titled {
		salience *= 3
	}
	switch {
	case r.weight < 2, r.isInternal(), r.isPassing(), r.isSettings(), r.part:
		return 0
	case english.Actor.Has(r.noun.Head()):
		return salience / 3
	}
	return salience
}

func (r *resource) target() target {
	if r.isSettings() {
		return target{resource: r.name.Plural(), noun: r.noun.Plural(), singleton: true}
	}
	return target{resource: r.name, noun: r.noun}
}

// catalog finds a spec's resources by the words that it uses for them.
type catalog struct {
	Entities
	all []*resource
	of  map[*pb.Entity]*resource
	// byLastWord has each noun's last word in both numbers.
	byLastWord map[string][]*resource
	// plurals counts the uses of each noun in the plural, by its stem.
	plurals map[string]int
	// main is the resource that the spec is about, if any.
	main  *resource
	title english.Words
}

// mention is a place where a text names a resource.
type mention struct {
	*resource
	// start and end bound its words.
	start, end int
	many       bool
}

func newCatalog(src *pb.Source, texts []english.Words) *catalog {
	c := &catalog{Entities: IndexEntities(src), of: map[*pb.Entity]*resource{}, byLastWord: map[string][]*resource{}}
	uses := nounUses(texts)
	for _, entity := range src.GetEntities() {
		name := EntityName(entity)
		if c.byName[name.String()] != entity {
			continue
		}
		r := &resource{name: name, noun: c.nounFor(name, uses), place: len(c.all)}
		described := english.Split(entity.GetDescription() + " ; " + strings.Join(entity.GetDetails(), " ; "))
		r.identified = english.List("sign.identified").In(described)
		c.all, c.of[entity] = append(c.all, r), r
		for _, word := range []string{r.noun.Head(), english.Plural(r.noun.Head())} {
			if len(c.byLastWord[word]) < reach {
				c.byLastWord[word] = append(c.byLastWord[word], r)
			}
		}
	}
	c.weigh(texts)
	c.title, c.plurals = english.Split(src.GetTitle()), map[string]int{}
	for _, m := range c.mentions(c.title) {
		m.titled = true
	}
	for word, count := range uses {
		if english.EndsInS(word) {
			c.plurals[stem(word)] += count
		}
	}
	for _, r := range c.all {
		if r.salience() > 0 && (c.main == nil || r.salience() > c.main.salience()) {
			c.main = r
		}
	}
	return c
}

// weigh counts the texts that speak of each resource, and finds those that they call entries or sections.
func (c *catalog) weigh(texts []english.Words) {
	sections := map[*resource]int{}
	for _, text := range texts {
		counted := map[*resource]bool{}
		for _, m := range c.mentions(text) {
			if text.Is(m.end, "entry", "entries", "section") {
				sections[m.resource]++
			}
			if !counted[m.resource] {
				counted[m.resource] = true
				m.weight++
			}
		}
	}
	for r, count := range sections {
		r.part = 3*count >= r.weight
	}
}

// nounUses counts how often each word ends a noun phrase.
func nounUses(texts []english.Words) map[string]int {
	uses := map[string]int{}
	for _, text := range texts {
		for i, word := range text {
			if english.EndsInS(word.Text) || !english.IsContent(text.At(i+1)) {
				uses[word.Text]++
			}
		}
	}
	return uses
}

// nounFor shortens "Booking Record" to "booking" where the spec itself speaks of bookings.
func (c *catalog) nounFor(name english.Name, uses map[string]int) english.Name {
	if work := name[:max(len(name)-1, 0)]; name.Head() == "session" && isServiceNoun(work.Head()) && c.Named(work) == nil {
		return work // A translation session is a translation.
	}
	isTail := english.List("tail").Has
	short := name
	for len(short) > 1 && isTail(short.Head()) {
		short = short[:len(short)-1]
	}
	if len(short) == len(name) || isTail(short.Head()) || c.Named(short) != nil || english.Attribute.Has(short.Head()) {
		return name
	}
	plurals := uses[english.Plural(short.Head())]
	if plurals > 0 && 2*plurals >= uses[english.Plural(name.Head())] || name.Head() == "record" && uses[short.Head()] > 0 {
		return short.Singular()
	}
	return name
}

// mentions finds the resources that a text names, in full or by their last word.
func (c *catalog) mentions(words english.Words) []mention {
	var found []mention
	for i, word := range words {
		last := word.Text
		if len(last) > 3 && word.Raw[1:] != last[1:] {
			last = english.NameOf(word.Raw).Head() // WorkOrder
		}
		candidates := c.byLastWord[last]
		if len(candidates) == 0 {
			continue
		}
		best := mention{resource: candidates[0], start: i, end: i + 1}
		written := words[max(i+1-longestEntity, 0) : i+1].Name()
		matched := 0
		for _, r := range candidates {
			if n := len(r.noun); n > matched && n <= len(written) && slices.Equal(written.Last(n)[:n-1], r.noun[:n-1]) {
				best.resource, matched = r, n
				if last == word.Text {
					best.start = max(i+1-n, 0)
				}
			}
		}
		best.many = last != best.noun.Head()
		found = append(found, best)
	}
	return found
}

// find gives the resource that a name stands for, or nil.
func (c *catalog) find(name english.Name) *resource {
	if entity := c.Find(name); entity != nil {
		return c.of[entity]
	}
	return lists.Find(c.byLastWord[name.Head()], func(r *resource) bool { return len(r.noun) < len(r.name) || len(name) == 1 })
}
