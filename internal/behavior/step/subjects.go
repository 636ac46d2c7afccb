package step

import (
	"context"
	"errors"
	"regexp"
	"strings"
)

// valueSubject reads a text or a placeholder, so that a saved value can be compared or a fresh one kept.
func valueSubject(s *Scanner) (*Subject, error) {
	isText := s.AtQuote()
	template, err := s.Text()
	return &Subject{Observation: Observation{Live: true}, Read: func(_ context.Context, scene *Scene) (value any, _ bool, err error) {
		if isText {
			value, err = scene.Fill(template, AsText)
		} else {
			value, err = scene.FillJSON(template)
		}
		return value, true, err
	}}, err
}

// captured narrows a subject to the first group of a regular expression, or else to its match.
func captured(s *Scanner, whole *Subject) (*Subject, error) {
	written := s.Peek()
	s.rest = ""
	end := strings.LastIndex(written, "/")
	if !strings.HasPrefix(written, "/") || end < 1 {
		return nil, errors.New("a regular expression between slashes must follow")
	}
	expression, err := regexp.Compile("(?m" + written[end+1:] + ")" + written[1:end])
	part := *whole
	part.Read = func(ctx context.Context, scene *Scene) (any, bool, error) {
		value, found, err := scene.read(ctx, whole)
		match := expression.FindStringSubmatch(Text(value))
		if !found || match == nil {
			return nil, false, err
		}
		return match[min(1, len(match)-1)], true, err
	}
	return &part, err
}
