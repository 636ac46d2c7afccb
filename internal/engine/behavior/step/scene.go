package step

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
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
	// Command repeats its last request from a shell.
	Command string
	// Seen, if set, says how that request was answered.
	Seen func() string

	runner *Runner
	saved  map[string]any
	// tidying is set while a cleanup runs.
	tidying *tidying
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

// Fill gives a template's text in this clause. No step is done until each of its placeholders has a value.
func (s *Scene) Fill(template Template) string { return s.FillAs(template, asText) }

// FillAs escapes each value for where it stands.
func (s *Scene) FillAs(template Template, escape Escape) string {
	return template.fill(func(name string) any {
		value, _ := s.lookup(name)
		return value
	}, escape)
}

// Missing gives an Obstacle if a template that belongs to a later step cannot be filled yet.
func (s *Scene) Missing(template Template) error {
	names, _ := template.names() // It has been read.
	return s.missing(names)
}

func (s *Scene) missing(names []string) error {
	for _, name := range names {
		if _, err := s.lookup(name); err != nil {
			return err
		}
	}
	return nil
}

// FillJSON gives the value of what Scanner.JSON read.
func (s *Scene) FillJSON(template Template) any {
	value, _ := Decode(s.FillAs(template, InJSON))
	return value
}

// lookup gives a name's value, or the Obstacle that it has none.
func (s *Scene) lookup(name string) (any, error) {
	if variable, isEnv := strings.CutPrefix(name, envPrefix); isEnv {
		if value := s.runner.Env[variable]; value != "" {
			return value, nil
		}
		return nil, Block("the environment variable %s is not set", variable)
	}
	if value, isSaved := s.saved[name]; isSaved {
		return value, nil
	}
	if isFresh(name) {
		return fresh(s.runner.Seed, s.Clause, name), nil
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

// MaxFreshLength is the length of the longest fresh value.
const MaxFreshLength = 4096

// freshKind reads the name of a fresh value: random, number or uuid, then
// perhaps a label that tells it from others, then perhaps a length.
func freshKind(name string) (kind string, length int, ok bool) {
	label, written, hasLength := strings.Cut(name, ":")
	kind, _, _ = strings.Cut(label, ".")
	length, ok = map[string]int{"random": 10, "number": 6, "uuid": 0}[kind]
	if !hasLength {
		return kind, length, ok
	}
	length, err := strconv.Atoi(written)
	return kind, length, ok && kind != "uuid" && err == nil && length >= 1 && length <= MaxFreshLength
}

// fresh gives the value of a name in a clause. It depends on nothing else, so a clause that runs alone gets the same.
func fresh(seed int64, clause, name string) any {
	random := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d\x00%s\x00%s", seed, clause, name))))
	pick := func(count int, alphabets ...string) string {
		text := make([]byte, count)
		for i := range text {
			alphabet := alphabets[i%len(alphabets)]
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	const hex = "0123456789abcdef"
	switch kind, length, _ := freshKind(name); kind {
	case "number":
		return json.Number(pick(1, "123456789") + pick(length-1, "0123456789"))
	case "uuid":
		return pick(8, hex) + "-" + pick(4, hex) + "-4" + pick(3, hex) + "-" + pick(1, "89ab") + pick(3, hex) + "-" + pick(12, hex)
	default:
		return pick(length, "bdfghjklmnprstvz", "abcdefghijkmnopqrstuvwxyz")
	}
}

func isFresh(name string) bool {
	_, _, ok := freshKind(name)
	return ok
}
