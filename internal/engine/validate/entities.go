package validate

import (
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/openapi"
)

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
