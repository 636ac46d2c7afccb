// Package datamodel reads the data-model.md that lies beside a feature spec.
package datamodel

import (
	"context"
	"maps"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/infer/fields"
)

// mostValues keeps a long enum from being copied into every field that has its type.
const mostValues = 64

// model is what a document declares, by the key of each name.
type model struct {
	records map[string][]fields.Declaration
	enums   map[string][]string
}

// Refine adds the fields that a data model declares to the details of the source's entities.
// It adds no entity, since the validator sees only the spec. The document may be nil.
func Refine(ctx context.Context, src *pb.Source, document *pb.Document) error {
	if document.GetContent() == nil || len(src.GetEntities()) == 0 {
		return nil
	}
	text, err := workspace.Text(document)
	if err != nil {
		return err
	}
	blocks, err := markdown.ParseProse(ctx, document.GetPath(), text)
	if err != nil {
		return err
	}
	m := &model{records: map[string][]fields.Declaration{}, enums: map[string][]string{}}
	m.readDocument(blocks)
	addShortNames(m.records)
	addShortNames(m.enums)
	entities := infer.IndexEntities(src)
	matches := m.match(src.GetEntities())
	for _, entity := range src.GetEntities() {
		for _, declared := range m.records[matches[entity]] {
			declared.Type = m.resolve(declared.Type, entities)
			entity.Details = append(entity.Details, redact.Text(declared.Detail()))
		}
	}
	return ctx.Err()
}

// match finds each entity's record: that of its name, else the only one whose name is a word longer or shorter in front.
func (m *model) match(entities []*pb.Entity) map[*pb.Entity]string {
	matches, taken, longer := map[*pb.Entity]string{}, map[string]int{}, map[string][]string{}
	for _, entity := range entities {
		if name := key(entity.GetName()); m.records[name] != nil {
			matches[entity] = name
			taken[name]++
		} else {
			taken[withoutFirstWord(name)]++
		}
	}
	for name := range m.records {
		if taken[name] == 0 {
			longer[withoutFirstWord(name)] = append(longer[withoutFirstWord(name)], name)
		}
	}
	for _, entity := range entities {
		name := key(entity.GetName())
		switch shorter := withoutFirstWord(name); {
		case matches[entity] != "":
		case len(longer[name]) == 1:
			matches[entity] = longer[name][0]
		case taken[shorter] == 1:
			matches[entity] = shorter
		}
	}
	return matches
}

func withoutFirstWord(name string) string {
	_, rest, _ := strings.Cut(name, " ")
	return rest
}

// key is the same for "Line Item", "line_items" and "LineItem".
func key(text string) string { return english.NameOf(infer.SchemaName(text)).Singular().String() }

// addShortNames lets "Order Entity" stand for "Order", unless that is declared too.
func addShortNames[T any](byName map[string][]T) {
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		for _, suffix := range []string{" entity", " table", " model", " dto", " enum", " schema"} {
			if short, found := strings.CutSuffix(name, suffix); found && byName[key(short)] == nil {
				byName[key(short)] = byName[name]
			}
		}
	}
}

// add keeps the first declaration of a name: later ones are examples and migrations.
func (m *model) add(name string, record []fields.Declaration) {
	if name = key(name); len(record) > 0 && m.records[name] == nil {
		m.records[name] = record
	}
}

func (m *model) addEnum(name string, values []string) {
	if name = key(name); len(values) > 1 && len(values) <= mostValues && m.enums[name] == nil {
		m.enums[name] = values
	}
}

var typeName = lazy.Regexp(`\b[A-Za-z]\w*`)

// resolve puts an enum's values, or "object" for a record that is no entity, in place of its name.
func (m *model) resolve(written string, entities infer.Entities) string {
	if strings.ContainsAny(written, `"'`) {
		return written
	}
	return typeName().ReplaceAllStringFunc(written, func(name string) string {
		switch {
		case english.List("stated-type").Has(strings.ToLower(name)):
		case m.enums[key(name)] != nil:
			return `"` + strings.Join(m.enums[key(name)], `" "`) + `"`
		case m.records[key(name)] != nil && entities.Named(english.NameOf(name)) == nil:
			return "object"
		}
		return name
	})
}
