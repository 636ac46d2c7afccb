package assist

import (
	"context"
	_ "embed" // For the instructions.
	"encoding/json"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/pins"
)

//go:embed pins.txt
var pinInstructions string

// HowToAnswer tells an agent that has the spec at hand how to answer a report's questions.
func HowToAnswer() string {
	_, guidance, _ := strings.Cut(pinInstructions, "First design")
	return "First design" + guidance + "\nThe answers' JSON Schema, of which optional parts may be left out: " + plain.pins(nil, nil)
}

// The tokens that are set aside for the answer about one requirement, and about one entity.
const (
	requirementTokens = 130
	entityTokens      = 320
)

type pinsData struct {
	Source            string   `json:"source"`
	SettledOperations []string `json:"settled_operations"`
	SettledEntities   []string `json:"settled_entities"`
	Requirements      []any    `json:"open_requirements"`
	Entities          []any    `json:"open_entities"`
}

type requirementData struct {
	ID      string   `json:"id"`
	Text    string   `json:"text"`
	Guesses []string `json:"guesses,omitempty"`
}

type entityData struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// askModel asks about all that has no pin, since the rules can be sure and wrong.
func (p *proposer) askModel(ctx context.Context, request *pb.GenerateContractsRequest, byRules *pb.Report) error {
	if p.src.GetKind() == pb.SourceKind_SOURCE_KIND_USE_CASE {
		p.told.add(unasked, "", "Assistance does not apply to a use case, whose interactions give its operations. Nothing was sent.")
		return nil
	}
	topics := p.requirementTopics(byRules.GetGeneration())
	if len(topics) == 0 && !p.hasStaleSchema(byRules) {
		p.told.add(unasked, "", "No requirement is without a pin, so nothing was sent.")
		return nil
	}
	for _, route := range byRules.GetGeneration().GetStatedRoutes() {
		if !p.shelved[route] {
			p.shelved[route] = true
			p.settledOperations.add(p.secrets.Text(route), "")
		}
	}
	text, _ := workspace.Text(request.GetSource()) // The generator has read it.
	source := shelfOf(linesOf(p.secrets.Text(text + request.GetDescription()))...)
	var left []string
	in := interview{
		instructions: pinInstructions, topics: append(topics, p.entityTopics()...), remedy: "The rules' result and the existing pins were kept.",
		background: source.total + p.settledOperations.total + p.settledEntities.total,
		write:      func(part []topic, room int) question { return p.write(part, source, room) },
		take:       func(part []topic, said answer) { left = append(left, p.takePart(part, said)...) },
	}
	for _, t := range in.topics {
		p.awaited[p.subjectOf(t)] = true
	}
	err := p.conduct(ctx, in, p.told)
	p.told.unanswered(left)
	return err
}

func (p *proposer) requirementTopics(byRules *pb.GenerationDetails) (topics []topic) {
	const mostGuesses = 8
	guesses := map[string][]string{}
	guess := func(id, method, path string) {
		if line := p.secrets.Text(method + " " + path); len(guesses[id]) < mostGuesses && !slices.Contains(guesses[id], line) {
			guesses[id] = append(guesses[id], line)
		}
	}
	for _, operation := range byRules.GetContract().GetOperations() {
		for _, id := range operation.GetRequirementIds() {
			guess(id, operation.GetMethod(), operation.GetPath())
		}
	}
	for _, open := range byRules.GetQuestions() {
		for _, operation := range open.GetGuesses() {
			guess(open.GetRequirementId(), operation.GetMethod(), operation.GetPath())
		}
	}
	for _, requirement := range p.src.GetRequirements() {
		if id := requirement.GetId(); !requirement.GetRepeatedId() && requirement.GetPin() == nil {
			text := p.statement(requirement.GetText(), requirement.GetDetails())
			topics = append(topics, newTopic(id, text, requirementData{id, text, guesses[id]}, requirementTokens))
		}
	}
	return topics
}

// entityTopics come last, so that their names can follow the paths.
func (p *proposer) entityTopics() (topics []topic) {
	for _, entity := range p.src.GetEntities() {
		if entity.GetSchema() == nil && p.entities[pins.EntityKey(entity.GetName())] == entity {
			name, text := p.secrets.Text(entity.GetName()), p.statement(entity.GetDescription(), entity.GetDetails())
			topics = append(topics, newTopic(entity.GetName(), name+" "+text, entityData{name, text}, entityTokens))
		}
	}
	return topics
}

// statement gives a text with its details, masked. The details are cut to at most a third of the context.
func (p *proposer) statement(text string, details []string) string {
	return strings.TrimSpace(p.secrets.Text(text) + " " + check.Excerpt(p.secrets.Text(strings.Join(details, " ; ")), p.context/2))
}

// subjectOf gives the requirement or the entity that a topic is.
func (p *proposer) subjectOf(t topic) proto.Message {
	if _, isEntity := t.data.(entityData); isEntity {
		return p.entities[pins.EntityKey(t.id)]
	}
	return p.requirements[ids.Key(t.id)]
}

func (p *proposer) write(part []topic, source *shelf, room int) question {
	data, about := pinsData{Requirements: []any{}, Entities: []any{}}, wordsOf(part)
	var open, names []string
	for _, t := range part {
		if entity, isEntity := t.data.(entityData); isEntity {
			data.Entities, names = append(data.Entities, entity), append(names, entity.Name)
		} else {
			data.Requirements, open = append(data.Requirements, t.data), append(open, t.id)
		}
	}
	var operations, entities int
	data.SettledOperations, operations = p.settledOperations.lend(about, room/2)
	data.SettledEntities, entities = p.settledEntities.lend(about, room/8)
	lines, _ := source.lendBeside(part, room-operations-entities)
	data.Source = strings.Join(lines, "\n")
	schema := func(d dialect) string { return d.pins(open, names) }
	return question{instructions: pinInstructions, schema: schema, data: asJSON(data), lists: []string{"proposals", "entities"}}
}

// takePart keeps the good members of an answer, and gives the part's requirements that it says nothing of.
func (p *proposer) takePart(part []topic, said answer) (left []string) {
	for _, t := range part {
		delete(p.awaited, p.subjectOf(t))
	}
	p.take(&pb.Answers{
		Proposals: members[pb.RequirementAnswer](p, said["proposals"]), Entities: members[pb.EntityAnswer](p, said["entities"]),
	})
	return idsOf(lists.Filter(part, func(t topic) bool {
		requirement, is := p.subjectOf(t).(*pb.Requirement)
		return is && !p.answered[requirement]
	}))
}

// members reads a list, and drops what has not the schema's shape.
func members[T any, Message interface {
	*T
	proto.Message
}](p *proposer, written []json.RawMessage) (read []Message) {
	for _, member := range written {
		message := Message(new(T))
		if (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(member, message) != nil {
			p.told.drop(p.quote(string(member), 60), nil, "it is malformed")
		} else {
			read = append(read, message)
		}
	}
	return read
}
