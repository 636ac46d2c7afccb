package trace

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/pins"
)

type contract struct {
	*openapi.Document
	path string
	// owners counts the sources that it is taken to serve.
	owners int
	// schemas holds its named schemas by their folded names.
	schemas map[string][]openapi.Value
}

// findContracts gives each source the contracts that name it or lie in its folder, or else those that belong to none.
func (j *job) findContracts(ctx context.Context) {
	documents, unread := parity.Contracts(ctx, j.code)
	j.unreadContracts = unread
	var common []*contract
	candidates := newOwners(j.sources)
	for _, document := range documents {
		c := &contract{Document: document, path: document.Root.Location().GetPath(), schemas: map[string][]openapi.Value{}}
		for name, schema := range c.Root.Get("components", "schemas").Pairs() {
			folded := text.Fold(name.Text())
			c.schemas[folded] = append(c.schemas[folded], schema)
		}
		if owner := candidates.of(c); owner != nil {
			owner.contracts, c.owners = append(owner.contracts, c), 1
		} else if !c.Root.Get("info", "x-source-use-case").Exists() {
			common = append(common, c)
		}
	}
	sharers := 0
	for _, s := range j.sources {
		if s.contracts == nil {
			s.contracts = common
			sharers++
		}
	}
	for _, c := range common {
		c.owners = sharers
	}
}

// owners finds the source that a contract belongs to.
type owners struct {
	useCases map[string]*source
	// byFolder holds the specs. byEnding holds them by each ending of their paths, and byTitle by that and their titles.
	byFolder, byEnding map[string][]*source
	byTitle            map[[2]string][]*source
}

func newOwners(sources []*source) *owners {
	o := &owners{map[string]*source{}, map[string][]*source{}, map[string][]*source{}, map[[2]string][]*source{}}
	for _, s := range slices.Backward(sources) {
		o.useCases[ids.Key(s.GetId())] = s
	}
	for _, s := range sources {
		if s.isUseCase() {
			continue
		}
		folder := path.Dir(s.GetPath())
		o.byFolder[folder] = append(o.byFolder[folder], s)
		for ending := range endings(s.GetPath()) {
			titled := [2]string{ending, s.GetTitle()}
			o.byEnding[ending], o.byTitle[titled] = append(o.byEnding[ending], s), append(o.byTitle[titled], s)
		}
	}
	return o
}

// of prefers the nearest spec in a folder above the contract, and then the only one that it names.
func (o *owners) of(c *contract) *source {
	info := c.Root.Get("info")
	if useCase := info.Get("x-source-use-case").Text(); useCase != "" {
		return o.useCases[ids.Key(useCase)]
	}
	named := openapi.CleanPath(info.Get("x-source-spec").Text())
	for folder := c.path; folder != path.Dir(folder); {
		folder = path.Dir(folder)
		beside := o.byFolder[folder]
		at := slices.IndexFunc(beside, func(s *source) bool { return strings.HasSuffix("/"+s.GetPath(), "/"+named) })
		if at < 0 {
			at = slices.IndexFunc(beside, func(s *source) bool { return isSpecName(path.Base(s.GetPath())) })
		}
		if at >= 0 {
			return beside[at]
		}
	}
	if titled := o.byTitle[[2]string{named, info.Get("title").Text()}]; len(titled) > 0 {
		return titled[len(titled)-1]
	}
	if namesakes := o.byEnding[named]; len(namesakes) == 1 {
		return namesakes[0]
	}
	return nil
}

var contractStale = rules.Error("trace.contract-stale", "A requirement was added, changed or removed since its contract was made.",
	"The contract describes an older spec, and so may the code. Run `referee generate` again and review the changes.")

const regenerate = "Generate the contract again, or bring it up to date by hand, and check the code against the change."

func checkFreshness(_ context.Context, pass *check.Pass, j *job) error {
	contracts, recorded := 0, 0
	for _, s := range j.sources {
		known := map[string]bool{}
		for _, r := range s.rows {
			known[ids.Key(r.GetId())], known[ids.Family(r.GetId())] = true, true
		}
		for _, c := range s.contracts {
			if c.owners > 1 {
				continue
			}
			var record struct{ Requirements map[string]string }
			mapping, _ := j.code.Read(openapi.MappingPath(c.path, s.GetKind())) // A contract made by hand has none.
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
func (s *source) compare(pass *check.Pass, c *contract, digests map[string]string) {
	for _, r := range s.rows {
		digest, wasThere := digests[r.GetId()]
		if r.reading.Requirement == nil || strings.HasSuffix(pins.Digest(r.reading.Requirement), ":"+digest) {
			continue
		}
		what := "was added since " + c.path + " was generated"
		if wasThere {
			what = "has changed since " + c.path + " was generated"
		}
		note(r.Operation, broken, r.GetLocation(), "stale: it %s", what)
		pass.Report(contractStale, r.finding(r.GetLocation(), r.GetId()+" "+what+".", regenerate))
	}
}

// reportGone reports the ids that a contract names, or was generated from, and that its source no longer has.
func reportGone(pass *check.Pass, s *source, c *contract, known map[string]bool, digests map[string]string) {
	places := map[string]*pb.Location{}
	for id := range digests {
		places[id] = &pb.Location{Path: c.path}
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
