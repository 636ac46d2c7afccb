package features

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/datamodel"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/pins"
)

// Feature is one spec or use case, with what goes with it. Each delta of an OpenSpec change is one, named after the change.
type Feature struct {
	*pb.Source
	// Name is what people and code call it, and Folder where its tasks lie.
	Name, Folder string
	// Capability is set in OpenSpec, for a main spec and for the deltas to it.
	Capability string
	// Requirements are those in force, without repeats. A use case's are its interactions. Qualities are the non-functional ones.
	Requirements, Qualities []*Requirement
	// Retired holds the headers that a delta removes from its main spec.
	Retired   []string
	Scenarios []links.Scenario
	Tasks     []*Task
	// Contracts is set by FindContracts.
	Contracts []*Contract
	// Document is the spec's file. The other two may be nil.
	Document, DataModel, Pins *pb.Document
	Readings                  []infer.Reading
	// OwnDetails counts, for each entity, the details that the spec itself gives. The data model's follow them.
	OwnDetails []int
	// Linked is the feature as the linker knows it. A main spec and its deltas share one.
	Linked *links.Spec

	// renamed holds the new header for each key of an old one.
	renamed map[string]string
	byKey   map[string]*Requirement
}

// Requirement is one thing that a feature asks for.
type Requirement struct {
	// The id of the declared one is what contracts and behavior reports cite. In OpenSpec it is only a place in the file.
	*pb.Requirement
	Feature *Feature
	// Name is its id or, in OpenSpec, its header. Names holds all by which a test may cite it.
	Name  string
	Names []string
	// Parts holds the criteria of a Kiro story, which is done when they are.
	Parts []*Requirement
	// Scenarios are those that cite it or stand under it.
	Scenarios []links.Scenario
	// Question is what the spec itself says is not settled.
	Question string
	// Reading is empty for an interaction, and Interaction is nil for any other.
	Reading     infer.Reading
	Interaction *pb.Interaction
}

// Wording gives its text with its details.
func (r *Requirement) Wording() string {
	return strings.Join(append([]string{r.GetText()}, r.Demands()...), " ")
}

// IsUseCase tells a use case from a feature spec.
func (f *Feature) IsUseCase() bool { return f.GetKind() == pb.SourceKind_SOURCE_KIND_USE_CASE }

// PinsPath is where its pins are, or would be.
func (f *Feature) PinsPath() string { return path.Join(path.Dir(f.GetPath()), pins.FileName) }

// read gives a feature with the error too, where only a companion is at fault.
func (s *Set) read(ctx context.Context, name string) (*Feature, error) {
	document, err := s.code.Document(name)
	if err != nil {
		return nil, err
	}
	f, err := Read(ctx, document)
	if err != nil {
		return nil, err
	}
	var unread error
	companion := func(base string) *pb.Document {
		document, err := s.code.Document(path.Join(path.Dir(name), base))
		if !workspace.IsMissing(err) { // Most specs have none.
			unread = cmp.Or(unread, err)
		}
		return document
	}
	f.DataModel, f.Pins = companion("data-model.md"), companion(pins.FileName)
	notices, err := f.ApplyPins(ctx, f.Pins)
	f.OwnDetails = lists.Map(f.GetEntities(), func(entity *pb.Entity) int { return len(entity.GetDetails()) })
	if err = cmp.Or(unread, err); err == nil {
		err = datamodel.Refine(ctx, f.Source, f.DataModel)
	}
	if err != nil {
		return f, err
	}
	s.Notices, f.Readings = append(s.Notices, notices...), infer.ReadRequirements(f.Source)
	for _, reading := range f.Readings {
		if r := f.byKey[ids.Key(reading.GetId())]; r != nil && r.Requirement == reading.Requirement {
			r.Reading = reading
		}
	}
	return f, nil
}

// ApplyPins puts pins and sign-offs on its requirements, the non-functional ones too.
func (f *Feature) ApplyPins(ctx context.Context, document *pb.Document) ([]*pb.Finding, error) {
	qualities := lists.Map(f.Qualities, func(r *Requirement) *pb.Requirement { return r.Requirement })
	all := &pb.Source{Kind: f.GetKind(), Entities: f.GetEntities(), Requirements: slices.Concat(f.GetRequirements(), qualities)}
	return pins.Apply(ctx, all, document)
}

