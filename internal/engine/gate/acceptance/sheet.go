package acceptance

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/ids"
)

func loadSheet(ctx context.Context, code *codebase.Codebase, name string) (*sheet, error) {
	text, err := code.Read(name)
	if err != nil {
		return nil, err
	}
	return readSheet(ctx, name, workspace.TextDocument(name, text))
}

const noCriteria = "no acceptance criterion could be read; write each as a heading, a table row or a list item that starts with an id, " +
	"such as AC-01, or as a scenario"

// sheet is the criteria of one spec.
type sheet struct {
	path string
	// Names is empty for a file of no spec.
	links.Spec
	criteria []*criterion
}

func readSheet(ctx context.Context, name string, document *pb.Document) (*sheet, error) {
	text, err := workspace.Text(document)
	if err != nil {
		return nil, err
	}
	candidates, err := readCandidates(ctx, name, text)
	if err != nil {
		return nil, err
	}
	s := &sheet{path: name, criteria: selectCriteria(candidates)}
	isAcceptanceFile := strings.Contains(strings.ToLower(path.Base(name)), "acceptance") && len(s.criteria) > 0
	if !isAcceptanceFile && !s.hasIDsOf("AC", "S") {
		// A file that is no feature spec stays as it was read.
		if source, err := spec.Read(ctx, document); err == nil && s.isFeatureSpec(source) {
			s.criteria = scenarios(source)
		}
	}
	for _, c := range s.criteria {
		c.sheet, s.IDs = s, append(s.IDs, c.names...)
	}
	s.Names = []string{folderName(name), links.SpecCode().FindString(folderName(name)), links.SpecCode().FindString(path.Base(name))}
	if len(candidates) > 0 && candidates[0].form == headingForm && cmp.Or(s.Names[1], s.Names[2]) == "" {
		s.Names = append(s.Names, links.SpecCode().FindString(candidates[0].text[0]))
	}
	s.Names = slices.DeleteFunc(s.Names, func(name string) bool { return name == "" })
	return s, ctx.Err()
}

func (s *sheet) hasIDsOf(families ...string) bool {
	return slices.ContainsFunc(s.criteria, func(c *criterion) bool { return slices.Contains(families, ids.Family(c.id)) })
}

func (s *sheet) isFeatureSpec(source *pb.Source) bool {
	found := source.GetScenarios()
	if len(found) == 0 {
		return s.hasIDsOf("FR") // Requirements are no criteria.
	}
	return len(s.criteria) == 0 || len(source.GetRequirements()) > 0 ||
		slices.ContainsFunc(found, func(scenario *pb.Scenario) bool { return scenario.GetStoryId() != "" })
}

func scenarios(source *pb.Source) (criteria []*criterion) {
	for _, scenario := range links.Scenarios(source) {
		steps := lists.Map(scenario.GetSteps(), (*pb.ScenarioStep).GetText)
		one := &criterion{
			id: scenario.ID, names: []string{scenario.ID}, title: cmp.Or(scenario.GetName(), strings.Join(steps, ", ")),
			line: int(scenario.GetLocation().GetLine()), tests: testNames(steps), details: steps, scenario: scenario.Scenario,
		}
		if scenario.Requirement != "" {
			one.names = append(one.names, scenario.Requirement)
		}
		criteria = append(criteria, one)
	}
	return criteria
}

// folderName gives the folder of a file that lies in a folder of specs, or "".
func folderName(name string) string {
	folder := path.Dir(name)
	if path.Base(path.Dir(folder)) == "specs" || links.SpecCode().MatchString(path.Base(folder)) {
		return path.Base(folder)
	}
	return ""
}

// isCopyOf reports whether two files are of one spec.
func (s *sheet) isCopyOf(other *sheet) bool {
	isSame := func(a, b *criterion) bool { return a.id == b.id && a.title == b.title }
	return slices.ContainsFunc(s.Names, func(name string) bool { return slices.Contains(other.Names, name) }) ||
		len(s.Names) == 0 && slices.EqualFunc(s.criteria, other.criteria, isSame)
}

// citation gives the id after the name of its spec.
func (c *criterion) citation() string {
	if len(c.sheet.Names) == 0 {
		return c.id
	}
	return c.sheet.Names[0] + " " + c.id
}
