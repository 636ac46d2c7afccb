package trace

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/pins"
)

var contractStale = rules.Error("trace.contract-stale", "A requirement was added, changed or removed since its contract was made.",
	"The contract describes an older spec, and so may the code. Run `referee generate` again and review the changes.")

const regenerate = "Generate the contract again, or bring it up to date by hand, and check the code against the change."

func checkFreshness(_ context.Context, pass *check.Pass, j *job) error {
	contracts, recorded := 0, 0
	for _, s := range j.sources {
		known := map[string]bool{}
		for _, id := range append(lists.Map(s.GetRequirements(), (*pb.Requirement).GetId),
			lists.Map(s.GetInteractions(), (*pb.Interaction).GetId)...) {
			known[ids.Key(id)], known[ids.Family(id)] = true, true
		}
		for _, c := range s.Contracts {
			if c.Owners > 1 {
				continue
			}
			var record struct{ Requirements map[string]string }
			mapping, _ := j.code.Read(openapi.MappingPath(c.Path, s.GetKind())) // A contract made by hand has none.
			contracts++
			if openapi.ReadRecord(mapping, &record) && len(record.Requirements) > 0 {
				recorded++
				s.compare(pass, c, record.Requirements)
			}
			reportGone(pass, s, c, known, record.Requirements)
		}
	}
	if contracts == 0 {
		pass.Skip("no source has a contract of its own")
	} else {
		pass.Evidence("%s compared by ids, %d of them by wording too", check.Count(contracts, "contract"), recorded)
	}
	return nil
}

// compare holds each requirement against the digest of the text from which a contract was generated.
func (s *source) compare(pass *check.Pass, c *features.Contract, digests map[string]string) {
	for _, r := range s.rows {
		digest, wasThere := digests[r.asked.GetId()]
		if r.reading.Requirement == nil || strings.HasSuffix(pins.Digest(r.reading.Requirement), ":"+digest) {
			continue
		}
		what := "was added since " + c.Path + " was generated"
		if wasThere {
			what = "has changed since " + c.Path + " was generated"
		}
		note(r.Operation, broken, r.GetLocation(), "stale: it %s", what)
		pass.Report(contractStale, r.finding(r.GetLocation(), r.GetId()+" "+what+".", regenerate))
	}
}

// reportGone reports the ids that a contract names, or was generated from, and that its source no longer has.
func reportGone(pass *check.Pass, s *source, c *features.Contract, known map[string]bool, digests map[string]string) {
	places := map[string]*pb.Location{}
	for id := range digests {
		places[id] = &pb.Location{Path: c.Path}
	}
	for _, operation := range c.Operations {
		for _, id := range annotations(operation) {
			places[id] = operation.Model.GetLocation()
		}
	}
	for _, id := range slices.Sorted(maps.Keys(places)) {
		// An operation may also cite a story or a criterion, which is no row.
		if !known[ids.Key(id)] && (known[ids.Family(id)] || digests[id] != "") {
			pass.Report(contractStale, &pb.Finding{
				Message: fmt.Sprintf("The contract has %s, and %s does not.", id, s.GetPath()),
				Remedy:  regenerate, Subjects: []string{id}, Location: places[id],
			})
		}
	}
}