// Read reads one spec by itself, with nothing that goes with it.
func Read(ctx context.Context, document *pb.Document) (*Feature, error) {
	name := document.GetPath()
	f := &Feature{Document: document, Folder: path.Dir(name), byKey: map[string]*Requirement{}}
	text, err := workspace.Text(document)
	if err != nil {
		return nil, err
	}
	f.placeInOpenSpec(name, text)
	f.Source, err = spec.Read(ctx, document)
	if refusal.Has(err, refusal.SourceInvalid) && len(f.Retired)+len(f.renamed) > 0 {
		f.Source, err = &pb.Source{Kind: pb.SourceKind_SOURCE_KIND_FEATURE_SPEC, Path: name}, nil
	}
	if err != nil {
		return nil, err
	}
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	if IsSpecName(path.Base(name)) && f.Folder != "." {
		stem = path.Base(f.Folder)
	}
	f.Name = cmp.Or(f.GetId(), stem)
	for _, declared := range f.GetRequirements() {
		if !declared.GetRepeatedId() {
			f.add(&Requirement{Requirement: declared})
		}
	}
	for _, interaction := range f.GetInteractions() {
		declared := &pb.Requirement{Id: interaction.GetId(), Text: interaction.GetRequestDescription(), Location: interaction.GetLocation()}
		f.add(&Requirement{Requirement: declared, Interaction: interaction})
	}
	f.readQualities(ctx, text)
	return f, nil
}

var openQuestion = lazy.Regexp(`(?i)\[\s*NEEDS?[ _-]CLARIFICATION\b[:：]?\s*([^\]]*)\]?`)

func (f *Feature) add(r *Requirement) {
	r.Feature, r.Name = f, cmp.Or(ids.Header(r.Requirement), r.GetId())
	if match := openQuestion().FindStringSubmatch(r.Wording()); match != nil {
		r.Question = cmp.Or(match[1], "it does not say what")
	}
	storyID, _, isCriterion := strings.Cut(r.GetId(), ".")
	if story := f.byKey[ids.Key(storyID)]; isCriterion && story != nil && story.GetConfidence() == pb.Confidence_CONFIDENCE_LOW {
		story.Parts = append(story.Parts, r)
	}
	f.Requirements, f.byKey[ids.Key(r.GetId())] = append(f.Requirements, r), r
}

var nonFunctional = lazy.Regexp(`^[\s>*#|+-]*(NFR-?[\w.-]*\d)\W*(.*)`)

func (f *Feature) readQualities(ctx context.Context, text string) {
	if !strings.Contains(text, "NFR") {
		return
	}
	seen := map[string]bool{}
	var visit func(blocks []*markdown.Block)
	visit = func(blocks []*markdown.Block) {
		for _, block := range blocks {
			line := cmp.Or(block.Text.Plain, strings.Join(block.Texts(), " "))
			if match := nonFunctional().FindStringSubmatch(line); match != nil && block.Kind != markdown.Code && !seen[match[1]] {
				declared := &pb.Requirement{Id: match[1], Text: match[2], Location: block.In(f.GetPath())}
				f.Qualities, seen[match[1]] = append(f.Qualities, &Requirement{Requirement: declared, Feature: f, Name: match[1]}), true
			}
			visit(block.Children)
		}
	}
	blocks, _ := markdown.ParseProse(ctx, f.GetPath(), text) // It has just been read as a spec.
	visit(blocks)
}

// nameRequirements says by what code may cite each. A place in a file is no name, since it changes with what is added above.
func (f *Feature) nameRequirements() {
	f.Scenarios = lists.Filter(links.Scenarios(f.Source), func(scenario links.Scenario) bool {
		cited := scenario.GetRequirementIds()
		return f.Capability == "" || len(cited) == 0 || f.byKey[ids.Key(cited[0])] != nil
	})
	for _, scenario := range f.Scenarios {
		for _, id := range scenario.GetRequirementIds() {
			if r := f.byKey[ids.Key(id)]; r != nil {
				r.Scenarios = append(r.Scenarios, scenario)
			}
		}
	}
	for _, r := range slices.Concat(f.Requirements, f.Qualities) {
		isHeader := r.Name != r.GetId()
		if r.Names = append(r.Names, r.GetId()); isHeader {
			r.Names[len(r.Names)-1] = "Requirement: " + r.Name
			f.byKey[ids.Key("Requirement: "+r.Name)] = r
		}
		for _, scenario := range r.Scenarios {
			if isHeader && scenario.GetName() != "" {
				r.Names = append(r.Names, "Scenario: "+scenario.GetName())
			} else if scenario.GetStoryId() != "" {
				r.Names = append(r.Names, scenario.ID)
			}
		}
		f.Linked.IDs = append(f.Linked.IDs, r.Names...)
	}
	for _, scenario := range f.Scenarios {
		if scenario.GetStoryId() != "" {
			f.Linked.IDs = append(f.Linked.IDs, scenario.ID)
		}
	}
}

// Holds reports whether a file lies in its folder.
func (f *Feature) Holds(name string) bool { return isWithin(name, f.Folder) }

// StepsPath is where the steps for its scenarios are saved, if there are any.
func (f *Feature) StepsPath() string {
	return strings.TrimSuffix(f.GetPath(), path.Ext(f.GetPath())) + ".steps.md"
}
