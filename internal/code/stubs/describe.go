package stubs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/stubs/body"
)

// describe says what the body does, to follow "The body".
func (s *subject) describe() string {
	var doings []string
	for doing, does := range map[string]bool{"checks its input": s.Guards, "logs": s.Logs, "sleeps": s.Sleeps} {
		if does {
			doings = append(doings, doing)
		}
	}
	slices.Sort(doings)
	switch {
	case s.Statements == 0:
		return "is empty"
	case s.Statements == 1 && !s.Logs && !s.Sleeps:
		return fmt.Sprintf("is `%s`", quote(s.Last))
	case s.Result.IsRandom:
		doings = append(doings, "returns a random value")
	case s.Result.Shape == body.Input:
		doings = append(doings, "returns its input unchanged")
	case s.Result.Shape != body.Null:
		doings = append(doings, "returns a made-up result")
	case len(doings) == 0:
		return "does nothing"
	}
	return "only " + strings.Join(doings, " and ")
}

const maxQuoted = 70

// quote puts code on one short line.
func quote(code string) string {
	line := []rune(strings.Join(strings.Fields(code), " "))
	if len(line) > maxQuoted {
		line = append(line[:maxQuoted], '…')
	}
	return strings.TrimSuffix(string(line), ";")
}
