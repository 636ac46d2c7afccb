package relevance

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// kind is what an operation or a verb does to its thing.
type kind int

const (
	acts kind = iota
	reads
	enumerates
	creates
	changes
	removes
)

// profile is an operation, read for linking.
type profile struct {
	Operation
	place    int
	segments []string
	kind     kind
	// verbs holds the stems of the verbs by which it is called, and pathVerb the one that ends its path.
	verbs    map[string]bool
	pathVerb string
	// session is the class of the verb, if it signs in, out or up.
	session string
	// thing is the last noun of its path, and parents the nouns before that. The summary may call the thing by other nouns.
	thing, parents, aliases []string
	fields                  map[string]bool
	// weights gives each of its stems by where it stands, and words lists them in order.
	weights map[string]float64
	words   []string
}

const parameter = "{}"

var pathNoise = lazy.Regexp(`^(?:api|rest|v\d[\d.]*\w*)$`)

// segmentsOf parts a path, and gives each parameter one form.
func segmentsOf(path string) []string {
	return lists.Map(strings.FieldsFunc(path, func(r rune) bool { return r == '/' }), func(segment string) string {
		if text.HasAnyPrefix(segment, "{", ":", "<", "*", "[") && !strings.Contains(segment, "}:") {
			return parameter
		}
		return segment
	})
}

func newProfile(place int, operation Operation) *profile {
	p := &profile{Operation: operation, place: place, segments: segmentsOf(operation.Path), verbs: map[string]bool{}}
	p.readPath()
	p.readTitle(english.Split(strings.Join(english.NameOf(p.Name), " ")))
	p.readTitle(english.Split(p.Summary).WithoutAsides())
	fields := strings.Join(p.Fields, " ")
	p.fields, p.weights = lists.Set(nounsOf(fields)), map[string]float64{}
	for _, part := range []struct {
		text   string
		weight float64
	}{{p.Description, 0.3}, {fields, 0.5}, {p.Name + " " + p.Summary, 1}, {strings.Join(p.segments, " "), 1.5}} {
		for _, word := range stemsOf(part.text) {
			p.weights[word] = part.weight
		}
	}
	p.words = slices.Sorted(maps.Keys(p.weights))
	return p
}

func (p *profile) readPath() {
	var names []english.Name
	for _, segment := range p.segments {
		if _, custom, isCustom := strings.Cut(segment, "}:"); isCustom {
			segment = custom
		}
		if name := english.NameOf(segment); len(name) > 0 && !pathNoise().MatchString(segment) {
			names = append(names, name)
		}
	}
	endsInID := len(p.segments) > 0 && p.segments[len(p.segments)-1] == parameter
	if last := len(names) - 1; last >= 0 && !endsInID {
		names[last] = p.cutVerb(names[last])
	}
	isMany := false
	for _, name := range names {
		if len(name) > 0 {
			p.parents, p.thing, isMany = append(p.parents, p.thing...), nounsOf(name.String()), english.IsPlural(name.Head())
		}
	}
	switch p.kind = methodKinds()[p.Method]; {
	case p.kind == reads && isMany && !endsInID:
		p.kind = enumerates
	case p.kind == creates && (p.pathVerb != "" || endsInID):
		p.kind = acts
	}
}

func methodKinds() map[string]kind {
	return map[string]kind{
		http.MethodGet: reads, http.MethodPost: creates, http.MethodPut: changes, http.MethodPatch: changes, http.MethodDelete: removes,
	}
}

// cutVerb takes the verb off the last segment of a path: "cancel", "reset-password".
func (p *profile) cutVerb(name english.Name) (rest english.Name) {
	words := english.Split(name.String())
	verb := words.VerbAt(0)
	if verb.Class == "" || verb.Inflected || english.IsPlural(name.Head()) && verb.Class != "act" {
		return name
	}
	p.pathVerb = stem(verb.Base)
	p.learn(verb)
	if verb.End == len(name) && english.List("incidental").Has(verb.Base) { // It may be a noun as well: /order, /share.
		p.aliases = append(p.aliases, verb.Base)
	}
	return name[verb.End:]
}

// readTitle reads a summary or a name as a verb with its object.
func (p *profile) readTitle(words english.Words) {
	for i := range words {
		if verb := words.VerbAt(i); strings.HasPrefix(verb.Class, "sign-") && !verb.Inflected && i < 2 && p.Method == http.MethodPost {
			p.learn(verb)
		}
	}
	start := words.SkipAdverbs(0)
	verb := words.VerbAt(start)
	if verb.Base = cmp.Or(verb.Base, words.At(start)); verb.Class == "" && (p.kind != creates || !slices.Contains(p.thing, verb.Base)) {
		return
	}
	if verb.Class == "" { // A verb of the domain: POST /loans/{id}/waive, "Waive a fee".
		p.pathVerb, p.kind, p.thing = stem(verb.Base), acts, english.Name(p.parents).Last(1)
	}
	if isMethod := methodKinds()[strings.ToUpper(verb.Base)] != acts && verb.Base != "delete"; !isMethod {
		p.learn(verb)
	}
	if heads := objectAt(words, verb.End).heads; len(heads) > 0 {
		p.aliases = append(p.aliases, heads[0].noun)
	}
}

func (p *profile) learn(verb english.Verb) {
	p.verbs[stem(verb.Base)] = true
	switch {
	case strings.HasPrefix(verb.Class, "sign-"):
		p.session = verb.Class
	case p.kind == acts && verb.Class == "create" && p.pathVerb == stem("register"):
		p.session = "sign-up"
	}
}

// isCalled reports whether a noun names what the operation acts on.
func (p *profile) isCalled(noun string) bool {
	return english.Name(p.thing).Head() == noun || slices.Contains(p.aliases, noun)
}

// nounsOf gives a text's words in the singular, with identifiers taken apart.
func nounsOf(text string) []string {
	return lists.Map(lists.Filter(english.NameOf(text), english.IsContent), english.Singular)
}

func stemsOf(text string) []string { return lists.Map(nounsOf(text), stem) }

// Stems gives the content words of a text or a name, each in the form that all its inflections share.
func Stems(text string) []string { return stemsOf(text) }

// stem gives one form to revoke, revoked and revocation.
func stem(word string) string {
	word = cmp.Or(verbOfNoun(word), english.VerbOf(word).Base, word)
	for _, ending := range []string{"ation", "ment", "ing", "ion", "ate", "ed", "e"} {
		if rest, has := strings.CutSuffix(word, ending); has && len(rest) > 3 {
			return rest
		}
	}
	return word
}

func verbOfNoun(noun string) string {
	return cmp.Or(english.List("nominal").Value(noun), english.List("action-noun").Value(noun), english.List("service").Value(noun))
}
