package mcp

import (
	"encoding/json"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/engine/assist"
	"github.com/specreferee/referee/internal/spec/pins"
)

// question is about a requirement or an entity.
type question struct {
	Requirement string `json:"requirement,omitempty" jsonschema:"the id of a requirement whose operations are open"`
	Entity      string `json:"entity,omitempty" jsonschema:"the name of an entity whose fields are open"`
	Place
	Text    string   `json:"text"`
	Reason  string   `json:"reason"`
	Guesses []string `json:"guesses,omitempty" jsonschema:"the operations that the rules guess, which are often wrong"`
}

func (r *generateResult) addQuestions(open []*pb.OpenQuestion) {
	r.Questions, r.MoreQuestions = bounded(open, func(q *pb.OpenQuestion) question {
		guesses, _ := bounded(q.GetGuesses(), func(guess *pb.PinnedOperation) string { return brief(pins.OperationLine(guess)) })
		return question{q.GetRequirementId(), brief(q.GetEntity()), placeOf(q.GetLocation()), brief(q.GetText()), brief(q.GetReason()), guesses}
	})
	if len(open) > 0 {
		r.HowToAnswer = "Read the whole source, and call generate again with answers. They may cover any requirement or entity.\n" +
			assist.HowToAnswer()
	}
}

// addAnswers refuses what has not the answers' shape, so that the agent can mend it. The service checks what they say.
func addAnswers(request *pb.GenerateContractsRequest, given map[string]any) error {
	if given == nil {
		return nil
	}
	request.Answers, request.AnsweredBy = &pb.Answers{}, author
	written, err := json.Marshal(given)
	if err == nil {
		err = protojson.Unmarshal(written, request.GetAnswers())
	}
	if err != nil {
		return refusal.Invalid("answers take proposals and entities, as in the tool's example: %s", brief(err.Error()))
	}
	return nil
}
