// Package mock runs steps against a stateless mock of an API, to see whether they can tell it from the product.
package mock

import (
	"bufio"
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// server gives each operation its first documented success, whatever is sent. It checks nothing and keeps nothing.
type server struct {
	*schema.Reader
	operations []*openapi.Operation
	// echoes puts what was sent into the answer, and has it answer routes that are not documented too.
	echoes bool
}

// dial answers one request over a pipe, so no port is opened.
func (s *server) dial(context.Context, string, string) (net.Conn, error) {
	client, own := net.Pipe()
	go func() {
		defer own.Close()
		if request, err := http.ReadRequest(bufio.NewReader(own)); err == nil {
			_ = s.answer(request).Write(own) //nolint:bodyclose // Write closes it. A client that has left needs no answer.
		}
	}()
	return client, nil
}

func (s *server) answer(request *http.Request) *http.Response {
	response := &http.Response{
		StatusCode: http.StatusOK, ProtoMajor: 1, ProtoMinor: 1, Request: request, Header: http.Header{"Content-Type": {"application/json"}},
	}
	sent := sentFields(request)
	var body any
	if operation, parameters := s.find(request.Method, request.URL.Path); operation != nil {
		body = s.documented(operation, response)
		maps.Copy(parameters, sent)
		sent = parameters
	} else if !s.echoes {
		response.StatusCode = http.StatusNotFound
	}
	if body == nil {
		body = map[string]any{"id": step.Integer(1)}
	}
	if object, isObject := body.(map[string]any); isObject && s.echoes {
		echo(object, sent)
		maps.Copy(object, sent)
	}
	text, isText := body.(string)
	if !isText {
		text = step.Encode(body)
	}
	if response.StatusCode != http.StatusNoContent {
		response.Body, response.ContentLength = io.NopCloser(strings.NewReader(text)), int64(len(text))
	}
	return response
}

// documented fills in the status and the headers of an operation's first success, and gives its body.
func (s *server) documented(operation *openapi.Operation, response *http.Response) (body any) {
	chosen, best := operation.Get("responses", "default"), "4"
	for status, value := range operation.Get("responses").Pairs() {
		if class := status.Text()[:min(1, len(status.Text()))]; class >= "2" && class < best {
			chosen, best = value, class
			if code, err := strconv.Atoi(status.Text()); err == nil && code >= http.StatusOK {
				response.StatusCode = code
			}
		}
	}
	for name, header := range s.Lookup(chosen, "headers").Pairs() {
		if best != "3" && !strings.HasPrefix(strings.ToLower(name.Text()), "content-") && !strings.EqualFold(name.Text(), "Link") {
			response.Header.Set(name.Text(), step.Text(s.example(header)))
		}
	}
	mediaType, _ := s.Media(chosen)
	if mediaType == "" {
		return nil
	}
	response.Header.Set("Content-Type", mediaType)
	return s.example(s.Lookup(chosen, "content").Get(mediaType))
}

// find gives the operation whose path fits the end of a request's best, with the values of its parameters.
func (s *server) find(method, path string) (found *openapi.Operation, values map[string]any) {
	sent, best := strings.Split(strings.Trim(path, "/"), "/"), -1
	for _, operation := range s.operations {
		declared := strings.Split(strings.Trim(operation.Model.GetPath(), "/"), "/")
		if operation.Model.GetMethod() != method || len(declared) > len(sent) {
			continue
		}
		if score, own := fit(declared, sent[len(sent)-len(declared):]); score > best {
			found, values, best = operation, own, score
		}
	}
	return found, values
}

// fit scores a path's segments, fixed words before parameters. It gives -1 if they do not fit.
func fit(declared, sent []string) (score int, values map[string]any) {
	const fixedWord = 100
	values = map[string]any{}
	for i, segment := range declared {
		switch _, names := openapi.Template(segment); {
		case len(names) > 0:
			var value any = sent[i]
			if number, err := strconv.Atoi(sent[i]); err == nil {
				value = step.Integer(number)
			}
			if score, values[names[0]] = score+1, value; i == len(declared)-1 {
				values["id"] = value
			}
		case segment == sent[i]:
			score += fixedWord
		default:
			return -1, nil
		}
	}
	return score, values
}

func sentFields(request *http.Request) map[string]any {
	content, _ := io.ReadAll(request.Body) // What did not arrive is not echoed.
	if value, isJSON := step.Decode(string(content)); isJSON {
		fields, _ := value.(map[string]any)
		return fields
	}
	fields := map[string]any{}
	if strings.Contains(request.Header.Get("Content-Type"), "urlencoded") {
		form, _ := url.ParseQuery(string(content))
		for name := range form {
			fields[name] = form.Get(name)
		}
	}
	return fields
}

// echo puts each field that was sent wherever the answer has one of its name, as inside an envelope.
func echo(object, sent map[string]any) {
	for name, value := range object {
		if own, isSent := sent[name]; isSent {
			object[name] = own
		} else if inner, isObject := value.(map[string]any); isObject {
			echo(inner, sent)
		}
	}
}
