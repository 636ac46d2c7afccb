package validate

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/yamltree"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var actorInvisible = rules.Error("contract.actor-invisible", "A supporting actor is named nowhere that counts.",
	"Readers cannot see that the service depends on this actor. Name it in the description of a schema or an operation, or in an "+
		"entry of `x-internal-operations`.")

func checkSupportingActors(pass *check.Pass, j *job) {
	actors := slices.DeleteFunc(slices.Clone(j.source.GetActors()), (*pb.Actor).GetPrimary)
	unseen := lists.Set(lists.Map(actors, func(actor *pb.Actor) string { return foldProse(actor.GetName()) }))
	if len(unseen) > 0 {
		strikeOut(unseen, visibleText(j.contract))
	}
	for _, actor := range actors {
		if unseen[foldProse(actor.GetName())] {
			pass.Report(actorInvisible, &pb.Finding{
				Message:  fmt.Sprintf("The supporting actor %s is not visible in the contract.", actor.GetName()),
				Remedy:   "Name it in a description under components.schemas, in an x-internal-operations entry or in an operation's description.",
				Subjects: []string{actor.GetName()}, Location: actor.GetLocation(),
			})
		}
	}
	pass.Evidence("%s", share(pass, len(actors)-pass.Findings(), len(actors), "supporting actors", "are visible"))
}

// prose gathers texts, a line each, so that no name matches across two.
type prose struct {
	lines    []string
	contract *openapi.Document
	seen     map[*yamltree.Node]bool
}

func visibleText(contract *openapi.Document) string {
	p := &prose{contract: contract, seen: map[*yamltree.Node]bool{}}
	p.addSchemas(contract.Root.Get("components", "schemas"))
	p.addAll(contract.Root.Get("x-internal-operations"))
	for _, operation := range contract.Operations {
		p.add(operation.Get("description"))
	}
	slices.Sort(p.lines)
	return strings.Join(lists.Map(slices.Compact(p.lines), foldProse), "\n")
}

func (p *prose) add(text openapi.Value) {
	if text.Text() != "" {
		p.lines = append(p.lines, text.Text())
	}
}

func (p *prose) addAll(value openapi.Value) {
	p.add(value)
	for _, item := range value.Items() {
		p.addAll(item)
	}
	for _, item := range value.Pairs() {
		p.addAll(item)
	}
}

func (p *prose) addSchemas(byName openapi.Value) {
	for _, schema := range byName.Pairs() {
		p.addSchema(schema)
	}
}

func (p *prose) addSchema(schema openapi.Value) {
	if schema.Len() == 0 || p.seen[schema.Node] {
		return
	}
	p.seen[schema.Node] = true
	p.addSchema(p.contract.Target(schema))
	for _, item := range schema.Items() {
		p.addSchema(item)
	}
	for key, value := range schema.Pairs() {
		switch {
		case key.Value == "description":
			p.add(value)
		case slices.Contains([]string{"properties", "patternProperties", "dependentSchemas", "$defs"}, key.Value):
			p.addSchemas(value)
		case !slices.Contains([]string{"example", "examples", "default", "const", "enum"}, key.Value):
			p.addSchema(value)
		}
	}
}

func foldProse(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

// strikeOut deletes the names that stand in text as whole words. It reads the text once, however many they are.
func strikeOut(names map[string]bool, text string) {
	lengths := map[rune][]int{}
	for name := range names {
		if first, _ := utf8.DecodeRuneInString(name); !slices.Contains(lengths[first], len(name)) {
			lengths[first] = append(lengths[first], len(name))
		}
	}
	before := ' '
	for start, first := range text {
		if isBoundary(before, first) {
			for _, length := range lengths[first] {
				end := min(start+length, len(text))
				last, _ := utf8.DecodeLastRuneInString(text[:end])
				if after, _ := utf8.DecodeRuneInString(text[end:]); isBoundary(last, after) {
					delete(names, text[start:end])
				}
			}
		}
		before = first
	}
}

func isBoundary(left, right rune) bool { return !isWordRune(left) || !isWordRune(right) }

// isWordRune is false for scripts that put no spaces around words or particles.
func isWordRune(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_') &&
		(r < utf8.RuneSelf || !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

var entitySchemaMissing = rules.Error("contract.entity-schema-missing", "A key entity has no schema.",
	"Clients have no shape for data that the spec calls central. Add a schema of that name under `components.schemas`.")

// checkEntities is step 9 for a feature spec. A schema is an entity's by its
// key or its title, whatever their letter case and punctuation.
func checkEntities(pass *check.Pass, j *job) {
	schemas := j.contract.Root.Get("components", "schemas")
	present := map[string]bool{}
	for name, schema := range schemas.Pairs() {
		present[lettersOf(name.Value)], present[lettersOf(schema.Get("title").Text())] = true, true
	}
	delete(present, "")
	names := infer.SchemaNames(j.source)
	for _, entity := range j.source.GetEntities() {
		name := names[entity]
		if present[lettersOf(name)] || present[lettersOf(entity.GetName())] {
			continue
		}
		remedy := fmt.Sprintf("Add the schema %s.", name)
		if pass.Findings() < maxSimilarSearches {
			if similar := similarSchemas(schemas, name); len(similar) > 0 {
				remedy = fmt.Sprintf("Add the schema %s or, if %s stands for it, give that one title: %s.",
					name, strings.Join(similar, " or "), entity.GetName())
			}
		}
		pass.Report(entitySchemaMissing, &pb.Finding{
			Message: fmt.Sprintf("The key entity %s has no schema under components.schemas.", entity.GetName()),
			Remedy:  remedy, Subjects: []string{entity.GetName()}, Location: entity.GetLocation(),
		})
	}
	total := len(j.source.GetEntities())
	pass.Evidence("%s", share(pass, total-pass.Findings(), total, "key entities", "have a schema"))
}

// maxSimilarSearches keeps the step linear, since each search reads every schema's name.
const maxSimilarSearches = 100

func similarSchemas(schemas openapi.Value, entity string) []string {
	var similar []string
	wanted := lettersOf(entity)
	for name := range schemas.Pairs() {
		letters := lettersOf(name.Value)
		if len(similar) < maxHints && !strings.HasSuffix(letters, "request") &&
			(strings.Contains(letters, wanted) || strings.HasSuffix(wanted, letters)) {
			similar = append(similar, name.Value)
		}
	}
	return similar
}
