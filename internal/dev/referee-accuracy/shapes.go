package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/generate"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// overlap counts what was generated, what was published, and what is in both.
type overlap struct{ generated, published, both float64 }

func (o *overlap) add(isGenerated, isPublished bool) {
	for count, holds := range map[*float64]bool{&o.generated: isGenerated, &o.published: isPublished, &o.both: isGenerated && isPublished} {
		if holds {
			*count++
		}
	}
}

// String gives precision and recall.
func (o overlap) String() string {
	return fmt.Sprintf("%.2f %.2f", o.both/max(o.generated, 1), o.both/max(o.published, 1))
}

// shapeScore compares the entities and operations that a generated contract shares with the published one.
type shapeScore struct {
	withDataModel                     bool
	entities, operations              int
	fields, types, required, statuses overlap
}

func (s *shapeScore) String() string {
	return fmt.Sprintf("data model %v, %d entities: fields %v, types %.2f, required %v; %d operations: statuses %v\n",
		s.withDataModel, s.entities, s.fields, s.types.both/max(s.types.generated, 1), s.required, s.operations, s.statuses)
}

func scoreShapes(ctx context.Context, examples []example, withDataModel bool) (*shapeScore, error) {
	score := &shapeScore{withDataModel: withDataModel}
	for _, e := range examples {
		source, err := readDocument(e.source.GetPath())
		if err != nil {
			return nil, err
		}
		request := &pb.GenerateContractsRequest{Input: &pb.GenerateContractsRequest_Source{Source: source}}
		if model, err := readDocument(filepath.Join(filepath.Dir(source.GetPath()), generate.DataModelName)); err == nil && withDataModel {
			request.Files = []*pb.Document{model}
		}
		report, err := generate.Run(ctx, request, nil)
		if err != nil {
			return nil, err
		}
		if file := openapi.FileNamed(report.GetFiles(), "openapi.yaml"); file != nil {
			contract, err := openapi.Load(ctx, file, nil)
			if err != nil {
				return nil, err
			}
			score.addEntities(contract, e.references)
			score.addOperations(contract, e.references)
		}
	}
	return score, nil
}

type property struct {
	kind       string
	isRequired bool
}

// propertiesOf gives a schema's properties by their folded names, and whether it says of any that it is required.
func propertiesOf(contract *openapi.Document, schema openapi.Value) (all map[string]property, hasRequired bool) {
	schema = contract.Resolve(schema)
	all, required := map[string]property{}, lists.Set(schema.Get("required").IDs())
	for _, part := range schema.Get("allOf").Items() {
		inherited, _ := propertiesOf(contract, part)
		maps.Copy(all, inherited)
	}
	for name, value := range schema.Get("properties").Pairs() {
		value = contract.Resolve(value)
		kind := cmp.Or(lists.Find(value.Get("type").IDs(), func(kind string) bool { return kind != "null" }), "object")
		if value.Get("format").Text() == "date-time" {
			kind = "date-time"
		}
		all[text.Fold(name.Text())] = property{kind, required[name.Text()]}
	}
	return all, len(required) > 0
}

func (s *shapeScore) addEntities(contract *openapi.Document, references []*openapi.Document) {
	for _, reference := range references {
		for name, schema := range reference.Root.Get("components", "schemas").Pairs() {
			own := contract.Root.Get("components", "schemas", strings.TrimSuffix(name.Text(), "Response"))
			published, hasRequired := propertiesOf(reference, schema)
			if own.Get("title").Exists() && len(published) > 0 { // Only an entity's schema has a title.
				generated, _ := propertiesOf(contract, own)
				s.addFields(generated, published, hasRequired)
			}
		}
	}
}

func (s *shapeScore) addFields(generated, published map[string]property, hasRequired bool) {
	s.entities++
	s.fields.generated += float64(len(generated))
	s.fields.published += float64(len(published))
	for name, own := range generated {
		if theirs, isPublished := published[name]; isPublished {
			s.fields.both++
			s.types.add(true, own.kind == theirs.kind)
			s.required.add(hasRequired && own.isRequired, theirs.isRequired)
		}
	}
}

func (s *shapeScore) addOperations(contract *openapi.Document, references []*openapi.Document) {
	published := map[string]openapi.Value{}
	for _, operation := range lists.FlatMap(references, operationsOf) {
		published[routeOf(operation).Purpose()] = operation.Get("responses")
	}
	for _, operation := range contract.Operations {
		own, theirs := operation.Get("responses"), published[routeOf(operation).Purpose()]
		if !theirs.Exists() {
			continue
		}
		s.operations++
		s.statuses.published += float64(theirs.Len())
		for status := range own.Pairs() {
			s.statuses.generated++
			if theirs.Get(status.Text()).Exists() {
				s.statuses.both++
			}
		}
	}
}
