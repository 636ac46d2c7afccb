package generate

import (
	"cmp"
	"net/http"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/infer"
	"github.com/specreferee/referee/internal/infer/english"
	"github.com/specreferee/referee/internal/infer/fields"
)

// policy is what a spec's domain rules add to its operations.
type policy struct {
	security string
	// byEntity has the rules that mention no entity under nil.
	byEntity map[*pb.Entity]*entityPolicy
}

type entityPolicy struct {
	// failures has the first rule that names each status.
	failures map[int]failure
	listing  fields.Set
}

type failure struct {
	requirementID string
	confidence    pb.Confidence
}

func readPolicy(readings []infer.Reading) policy {
	rules := policy{byEntity: map[*pb.Entity]*entityPolicy{}}
	for _, reading := range readings {
		if len(reading.Routes) > 0 {
			continue
		}
		rules.security = cmp.Or(rules.security, statedScheme(reading.Words))
		var entity *pb.Entity
		if len(reading.Entities) > 0 {
			entity = reading.Entities[0]
		}
		if rules.byEntity[entity] == nil {
			rules.byEntity[entity] = &entityPolicy{failures: map[int]failure{}}
		}
		rules.byEntity[entity].read(reading)
	}
	return rules
}

func (p *entityPolicy) read(rule infer.Reading) {
	specific := len(rule.Entities) > 0
	if specific || rule.Words.Has("all", "every", "any", "each") && rule.Words.Has("list", "lists", "collection", "collections", "endpoints") {
		readListing(&p.listing, rule.Words)
	}
	statuses, confidence := rule.ErrorStatuses, infer.High
	if len(statuses) == 0 && specific && english.List("sign.refusal").In(rule.Words) {
		status, sure := infer.FailureStatus(rule.Requirement.GetText())
		statuses, confidence = []int{status}, max(sure, infer.Medium)
	}
	for _, status := range statuses {
		if known, ok := p.failures[status]; !ok || confidence < known.confidence {
			p.failures[status] = failure{rule.Requirement.GetId(), confidence}
		}
	}
}

func (p policy) apply(op *operation, entity *pb.Entity) {
	for _, rules := range []*entityPolicy{p.byEntity[entity], p.byEntity[nil]} {
		if rules == nil {
			continue
		}
		for status, cause := range rules.failures {
			guardsAccess := status == http.StatusUnauthorized || status == http.StatusForbidden
			if suits(status, op.Route) && (!guardsAccess || !op.precedesSignIn()) {
				op.failOnce(status, cause.requirementID, cause.confidence)
			}
		}
		op.addListing(rules.listing)
	}
}

// readListing adds the parameters for the filtering, sorting and paging that the words state.
func readListing(query *fields.Set, words english.Words) {
	for _, filter := range fields.Filters(words) {
		query.Add(filter)
	}
	if english.List("sign.sorting").In(words) {
		query.Add(fields.Named(english.Name{"sort"}))
	}
	if !english.List("sign.paging").In(words) {
		return
	}
	names := []string{"page", "pageSize"}
	if words.Has("cursor", "cursor-based") {
		names = []string{"cursor", "limit"}
	} else if words.Has("offset", "offset-based") {
		names = []string{"offset", "limit"}
	}
	for _, name := range names {
		field := fields.Named(english.NameOf(name))
		if name != "cursor" {
			field.Type = "integer"
		}
		query.Add(field)
	}
}
