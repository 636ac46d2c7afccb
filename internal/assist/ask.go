package assist

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"
)

const (
	maxQuestionBytes = 1 << 20
	maxAnswerBytes   = 2 << 20
	maxRetries       = 2
)

// question keeps Referee's instructions apart from the users' text, which goes as JSON in a message of its own.
type question struct {
	instructions string
	data         any
	// list names the one field of the answer, and item is the schema of its members.
	list string
	item schema
}

type schema = map[string]any

// object is an object as strict mode wants it: closed, with every field required.
func object(properties schema) schema {
	return schema{"type": "object", "properties": properties, "required": slices.Sorted(maps.Keys(properties)), "additionalProperties": false}
}

func listOf(item schema) schema { return schema{"type": "array", "items": item} }

func text() schema { return schema{"type": "string"} }

func oneOf(values ...string) schema { return schema{"type": "string", "enum": values} }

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
	content, err := m.complete(ctx, openai.ChatCompletionNewParams{
		Model:    m.name,
		Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(q.instructions), openai.UserMessage(data.String())},
		ResponseFormat: openai.ChatCompletionNewParamsResponseFormatUnion{OfJSONSchema: &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: q.list, Strict: openai.Bool(true), Schema: object(schema{q.list: listOf(q.item)})},
		}},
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

func (m *Model) complete(ctx context.Context, params openai.ChatCompletionNewParams) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, m.timeout)
	defer cancel()
	var last http.Response
	// A service by itself, unlike openai.NewClient, takes no key, address or header from OPENAI_* variables.
	service := openai.NewChatCompletionService(
		option.WithBaseURL(m.url), option.WithAPIKey(m.key), option.WithMaxRetries(maxRetries),
		option.WithHTTPClient(&http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}),
		option.WithMiddleware(func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
			response, err := next(request)
			if last = (http.Response{}); err == nil {
				response.Body = http.MaxBytesReader(nil, response.Body, maxAnswerBytes)
				last = *response
			}
			return response, err
		}),
	)
	completion, err := service.New(ctx, params)
	if err != nil || last.StatusCode >= http.StatusMultipleChoices {
		return "", m.explain(err, last.StatusCode)
	}
	if completion == nil || len(completion.Choices) == 0 {
		return "", errors.New("the answer is malformed: it holds no completion")
	}
	switch choice := completion.Choices[0]; {
	case choice.Message.Refusal != "":
		return "", errors.New("the model refused: " + m.quote(choice.Message.Refusal, 200))
	case choice.FinishReason == "content_filter":
		return "", errors.New("the endpoint's content filter refused the answer")
	case choice.FinishReason == "length":
		return "", errors.New("the answer was cut off at the model's limit of tokens")
	default:
		return choice.Message.Content, nil
	}
}

// explain words a failed call. The client's own errors quote the address, which a server's callers are not told.
func (m *Model) explain(err error, status int) error {
	said := ""
	if refused, is := errors.AsType[*openai.Error](err); is && refused.Message != "" {
		said = ": " + m.quote(refused.Message, 200)
	}
	_, isOversized := errors.AsType[*http.MaxBytesError](err)
	_, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case status == http.StatusTooManyRequests:
		return errors.New("the endpoint's rate limit was reached (HTTP 429)" + said)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		// Endpoints quote parts of the key here, which no mask would know.
		return fmt.Errorf("the endpoint did not accept REFEREE_MODEL_KEY (HTTP %d)", status)
	case status >= http.StatusBadRequest:
		return fmt.Errorf("the endpoint answered HTTP %d%s", status, said)
	case status >= http.StatusMultipleChoices:
		return fmt.Errorf("the endpoint redirects (HTTP %d), which is not followed; set REFEREE_MODEL_URL to the final address", status)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the call timed out after %s (REFEREE_MODEL_TIMEOUT)", m.timeout)
	case isOversized:
		return fmt.Errorf("the answer is larger than the limit of %d MiB", maxAnswerBytes>>20)
	case status == 0 || isNetwork:
		return errors.New("the connection to REFEREE_MODEL_URL failed; check its address and certificate")
	default:
		return errors.New("the answer is malformed: it is no chat completion; check REFEREE_MODEL_URL")
	}
}
