package spec

import (
	"strings"
	"unicode"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/yamltree"
	"github.com/specreferee/referee/internal/spec/ids"
)

const useCaseWorkType = "USE_CASE"

func readUseCase(path string, root *yamltree.Node) (*pb.Source, error) {
	var err error
	f := fields{path: path, node: root, owner: "the use case", err: &err}
	if !root.IsMap() {
		f.refuse(root, "is %s, but must be a mapping with id, work_type and interactions", root.Describe())
	}
	if workType := f.required("work_type"); enumValue(workType) != useCaseWorkType {
		f.refuse(f.get("work_type"), "has the work_type %q, which must be %s", workType, useCaseWorkType)
	}
	if f.list("interactions").Len() == 0 {
		f.refuse(f.get("interactions"), "has no interactions; traceability needs the interactions block, "+
			"with an entry for each exchange between an actor and the system")
	}
	src := &pb.Source{
		Kind: pb.SourceKind_SOURCE_KIND_USE_CASE, Path: path,
		Id: f.required("id"), Title: f.text("title"), Scope: f.text("scope"),
		Actors: readActors(f), Flows: readFlows(f),
	}
	src.Preconditions, _ = f.conditions("preconditions")
	src.SuccessPostconditions, src.FailurePostconditions = f.conditions("postconditions")
	src.Extensions = lists.Map(f.entries("extensions", "extension"), readExtension)
	src.Interactions = lists.Map(f.entries("interactions", "interaction"), readInteraction)
	if err != nil {
		return nil, err
	}
	return src, nil
}

// enumValue makes "use-case" and "Use Case" equal to USE_CASE.
func enumValue(text string) string {
	return enumMarks.Replace(strings.ToUpper(ids.PlainHyphens(strings.TrimSpace(text))))
}

var enumMarks = strings.NewReplacer("-", "_", "–", "_", " ", "_")

func readActors(f fields) []*pb.Actor {
	var actors []*pb.Actor
	add := func(node *yamltree.Node, owner string, place int) {
		actor := &pb.Actor{Name: oneLine(node.Text()), Primary: place == 0, Location: node.Location(f.path)}
		if entry := f.of(node, owner, place); node.IsMap() {
			actor.Name, actor.Type = entry.required("name"), entry.text("type")
		} else if node.IsList() {
			entry.refuse(node, "is a list, but must be a name or {name, type}")
		}
		if actor.GetName() != "" {
			actors = append(actors, actor)
		}
	}
	add(f.get("primary_actor"), "primary_actor", 0)
	for i, item := range f.list("supporting_actors").Items() {
		add(item, "supporting_actors", i+1)
	}
	return actors
}

func readFlows(f fields) []*pb.Flow {
	var flows []*pb.Flow
	if steps := readFlowSteps(f, BasicFlow, BasicFlow); len(steps) > 0 {
		flows = append(flows, &pb.Flow{Id: BasicFlow, Steps: steps})
	}
	for _, entry := range f.entries("alternative_flows", "alternative flow") {
		flows = append(flows, &pb.Flow{Id: entry.text("id"), Name: entry.text("name"), Steps: readFlowSteps(entry, "steps", entry.name())})
	}
	return flows
}

// readFlowSteps numbers by its place a step that has no number.
func readFlowSteps(f fields, name, flow string) []*pb.FlowStep {
	var steps []*pb.FlowStep
	for i, item := range f.list(name).Items() {
		step := &pb.FlowStep{Number: int32(i + 1), Action: oneLine(item.Text())}
		if entry := f.of(item, flow, i+1); item.IsMap() {
			step.Actor, step.Action, step.Type = entry.text("actor"), entry.text("action"), entry.text("type")
			if !entry.get("step").IsNull() {
				step.Number = entry.stepNumber("step")
			}
		}
		steps = append(steps, step)
	}
	return steps
}

func readExtension(f fields) *pb.Extension {
	extension := &pb.Extension{
		Id: f.text("id"), AnchorStep: f.stepNumber("anchor_step"), Condition: f.text("condition"), Location: f.node.Location(f.path),
	}
	outcome := f.required("outcome")
	kind, step, _ := strings.Cut(outcome, ":")
	rejoinStep, hasStep := parseStepNumber(step)
	switch {
	case strings.EqualFold(outcome, "failure"):
		extension.Outcome = pb.Outcome_OUTCOME_FAILURE
	case strings.EqualFold(outcome, "success"):
		extension.Outcome = pb.Outcome_OUTCOME_SUCCESS
	case enumValue(kind) == "REJOIN" && hasStep:
		extension.Outcome, extension.RejoinStep = pb.Outcome_OUTCOME_REJOIN, rejoinStep
	default:
		f.refuse(f.get("outcome"), "has the outcome %q, which must be failure, success or rejoin:N", outcome)
	}
	return extension
}

func readInteraction(f fields) *pb.Interaction {
	interaction := &pb.Interaction{
		Id: f.text("id"), SourceStep: f.stepNumber("source_step"), SourceFlow: f.required("source_flow"),
		SystemRole: f.text("system_role"), RequestDescription: f.required("request_description"),
		ResponseDescription: f.text("response_description"), Location: f.node.Location(f.path),
	}
	if inBasicFlow(interaction) {
		interaction.SourceFlow = BasicFlow
	}
	switch role := f.required("actor_role"); enumValue(role) {
	case "CONSUMER":
		interaction.ActorRole = pb.ActorRole_ACTOR_ROLE_CONSUMER
	case "PROVIDER":
		interaction.ActorRole = pb.ActorRole_ACTOR_ROLE_PROVIDER
	default:
		f.refuse(f.get("actor_role"), "has the actor_role %q, which must be consumer or provider", role)
	}
	interaction.Preconditions, _ = f.conditions("preconditions")
	interaction.Postconditions, _ = f.conditions("postconditions")
	return interaction
}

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
	steps := map[string]map[int32]bool{}
	for _, flow := range src.GetFlows() {
		steps[ids.Key(flow.GetId())] = lists.Set(lists.Map(flow.GetSteps(), (*pb.FlowStep).GetNumber))
	}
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
	isMark := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	head := strings.TrimLeftFunc(text, isMark)
	if end := strings.IndexAny(head, ":(-–—,"); end >= 0 && strings.ToUpper(head[:end]) == head[:end] {
		head = head[:end]
	}
	words := strings.FieldsFunc(strings.ToLower(head), isMark)
	switch strings.Join(words, " ") {
	case "", "tbd", "t b d", "tba", "tbc", "todo", "to do", "fixme", "xxx", "n a", "placeholder", "needs clarification",
		"to be determined", "to be defined", "to be decided", "to be done", "lorem ipsum":
		return true
	}
	return words[0] == "tbd"
}
