// Package pins reads and writes referee.pins.yaml, which settles what a feature spec's prose leaves open.
package pins

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// FileName is the name of the pins beside a source.
const FileName = "referee.pins.yaml"

var (
	stale = rules.Warning("pins.stale", "The text of a requirement or an entity has changed since it was pinned.",
		"The decision was made about other words. Check that the pin still fits, and renew or remove it.")
	unused = rules.Note("pins.unused", "A pin names a requirement or an entity that the source lacks.",
		"The pin has no effect. Correct its id or remove it.")
)

var rules check.RuleSet

// Rules lists the rules that Apply reports by.
func Rules() []check.Rule { return rules }

// Choose gives a request's pins: those that it names, or else the file of that name among its files, or nil.
func Choose(named *pb.Document, files []*pb.Document) *pb.Document {
	return cmp.Or(named, openapi.FileNamed(files, FileName))
}

// Digest identifies a requirement's text, however it is wrapped or spaced.
func Digest(requirement *pb.Requirement) string {
	return digestOf(requirement.GetText(), requirement.GetDetails())
}

func digestOf(statement string, details []string) string {
	words := strings.Fields(statement + " " + strings.Join(details, " "))
	sum := sha256.Sum256([]byte(strings.Join(words, " ")))
	return "sha256:" + hex.EncodeToString(sum[:6])
}

// Apply puts pins on a source's requirements and entities, and gives a finding
// for each that is stale or unused. The document may be nil. The error is a refusal.
func Apply(ctx context.Context, src *pb.Source, document *pb.Document) ([]*pb.Finding, error) {
	file, err := parse(ctx, document)
	if err != nil || src.GetKind() == pb.SourceKind_SOURCE_KIND_USE_CASE {
		return nil, err
	}
	return file.apply(src), nil
}

// ApplyWithSchemas is Apply for generation, which alone reads the schemas: no verdict hangs on an entity that a model has added.
func ApplyWithSchemas(ctx context.Context, src *pb.Source, document *pb.Document) ([]*pb.Finding, error) {
	file, err := parse(ctx, document)
	if err != nil {
		return nil, err
	}
	findings := file.applySchemas(src)
	return append(findings, file.apply(src)...), nil
}

func (f *file) apply(src *pb.Source) (findings []*pb.Finding) {
	find := finder(src)
	for _, entry := range f.signOffs {
		if requirement := find(entry.id, entry.digest); requirement != nil {
			entry.Stale, requirement.SignOff = entry.digest != Digest(requirement), entry.SignOff
		}
	}
	for _, entry := range f.requirements {
		requirement := find(entry.id, entry.digest)
		switch {
		case requirement == nil:
			findings = append(findings, unusedPin("requirement", entry.id, entry.GetLocation()))
			continue
		case entry.digest != "" && entry.digest != Digest(requirement):
			findings = append(findings, stalePin(entry, requirement))
			// A model judged another text. A person's word stands until they change it.
			if entry.GetModel() != "" {
				continue
			}
		}
		requirement.PinnedTests = append(requirement.PinnedTests, entry.tests...)
		if entry.GetKind() != pb.RequirementKind_REQUIREMENT_KIND_UNSPECIFIED && (requirement.GetPin() == nil || entry.GetModel() == "") {
			requirement.Pin = entry.Pin
		}
	}
	return append(findings, pinEntities(src, f.entities)...)
}

// finder gives the requirement that a pin means. An OpenSpec requirement's number is only its place, which
// changes as others come and go. So its header names it, and a pin by number goes by its digest where it has one.
func finder(src *pb.Source) func(id, digest string) *pb.Requirement {
	byID, byHeader, byDigest := Pinnable(src), map[string]*pb.Requirement{}, map[string]*pb.Requirement{}
	for _, requirement := range slices.Backward(src.GetRequirements()) {
		if header := ids.Header(requirement); header != "" {
			byHeader[ids.Key(header)], byDigest[Digest(requirement)] = requirement, requirement
		}
	}
	return func(id, digest string) *pb.Requirement {
		return cmp.Or(byHeader[ids.Key(id)], byDigest[digest], byID[ids.Key(id)])
	}
}

// EntityKey is the same for all spellings of an entity's name.
func EntityKey(name string) string { return text.Fold(norm.NFC.String(name)) }

// Entities gives a source's entities by the keys of their names, and of those that the source had for them.
func Entities(src *pb.Source) map[string]*pb.Entity {
	entities := map[string]*pb.Entity{}
	for _, entity := range slices.Backward(src.GetEntities()) {
		entities[EntityKey(entity.GetName())], entities[EntityKey(SpecName(entity))] = entity, entity
	}
	return entities
}

func pinEntities(src *pb.Source, entries []entityPin) (findings []*pb.Finding) {
	entities := Entities(src)
	for _, entry := range entries {
		entity := entities[EntityKey(entry.name)]
		if entity == nil {
			findings = append(findings, unusedPin("entity", entry.name, entry.location))
			continue
		}
		entity.PinnedFields = append(entity.PinnedFields, entry.fields...)
	}
	return findings
}

func unusedPin(kind, name string, at *pb.Location) *pb.Finding {
	return unused.Finding(&pb.Finding{
		Message: fmt.Sprintf("The source has no %s %s, so its pin does nothing.", kind, name), Remedy: "Mend the name, or delete the pin.",
		Subjects: []string{name}, Location: at,
	})
}

func stalePin(entry requirementPin, requirement *pb.Requirement) *pb.Finding {
	effect, remedy := "still holds", fmt.Sprintf("Check the pin against the new text, and set its digest to %s.", Digest(requirement))
	if entry.GetModel() != "" {
		effect, remedy = "was not used", "Generate with --assist again, or delete the pin."
	}
	return stale.Finding(&pb.Finding{
		Message: fmt.Sprintf("The pin for %s is stale: the requirement's text has changed. It %s.", requirement.GetId(), effect), Remedy: remedy,
		Subjects: []string{requirement.GetId()}, Location: entry.GetLocation(), RelatedLocations: []*pb.Location{requirement.GetLocation()},
	})
}

// Pinnable gives the requirements that a pin can name, by the keys of their ids.
func Pinnable(src *pb.Source) map[string]*pb.Requirement {
	requirements := map[string]*pb.Requirement{}
	for _, requirement := range src.GetRequirements() {
		if !requirement.GetRepeatedId() {
			requirements[ids.Key(requirement.GetId())] = requirement
		}
	}
	return requirements
}
