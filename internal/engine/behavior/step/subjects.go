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
	if err == nil && !isText && placeholder().FindString(string(template)) != string(template) {
		err = errors.New("a text with a placeholder in it must be in quotes")
	}
	return &Subject{Observation: Observation{Live: true}, given: true, Read: func(_ context.Context, scene *Scene) (any, bool, error) {
		value, err := scene.value(template, isText)
		return value, true, err
	}}, err
}

func (s *Scene) value(template Template, isText bool) (any, error) {
	if isText {
		return s.Fill(template, AsText)
	}
	return s.FillJSON(template)
}

// pattern is a regular expression, in which a placeholder stands for its very text.
type pattern struct{ written, expression Template }

func inPattern(_ string, value any) string { return regexp.QuoteMeta(Text(value)) }

func readPattern(s *Scanner) (pattern, error) {
	written, err := s.Rest()
	end := strings.LastIndex(string(written), "/")
	if err != nil || !strings.HasPrefix(string(written), "/") || end < 2 || strings.Trim(string(written[end+1:]), "gimsU") != "" {
		return pattern{}, errors.Join(err, errors.New("matches takes a regular expression between slashes"))
	}
	// An anchor holds at each line, since output ends in a line end and often has several.
	p := pattern{written, "(?m" + Template(strings.ReplaceAll(string(written[end+1:]), "g", "")) + ")" + written[1:end]}
	sample, _ := p.expression.fill(func(string) (any, error) { return "x", nil }, inPattern)
	_, err = regexp.Compile(sample)
	return p, err
}

// find gives the match and its groups, or nil.
func (p pattern) find(scene *Scene, value any) ([]string, error) {
	filled, err := scene.Fill(p.expression, inPattern)
	if err != nil || value == nil {
		return nil, err
	}
	expression, err := regexp.Compile(filled)
	if err != nil {
		return nil, Fail("%s is no regular expression once its values are filled in", p.written)
	}
	return expression.FindStringSubmatch(Text(value)), nil
}

func (p pattern) test(scene *Scene, value any) (bool, string, error) {
	match, err := p.find(scene, value)
	return match != nil, "match " + string(p.written), err
}

// captured narrows a subject to the first group of a regular expression, or else to its match.
func captured(s *Scanner, whole *Subject) (*Subject, error) {
	p, err := readPattern(s)
	part := *whole
	part.Read = func(ctx context.Context, scene *Scene) (any, bool, error) {
		value, found, err := scene.read(ctx, whole)
		if err != nil || !found {
			return nil, false, err
		}
		match, err := p.find(scene, value)
		if match == nil {
			return nil, false, err
		}
		return match[min(1, len(match)-1)], true, nil
	}
	return &part, err
}
