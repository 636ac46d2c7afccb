package spec

import (
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// objectReach is how many words after a verb may name what it acts on.
const objectReach = 5

var (
	glossaryTitle = lazy.Regexp(`(?i)glossary|terminology|用語集|术语表|術語表|용어집|glossar|glosario|glossário`)
	// machinery is how a glossary defines a part of the program.
	machinery = lazy.Regexp(`(?i)^(?:\S+ ){0,4}(?:component|module|service|subsystem|application|interface|view|page|screen|process|engine)\b`)
)

func (r *featureReader) readGlossaries() {
	var objects, agents map[string]bool
	r.walk(func(s *section) bool {
		if !glossaryTitle().MatchString(s.title.Plain) {
			return true
		}
		if objects == nil {
			objects, agents = r.roles()
		}
		r.readGlossary(s, objects, agents)
		return false
	})
}

// readGlossary takes for entities the terms that the requirements act on. A
// glossary also defines the system's parts, its users and its acronyms.
func (r *featureReader) readGlossary(s *section, objects, agents map[string]bool) {
	byName := map[string]*pb.Entity{}
	var attributes []*markdown.Block
	for _, block := range lists.Filter(s.blocks, isItem) {
		term, definition := entityName(block)
		name := english.NameOf(term).Singular()
		switch {
		case english.Attribute.Has(name.Head()):
			attributes = append(attributes, block)
		case objects[name.String()] && !agents[name.String()] && !isCapitals(term) &&
			!english.NotResource.Has(name.Head()) && !machinery().MatchString(definition):
			byName[name.String()] = r.addEntity(s, block.Position, term, definition)
			byName[name.String()].Details = markdown.Flatten(block.Children)
		}
	}
	for _, block := range attributes {
		addValues(block, byName)
	}
}

// addValues gives "Status: the state of a task; one of open, done" to the entity that it names.
func addValues(block *markdown.Block, byName map[string]*pb.Entity) {
	term, definition := entityName(block)
	about, values, listed := strings.Cut(definition, "one of ")
	if !listed {
		return
	}
	for _, name := range namesIn(english.Split(term + " " + about).Name()) {
		if entity := byName[name]; entity != nil {
			entity.Details = append(entity.Details, english.NameOf(term).Head()+": one of "+values)
			return
		}
	}
}

// roles gives the names that follow a verb in the requirements, and those that stand before "shall".
func (r *featureReader) roles() (objects, agents map[string]bool) {
	objects, agents = map[string]bool{}, map[string]bool{}
	for _, requirement := range r.src.GetRequirements() {
		words := english.Split(requirement.GetText())
		for i := range words {
			verb := words.VerbAt(i)
			if words.Is(i+1, "shall") && words.Is(i-1, "the") {
				agents[words[i:i+1].Name().Singular().String()] = true
			}
			if verb.Class == "" || verb.Class == "allow" || verb.Class == "ask" {
				continue
			}
			endsObject := func(word string) bool { return !english.IsContent(word) && !english.Determiner.Has(word) }
			object := words.From(verb.End).First(objectReach).Until(endsObject)
			for _, name := range namesIn(object.Name()) {
				objects[name] = true
			}
		}
	}
	return objects, agents
}

// namesIn gives each run of words that is short enough for a name, in the singular.
func namesIn(words english.Name) []string {
	var names []string
	for end := range words {
		name := words[:end+1].Last(maxNameWords).Singular()
		for start := range name {
			names = append(names, name[start:].String())
		}
	}
	return names
}
