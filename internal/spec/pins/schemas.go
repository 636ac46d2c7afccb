package pins

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/base/yamltree"
)

// schemaPin gives all the fields of an entity, which the source may lack or call by another name.
type schemaPin struct {
	*pb.PinnedSchema
	digest   string
	location *pb.Location
}

func (f *file) readSchema(key, value *yamltree.Node) error {
	values, err := f.keys(value, "for", "fields", "digest", "model")
	switch {
	case err != nil:
		return err
	case !IsSchemaName(key.Text()):
		return f.refuse(key, "a schema's name is a capital and then ASCII letters and digits; the source's name for it goes under \"for\"")
	case values["fields"].Len() == 0:
		return f.refuse(key, "the schema %s needs fields", key.Text())
	}
	schema := &pb.PinnedSchema{Name: key.Text(), SpecName: values["for"].Text(), Model: values["model"].Text()}
	f.schemas = append(f.schemas, schemaPin{schema, values["digest"].Text(), key.Location(f.path)})
	return f.each(values["fields"], func(name, written *yamltree.Node) error {
		field, err := f.readField(name, written, true)
		schema.Fields = append(schema.Fields, field)
		return err
	})
}

// SpecName gives what the source calls an entity, which a schema may have renamed.
func SpecName(entity *pb.Entity) string {
	return cmp.Or(entity.GetSchema().GetSpecName(), entity.GetName())
}

func entityDigest(entity *pb.Entity) string {
	return digestOf(entity.GetDescription(), entity.GetDetails())
}

// applySchemas renames and adds entities. People's schemas go first, since the first for an entity holds.
func (f *file) applySchemas(src *pb.Source) (findings []*pb.Finding) {
	entities := Entities(src)
	byPerson := func(entry schemaPin) bool { return entry.GetModel() == "" }
	for _, entry := range append(lists.Filter(f.schemas, byPerson), slices.DeleteFunc(slices.Clone(f.schemas), byPerson)...) {
		named, entity := entities[EntityKey(entry.GetName())], entities[EntityKey(cmp.Or(entry.GetSpecName(), entry.GetName()))]
		if entity.GetSchema() != nil {
			continue
		}
		if entity == nil && entry.GetSpecName() != "" {
			findings = append(findings, unusedPin("entity", entry.GetSpecName(), entry.location))
			continue
		}
		if entry.digest != "" && entry.digest != entityDigest(entity) {
			if findings = append(findings, staleSchema(entry, entity)); !byPerson(entry) {
				continue
			}
		}
		if entry.SpecName = entity.GetName(); entity == nil {
			entity = &pb.Entity{Location: entry.location}
			src.Entities = append(src.Entities, entity)
		}
		if named == nil { // An entity never takes another's name.
			entity.Name, entities[EntityKey(entry.GetName())] = entry.GetName(), entity
		}
		entity.Schema, entity.PinnedFields = entry.PinnedSchema, slices.Clone(entry.GetFields())
	}
	return findings
}

func staleSchema(entry schemaPin, entity *pb.Entity) *pb.Finding {
	name := cmp.Or(entity.GetName(), entry.GetName())
	effect, remedy := "still holds", fmt.Sprintf("Check the schema against the new text, and set its digest to %s.", entityDigest(entity))
	if entry.GetModel() != "" {
		effect, remedy = "was not used", "Generate with --assist again, or delete the schema."
	}
	return stale.Finding(&pb.Finding{
		Message: fmt.Sprintf("The schema for %s is stale: the entity's text has changed. It %s.", name, effect), Remedy: remedy,
		Subjects: []string{name}, Location: entry.location,
	})
}

// IsStale reports whether a finding is about a stale pin.
func IsStale(finding *pb.Finding) bool { return finding.GetRule() == stale.ID }

// withSchemas gives the pins with the schemas that models have put on a source's entities.
func (f *file) withSchemas(ctx context.Context, src *pb.Source) (*pb.Document, error) {
	held := map[string]schemaPin{}
	for _, entry := range f.schemas {
		held[entry.GetName()] = entry
	}
	var added []string
	replaced := map[string]bool{}
	for _, entity := range src.GetEntities() {
		schema, digest := entity.GetSchema(), entityDigest(entity)
		old, isHeld := held[schema.GetName()]
		isSame := isHeld && cmp.Or(old.digest, digest) == digest && fieldLines(old.GetFields()) == fieldLines(schema.GetFields())
		if schema.GetModel() != "" && !isSame && (!isHeld || old.GetModel() != "") {
			added = append(added, schemaEntry(schema, digest))
			replaced[EntityKey(schema.GetName())], replaced[EntityKey(SpecName(entity))] = true, true
		}
	}
	isReplaced := func(name string) bool {
		return held[name].GetModel() != "" && (replaced[EntityKey(name)] || replaced[EntityKey(held[name].GetSpecName())])
	}
	before, section, after := f.around(schemasKey)
	heading, margin := schemasKey+":\n", "  "
	if len(section) > 0 {
		heading = ""
		if opening, _, _ := strings.Cut(section[0], "#"); !strings.HasSuffix(strings.TrimSpace(opening), ":") {
			return nil, f.cannotAdd()
		}
	}
	if len(added) == 0 {
		return workspace.TextDocument(f.path, f.text), nil
	}
	if len(f.schemas) > 0 { // The new entries are set in as far as those that are there.
		_, entries := f.section(schemasKey)
		margin = strings.Repeat(" ", int(entries.Content[0].Column)-1)
	}
	f.commentOut(schemasKey, section, len(before), isReplaced)
	added = lists.Prefixed(margin, slices.Collect(strings.Lines(strings.Join(added, ""))))
	updated := workspace.TextDocument(f.path, strings.Join(slices.Concat(before, section, []string{heading}, added, after), ""))
	if _, err := parse(ctx, updated); err != nil {
		return nil, f.cannotAdd()
	}
	return updated, nil
}

func schemaEntry(schema *pb.PinnedSchema, digest string) string {
	entry := yamlWord(schema.GetName()) + ":\n"
	if name := schema.GetSpecName(); name != "" && EntityKey(name) != EntityKey(schema.GetName()) {
		entry += "  for: " + strconv.Quote(name) + "\n"
	}
	return fmt.Sprintf("%s  fields:\n%s  digest: %s\n  model: %q\n", entry, fieldLines(schema.GetFields()), digest, schema.GetModel())
}

func fieldLines(fields []*pb.PinnedField) string {
	var out strings.Builder
	for _, field := range fields {
		written := cmp.Or(field.GetEntity(), field.GetFormat(), field.GetType())
		if field.GetList() {
			written += "[]"
		}
		fmt.Fprintf(&out, "    %s: {type: %s", yamlWord(field.GetName()), yamlWord(written))
		if values := field.GetValues(); len(values) > 0 {
			fmt.Fprintf(&out, ", enum: [%s]", strings.Join(lists.Map(values, yamlWord), ", "))
		}
		fmt.Fprintf(&out, ", required: %t", field.GetRequired())
		if field.ReadOnly != nil {
			fmt.Fprintf(&out, ", readOnly: %t", field.GetReadOnly())
		}
		out.WriteString("}\n")
	}
	return out.String()
}

var plainWord = lazy.Regexp(`^[A-Za-z][\w-]*$`)

// yamlWord quotes a text unless YAML reads it as that text without.
func yamlWord(word string) string {
	if !plainWord().MatchString(word) || text.OneOf(strings.ToLower(word), "true", "false", "null", "yes", "no", "on", "off", "y", "n") {
		return strconv.Quote(word)
	}
	return word
}
