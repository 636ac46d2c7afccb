package pins

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/base/yamltree"
)

// version is that of the file's format.
const version = 1

// The keys of the file. Assistance rewrites the proposals and the schemas that a model gave, and people own the rest.
const (
	requirementsKey = "requirements"
	entitiesKey     = "entities"
	schemasKey      = "schemas"
	signOffsKey     = "signoffs"
	proposalsKey    = "proposals"
)

type file struct {
	path, text   string
	root         *yamltree.Node
	requirements []requirementPin
	entities     []entityPin
	schemas      []schemaPin
	signOffs     []signOff
}

type requirementPin struct {
	*pb.Pin
	id, digest string
	tests      []string
}

type entityPin struct {
	name     string
	fields   []*pb.PinnedField
	location *pb.Location
}

func parse(ctx context.Context, document *pb.Document) (f *file, err error) {
	f = &file{path: cmp.Or(document.GetPath(), FileName)}
	if document.GetContent() == nil {
		return f, nil
	}
	if f.text, err = workspace.Text(document); err != nil {
		return nil, err
	}
	f.text = yamltree.Mend(f.text)
	if f.root, err = yamltree.Parse(ctx, f.path, f.text); err != nil {
		return nil, err
	}
	sections, err := f.keys(f.root, "version", requirementsKey, entitiesKey, schemasKey, signOffsKey, proposalsKey)
	if err != nil {
		return nil, err
	}
	stated := sections["version"]
	if number, _ := stated.Int(); stated != nil && number != version && stated.Text() != strconv.Itoa(version) {
		return nil, f.refuse(stated, "this release reads version %d of pins; a newer Referee may have written them", version)
	}
	if err := f.each(sections[requirementsKey], f.readRequirement); err != nil {
		return nil, err
	}
	if err := f.each(sections[proposalsKey], f.readProposal); err != nil {
		return nil, err
	}
	if err := f.each(sections[signOffsKey], f.readSignOff); err != nil {
		return nil, err
	}
	if err := f.each(sections[schemasKey], f.readSchema); err != nil {
		return nil, err
	}
	return f, f.each(sections[entitiesKey], f.readEntity)
}

func (f *file) refuse(at *yamltree.Node, format string, args ...any) error {
	return refusal.At(refusal.DocumentMalformed, at.Location(f.path), format, args...)
}

func (f *file) each(mapping *yamltree.Node, read func(key, value *yamltree.Node) error) error {
	if !mapping.IsNull() && !mapping.IsMap() {
		return f.refuse(mapping, "names with their values must stand here, not %s", mapping.Describe())
	}
	for key, value := range mapping.Pairs() {
		if err := read(key, value); err != nil {
			return err
		}
	}
	return nil
}

// keys reads a mapping whose keys, however they are spelled, must be among some.
func (f *file) keys(mapping *yamltree.Node, known ...string) (map[string]*yamltree.Node, error) {
	values := map[string]*yamltree.Node{}
	return values, f.each(mapping, func(key, value *yamltree.Node) error {
		name := text.Fold(key.Text())
		if values[name] != nil {
			return f.refuse(key, "%q repeats a key above it in another spelling; keep one", key.Text())
		}
		values[name] = value
		if !slices.Contains(known, name) {
			return f.refuse(key, "%q is no key here; the keys are %s", key.Text(), strings.Join(known, ", "))
		}
		return nil
	})
}

func (f *file) readProposal(key, value *yamltree.Node) error {
	err := f.readRequirement(key, value)
	if err == nil {
		last := f.requirements[len(f.requirements)-1]
		last.Model = cmp.Or(last.GetModel(), "a model")
	}
	return err
}

var kinds = map[string]pb.RequirementKind{
	"endpoint": pb.RequirementKind_REQUIREMENT_KIND_ENDPOINT, "rule": pb.RequirementKind_REQUIREMENT_KIND_RULE,
	"domainrule": pb.RequirementKind_REQUIREMENT_KIND_RULE,
}

func (f *file) readRequirement(key, value *yamltree.Node) (err error) {
	values := map[string]*yamltree.Node{"operations": value}
	if kinds[text.Fold(value.Text())] != 0 {
		values = map[string]*yamltree.Node{"kind": value}
	} else if value.IsMap() {
		if values, err = f.keys(value, "kind", "operations", "tests", "digest", "model"); err != nil {
			return err
		}
	}
	pin := &pb.Pin{Kind: kinds[text.Fold(values["kind"].Text())], Model: values["model"].Text(), Location: key.Location(f.path)}
	if pin.Operations, err = f.readOperations(values["operations"]); err != nil {
		return err
	}
	if values["kind"] == nil && len(pin.GetOperations()) > 0 {
		pin.Kind = pb.RequirementKind_REQUIREMENT_KIND_ENDPOINT
	}
	var tests []string
	for _, test := range values["tests"].Items() {
		tests = append(tests, test.Text())
	}
	if only := values["tests"].Text(); only != "" {
		tests = []string{only}
	}
	switch {
	case pin.GetKind() == pb.RequirementKind_REQUIREMENT_KIND_UNSPECIFIED && (tests == nil || values["kind"] != nil):
		return f.refuse(cmp.Or(values["kind"], key), "the pin for %s needs operations, or a kind: endpoint or rule", key.Text())
	case pin.GetKind() == pb.RequirementKind_REQUIREMENT_KIND_RULE && len(pin.GetOperations()) > 0:
		return f.refuse(key, "%s is pinned as a rule, so it can have no operations", key.Text())
	}
	f.requirements = append(f.requirements, requirementPin{pin, key.Text(), values["digest"].Text(), tests})
	return nil
}
