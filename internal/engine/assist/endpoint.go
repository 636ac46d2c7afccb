package assist

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"github.com/sashabaranov/go-openai"
)

const maxRetries = 2

// errRefusedRequest marks a failure that the schema's bounds may have caused.
var errRefusedRequest = errors.New("the endpoint answered")

// askEndpoint leaves the schema's bounds out from the first time that the endpoint refuses a request with them.
func (m *Model) askEndpoint(ctx context.Context, q question) (answer, error) {
	said, err := m.askWithSchema(ctx, q)
	if errors.Is(err, errRefusedRequest) && m.dialect == bounded {
		m.dialect = plain
		return m.askWithSchema(ctx, q)
	}
	return said, err
}

func (m *Model) askWithSchema(ctx context.Context, q question) (answer, error) {
	schema := json.RawMessage(q.schema(m.dialect))
	content, err := m.complete(ctx, openai.ChatCompletionRequest{
		Model: m.name,
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: q.instructions}, {Role: openai.ChatMessageRoleUser, Content: q.data},
		},
		ResponseFormat: &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: q.lists[0], Strict: true, Schema: schema},
		},
	})
	if err != nil {
		return nil, err
	}
	if said := q.read([]byte(content)); said != nil {
		return said, nil
	}
	return nil, errors.New("the answer is malformed: it is not the JSON that was asked for; the model must support structured output")
}

// complete makes one call to the endpoint, with its retries.
func (m *Model) complete(ctx context.Context, request openai.ChatCompletionRequest) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, m.timeout)
	defer cancel()
	status := 0
	retrying := retryablehttp.NewClient()
	retrying.RetryMax, retrying.RetryWaitMin, retrying.Logger = maxRetries, time.Second/2, nil
	retrying.ErrorHandler = retryablehttp.PassthroughErrorHandler
	retrying.RequestLogHook = func(retryablehttp.Logger, *http.Request, int) { status = 0 }
	retrying.ResponseLogHook = func(_ retryablehttp.Logger, response *http.Response) {
		status, response.Body = response.StatusCode, http.MaxBytesReader(nil, response.Body, maxAnswerBytes)
	}
	retrying.CheckRetry = retryInTime
	client := retrying.StandardClient()
	defer retrying.HTTPClient.CloseIdleConnections()
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	retrying.HTTPClient.CheckRedirect = client.CheckRedirect
	config := openai.DefaultConfig(m.key)
	config.BaseURL, config.HTTPClient = m.url, client
	completion, err := openai.NewClientWithConfig(config).CreateChatCompletion(ctx, request)
	if err != nil || status >= http.StatusMultipleChoices {
		return "", m.explain(err, status)
	}
	if len(completion.Choices) == 0 {
		return "", errors.New("the answer is malformed: it holds no completion")
	}
	switch choice := completion.Choices[0]; {
	case choice.Message.Refusal != "":
		return "", errors.New("the model refused: " + m.quote(choice.Message.Refusal, 200))
	case choice.FinishReason == "content_filter":
		return "", errors.New("the endpoint's content filter refused the answer")
	case choice.FinishReason == "length":
		return "", fmt.Errorf("the answer was cut off at %w", errTooLong)
	default:
		return choice.Message.Content, nil
	}
}

// retryInTime gives up at once where the endpoint asks for a longer wait than the call has left.
func retryInTime(ctx context.Context, response *http.Response, err error) (bool, error) {
	if deadline, _ := ctx.Deadline(); retryablehttp.DefaultBackoff(0, 0, 0, response) > time.Until(deadline) {
		return false, ctx.Err()
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

// explain words a failed call. The client's own errors quote the address, which a server's callers are not told.
func (m *Model) explain(err error, status int) error {
	said := ""
	if refused, is := errors.AsType[*openai.APIError](err); is && refused.Message != "" {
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
	case status == http.StatusBadRequest && strings.Contains(said, "context") && !strings.Contains(said, "schema"):
		return fmt.Errorf("the question passed %w (REFEREE_MODEL_CONTEXT)%s", errTooLong, said)
	case status == http.StatusBadRequest || status == http.StatusUnprocessableEntity || status == http.StatusInternalServerError:
		return fmt.Errorf("%w HTTP %d%s", errRefusedRequest, status, said)
	case status >= http.StatusBadRequest:
		return fmt.Errorf("the endpoint answered HTTP %d%s", status, said)
	case status >= http.StatusMultipleChoices:
		return fmt.Errorf("the endpoint redirects (HTTP %d), which is not followed; set REFEREE_MODEL_URL to the final address", status)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the call timed out after %s (REFEREE_MODEL_TIMEOUT)", m.timeout)
	case isOversized:
		return errOversized()
	case status == 0 || isNetwork:
		return errors.New("the connection to REFEREE_MODEL_URL failed; check its address and certificate")
	default:
		return errors.New("the answer is malformed: it is no chat completion; check REFEREE_MODEL_URL")
	}
}
