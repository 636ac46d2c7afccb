package acceptance

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec"
)

const noCriteria = "no acceptance criterion could be read; write each as a heading, a table row or a list item that starts with an id, " +
	"such as AC-01, or as a scenario"

// sheet is the criteria of one spec.
type sheet struct {
	path string
	// names holds what code may call the spec, and is empty for a file of no spec.
	names    []string
	criteria []*criterion
	byKey    map[string]*criterion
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
	s := &sheet{path: name, criteria: selectCriteria(candidates), byKey: map[string]*criterion{}}
	isAcceptanceFile := strings.Contains(strings.ToLower(path.Base(name)), "acceptance") && len(s.criteria) > 0
	if !isAcceptanceFile && !s.hasIDsOf("AC", "S") {
		// A file that is no feature spec stays as it was read.
		if source, err := spec.Read(ctx, document); err == nil && s.isFeatureSpec(source) {
			s.criteria = scenarios(source)
		}
	}
	for _, c := range s.criteria {
		if c.sheet = s; c.key != "" {
			s.byKey[c.key] = c
		}
	}
	s.names = []string{folderName(name), specCode().FindString(folderName(name)), specCode().FindString(path.Base(name))}
	if len(candidates) > 0 && candidates[0].form == headingForm && cmp.Or(s.names[1], s.names[2]) == "" {
		s.names = append(s.names, specCode().FindString(candidates[0].text[0]))
	}
	s.names = slices.DeleteFunc(s.names, func(name string) bool { return name == "" })
	return s, ctx.Err()
}

func (s *sheet) hasIDsOf(families ...string) bool {
	return slices.ContainsFunc(s.criteria, func(c *criterion) bool { return slices.Contains(families, family(c.id)) })
}

func (s *sheet) isFeatureSpec(source *pb.Source) bool {
	found := source.GetScenarios()
	if len(found) == 0 {
		return s.hasIDsOf("FR") // Requirements are no criteria.
	}
	return len(s.criteria) == 0 || len(source.GetRequirements()) > 0 ||
		slices.ContainsFunc(found, func(scenario *pb.Scenario) bool { return scenario.GetStoryId() != "" })
}

// scenarios numbers a feature spec's scenarios within each story (US1-2), or else as S1, S2.
func scenarios(source *pb.Source) []*criterion {
	var criteria []*criterion
	counts := map[string]int{}
	for _, scenario := range source.GetScenarios() {
		prefix := "S"
		if story := scenario.GetStoryId(); story != "" {
			prefix = story + "-"
		}
		counts[prefix]++
		var steps []string
		for _, step := range scenario.GetSteps() {
			steps = append(steps, step.GetText())
		}
		id := fmt.Sprint(prefix, counts[prefix])
		criteria = append(criteria, &criterion{
			id: id, key: keyOf(id), title: cmp.Or(scenario.GetName(), strings.Join(steps, ", ")),
			line: int(scenario.GetLocation().GetLine()), tests: testNames(steps),
		})
	}
	return criteria
}

// folderName gives the folder of a file that lies in a folder of specs, or "".
func folderName(name string) string {
	folder := path.Dir(name)
	if path.Base(path.Dir(folder)) == "specs" || specCode().MatchString(path.Base(folder)) {
		return path.Base(folder)
	}
	return ""
}

// isCopyOf reports whether two files are of one spec.
func (s *sheet) isCopyOf(other *sheet) bool {
	return slices.ContainsFunc(s.names, func(name string) bool { return slices.Contains(other.names, name) }) ||
		len(s.names) == 0 && slices.EqualFunc(s.criteria, other.criteria, func(a, b *criterion) bool { return a.id == b.id && a.title == b.title })
}

// citation gives the id after the name of its spec.
func (c *criterion) citation() string {
	if len(c.sheet.names) == 0 {
		return c.id
	}
	return c.sheet.names[0] + " " + c.id
}
