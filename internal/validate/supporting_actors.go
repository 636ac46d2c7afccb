package validate

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/openapi"
	"github.com/specreferee/referee/internal/yamltree"
)

func checkSupportingActors(pass *check.Pass, j *job) {
	visible := sync.OnceValue(func() string { return visibleText(j.contract) })
	total := 0
	for _, actor := range j.source.GetActors() {
		if actor.GetPrimary() {
			continue
		}
		if total++; !containsWords(visible(), foldProse(actor.GetName())) {
			pass.Report(actorInvisible, &pb.Finding{
				Message:  fmt.Sprintf("The supporting actor %s is not visible in the contract.", actor.GetName()),
				Remedy:   "Name it in a description under components.schemas, in an x-internal-operations entry or in an operation's description.",
				Subjects: []string{actor.GetName()}, Location: actor.GetLocation(),
			})
		}
	}
	pass.Evidence("%s of supporting actors are visible", pass.Measure(total-pass.Findings(), total))
}

// prose gathers texts, a line each, so that no name matches across two.
type prose struct {
	strings.Builder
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
	return p.String()
}

func (p *prose) add(text openapi.Value) { p.WriteString(foldProse(text.Text()) + "\n") }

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
	if !schema.Exists() || p.seen[schema.Node] {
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

func containsWords(text, words string) bool {
	first, _ := utf8.DecodeRuneInString(words)
	last, _ := utf8.DecodeLastRuneInString(words)
	for from := 0; from < len(text); from++ {
		at := strings.Index(text[from:], words)
		if at < 0 {
			return false
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(words):])
		if isBoundary(before, first) && isBoundary(last, after) {
			return true
		}
	}
	return false
}

func isBoundary(left, right rune) bool { return !isWordRune(left) || !isWordRune(right) }

// isWordRune is false for scripts that put no spaces around words or particles.
func isWordRune(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_') &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}
