package infer

import (
	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// resource is a key entity, with the name that its path calls it by.
type resource struct {
	name, noun english.Name
	// place is its position among the key entities.
	place int
}

// catalog finds a spec's resources by the words that it uses for them.
type catalog struct {
	Entities
	of map[*pb.Entity]*resource
	// byLastWord has the first resource whose noun ends in a word, in both numbers.
	byLastWord map[string]*resource
}

func newCatalog(src *pb.Source, texts []english.Words) *catalog {
	c := &catalog{Entities: IndexEntities(src), of: map[*pb.Entity]*resource{}, byLastWord: map[string]*resource{}}
	uses := map[string]int{}
	for _, text := range texts {
		for i, word := range text {
			if endsPhrase(text, i) {
				uses[word.Text]++
			}
		}
	}
	for _, entity := range src.GetEntities() {
		name := EntityName(entity)
		if c.byName[name.String()] != entity {
			continue
		}
		r := &resource{name: name, noun: c.nounFor(name, uses), place: len(c.of)}
		c.of[entity] = r
		if head := r.noun.Head(); c.byLastWord[head] == nil {
			c.byLastWord[head], c.byLastWord[english.Plural(head)] = r, r
		}
	}
	return c
}

func endsPhrase(words english.Words, i int) bool {
	return english.EndsInS(words.At(i)) || !english.IsContent(words.At(i+1))
}

// nounFor shortens "Booking Record" to "booking" where the spec itself speaks of bookings.
func (c *catalog) nounFor(name english.Name, uses map[string]int) english.Name {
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

// find gives the resource that a name stands for, or nil.
func (c *catalog) find(name english.Name) *resource {
	if entity := c.Find(name); entity != nil {
		return c.of[entity]
	}
	if r := c.byLastWord[name.Head()]; r != nil && (len(r.noun) < len(r.name) || len(name) == 1) {
		return r
	}
	return nil
}
