package assist

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/sashabaranov/go-openai"
	"github.com/sashabaranov/go-openai/jsonschema"
)

const maxQuestionBytes = 1 << 20

// question keeps Referee's instructions apart from the users' text, which goes as JSON in a message of its own.
type question struct {
	instructions string
	data         any
	// list names the one field of the answer.
	list string
}

// ask gives the members of the answer. The error says, fit to be shown, what the model or its endpoint did.
func ask[Item any](ctx context.Context, m *Model, q question) ([]Item, error) {
	var data strings.Builder
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(q.data); err != nil {
		return nil, err
	}
	if data.Len() > maxQuestionBytes {
		return nil, fmt.Errorf("the question would pass the limit of %d MiB, so it was not sent", maxQuestionBytes>>20)
	}
	item, err := jsonschema.GenerateSchemaForType(*new(Item))
	if err != nil {
		return nil, err
	}
	// Strict mode wants every object closed, with every field required.
	answerSchema := &jsonschema.Definition{
		Type: jsonschema.Object, Required: []string{q.list}, AdditionalProperties: false,
		Properties: map[string]jsonschema.Definition{q.list: {Type: jsonschema.Array, Items: item}},
	}
	content, err := m.complete(ctx, openai.ChatCompletionRequest{
		Model: m.name,
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: q.instructions}, {Role: openai.ChatMessageRoleUser, Content: data.String()},
		},
		ResponseFormat: &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: q.list, Strict: true, Schema: answerSchema},
		},
	})
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	var items []Item
	if json.Unmarshal([]byte(content), &fields) != nil || json.Unmarshal(fields[q.list], &items) != nil || items == nil {
		return nil, errors.New("the answer is malformed: it is not the JSON that was asked for; the model must support structured output")
	}
	return items, nil
}
