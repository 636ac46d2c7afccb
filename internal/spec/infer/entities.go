package infer

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// longestEntity is the most words of an entity's name that a mention is matched on.
const longestEntity = 4

// Entities finds a source's key entities by the names that prose calls them.
type Entities struct {
	byName map[string]*pb.Entity
	// byHead has nil for a last word that several entities share.
	byHead map[string]*pb.Entity
}

// IndexEntities indexes the entities of a source.
func IndexEntities(src *pb.Source) Entities {
	index := Entities{byName: map[string]*pb.Entity{}, byHead: map[string]*pb.Entity{}}
	for _, entity := range src.GetEntities() {
		name := EntityName(entity)
		if index.byName[name.String()] != nil {
			continue
		}
		index.byName[name.String()] = entity
		if _, shared := index.byHead[name.Head()]; shared {
			entity = nil
		}
		index.byHead[name.Head()] = entity
	}
	return index
}

// EntityName gives the words of an entity's name, in the singular.
func EntityName(entity *pb.Entity) english.Name {
	return english.NameOf(SchemaName(entity.GetName())).Singular()
}

// Named gives the entity with exactly this name, in either number, or nil.
func (e Entities) Named(name english.Name) *pb.Entity { return e.byName[name.Singular().String()] }

// Find gives the entity that a name ends in ("draft orders"), or that it is short for ("item"), or nil.
func (e Entities) Find(name english.Name) *pb.Entity {
	name = name.Singular()
	for count := min(len(name), longestEntity); count > 0; count-- {
		if entity := e.byName[name.Last(count).String()]; entity != nil {
			return entity
		}
	}
	if len(name) == 1 {
		return e.byHead[name.Head()]
	}
	return nil
}

// mentioned gives the entities that the words name, in order.
func (e Entities) mentioned(words english.Words) []*pb.Entity {
	var found []*pb.Entity
	seen := map[*pb.Entity]bool{nil: true}
	name := words.Name()
	for i := range name {
		if entity := e.Find(name[max(i+1-longestEntity, 0) : i+1]); !seen[entity] {
			seen[entity], found = true, append(found, entity)
		}
	}
	return found
}

// ErrorSchema is the name of the schema that every error response has.
const ErrorSchema = "ErrorResponse"

const maxNameLength = 80

// Namer hands out names that differ in more than letter case.
type Namer struct {
	// Separator stands between a name and the number that sets it apart.
	Separator string
	uses      map[string]int
}

// Has reports whether a name was handed out.
func (n *Namer) Has(name string) bool { return n.uses[strings.ToLower(name)] > 0 }

// Take gives the name, with a number after it if it was handed out before.
func (n *Namer) Take(name string) string {
	if n.uses == nil {
		n.uses = map[string]int{}
	}
	free, key := name, strings.ToLower(name)
	for n.Has(free) {
		n.uses[key]++
		free = name + n.Separator + strconv.Itoa(n.uses[key])
	}
	n.uses[strings.ToLower(free)] = 1
	return free
}

// SchemaName gives an entity's key under components.schemas, which is also a safe file name.
func SchemaName(entity string) string {
	outside, aside, _ := strings.Cut(strings.ReplaceAll(entity, "（", "("), "(")
	for _, text := range []string{outside, aside} {
		var name strings.Builder
		for word := range strings.FieldsFuncSeq(norm.NFD.String(text), separatesWords) {
			name.WriteString(english.Capitalize(strings.Map(keepASCII, word)))
		}
		if name.Len() > 0 {
			return name.String()[:min(name.Len(), maxNameLength)]
		}
	}
	digest := sha256.Sum256([]byte(entity))
	return "Entity" + strings.ToUpper(hex.EncodeToString(digest[:3]))
}

func separatesWords(r rune) bool { return r < 0x80 && keepASCII(r) < 0 }

func keepASCII(r rune) rune {
	if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
		return r
	}
	return -1
}

// SchemaNames gives each entity a name of its own, even on a file system that ignores case.
func SchemaNames(src *pb.Source) map[*pb.Entity]string {
	var namer Namer
	namer.Take(ErrorSchema)
	names := make(map[*pb.Entity]string, len(src.GetEntities()))
	for _, entity := range src.GetEntities() {
		names[entity] = namer.Take(SchemaName(entity.GetName()))
	}
	return names
}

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
