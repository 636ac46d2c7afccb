package spec

import (
	"strings"
	"unicode"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/spec/ids"
)

// CheckGenerable refuses a use case that a contract can be judged against but
// not made from. A feature spec always passes.
func CheckGenerable(src *pb.Source) error {
	if src.GetKind() != pb.SourceKind_SOURCE_KIND_USE_CASE {
		return nil
	}
	var primaryActor string
	if actors := src.GetActors(); len(actors) > 0 && actors[0].GetPrimary() {
		primaryActor = actors[0].GetName()
	}
	err := checkWritten(&pb.Location{Path: src.GetPath()}, "the use case",
		field{"title", src.GetTitle()}, field{"primary_actor", primaryActor})
	if err != nil {
		return err
	}
	steps := stepsByFlow(src)
	for _, interaction := range src.GetInteractions() {
		if err := checkInteraction(interaction, steps); err != nil {
			return err
		}
	}
	for _, extension := range src.GetExtensions() {
		owner, at := "extension "+extension.GetId(), extension.GetLocation()
		if err := checkID(at, owner, extension.GetId(), ","); err != nil {
			return err
		}
		if err := checkWritten(at, owner, field{"condition", extension.GetCondition()}); err != nil {
			return err
		}
	}
	return nil
}

func stepsByFlow(src *pb.Source) map[string]map[int32]bool {
	steps := map[string]map[int32]bool{}
	for _, flow := range src.GetFlows() {
		numbers := map[int32]bool{}
		for _, step := range flow.GetSteps() {
			numbers[step.GetNumber()] = true
		}
		steps[ids.Key(flow.GetId())] = numbers
	}
	return steps
}

func checkInteraction(interaction *pb.Interaction, steps map[string]map[int32]bool) error {
	owner, at := "interaction "+interaction.GetId(), interaction.GetLocation()
	if err := checkID(at, owner, interaction.GetId(), ",; `"); err != nil {
		return err
	}
	numbers, known := steps[ids.Key(interaction.GetSourceFlow())]
	if !known {
		return refusal.At(refusal.SourceInvalid, at, "%s has the source_flow %q, but the use case has no such flow",
			owner, interaction.GetSourceFlow())
	}
	if !numbers[interaction.GetSourceStep()] {
		return refusal.At(refusal.SourceInvalid, at, "%s has the source_step %d, but %s has no such step",
			owner, interaction.GetSourceStep(), interaction.GetSourceFlow())
	}
	return checkWritten(at, owner, field{"system_role", interaction.GetSystemRole()},
		field{"request_description", interaction.GetRequestDescription()},
		field{"response_description", interaction.GetResponseDescription()})
}

// checkID refuses an id that a contract or its mapping document would give as a list of several.
func checkID(at *pb.Location, owner, id, separators string) error {
	if i := strings.IndexAny(id, separators); i >= 0 {
		return refusal.At(refusal.SourceInvalid, at, "%s has %q in its id, which would read as a list of ids; use a hyphen", owner, id[i:i+1])
	}
	return nil
}

type field struct{ name, value string }

func checkWritten(at *pb.Location, owner string, fields ...field) error {
	for _, f := range fields {
		if f.value == "" {
			return refusal.At(refusal.SourceInvalid, at, "%s lacks the required field %s", owner, f.name)
		}
		if isPlaceholder(f.value) {
			return refusal.At(refusal.SourceInvalid, at, "%s has the placeholder %q for its %s; write the real text", owner, f.value, f.name)
		}
	}
	return nil
}

// isPlaceholder spares a real sentence that starts alike, as "todo items are listed".
func isPlaceholder(text string) bool {
	head := strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if end := strings.IndexAny(head, ":(-–—,"); end >= 0 && strings.ToUpper(head[:end]) == head[:end] {
		head = head[:end]
	}
	words := strings.FieldsFunc(strings.ToLower(head), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	switch strings.Join(words, " ") {
	case "", "tbd", "t b d", "tba", "tbc", "todo", "to do", "fixme", "xxx", "n a", "placeholder", "needs clarification",
		"to be determined", "to be defined", "to be decided", "to be done", "lorem ipsum":
		return true
	}
	return words[0] == "tbd"
}
