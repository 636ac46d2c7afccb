package step

import (
	"fmt"
	"strings"
)

// Scene is one clause being run.
type Scene struct {
	// Clause is its id.
	Clause string
	// Follows lists the clauses whose headers and cookies it takes over: the setup, and those that it needs.
	Follows []string
	// Transcript and Pictures are its evidence. The engine masks the transcript.
	Transcript []string
	Pictures   []Picture

	setting *Setting
	seed    int64
	saved   map[string]any
}

// Picture is a screenshot.
type Picture struct {
	Title string
	// Masked gives it as a PNG in which the secrets known by then are painted over, or says why it cannot be shown.
	Masked func() ([]byte, error)
}

// Note adds to the evidence. Text from the target goes through Setting.Excerpt first.
func (s *Scene) Note(format string, args ...any) {
	s.Transcript = append(s.Transcript, fmt.Sprintf(format, args...))
}

// Fill gives a template's text in this clause.
func (s *Scene) Fill(template Template, escape Escape) (string, error) {
	return template.fill(s.lookup, escape)
}

// FillJSON gives the value of what Scanner.JSON read.
func (s *Scene) FillJSON(template Template) (any, error) {
	text, err := s.Fill(template, InJSON)
	value, _ := Decode(text)
	return value, err
}

func (s *Scene) lookup(name string) (any, error) {
	if variable, isEnv := strings.CutPrefix(name, envPrefix); isEnv {
		if value := s.setting.Env[variable]; value != "" {
			return value, nil
		}
		return nil, Block("the environment variable %s is not set", variable)
	}
	if value, isSaved := s.saved[name]; isSaved {
		return value, nil
	}
	if _, _, isFresh := freshKind(name); isFresh {
		return fresh(s.seed, s.Clause, name), nil
	}
	return nil, Block("{{%s}} has no value, since the step that saves it did not pass", name)
}

const envPrefix = "env."

// EnvNames lists the environment variables that a text's placeholders name.
func EnvNames(text string) (variables []string) {
	for _, match := range placeholder().FindAllStringSubmatch(text, -1) {
		if variable, isEnv := strings.CutPrefix(match[1], envPrefix); isEnv {
			variables = append(variables, variable)
		}
	}
	return variables
}
