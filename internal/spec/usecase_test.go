package spec_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec"
)

const useCase = `id: UC-BIKE-001
title: Hire a Bike
work_type: use_case
primary_actor: Rider
supporting_actors: [Dock, {name: Bank, type: system}]
postconditions: {success: [A hire exists], failure: Nothing is charged}
basic_flow:
- {step: 1, actor: Rider, action: scans a bike}
- charges the card
alternative_flows:
- {id: AF-1, steps: [{step: 7}]}
extensions:
- {id: EXT-1A, anchor_step: 1, condition: No bike, outcome: Failure}
- {id: EXT-2A, anchor_step: "2", condition: Slow bank, outcome: "rejoin: 1"}
interactions:
- id: INT-01
  source_step: 1
  source_flow: Basic_Flow
  actor_role: Consumer
  system_role: receiver
  request_description: starts a hire
  response_description: creates a hire
  preconditions:
  - Bike status: free
  postconditions: {success: It is unlocked}
`

func TestUseCaseWrappings(t *testing.T) {
	for above, below := range map[string]string{
		"": "", "# note\n": "", "---\n": "", "--- \n": "...\nText",
		"\n\n<!-- a\nb -->\n# Title\n\n---\n": "---\n- FR-1: a", "Title\n\n---\n": "---",
	} {
		src := read(t, above+useCase+below)
		interaction, extension := src.GetInteractions()[0], src.GetExtensions()[1]
		got := fmt.Sprintln(src.GetId(), src.GetActors()[2].GetName(),
			src.GetFailurePostconditions(), src.GetFlows()[0].GetSteps()[1].GetNumber(),
			extension.GetAnchorStep(), extension.GetRejoinStep(), interaction.GetSourceFlow(), interaction.GetActorRole(),
			interaction.GetPreconditions(), interaction.GetPostconditions(), int(interaction.GetLocation().GetLine())-strings.Count(above, "\n"))
		if got != "UC-BIKE-001 Bank [Nothing is charged] 2 2 1 basic_flow ACTOR_ROLE_CONSUMER [Bike status: free] [It is unlocked] 16\n" {
			t.Errorf("below %q: %s", above, got)
		}
		if err := spec.CheckGenerable(src); err != nil {
			t.Error(err)
		}
	}
}

func TestUseCaseInJSON(t *testing.T) {
	src := read(t, `{"id": "UC-1", "work_type": "USE_CASE", "interactions": [
		{"id": "I", "source_step": 1, "source_flow": "AF-1", "actor_role": "provider", "request_description": "pays"}]}`)
	if src.GetKind() != pb.SourceKind_SOURCE_KIND_USE_CASE || src.GetInteractions()[0].GetLocation().GetLine() != 2 {
		t.Errorf("got %v", src)
	}
}

func TestUseCaseRefusals(t *testing.T) {
	for _, c := range [][3]string{
		{"use_case", "STORY", `a.md:4:12: the use case has the work_type "STORY"`},
		{"interactions:", "other:", "traceability needs the interactions block"},
		{"id: UC-BIKE-001", "", "lacks the required field id"},
		{"  source_step: 1\n", "", "a.md:17:3: interaction INT-01 lacks the required field source_step"},
		{"source_step: 1", "source_step: one", `the string "one" for its source_step`},
		{"Consumer", "caller", `actor_role "caller"`},
		{"Failure", "rejoin", `extension EXT-1A has the outcome "rejoin"`},
		{"EXT-2A", "ext-1a", "repeats the id on line 14"},
		{"Hire a Bike", "[a]", "a list for its title"},
		{"[Dock, {name: Bank, type: system}]", "7", "must be a list"},
		{"[Dock,", "[[Dock],", "entry 1 of supporting_actors is a list"},
		{"- id: INT-01", "- INT-00\n- id: INT-01", "entry 1 of interactions is the string"},
		{"{success: It", "{other: It", "for its postconditions"},
		{"Bike status: free", "[a, b]", "for its preconditions"},
	} {
		_, err := spec.Read(t.Context(), workspace.TextDocument("a.md", "---\n"+strings.Replace(useCase, c[0], c[1], 1)+"---\n- FR-1: a"))
		wantRefusal(t, err, refusal.SourceInvalid, c[2])
	}
}

func TestBrokenUseCaseIsNoFeatureSpec(t *testing.T) {
	const body = "\n# Hire\nRiders must pay.\n\nThey *must*: pay\n"
	for text, words := range map[string]string{
		"---\n" + strings.Replace(useCase, "Hire a Bike", "Hire: a Bike", 1) + "---" + body: "a.md:3:",
		"---\n" + strings.Replace(useCase, "id: UC", "id UC", 1) + "---" + body:             "not valid YAML",
		"---\n" + useCase + body: "no closing line",
		useCase + body:           "not valid YAML",
	} {
		_, err := spec.Read(t.Context(), workspace.TextDocument("a.md", text))
		wantRefusal(t, err, refusal.DocumentMalformed, words)
	}
}

func TestOnlyGenerationRefuses(t *testing.T) {
	for _, c := range [][3]string{
		{"title: Hire a Bike", "", "lacks the required field title"},
		{"source_step: 1", "source_step: 7", "interaction INT-01 has the source_step 7, but basic_flow"},
		{"Basic_Flow", "AF-9", `source_flow "AF-9"`},
		{"response_description: creates a hire", "", "interaction INT-01 lacks the required field response_description"},
		{"starts a hire", "tbd.", "for its request_description"},
		{"creates a hire", `"TODO: later"`, "placeholder"},
		{"id: INT-01", "id: INT 01", `interaction INT 01 has " " in its id`},
		{"id: EXT-1A", `id: "1a,b"`, `extension 1a,b has "," in its id`},
		{"No bike", `"..."`, "extension EXT-1A"},
	} {
		wantRefusal(t, spec.CheckGenerable(read(t, strings.Replace(useCase, c[0], c[1], 1))), refusal.SourceInvalid, c[2])
	}
	for _, text := range []string{"- FR-1: TBD", strings.Replace(useCase, "creates a hire", "todo items are listed", 1)} {
		if err := spec.CheckGenerable(read(t, text)); err != nil {
			t.Error(err)
		}
	}
}

func TestCarriers(t *testing.T) {
	src := &pb.Source{}
	add := func(id, flow string, step int32, role pb.ActorRole) {
		src.Interactions = append(src.Interactions, &pb.Interaction{Id: id, SourceFlow: flow, SourceStep: step, ActorRole: role})
	}
	const consumer, provider = pb.ActorRole_ACTOR_ROLE_CONSUMER, pb.ActorRole_ACTOR_ROLE_PROVIDER
	add("first", spec.BasicFlow, 1, provider)
	add("later", spec.BasicFlow, 3, consumer)
	add("earlier", spec.BasicFlow, 2, consumer)
	add("beside", spec.BasicFlow, 2, provider)
	add("inner", spec.BasicFlow, 4, provider)
	add("inner too", spec.BasicFlow, 4, provider)
	add("other", "AF-1", 4, consumer)
	add("other inner", "af-1", 5, provider)
	for step := range int32(6) {
		src.Extensions = append(src.Extensions, &pb.Extension{AnchorStep: step + 1})
	}
	carriers := spec.Carriers(src)
	for i, want := range [][]string{{"first"}, {"earlier"}, {"later"}, {"later"}, {"other"}, nil} {
		var got []string
		for _, carrier := range carriers[src.GetExtensions()[i]] {
			got = append(got, carrier.GetId())
		}
		if !slices.Equal(got, want) {
			t.Errorf("step %d is carried by %q, want %q", i+1, got, want)
		}
	}
}
